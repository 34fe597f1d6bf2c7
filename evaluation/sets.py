"""The labels on which ontotrans is fitted and measured, each set with its hierarchy if it has one.

Half of UK GAAP, FIBO, Dutch GAAP and Eurostat is set aside for the final rating. Only a call with
`aside=True` gives those labels. Every other call gives the working half.
"""

import csv
import hashlib
import tarfile
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.opening import open_document
from ontotrans.ontology.properties import RDFS, SKOS, PropertyChoice, local_part
from ontotrans.ontology.slots import find_slots
from ontotrans.project.plan import Plan, Scope, make_plan
from ontotrans.review.babelon import ReviewFile
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.types import Proposal, Request

REPOSITORY = Path(__file__).resolve().parents[1]
DATA = REPOSITORY.parent / "shared/data"
LABELS, ONTOLOGIES = DATA / "labels", DATA / "ontologies"
GENERAL, DOMAIN, TERMS = (DATA / "parallel" / name for name in ("general", "domain", "terms"))
XEBR = ONTOLOGIES / "monnet/xEBRv7.0.owl"
TEST_SET = "german-gaap-2007"

_SETS = {
    "banks": ("German banks", ONTOLOGIES / "xbrl/de-fi-2012.tar.xz"),
    "industries": ("German industries", LABELS / "dev/german-industries-2012.tsv"),
    "dutch": ("Dutch GAAP", LABELS / "dev/dutch-gaap-2016.tsv"),
    "eurostat": ("Eurostat", LABELS / "dev/eurostat-finance.tsv"),
    "ifrs": ("IFRS titles", LABELS / "dev/ifrs-section-titles.tsv"),
    "icb": ("ICB", LABELS / "dev/icb-industries.tsv"),
    "cpv": ("CPV", LABELS / "dev/cpv-products.tsv"),
    "rda": ("RDA", LABELS / "dev/rda-library-terms.tsv"),
    "gcd": ("German master data", ONTOLOGIES / "xbrl/de-gcd-2022.tar.xz"),
    "stw": ("STW", ONTOLOGIES / "stw.ttl.xz"),
    "nace": ("NACE", ONTOLOGIES / "monnet/nace.owl"),
    "headed": ("German banks with parents repeated", ONTOLOGIES / "xbrl/de-fi-2012.tar.xz"),
    "gaap": ("German GAAP", ONTOLOGIES / "xbrl/de-gaap-ci-2007.tar.xz"),
    "uk": ("UK GAAP", ONTOLOGIES / "xbrl/uk-gaap-2009.tar.xz"),
    "fibo": ("FIBO", ONTOLOGIES / "fibo-foundations.tar.xz"),
    "fibo-definitions": ("FIBO definitions", ONTOLOGIES / "fibo-foundations.tar.xz"),
}
TITLES = {name: title for name, (title, _) in _SETS.items()}
DEV = ("banks", "industries", "dutch", "eurostat", "ifrs")  # the dev sets on finance
OUTSIDE_FINANCE = ("icb", "cpv", "rda")
# The accounting sets on which German into English is measured, and so many labels of each.
REVERSED = ("german-banks-2012", "german-industries-2012", "dutch-gaap-2016")
_REVERSED_SCORED = 300
SOURCE_ONLY = ("uk", "fibo", "fibo-definitions")
HALVED = ("uk", "fibo", "dutch", "eurostat")
# What a checksum must leave of a divisor. One fifth of STW's odd ones is scored, another fitted on.
_SCORED = {"stw": (10, 1), "stw-dev": (10, 3)}
_DEFINITION = SKOS + "definition"
_STANDARD_LABEL = "http://www.xbrl.org/2003/role/label"


