"""What a lexicon from dictionaries gains, how fast one is read, and German into English.

python -m evaluation.lexicon targets WORK [--only PART...] [--labels N] [--quality Q]

Outputs are kept in WORK. Its folders `outside` and `reversed` get rows for a blind rating, which
`python -m evaluation.rating score FOLDER RATINGS.tsv` scores.
"""

import argparse
import csv
import gzip
import lzma
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sacrebleu.metrics import CHRF

from evaluation.rating.drawing import write_blind_file
from evaluation.running import in_new_process, peak_megabytes, print_table
from evaluation.sets import DATA, REPOSITORY, REVERSED, TERMS, TITLES, Case, case, reversed_pairs
from evaluation.systems import RELEASE, System, Translated
from ontotrans import Translator
from ontotrans.cli.main import main as command
from ontotrans.ontology.document import Label, Ontology
from ontotrans.ontology.properties import RDFS
from ontotrans.options import QUALITIES
from ontotrans.review.babelon import read_review_file

_WITHOUT_FINANCE = (
    System("no-finance", ("--no-finance",)),
    System("stock", ("--no-finance", "--model", "google-t5/t5-small")),
)
_FINANCE = ("banks", "industries", "dutch")
_RATED = 300  # labels, from all sets together
_NAMES = dict(zip(REVERSED, _FINANCE, strict=True))


@dataclass(frozen=True)
class _Drawn(System):
    """Gives the rated labels as they came out among all those that are scored."""

    found: tuple[tuple[Label, Translated], ...] = ()

    def translated(self, labels: Case, work: Path) -> list[Translated]:
        by_label = dict(self.found)
        return [by_label[label] for label in labels.references]


def _lexicon(labels: Case, work: Path) -> Path:
    """From all the English labels of the set, with Wikipedia's titles and Ding's headwords."""
    titles, lexicon = work / "titles.tsv", work / f"lexicon-{labels.name}.tsv"
    if not titles.exists():
        files = (DATA / f"wikipedia/titles/titles.{code}.tsv.xz" for code in ("en", "de"))
        columns = [lzma.decompress(file.read_bytes()).decode().splitlines() for file in files]
        pairs = ([line.partition("\t")[2] for line in its] for its in zip(*columns, strict=True))
        titles.write_text("en\tde\n" + "".join(f"{en}\t{de}\n" for en, de in pairs), "utf-8")
    if not lexicon.exists():
        arguments = [_listed(labels, work), "-o", lexicon, "--report", lexicon.with_suffix(".html")]
        arguments += ["--dictionary", titles, "--dictionary", TERMS / "ding-headwords.tsv.xz"]
        if command(["build-lexicon", "-q", *map(str, arguments)]):
            raise SystemExit(1)
    return lexicon


def _listed(labels: Case, work: Path) -> Path:
    texts = (x.text for x in labels.ontology.labels if x.language.startswith("en"))
    return _label_list(work / f"labels-{labels.name}.csv", "en", sorted(set(texts)))


