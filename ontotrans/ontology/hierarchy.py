"""A concept's place in the ontology, told in source-language labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ontotrans.context import Context
from ontotrans.files.limits import MAX_LABEL_LENGTH
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.ontology.properties import is_synonym, local_part
from ontotrans.ontology.slots import Slot

# Enough to choose a word's sense, and it keeps a flat list of 100,000 concepts linear.
_SIBLINGS_PER_SIDE = 10
_MOST_ANCESTORS = 12
# Far above any real concept. Without it, the children of one with thousands would each list them.
_MOST_PARENTS = 50
_NAMING_ORDER = {"prefLabel": 0, "label": 1}


class Hierarchy:
    def __init__(
        self,
        parents: Mapping[str, Sequence[str]],
        slots: Iterable[Slot],
        definitions: Mapping[str, str] | None = None,
        relations: frozenset[str] = frozenset(),
    ) -> None:
        self._parents, self._relations = parents, relations
        self._definitions = definitions or {}
        self._contexts: dict[str, Context] = {}
        self._titles = _titles(slots)
        self._children: dict[str, list[str]] = defaultdict(list)
        self._positions: dict[tuple[str, str], int] = {}
        for child, its_parents in parents.items():
            for parent in its_parents if child in self._titles else ():
                self._positions[parent, child] = len(self._children[parent])
                self._children[parent].append(child)

    def context_of(self, subject: str) -> Context:
        if subject not in self._contexts:
            self._contexts[subject] = self._context(subject)
        return self._contexts[subject]

    def _context(self, subject: str) -> Context:
        parents = self._parents_of(subject)
        siblings = []
        # An unlabelled parent is often a technical root, so its children come last.
        for parent in sorted(parents, key=lambda parent: parent not in self._titles):
            position = self._positions.get((parent, subject), 0)
            start = max(0, position - _SIBLINGS_PER_SIDE)
            siblings += self._children[parent][start : position + _SIBLINGS_PER_SIDE + 1]
        return Context(
            parents=self._titles_of(parents, subject),
            ancestors=self._titles_of(self._ancestors(subject), subject),
            siblings=self._titles_of(siblings, subject),
            definition=self._definitions.get(subject, ""),
            is_relation=subject in self._relations,
        )

    def path_to(self, subject: str) -> tuple[str, ...]:
        """One line of ancestors, from the top down."""
        line = [subject]
        while len(line) <= _MOST_ANCESTORS:
            parents = [parent for parent in self._parents_of(line[-1]) if parent not in line]
            if not parents:
                break
            line.append(min(parents, key=lambda parent: parent not in self._titles))
        return self._titles_of(reversed(line), subject)

    def _parents_of(self, concept: str) -> Sequence[str]:
        return self._parents.get(concept, ())[:_MOST_PARENTS]

    def _ancestors(self, subject: str) -> list[str]:
        found = [subject]
        for concept in found:  # grows while it is walked, nearest first
            if len(found) > _MOST_ANCESTORS:
                break
            found += [parent for parent in self._parents_of(concept) if parent not in found]
        return found

    def _titles_of(self, concepts: Iterable[str], subject: str) -> tuple[str, ...]:
        titles = (self._titles[c] for c in concepts if c != subject and c in self._titles)
        return tuple(dict.fromkeys(titles))


def _titles(slots: Iterable[Slot]) -> dict[str, str]:
    """Each concept's main label."""
    titles: dict[str, str] = {}
    for slot in sorted(slots, key=_naming_rank):
        if slot.sources:
            titles.setdefault(slot.subject, slot.sources[0].text.strip())
    return titles


def _naming_rank(slot: Slot) -> tuple[int, bool]:
    name = local_part(slot.property)
    return _NAMING_ORDER.get(name, 2 if name.endswith("Label") else 3), is_synonym(slot.property)


def choose_definitions(
    found: Iterable[tuple[str, str, str]], source_language: str
) -> dict[str, str]:
    """One for each subject of (subject, text, language): in the source language, else untagged."""
    source = primary_subtag(source_language)
    tagged: dict[str, str] = {}
    untagged: dict[str, str] = {}
    for subject, text, language in found:
        if text.strip() and (not language or tag_matches(language, source)):
            (tagged if language else untagged).setdefault(subject, _tidy(text))
    return untagged | tagged


def _tidy(text: str) -> str:
    """A definition that is not translated is no reason to refuse a file, so a long one is cut."""
    return " ".join(text[:MAX_LABEL_LENGTH].split())
