"""Sort labels into slots: one concept's source and target labels under one property."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.document import Label
from ontotrans.ontology.properties import is_synonym

# "Center" and "centre" reach 0.83, "tire" and "tyre" 0.75.
_RESPELLING_SIMILARITY = 0.75


@dataclass(frozen=True, slots=True)
class Slot:
    subject: str
    property: str
    sources: tuple[Label, ...]
    variants: tuple[Label, ...]  # the source labels again, in another regional spelling
    targets: tuple[Label, ...]


def find_slots(labels: Iterable[Label], source_language: str, target_language: str) -> list[Slot]:
    sources: dict[tuple[str, str], list[Label]] = defaultdict(list)
    targets: dict[tuple[str, str], list[Label]] = defaultdict(list)
    # With `--from en-GB`, a plain `en` label is still a source.
    broad_source = source_language.partition("-")[0]
    matches = functools.cache(tag_matches)
    for label in labels:
        if matches(label.language, target_language):
            targets[label.subject, label.property].append(label)
        elif not label.language or matches(label.language, broad_source):
            sources[label.subject, label.property].append(label)
    slots = []
    for key in {**sources, **targets}:
        chosen, variants = _one_variant(sources.get(key, []), source_language)
        slots.append(Slot(*key, chosen, variants, tuple(targets.get(key, ()))))
    return slots


def filled(labels: Iterable[Label]) -> tuple[Label, ...]:
    return tuple(label for label in labels if label.text.strip())


def one_to_one(slot: Slot, target_language: str) -> tuple[str, str] | None:
    """The slot's source and its translation, unless it is in doubt which belongs to which."""
    own = [label for label in slot.targets if label.language.lower() == target_language.lower()]
    sources, targets = filled(slot.sources), filled(own or slot.targets)
    if is_synonym(slot.property) or not len(sources) == len(targets) == 1:
        return None
    return sources[0].text, targets[0].text


def _one_variant(labels: list[Label], wanted: str) -> tuple[tuple[Label, ...], tuple[Label, ...]]:
    """The labels to translate, and those that repeat them under another tag."""
    plain = wanted.partition("-")[0]

    def tag(label: Label) -> str:
        return label.language.lower() or plain

    def rank(label: Label) -> tuple[bool, bool, bool, str]:
        return not label.text.strip(), not label.language, tag(label) != wanted.lower(), tag(label)

    if len(labels) < 2 or len(set(map(tag, labels))) == 1:
        return tuple(labels), ()
    by_tag: dict[str, list[Label]] = defaultdict(list)
    for label in sorted(labels, key=rank):
        own = tag(label)
        rivals = (other for its, others in by_tag.items() if its != own for other in others)
        # A concept has one name in each region, but its synonyms are simply more words.
        if is_synonym(label.property) or not label.language:
            rivals = (other for other in rivals if _is_respelling(label.text, other.text))
        if next(rivals, None) is None:
            by_tag[own].append(label)
    chosen = {label for its in by_tag.values() for label in its}
    return tuple(x for x in labels if x in chosen), tuple(x for x in labels if x not in chosen)


def _is_respelling(first: str, second: str) -> bool:
    return SequenceMatcher(None, first.lower(), second.lower()).ratio() >= _RESPELLING_SIMILARITY
