"""Arcan et al.'s Tables 5 and 7: labels translated by phrase systems of three corpora.

python -m evaluation.phrase tables [--dev]
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from evaluation.phrase.models import (
    HEADER,
    argument_parser,
    cells,
    dev_halves,
    jobs,
    label_set,
    pairs_of,
    scores_of,
    trained,
    wikipedia_lexicon,
)
from evaluation.sets import DOMAIN, GENERAL, LABELS, TERMS, TEST_SET, LabelSet, load
from ontotrans import Translator
from ontotrans.languages import language_for
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.translation.knowledge.memory import text_key
from ontotrans.translation.segments import without_shared_code

# As the paper prints them in its Table 6.
ALIGNED_PAIRS = (
    ("Fixed assets", "Anlagevermögen"),
    ("Tangible fixed assets", "Sachanlagen"),
    ("Other tangible fixed assets", "sonstige Sachanlagen"),
    ("Equity", "Eigenkapital"),
    ("Income statement", "Gewinn- und Verlustrechnung"),
    ("Intangible fixed assets", "Immaterielle Vermögensgegenstände"),
    ("Other intangible fixed assets", "sonstige immaterielle Vermögensgegenstände"),
    ("Social security cost", "soziale Abgaben"),
    ("Other provisions", "sonstige Rückstellungen"),
    ("Other operating income", "sonstige betriebliche Erträge"),
    ("Wages and salaries", "Löhne und Gehälter"),
    ("Current assets", "Umlaufvermögen"),
    ("Work in progress", "unfertige Erzeugnisse"),
    ("Work in progress", "unfertige Leistungen"),
    ("Extraordinary income", "außerordentliche Erträge"),
    ("Equity and Liabilities", "Bilanzsumme, Summe Passiva"),
)

System = Callable[[Sequence[str]], list[str]]


def look_up(labels: Sequence[str]) -> list[str]:
    """The commonest translation of the whole label in `labels/train`, or else the label."""
    known: dict[str, Counter[str]] = defaultdict(Counter)
    for source, target in read_pairs([LABELS / "train"], "en", "de"):
        known[text_key(source)][text_key(target)] += 1
    found = (known.get(text_key(label), Counter([label])) for label in labels)
    return [targets.most_common(1)[0][0] for targets in found]


def translate(model: Path | None, lexicons: list[Path], labels: Sequence[str]) -> list[str]:
    translator = Translator(engine="phrase", phrase_model=model, lexicon=lexicons, cache=False)
    return [translation.text for translation in translator.translate_labels(labels)]


def systems(work: Path) -> Iterator[tuple[str, System]]:
    yield "lookup", look_up
    for name, job in jobs(work).items():
        yield name, partial(translate, trained(job), [])
    finance = trained(jobs(work)["finance"])
    yield "finance + Wikipedia", partial(translate, finance, [wikipedia_lexicon(work)])


def training_sources() -> set[str]:
    """Of all three systems, with and without a leading code."""
    pairs, english = (
        read_pairs([LABELS / "train", TERMS, GENERAL, DOMAIN], "en", "de"),
        language_for("en"),
    )
    return {
        text_key(source)
        for pair in pairs
        for source in (pair[0], without_shared_code(*pair, english)[0])
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--dev", action="store_true", help="score the untuned-on dev labels only")
    options = parser.parse_args()
    dev = label_set("dev labels", pairs_of(dev_halves()[1]))
    sets = [dev] if options.dev else [label_set("Table 5", ALIGNED_PAIRS), load("test", TEST_SET)]
    seen = training_sources()
    new = [pair for pair in pairs_of(sets[-1:]) if text_key(pair[0]) not in seen]
    sources = [source for source, _ in pairs_of(sets)]
    found = {n: dict(zip(sources, run(sources), strict=True)) for n, run in systems(options.work)}
    for labels in (*sets, label_set("of those, absent from training", new)):
        print_table(labels, found)


def print_table(labels: LabelSet, found: dict[str, dict[str, str]]) -> None:
    print(f"\n{labels.name}: {len(labels.sources):,} labels\n")
    print(HEADER)
    for name, texts in found.items():
        scores = scores_of([texts[source] for source in labels.sources], labels.references)
        print(f"| {name} | {cells(scores)} |", flush=True)
