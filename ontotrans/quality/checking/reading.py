"""Read the labels to check, from any format."""

from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import input_name
from ontotrans.ontology.document import Ontology, Reading
from ontotrans.ontology.inventory import no_labels
from ontotrans.ontology.opening import read_as_given
from ontotrans.ontology.slots import filled, find_slots


def read_ontology(path: Path, reading: Reading) -> Ontology:
    ontology = read_as_given(path, reading)
    # A linkbase of target labels has its sources in the taxonomy around it.
    for labels in (ontology.labels, ontology.labels + ontology.surrounding_labels):
        slots = find_slots(labels, reading.source_language, reading.target_language)
        if any(filled(slot.sources) for slot in slots):
            return replace(ontology, labels=labels)
    raise InputError(input_name(path), no_labels(ontology, reading.source_language))