@dataclass(frozen=True)
class Case:
    """An ontology as a system sees it, and the labels in it that are scored."""

    name: str
    is_half: bool  # whether the other half of the labels keep their German, as approved ones
    ontology: Ontology
    references: dict[Label, str]  # empty texts in a set that has only sources

    @cached_property
    def plan(self) -> Plan:
        scope = Scope(include_deprecated=True)
        return make_plan(self.name, self.ontology, Reading(), scope, ReviewFile())

    @property
    def requests(self) -> list[Request]:
        return [self.plan.requests[label] for label in self.references]

    def only(self, labels: Iterable[Label]) -> "Case":
        return replace(self, references={label: self.references[label] for label in labels})

    def drawn(self, count: int, seed: int = 0) -> "Case":
        """Random labels with different texts. A larger count keeps those of a smaller one."""
        by_text = {_spaced(label.text).casefold(): label for label in reversed(self.references)}
        texts = sorted(by_text, key=lambda text: hashlib.sha256(f"{seed} {text}".encode()).digest())
        return self.only(by_text[text] for text in texts[:count])

    def translated(self, pipeline: Pipeline) -> list[Proposal]:
        """The scored labels. Their concepts' other roles are translated with them."""
        concepts = {label.subject for label in self.references}
        asked = {x: request for x, request in self.plan.requests.items() if x.subject in concepts}
        found = pipeline.translate(list(asked.values()), self.plan.pairs, self.plan.settled)
        by_label = dict(zip(asked, found, strict=True))
        return [by_label[label] for label in self.references]


@dataclass(frozen=True)
class LabelSet:
    """Bare pairs, for the experiments that need no ontology."""

    name: str
    sources: list[str]
    references: list[str]


def case(name: str, is_half: bool = False, aside: bool = False) -> Case:
    """A scored concept has no German label left. Only German GAAP has the test set's labels."""
    if aside and name not in (*HALVED, "fibo-definitions"):
        raise ValueError(f"no half of {name} is set aside")
    if name in SOURCE_ONLY:
        if is_half:
            raise ValueError(f"{name} has no German to approve")
        return _source_only(name, aside)
    ontology = _ontology(name)
    pairs = dict(_main_labels(ontology))
    shared = frozenset() if name == "gaap" else _test_labels()
    left_out = {
        label.subject
        for label in pairs
        if label.text.lower() in shared or (name in HALVED and is_aside(label.text) != aside)
    }
    hidden = {label.subject for label in ontology.labels}
    if is_half:
        checksums = {label: zlib.crc32(label.text.lower().encode()) for label in pairs}
        hidden = left_out | {label.subject for label in pairs if checksums[label] % 2}
        divisor, rest = _SCORED.get(name, (2, 1))
        pairs = {x: text for x, text in pairs.items() if checksums[x] % divisor == rest}

    def visible(labels: tuple[Label, ...]) -> tuple[Label, ...]:
        german = (x for x in labels if x.language.lower().startswith("de"))
        gone = {label for label in german if label.subject in hidden or not is_half}
        return tuple(label for label in labels if label not in gone)

    shown = replace(
        ontology,
        labels=visible(ontology.labels),
        surrounding_labels=visible(ontology.surrounding_labels),
    )
    references = {x: text for x, text in pairs.items() if x.subject not in left_out}
    return Case(name, is_half, shown, references)


def is_aside(name: str) -> bool:
    """Of a label, or of the name of a FIBO module."""
    return hashlib.sha256(name.casefold().encode()).digest()[0] % 2 == 1


def load(part: str, name: str, without: frozenset[str] = frozenset()) -> LabelSet:
    """A file of label pairs, less the labels that are set aside."""
    path = LABELS / part / f"{name}.tsv"
    is_halved = any(path == _SETS[its][1] for its in HALVED)
    rows = [row for row in _rows(path) if not (is_halved and is_aside(row["en"]))]
    rows = [row for row in rows if row["en"].lower() not in without]
    return LabelSet(f"{part}/{name}", [row["en"] for row in rows], [row["de"] for row in rows])


def tuning_sets() -> list[LabelSet]:
    """Four dev sets, without the English labels that the test set has too."""
    names = ("german-banks-2012", "german-industries-2012", "dutch-gaap-2016", "icb-industries")
    return [load("dev", name, _test_labels()) for name in names]


def reversed_pairs(name: str, scored: bool = True) -> list[tuple[str, str]]:
    """German and English, in a fixed random order: those that are scored, or those to fit on."""
    labels = load("dev", name, _test_labels())
    english = dict(zip(labels.references, labels.sources, strict=True))
    pairs = sorted(english.items(), key=lambda pair: hashlib.sha256(pair[0].encode()).digest())
    return pairs[:_REVERSED_SCORED] if scored else pairs[_REVERSED_SCORED:]


