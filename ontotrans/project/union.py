"""The labels of several files as one ontology, and the way back from its changes to each file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.document import Change, Label, Ontology


class Union:
    """A label that several files state is one label, and its translation goes into each."""

    def __init__(self, files: Mapping[Path, Ontology], target_language: str) -> None:
        self._files = files
        # For each label of the union, the same label in each file that has it.
        self._copies: dict[Label, dict[Path, Label]] = {}
        # An id such as "1" or "#Cash" can mean another concept in each file, and is then renamed.
        self.own_ids: dict[str, str] = {}
        if len(files) == 1:
            [self.ontology] = files.values()
            return
        self._ambiguous = _ambiguous_ids(files, target_language)
        ontologies = [self._renamed(path, ontology) for path, ontology in files.items()]
        labels = self._joined(ontologies, lambda ontology: ontology.labels)
        self.ontology = replace(
            with_context(Ontology(labels), ontologies),
            names=self._joined(ontologies, lambda ontology: ontology.names),
            inventory=_total(ontology.inventory for ontology in ontologies),
            left_out=_total(ontology.left_out for ontology in ontologies),
            unused_names=frozenset.intersection(*(each.unused_names for each in ontologies)),
            notices=tuple(f"{path}: {text}" for path, its in files.items() for text in its.notices),
        )

    def files_of(self, label: Label) -> list[Path]:
        if len(self._files) == 1:
            return list(self._files)
        return list(self._copies.get(self._stated(label), ()))

    def changes_by_file(self, changes: Sequence[Change]) -> dict[Path, list[Change]]:
        if len(self._files) == 1:
            return {path: list(changes) for path in self._files}
        found: dict[Path, list[Change]] = {path: [] for path in self._files}
        for change in changes:
            sources = self._copies[self._stated(change.source)]
            if change.old is None:
                for path, source in sources.items():
                    found[path].append(Change(source, change.text))
                continue
            # A translation is changed where it stands, which may be a file of its own.
            olds = self._copies[change.old]
            for path in [path for path in olds if path in sources] or olds:
                found[path].append(Change(sources.get(path, olds[path]), change.text, olds[path]))
        return found

    def _stated(self, label: Label) -> Label:
        """For a label that was made from a concept's name, that name."""
        return label if label.place is not None else replace(label, text="", language="")

    def _renamed(self, path: Path, ontology: Ontology) -> Ontology:
        if not self._ambiguous:
            return ontology

        def name(subject: str) -> str:
            if subject not in self._ambiguous:
                return subject
            self.own_ids[f"{subject} in {path}"] = subject
            return f"{subject} in {path}"

        return replace(
            ontology,
            labels=tuple(replace(x, subject=name(x.subject)) for x in ontology.labels),
            names=tuple(replace(x, subject=name(x.subject)) for x in ontology.names),
            parents={name(x): list(map(name, its)) for x, its in ontology.parents.items()},
            definitions={name(x): text for x, text in ontology.definitions.items()},
            deprecated=frozenset(map(name, ontology.deprecated)),
            relations=frozenset(map(name, ontology.relations)),
        )

    def _joined(
        self, renamed: Sequence[Ontology], labels_of: Callable[[Ontology], Sequence[Label]]
    ) -> tuple[Label, ...]:
        joined: dict[Hashable, Label] = {}
        for (path, original), ontology in zip(self._files.items(), renamed, strict=True):
            seen: Counter[Hashable] = Counter()
            for own, label in zip(labels_of(original), labels_of(ontology), strict=True):
                identity = label.subject, label.property, label.text, label.language.lower()
                seen[identity] += 1  # one file may state it in two graphs
                first = joined.setdefault((identity, seen[identity]), label)
                self._copies.setdefault(self._stated(first), {})[path] = own
        return tuple(joined.values())


def with_context(ontology: Ontology, others: Iterable[Ontology]) -> Ontology:
    """The ontology with all that the others say about concepts, apart from their labels."""
    parents: dict[str, dict[str, None]] = defaultdict(dict)
    definitions: dict[str, str] = {}
    deprecated: set[str] = set()
    relations: set[str] = set()
    surrounding: list[Label] = []
    for each in (ontology, *others):
        for child, its in each.parents.items():
            parents[child].update(dict.fromkeys(its))
        for subject, text in each.definitions.items():
            definitions.setdefault(subject, text)
        deprecated |= each.deprecated
        relations |= each.relations
        surrounding += each.surrounding_labels
    return replace(
        ontology,
        parents={child: list(its) for child, its in parents.items()},
        definitions=definitions,
        deprecated=frozenset(deprecated),
        relations=frozenset(relations),
        surrounding_labels=tuple(surrounding),
    )


def is_global(subject: str) -> bool:
    """Whether the id means the same in every file, as an IRI does."""
    return ":" in subject and " " not in subject


def _ambiguous_ids(files: Mapping[Path, Ontology], target_language: str) -> set[str]:
    """The ids that are not global, and have other source labels in one file than in another."""
    first: dict[tuple[str, str], set[str]] = {}
    ambiguous = set()
    for ontology in files.values():
        texts: dict[tuple[str, str], set[str]] = defaultdict(set)
        for label in ontology.labels:
            if not is_global(label.subject) and not tag_matches(label.language, target_language):
                texts[label.subject, label.property].add(label.text)
        ambiguous |= {slot[0] for slot, its in texts.items() if first.setdefault(slot, its) != its}
    return ambiguous


def _total(counters: Iterable[Counter[tuple[str, str]]]) -> Counter[tuple[str, str]]:
    total: Counter[tuple[str, str]] = Counter()
    for counter in counters:
        total.update(counter)
    return total
