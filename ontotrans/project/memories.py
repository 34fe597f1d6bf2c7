"""Read `--memory`: term files, and any ontology or taxonomy that has translations."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.ontology.document import Reading
from ontotrans.ontology.hierarchy import Hierarchy
from ontotrans.ontology.properties import PropertyChoice, is_synonym
from ontotrans.ontology.slots import filled, find_slots, one_to_one
from ontotrans.project.inputs import read_inputs
from ontotrans.project.members import is_ontology, is_taxonomy
from ontotrans.terms.loading import load_entries
from ontotrans.translation.knowledge.memory import Pair


@dataclass
class Memories:
    pairs: list[Pair] = field(default_factory=list)
    # Translations whose sources the memory lacks, by concept and property. An input may have those.
    by_concept: dict[tuple[str, str], str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def read_memories(paths: Iterable[Path], source: str, target: str) -> Memories:
    memories = Memories()
    reading = Reading(source, target, PropertyChoice(definitions=True))
    for path in paths:
        if path.is_dir() or is_ontology(path) or is_taxonomy(path):
            _add_labels(memories, path, reading)
            continue
        try:
            entries, notices = load_entries([path], source, target)
        except InputError as error:
            # A label list or a ROBOT template need not name the source language in its header.
            try:
                _add_labels(memories, path, reading)
            except InputError:
                raise error from None
            continue
        memories.pairs += (Pair(entry.source, text) for entry in entries for text in entry.targets)
        memories.notices += notices
    return memories


def _add_labels(memories: Memories, path: Path, reading: Reading) -> None:
    ontology = read_inputs([path], reading).ontology
    labels = filled(dict.fromkeys([*ontology.labels, *ontology.surrounding_labels]))
    slots = find_slots(labels, reading.source_language, reading.target_language)
    hierarchy = Hierarchy(ontology.parents, slots, ontology.definitions)
    for slot in slots:
        if pair := one_to_one(slot, reading.target_language):
            memories.pairs.append(Pair(*pair, hierarchy.context_of(slot.subject), slot.property))
        elif not slot.sources and len(slot.targets) == 1 and not is_synonym(slot.property):
            memories.by_concept[slot.subject, slot.property] = slot.targets[0].text
    if not any(slot.targets for slot in slots):
        tags = ", ".join(sorted({tag or "untagged" for _, tag in ontology.inventory})) or "none"
        cause = f"it has no labels in '{reading.target_language}'; its languages: {tags}"
        raise InputError(path, cause)
