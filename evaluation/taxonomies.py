"""The sets on which the hybrid is fitted and measured, each with its hierarchy if it has one."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from label_sets import LABELS, TEST_SET, load

from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.opening import open_document
from ontotrans.ontology.properties import local_part
from ontotrans.ontology.slots import find_slots
from ontotrans.project.plan import Plan, Scope, make_plan
from ontotrans.review.babelon import ReviewFile
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.types import Proposal, Request

ONTOLOGIES = LABELS.parent / "ontologies"
FILES = {
    "banks": ONTOLOGIES / "xbrl/de-fi-2012.tar.xz",
    "industries": LABELS / "dev/german-industries-2012.tsv",
    "dutch": LABELS / "dev/dutch-gaap-2016.tsv",
    "icb": LABELS / "dev/icb-industries.tsv",
    "gcd": ONTOLOGIES / "xbrl/de-gcd-2022.tar.xz",
    "stw": ONTOLOGIES / "stw.ttl.xz",
    "nace": ONTOLOGIES / "monnet/nace.owl",
    "gaap": ONTOLOGIES / "xbrl/de-gaap-ci-2007.tar.xz",
}
TITLES = {
    "banks": "German banks",
    "headed": "German banks with parents repeated",
    "industries": "German industries",
    "dutch": "Dutch GAAP",
    "icb": "ICB",
    "gcd": "German master data",
    "stw": "STW",
    "nace": "NACE",
    "gaap": "German GAAP",
}
DEV = ("banks", "industries", "dutch", "icb")
# What a checksum must leave of a divisor. One fifth of STW's odd ones is scored, another fitted on.
_SCORED = {"stw": (10, 1), "stw-dev": (10, 3)}


@dataclass(frozen=True)
class Case:
    name: str
    is_half: bool
    plan: Plan
    references: dict[Label, str]

    @property
    def requests(self) -> list[Request]:
        return [self.plan.requests[label] for label in self.references]

    def translated(self, pipeline: Pipeline) -> list[Proposal]:
        """The scored labels. Their concepts' other roles are translated with them."""
        concepts = {label.subject for label in self.references}
        asked = {x: request for x, request in self.plan.requests.items() if x.subject in concepts}
        found = pipeline.translate(list(asked.values()), self.plan.pairs, self.plan.settled)
        by_label = dict(zip(asked, found, strict=True))
        return [by_label[label] for label in self.references]


def case(name: str, is_half: bool = False) -> Case:
    """A scored concept has no German label left. Only German GAAP has the test set's labels."""
    ontology = _ontology(name)
    pairs = dict(_main_labels(ontology))
    hidden = {label.subject for label in ontology.labels}
    shared = set() if name == "gaap" else _test_labels()
    left_out = {label.subject for label in pairs if label.text.lower() in shared}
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
    plan = make_plan(name, shown, Reading(), Scope(include_deprecated=True), ReviewFile())
    references = {x: text for x, text in pairs.items() if x.subject not in left_out}
    return Case(name, is_half, plan, references)


def _main_labels(ontology: Ontology) -> Iterator[tuple[Label, str]]:
    for slot in find_slots(ontology.labels, "en", "de"):
        is_main = local_part(slot.property) in ("label", "prefLabel")
        if is_main and len(slot.sources) == len(slot.targets) == 1:
            source, target = slot.sources[0], slot.targets[0].text.strip()
            if source.text.strip() and target:
                yield source, " ".join(target.split())


@cache
def _test_labels() -> set[str]:
    return {source.lower() for source in load("test", TEST_SET).sources}


@cache
def _ontology(name: str) -> Ontology:
    if name == "headed":
        return _with_parents_repeated(_ontology("banks"))
    path = FILES[name.removesuffix("-dev")]
    if path.suffix != ".tsv":
        return open_document(path, Reading(), Destination(Path("unused"), False)).ontology
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    concepts = [row.get("concept", str(number)) for number, row in enumerate(rows)]
    labels = (
        Label(concept, "label", row[language], language)
        for concept, row in zip(concepts, rows, strict=True)
        for language in ("en", "de")
    )
    # The industry extensions name a concept by its path.
    parents = {concept: [concept.rpartition(".")[0]] for concept in concepts if "." in concept}
    return Ontology(tuple(labels), parents)


def _with_parents_repeated(ontology: Ontology) -> Ontology:
    """No dev set has this style, so it is constructed: "Anleihen, darunter …"."""
    german = {label.subject: text for label, text in _main_labels(ontology)}

    def restyled(label: Label) -> Label:
        parent = german.get(next(iter(ontology.parents.get(label.subject, ())), ""))
        is_part = label.language.startswith("de") and label.text.startswith("darunter")
        return replace(label, text=f"{parent}, {label.text}") if parent and is_part else label

    return replace(ontology, labels=tuple(map(restyled, ontology.labels)))
