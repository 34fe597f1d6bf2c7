"""The labels of a taxonomy as it stands, together with those of its bases and of earlier runs."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from ontotrans.errors import OutputError
from ontotrans.files.xml import language_of, text_of
from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.document import Change, Label, Reading
from ontotrans.ontology.xbrl.bases import unloaded_labels
from ontotrans.ontology.xbrl.extension import Extension
from ontotrans.ontology.xbrl.labels import LABEL_ARCROLES, TaxonomyReader, place_of, role_of
from ontotrans.ontology.xbrl.layout import Layout
from ontotrans.ontology.xbrl.relationships import End, Relationship, effective, read_relationships
from ontotrans.ontology.xbrl.store import Store, is_url
from ontotrans.ontology.xbrl.writing import NewLabel


class Taxonomy:
    def __init__(
        self,
        layout: Layout,
        extension: Extension,
        reading: Reading,
        originals: Sequence[str],
        earlier_files: Sequence[str],
    ) -> None:
        self._layout = layout
        self._store = store = layout.store
        self._reading = reading
        self._earlier_files = earlier_files
        self.reader = reader = TaxonomyReader(store, originals, reading)
        unloaded = unloaded_labels(
            store, extension.discovery, originals, reader.relationships, reading
        )
        # The bases' linkbases in the target language, to which the output must refer.
        self.official_linkbases = unloaded.linkbases
        self.relationships = reader.relationships + unloaded.relationships
        self.original_labels = reader.labels(self.relationships)
        is_lone = layout.is_lone_linkbase
        definitions = [] if is_lone else list(reader.definitions(self.original_labels))

        # The file that has each label's source, by concept and role, and by concept alone.
        self.homes: dict[tuple[End, str | None], str] = {}
        self._rank: dict[tuple[End, str], int] = {}
        self._find_homes([*self.original_labels, *definitions], extension.linkbases)

        self._notices = [*extension.unread_notices(), *unloaded.notices]
        self.earlier = self._earlier_relationships()
        self._labels = reader.labels(self.relationships + self.earlier)
        ontology = reader.ontology(
            layout.name,
            [*self._labels, *definitions],
            reader.labels(unloaded.teaching),
            extension.starts[0] if is_lone else None,
        )
        self.ontology = replace(ontology, notices=(*ontology.notices, *self._notices))

    def home_of(self, about: End, role: str | None = None) -> str:
        return self.homes.get((about, role)) or self.homes[about, None]

    def labels_to_write(self, changes: Sequence[Change]) -> list[NewLabel]:
        """The new labels and what stays of earlier runs, in the order of their sources."""
        gone = {change.old for change in changes}
        ours = (x for x in self._labels if place_of(x).file in self._earlier_files)
        kept = [self._new_label(x, x.text, x.language) for x in ours if x not in gone]
        last = len(self._rank)
        return sorted(
            [*kept, *self._added(changes)],
            key=lambda new: self._rank.get((new.about, new.role), last),
        )

    def prove(
        self, store: Store, relationships: Iterable[Relationship], changes: Sequence[Change]
    ) -> None:
        """Refuse unless these relationships, read from `store`, give the labels as changed."""

        def key(its_store: Store, about: End) -> Hashable:
            # An attached schema is parsed anew, so its elements are other objects.
            by_pointer = self._layout.attaches and not isinstance(about, str)
            return its_store.pointer(about) if by_pointer else about  # type: ignore[arg-type]

        surplus = Counter(
            (key(store, x.origin), role_of(x), text_of(x.target), language_of(x.target))
            for x in effective(relationships)
            if not isinstance(x.target, str)
        )
        gone = {change.old for change in changes if change.old and not change.old.is_official}
        staying = (self._new_label(x, x.text, x.language) for x in self._labels if x not in gone)
        for intended in (staying, self._added(changes)):
            surplus.subtract(
                (key(self._store, x.about), x.role, x.text, x.language) for x in intended
            )
        if any(surplus.values()):
            raise OutputError(
                f"{self._layout.name}: nothing was written, because the new linkbases would not "
                "give exactly the intended labels"
            )

    def _find_homes(self, labels: list[Label], own_files: Collection[str]) -> None:
        for label in labels:
            place = place_of(label)
            if place.file in own_files and not self._is_target(label):
                self.homes.setdefault((place.about, label.property), place.file)
                self.homes.setdefault((place.about, None), place.file)
                self._rank.setdefault((place.about, label.property), len(self._rank))
        for concept in () if self._layout.is_lone_linkbase else self.reader.concepts.values():
            if (schema := self._store.location(concept)) in own_files:
                self.homes.setdefault((concept, None), schema)

    def _is_target(self, label: Label) -> bool:
        return tag_matches(label.language, self._reading.target_language)

    def _earlier_relationships(self) -> list[Relationship]:
        """What earlier runs wrote and is still of use. The notices tell of the rest."""
        earlier = list(self._first_of_each())
        standing = self._standing_texts([found for found in earlier if found.is_prohibited])
        kept, orphans, outranked = [], 0, 0
        for found in earlier:
            label = None if found.is_prohibited or isinstance(found.target, str) else found.target
            if label is not None and (slot := (found.origin, role_of(found))) in standing:
                outranked += standing[slot] != text_of(label)
            elif (found.origin, None) in self.homes:
                kept.append(found)
            else:
                orphans += 1
        causes = {"their concepts are gone": orphans, "the taxonomy has its own": outranked}
        for cause, count in causes.items():
            if count:
                self._notices.append(f"{count} label(s) of an earlier run are left out: {cause}")
        return kept

    def _first_of_each(self) -> Iterator[Relationship]:
        """Where several files of earlier runs have a label, the first counts."""
        files: dict[Hashable, str] = {}
        for file in self._earlier_files:
            for found in read_relationships(self._store, [file], LABEL_ARCROLES):
                is_label = not found.is_prohibited and not isinstance(found.target, str)
                slot = (found.origin, role_of(found)) if is_label else found.identity
                if files.setdefault(slot, file) == file:
                    yield found

    def _standing_texts(self, prohibitions: list[Relationship]) -> dict[tuple[End, str], str]:
        """The target labels to which one of an earlier run gives way, by concept and role."""
        labels = self.original_labels
        if prohibitions:
            labels = self.reader.labels(self.relationships + prohibitions)
        language = self._reading.target_language.lower()
        return {
            (place_of(label).about, label.property): label.text
            for label in labels
            if label.language.lower() == language
            and (self._layout.attaches or is_url(place_of(label).file))
        }

    def _added(self, changes: Sequence[Change]) -> list[NewLabel]:
        language = self._reading.target_language
        return [self._new_label(x.source, x.text, language) for x in changes if x.text]

    def _new_label(self, model: Label, text: str, language: str) -> NewLabel:
        if model.place is None:
            concept = self.reader.concepts[model.subject]
            return NewLabel(concept, model.property, text, language, None)
        place = place_of(model)
        return NewLabel(place.about, model.property, text, language, place.relationship)
