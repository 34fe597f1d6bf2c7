"""The labels of an ontology, a taxonomy or a label list, as text."""

from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.languages.tags import primary_subtag
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.opening import read_as_given
from ontotrans.ontology.properties import is_synonym
from ontotrans.ontology.slots import find_slots
from ontotrans.options import DEFAULT_SOURCE

# The tag for "no language", since reading labels asks for a target.
_NO_TARGET = "zxx"


def ontology_labels(path: Path, language: str) -> list[str]:
    ontology = read_as_given(path, Reading(language, _NO_TARGET))
    labels = [label for label in ontology.labels if label.text.strip()]
    # Beside tagged labels, those with no tag are nearly always in the default source language.
    if primary_subtag(language) != DEFAULT_SOURCE and any(label.language for label in labels):
        labels = [label for label in labels if label.language]
    found = [x.text for slot in find_slots(labels, language, _NO_TARGET) for x in slot.sources]
    if not found:
        raise InputError(path, f"no labels in '{language}'; {_languages(ontology)}")
    return found


def ontology_pairs(path: Path, source: str, target: str) -> list[tuple[str, str]]:
    """Labels that translate each other. Synonyms do not: each language has its own."""
    ontology = read_as_given(path, Reading(source, target))
    labels: list[Label] = [*ontology.labels, *ontology.surrounding_labels]
    pairs = []
    for slot in find_slots((x for x in labels if x.text.strip()), source, target):
        # `de` and `de-CH` are both translations, but two `de` labels may be synonyms.
        tags = [label.language.lower() for label in slot.targets]
        if len(slot.sources) == 1 and len(set(tags)) == len(tags) and not is_synonym(slot.property):
            pairs += [(slot.sources[0].text, label.text) for label in slot.targets]
    if not pairs:
        cause = f"no concept has a label in both '{source}' and '{target}'"
        raise InputError(path, f"{cause}; {_languages(ontology)}")
    return pairs


def _languages(ontology: Ontology) -> str:
    tags = sorted({language or "untagged" for _, language in ontology.inventory})
    return f"languages: {', '.join(tags) or 'none'}"
