"""Read the labels to check, from any format."""

import tempfile
from dataclasses import replace
from pathlib import Path

from ontotrans.checking.pairs import filled
from ontotrans.errors import InputError
from ontotrans.files.reading import input_name
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Ontology, Reading
from ontotrans.ontology.inventory import no_labels
from ontotrans.ontology.opening import open_document
from ontotrans.ontology.slots import find_slots


def read_ontology(path: Path, reading: Reading) -> Ontology:
    # A taxonomy is read together with its output. An empty folder keeps the files that lie beside
    # it from being taken for its own labels, or refused as another's.
    with tempfile.TemporaryDirectory() as nowhere:
        ontology = open_document(path, reading, Destination(Path(nowhere))).ontology
    # A linkbase of target labels has its sources in the taxonomy around it.
    for labels in (ontology.labels, ontology.labels + ontology.surrounding_labels):
        slots = find_slots(labels, reading.source_language, reading.target_language)
        if any(filled(slot.sources) for slot in slots):
            return replace(ontology, labels=labels)
    raise InputError(input_name(path), no_labels(ontology, reading.source_language))