def _source_only(name: str, aside: bool) -> Case:
    if name == "uk":
        ontology = _ontology(name)
        standard = (x for x in ontology.labels if x.property == _STANDARD_LABEL)
        labels = [x for x in standard if is_aside(_spaced(x.text)) == aside]
    else:
        wanted = RDFS + "label" if name == "fibo" else _DEFINITION
        modules = _fibo_modules()
        everything = dict.fromkeys(x for _, its in modules for x in its.labels)
        ontology = Ontology(
            tuple(x for x in everything if x.property in (RDFS + "label", wanted)),
            {concept: above for _, its in modules for concept, above in its.parents.items()},
            definitions={c: text for _, its in modules for c, text in its.definitions.items()},
        )
        found = [(side, x) for side, its in modules for x in its.labels if x.property == wanted]
        used = {_spaced(x.text).casefold() for side, x in found if aside and not side}
        labels = [
            x for side, x in found if side == aside and _spaced(x.text).casefold() not in used
        ]
    ontology = replace(ontology, labels=tuple(filter(_is_english, ontology.labels)))
    sources = {x for slot in find_slots(ontology.labels, "en", "de") for x in slot.sources}
    return Case(name, False, ontology, {x: "" for x in labels if x in sources and x.text.strip()})


@cache
def _fibo_modules() -> list[tuple[bool, Ontology]]:
    """Each module, and whether it is set aside. The five that were studied before never are."""
    reading = Reading(properties=PropertyChoice(definitions=True))
    with tempfile.TemporaryDirectory() as folder, tarfile.open(_SETS["fibo"][1]) as archive:
        archive.extractall(folder, filter="data")
        studied = {path.stem: path for path in (ONTOLOGIES / "fibo").glob("*.rdf")}
        paths = {path.stem: path for path in Path(folder).rglob("*.rdf")} | studied
        return [
            (is_aside(name) and name not in studied, _opened(paths[name], reading))
            for name in sorted(paths)
        ]


def _main_labels(ontology: Ontology) -> Iterator[tuple[Label, str]]:
    for slot in find_slots(ontology.labels, "en", "de"):
        if len(slot.sources) == len(slot.targets) == 1:
            source, target = slot.sources[0], _spaced(slot.targets[0].text)
            if _is_main(source) and source.text.strip() and target:
                yield source, target


def _is_main(label: Label) -> bool:
    return local_part(label.property) in ("label", "prefLabel")


def _is_english(label: Label) -> bool:
    return label.language.lower().partition("-")[0] in ("", "en")


def _spaced(text: str) -> str:
    return " ".join(text.split())


@cache
def _test_labels() -> frozenset[str]:
    return frozenset(source.lower() for source in load("test", TEST_SET).sources)


@cache
def _ontology(name: str) -> Ontology:
    if name == "headed":
        return _with_parents_repeated(_ontology("banks"))
    _, path = _SETS[name.removesuffix("-dev")]
    if path.suffix != ".tsv":
        return _opened(path, Reading())
    everything = _rows(path)
    rows = {
        row.get("concept") or row.get("id") or str(number): row
        for number, row in enumerate(everything)
        if row.get("role", "label") == "label"
    }
    labels = (
        Label(concept, RDFS + "label", row[language], language)
        for concept, row in rows.items()
        for language in ("en", "de")
    )
    # The industry extensions name a concept by its path.
    above = {
        concept: row.get("parent", concept.rpartition(".")[0]) for concept, row in rows.items()
    }
    return Ontology(
        tuple(labels),
        {concept: [parent] for concept, parent in above.items() if parent},
        definitions={row["id"]: row["en"] for row in everything if row.get("role") == "definition"},
    )


def _opened(path: Path, reading: Reading) -> Ontology:
    return open_document(path, reading, Destination(Path("unused"), False)).ontology


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _with_parents_repeated(ontology: Ontology) -> Ontology:
    """No dev set has this style, so it is constructed: "Anleihen, darunter …"."""
    german = {label.subject: text for label, text in _main_labels(ontology)}

    def restyled(label: Label) -> Label:
        parent = german.get(next(iter(ontology.parents.get(label.subject, ())), ""))
        is_part = label.language.startswith("de") and label.text.startswith("darunter")
        return replace(label, text=f"{parent}, {label.text}") if parent and is_part else label

    return replace(ontology, labels=tuple(map(restyled, ontology.labels)))
