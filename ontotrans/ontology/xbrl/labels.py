"""Read the labels and the hierarchy out of a taxonomy's relationships."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ontotrans.files.xml import Element, language_of, text_of
from ontotrans.languages import language_for
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.hierarchy import choose_definitions
from ontotrans.ontology.inventory import option_for
from ontotrans.ontology.properties import local_part, names_property
from ontotrans.ontology.slots import filled, find_slots
from ontotrans.ontology.xbrl import names
from ontotrans.ontology.xbrl.relationships import End, Relationship, effective, read_relationships
from ontotrans.ontology.xbrl.store import Store, is_url

LABEL_ARCROLES = (names.CONCEPT_LABEL, names.ELEMENT_LABEL)
_DOCUMENTATION_ROLE = re.compile(r"documentation|guidance", re.IGNORECASE)
_DEFINITION_ROLES = ("documentation", "definitionGuidance")
_DEPRECATION_ROLES = ("deprecatedLabel", "deprecatedDateLabel")


@dataclass(frozen=True, slots=True)
class Place:
    about: End
    file: str
    relationship: Relationship | None = None  # None for a role's definition or a concept's name


def place_of(label: Label) -> Place:
    assert isinstance(label.place, Place)
    return label.place


def role_of(relationship: Relationship) -> str:
    assert not isinstance(relationship.target, str)
    is_generic = relationship.arc.get(names.ARCROLE) == names.ELEMENT_LABEL
    standard = names.GENERIC_STANDARD_LABEL if is_generic else names.STANDARD_LABEL
    return relationship.target.get(names.ROLE) or standard


class TaxonomyReader:
    def __init__(self, store: Store, files: Sequence[str], reading: Reading) -> None:
        self._store = store
        self._files = files
        self._reading = reading
        self._subjects: dict[End, str] = {}
        self._taken: set[str] = set()
        self._notices: list[str] = []
        self.relationships = list(read_relationships(store, files, LABEL_ARCROLES))
        self.concepts = {self._subject(e): e for e in self._in_schemas(f"{{{names.XS}}}element")}

    def labels(self, relationships: list[Relationship]) -> list[Label]:
        """The labels in every role and language that these relationships leave in force."""
        labels = []
        for relationship in effective(relationships):
            resource = relationship.target
            if not isinstance(resource, str):
                place = Place(
                    relationship.origin, self._store.location(relationship.arc), relationship
                )
                subject, role = self._subject(relationship.origin), role_of(relationship)
                labels.append(Label(subject, role, text_of(resource), language_of(resource), place))
        return labels

    def definitions(self, labels: list[Label]) -> Iterator[Label]:
        """The definitions of roles that have no generic label in the source language."""
        source, target = self._reading.source_language, self._reading.target_language
        labelled = {label.subject for label in labels if tag_matches(label.language, source)}
        in_target = 0
        for role in self._in_schemas(f".//{{{names.LINK}}}roleType"):
            definition = role.find(f"{{{names.LINK}}}definition")
            if definition is None or self._subject(role) in labelled:
                continue
            text, language = text_of(definition), language_of(definition)
            if not language and _function_words(text, target) > _function_words(text, source):
                in_target += 1
                continue
            place = Place(role, self._store.location(role))
            yield Label(self._subject(role), names.GENERIC_STANDARD_LABEL, text, language, place)
        if in_target:
            self._notices.append(f"{in_target} role definition(s) already read as '{target}'")

    def ontology(
        self, name: str, in_force: list[Label], teaching: list[Label], only_file: str | None
    ) -> Ontology:
        """`teaching` are labels of the bases that the taxonomy does not load."""
        labels = [*in_force, *teaching]
        chosen = {role: self._is_chosen(role) for role in {label.property for label in labels}}
        inside: list[Label] = []
        outside: list[Label] = []
        inventory: Counter[tuple[str, str]] = Counter()
        own = [label for label in in_force if not is_url(place_of(label).file)]
        for label in own:
            is_inside = only_file in (None, place_of(label).file)
            inventory[label.property, label.language] += is_inside
            if chosen[label.property]:
                is_target = tag_matches(label.language, self._reading.target_language)
                (inside if is_inside or is_target else outside).append(label)
        if len(own) < len(labels):
            self._add_official([x for x in in_force if chosen[x.property]], inside, outside, True)
            self._add_official([x for x in teaching if chosen[x.property]], inside, outside, False)
        concept_names = (
            Label(subject, names.STANDARD_LABEL, concept.get("name", ""), "")
            for subject, concept in self.concepts.items()
            if only_file is None and _is_concept(concept)
        )
        explaining = {role for role in chosen if local_part(role) in _DEFINITION_ROLES}
        documentation = (
            (x.subject, x.text, x.language) for x in labels if x.property in explaining
        )
        return Ontology(
            labels=tuple(inside),
            parents=self._parents(),
            deprecated=frozenset(
                label.subject
                for label in labels
                if local_part(label.property) in _DEPRECATION_ROLES
            ),
            names=tuple(concept_names),
            surrounding_labels=tuple(outside),
            inventory=+inventory,
            left_out=self._left_out(
                [label for label in own if not chosen[label.property]], only_file
            ),
            unused_names=frozenset(
                f"--property {wanted}"
                for wanted in self._reading.properties.named
                if not any(names_property(wanted, role, {}) for role in chosen)
            ),
            notices=tuple(self._notices),
            definitions=choose_definitions(documentation, self._reading.source_language),
        )

    def _left_out(self, labels: list[Label], only_file: str | None) -> Counter[tuple[str, str]]:
        slots = find_slots(labels, self._reading.source_language, self._reading.target_language)
        roles = (
            local_part(slot.property)
            for slot in slots
            for label in filled(slot.sources)
            if not slot.targets and only_file in (None, place_of(label).file)
        )
        return Counter(
            (role, option_for(role, bool(_DOCUMENTATION_ROLE.search(role))))
            for role in roles
            if role != "deprecatedDateLabel"
        )

    def _add_official(
        self, labels: list[Label], inside: list[Label], outside: list[Label], is_in_force: bool
    ) -> None:
        """A base's label translates the extension's, or else it surrounds it. The first counts."""
        target = self._reading.target_language

        def key(label: Label) -> tuple[str, str, str]:
            return label.subject, label.property, primary_subtag(label.language)

        taken = set(map(key, [*inside, *outside]))
        own_slots = {(label.subject, label.property) for label in inside}
        for label in labels:
            if is_url(place_of(label).file) and key(label) not in taken:
                taken.add(key(label))
                counts = is_in_force and tag_matches(label.language, target)
                is_wanted = counts and (label.subject, label.property) in own_slots
                (inside if is_wanted else outside).append(replace(label, is_official=True))

    def _is_chosen(self, role: str) -> bool:
        is_documentation = bool(_DOCUMENTATION_ROLE.search(local_part(role)))
        if not is_documentation and local_part(role) not in _DEPRECATION_ROLES:
            return True
        return self._reading.properties.includes(role, is_documentation, {})

    def _in_schemas(self, path: str) -> Iterator[Element]:
        """In the taxonomy's own schemas, and not in those of its bases."""
        for file in self._files:
            root = self._store.root(file)
            if root is not None and root.tag == names.SCHEMA and not is_url(file):
                yield from root.iterfind(path)

    def _subject(self, end: End) -> str:
        """The element's id, which unlike its file and namespace outlasts a release."""
        if end not in self._subjects:
            if isinstance(end, str):
                location, _, subject = end.rpartition("#")
            else:
                location = self._store.location(end)
                subject = end.get("roleURI") or end.get("id") or end.get("name") or ""
                subject = subject or self._store.pointer(end).rpartition("#")[2]
            while subject in self._taken:
                location, part = posixpath.split(location)
                # With no folder left to tell them apart, one file has the id many times.
                subject = f"{part or len(self._taken)}/{subject}"
            self._taken.add(subject)
            self._subjects[end] = subject
        return self._subjects[end]

    def _parents(self) -> dict[str, list[str]]:
        arcroles = {
            arcrole
            for file in self._files
            if self._reading.parent_properties and (root := self._store.root(file)) is not None
            for arc in root.iterfind(f".//*[@{names.ARCROLE}]")
            for name in self._reading.parent_properties
            if names_property(name, arcrole := arc.get(names.ARCROLE, ""), {})
        }
        found = read_relationships(self._store, self._files, {names.PARENT_CHILD, *arcroles})
        parents: dict[str, dict[str, None]] = defaultdict(dict)
        for relationship in sorted(effective(found), key=lambda found: found.order):
            parents[self._subject(relationship.target)][self._subject(relationship.origin)] = None
        return {child: list(its_parents) for child, its_parents in parents.items()}


def _is_concept(element: Element) -> bool:
    group = element.get("substitutionGroup", "").rpartition(":")[2]
    return group.lower().endswith(("item", "tuple"))


def _function_words(text: str, tag: str) -> int:
    return sum(word in language_for(tag).function_words for word in text.lower().split())
