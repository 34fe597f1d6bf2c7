"""Source labels with no translation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontotrans.ontology.properties import DC, DCTERMS, OWL, RDF, RDFS, SKOS, SKOSXL, XSD, is_synonym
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