def _label_list(path: Path, language: str, texts: Sequence[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", language), *enumerate(texts)])
    return path


def _figures(found: Sequence[Translated], references: Sequence[str]) -> list[str]:
    texts = [its.text for its in found]
    exact = sum(a.lower() == b.lower() for a, b in zip(texts, references, strict=True))
    return [str(len(texts)), f"{CHRF().corpus_score(texts, [references]).score:.1f}", str(exact)]


def _compared(
    names: Sequence[str], systems: Sequence[System], count: int, work: Path, rating: Path | None
) -> Iterator[list[str]]:
    """Each system, and the first of them with the lexicon."""
    outputs: dict[str, list[tuple[Label, Translated]]] = {}
    for name in names:
        labels = case(name).drawn(count)
        lexicon = ("--lexicon", str(_lexicon(labels, work)))
        for system in (System("lexicon", (*systems[0].options, *lexicon)), *systems):
            found = system.translated(labels, work / "outputs")
            outputs.setdefault(system.name, []).extend(zip(labels.references, found, strict=True))
            yield [TITLES[name], system.name, *_figures(found, [*labels.references.values()])]
    if rating:
        rated = min(count, _RATED // len(names))
        pair = {name: outputs[name] for name in ("lexicon", systems[0].name)}
        _draw([case(name).drawn(rated) for name in names], pair, rating)


def _draw(cases: list[Case], outputs: dict[str, list[tuple[Label, Translated]]], to: Path) -> None:
    to.mkdir(exist_ok=True)
    systems = [_Drawn(name, found=tuple(found)) for name, found in outputs.items()]
    write_blind_file(cases, systems, to, seed=1)


def _reversed(count: int, work: Path) -> Iterator[list[str]]:
    """The default must find no neural model: run it offline, unless the hub refuses the model."""
    sets = {_NAMES[name]: reversed_pairs(name)[:count] for name in REVERSED}
    # The rating's tools take the source to be English, so the German goes by that tag there.
    labels = {
        name: {Label(f"{name}{n}", RDFS + "label", de, "en"): en for n, (de, en) in enumerate(its)}
        for name, its in sets.items()
    }
    everything = {label: text for its in labels.values() for label, text in its.items()}
    outputs: dict[str, list[tuple[Label, Translated]]] = {}
    for system in System(f"{RELEASE}-phrase", ("--engine", "phrase")), System("default"):
        found: dict[Label, Translated] = {}
        for name, its in labels.items():
            found |= zip(its, _into_english(system, name, [x.text for x in its], work), strict=True)
            yield [TITLES[name], system.name, *_figures([found[x] for x in its], [*its.values()])]
        yield ["all", system.name, *_figures([*found.values()], [*everything.values()])]
        outputs[system.name] = list(found.items())
    cases = [Case(name, False, Ontology(tuple(its), {}), its) for name, its in labels.items()]
    rated = _RATED // len(cases)
    _draw([its.only([*its.references][:rated]) for its in cases], outputs, work / "reversed")


def _into_english(system: System, name: str, texts: list[str], work: Path) -> list[Translated]:
    review = work / f"{name}-{len(texts)}-{system.name}.babelon.tsv"
    if not review.exists():
        arguments = _label_list(work / f"{name}-de.csv", "de", texts), "--review", review
        if system.start(
            *arguments, "-o", review.with_suffix(".csv"), "--from=de", "--to=en"
        ).wait():
            raise SystemExit(1)
    rows = {" ".join(row["source_value"].split()): row for row in read_review_file(review).rows}
    chosen = (rows[" ".join(text.split())] for text in texts)
    return [Translated(row.translation, bool(row.remarks.flags), row.confidence) for row in chosen]


def _inflected() -> list[str]:
    with (REPOSITORY / "evaluation/terms/inflection.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    terms = [[(row["term_en"], row["term_de"])] for row in rows]
    found = Translator(finance=False).translate_labels([row["label"] for row in rows], terms=terms)
    right = sum(
        any(
            re.search(rf"(?i)\b{re.escape(form)}\b", its.text)
            for form in row["accepted"].split("|")
        )
        for row, its in zip(rows, found, strict=True)
    )
    return ["`--no-finance`", f"{right} of {len(rows)}"]


def _built(arguments: list[str]) -> float:
    if command(arguments):
        raise RuntimeError("the lexicon could not be built")
    return peak_megabytes()


def _streamed(gigabytes: float, work: Path) -> Iterator[list[str]]:
    """The real entries of both editions, repeated until they unpack to that size."""
    entries = b"".join(path.read_bytes() for path in sorted((DATA / "wiktionary").glob("*.jsonl")))
    member, path = gzip.compress(entries), work / "dictionary.jsonl.gz"
    labels = _listed(case("cpv"), work)
    with labels.open("a", encoding="utf-8") as file:
        file.write("falcon,Falcons\n")  # so that one entry in 26 is parsed
    try:
        with path.open("wb") as packed:
            packed.writelines(member for _ in range(round(gigabytes * 1e9 / len(entries))))
        start = _child_seconds()
        subprocess.run(["gzip", "-dc", path], stdout=subprocess.DEVNULL, check=True)
        yield ["`gzip -dc`", f"{(middle := _child_seconds()) - start:.1f}", ""]
        arguments = [labels, "--dictionary", path, "-q", "-o", work / "streamed.tsv"]
        peak = in_new_process(_built, ["build-lexicon", *map(str, arguments)])
        yield ["`build-lexicon`", f"{_child_seconds() - middle:.1f}", f"{peak:.0f}"]
    finally:
        path.unlink()


def _child_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parts = ["outside", "finance", "inflection", "reversed", "streaming"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder outside the checkout")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--labels", type=int, default=300, help="of each set")
    parser.add_argument("--gigabytes", type=float, default=3, help="of the dictionary, unpacked")
    parser.add_argument("--quality", choices=QUALITIES, default="fast")
    options = parser.parse_args()
    work, count = options.work.resolve(), options.labels
    work.mkdir(parents=True, exist_ok=True)
    columns = ["set", "system"], ["labels", "chrF", "exact"]
    default = System("default", ("--quality", options.quality))
    if "outside" in options.only:
        systems = default, *_WITHOUT_FINANCE
        rows = _compared(("cpv", "rda"), systems, count, work, work / "outside")
        print_table(*columns, rows)
    if "finance" in options.only:
        print_table(*columns, _compared(_FINANCE, [default], count, work, None))
    if "inflection" in options.only:
        print_table(["system"], ["glossary terms in a form that was foreseen"], [_inflected()])
    if "reversed" in options.only:
        print_table(*columns, _reversed(count, work))
    if "streaming" in options.only:
        figures = ["CPU seconds", "peak memory, MB"]
        print_table(["reader"], figures, _streamed(options.gigabytes, work))
