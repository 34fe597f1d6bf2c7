"""Labels that a concept lacks, or has against the SKOS Reference, section 5.4."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontotrans.ontology.document import Label
from ontotrans.ontology.properties import (
    DC,
    DCTERMS,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOS_LABEL_KINDS,
    SKOSXL,
    XSD,
    is_synonym,
    skos_kind,
)
from ontotrans.ontology.slots import Slot, filled
from ontotrans.quality.checking.findings import Finding, finding

# Files repeat the labels of the vocabularies that they use, which are not theirs to translate.
_STANDARD_VOCABULARIES = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL, DC, DCTERMS)


def missing_labels(slots: Iterable[Slot], language: str) -> Iterator[Finding]:
    for slot in slots:
        # A language may simply have no second word for a thing.
        if is_synonym(slot.property) or slot.subject.startswith(_STANDARD_VOCABULARIES):
            continue
        if (sources := filled(slot.sources)) and not filled(slot.targets):
            cause = f"the '{language}' label is empty" if slot.targets else f"no '{language}' label"
            absent = replace(sources[0], text="", language=language)
            yield finding("missing", absent, cause, sources[0].text)


def overlapping_labels(labels: Iterable[Label]) -> Iterator[Finding]:
    """S13. A SKOS-XL label implies the plain one, so the two count as one kind."""
    uses: dict[tuple[str, str, str], dict[str, Label]] = defaultdict(dict)
    for label in labels:
        if kind := skos_kind(label.property):
            uses[label.subject, label.language.lower(), label.text].setdefault(kind, label)
    for by_kind in uses.values():
        first, *others = (kind for kind in SKOS_LABEL_KINDS if kind in by_kind)
        for kind in others:
            yield finding("skos-s13", by_kind[kind], f"it is also the concept's {first}")


def surplus_preferred_labels(labels: Iterable[Label]) -> Iterator[Finding]:
    """S14, which counts by language tag: `de` and `de-CH` may each have one."""
    preferred: dict[tuple[str, str], dict[str, Label]] = defaultdict(dict)
    for label in labels:
        if skos_kind(label.property) == "prefLabel":
            preferred[label.subject, label.language.lower()].setdefault(label.text, label)
    for by_text in preferred.values():
        # Sorted, so that an accepted finding outlasts a new order of the statements.
        first, *others = sorted(by_text)
        for text in others:
            cause = f'the concept has another prefLabel in this language: "{first}"'
            yield finding("skos-s14", by_text[text], cause)
