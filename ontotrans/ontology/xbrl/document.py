"""A taxonomy as a document: its labels change through new files, and its own stay as they are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.xml import language_of, text_of
from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.document import Change, Label, Reading
from ontotrans.ontology.xbrl import writing
from ontotrans.ontology.xbrl.extension import Extension
from ontotrans.ontology.xbrl.labels import LABEL_ARCROLES, Place, TaxonomyReader, role_of
from ontotrans.ontology.xbrl.layout import Layout
from ontotrans.ontology.xbrl.names import LINKBASE
from ontotrans.ontology.xbrl.relationships import End, Relationship, effective, read_relationships
from ontotrans.ontology.xbrl.store import Store
from ontotrans.ontology.xbrl.writing import NewLabel, Prohibition


def _place(label: Label) -> Place:
    assert isinstance(label.place, Place)
    return label.place


class XbrlDocument:
    def __init__(self, layout: Layout, reading: Reading) -> None:
        self._layout = layout
        self._store = layout.store
        self._reading = reading
        self._extension = extension = Extension(layout, reading.target_language)
        self._reader = reader = TaxonomyReader(self._store, extension.originals, reading)
        originals = reader.labels(reader.relationships)
        definitions = [] if layout.is_lone_linkbase else list(reader.definitions(originals))
        # Where each label's translation belongs, by concept and role, and by concept alone.
        self._homes: dict[tuple[End, str | None], str] = {}
        self._rank: dict[tuple[End, str], int] = {}
        for label in [*originals, *definitions]:
            place = _place(label)
            is_target = tag_matches(label.language, reading.target_language)
            if place.file in extension.linkbases and not is_target:
                self._homes.setdefault((place.about, label.property), place.file)
                self._homes.setdefault((place.about, None), place.file)
                self._rank.setdefault((place.about, label.property), len(self._rank))
        for concept in () if layout.is_lone_linkbase else reader.concepts.values():
            if (schema := self._store.location(concept)) in extension.linkbases:
                self._homes.setdefault((concept, None), schema)

        earlier = list(self._earlier_relationships())
        self._earlier = [found for found in earlier if (found.origin, None) in self._homes]
        self._labels = reader.labels(reader.relationships + self._earlier)
        only_file = extension.starts[0] if layout.is_lone_linkbase else None
        ontology = reader.ontology(layout.name, [*self._labels, *definitions], only_file)
        notices = (*ontology.notices, *self._notices(len(earlier) - len(self._earlier)))
        self.ontology = replace(ontology, notices=notices)

        for location in extension.entry_schemas:
            extension.check_replaceable(location)
        for source in set(self._homes.values()):
            extension.check_replaceable(extension.linkbases[source], source)
        self.output = layout.path_of([*extension.entry_schemas, *extension.linkbases.values()][0])
        self._release_other_linkbases()

    @collection_paused()
    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        gone = {change.old for change in changes if change.old}
        added = [self._new_label(change.source, change.text) for change in changes if change.text]
        ours = [x for x in self._labels if _place(x).file in self._extension.earlier_linkbases]
        kept = [self._new_label(x, x.text, x.language) for x in ours if x not in gone]
        linkbases = self._linkbases([*kept, *added], self._prohibitions(gone - set(ours)))
        store = self._store.with_files(linkbases)
        schemas = self._entry_schemas(store, linkbases)
        files = {**linkbases, **schemas}
        self._prove(store.with_files(schemas), files, gone, added)
        return self._layout.packed(files)

    def _release_other_linkbases(self) -> None:
        """Most of a taxonomy is presentation and the like, which is of no further use."""
        with_labels = {self._store.location(found.link) for found in self._reader.relationships}
        for location in set(self._extension.originals) - with_labels:
            if self._extension.discovery.kind(location) == LINKBASE:
                self._store.release(location)

    def _earlier_relationships(self) -> Iterator[Relationship]:
        """What earlier runs wrote. Where several of their files have a label, the first counts."""
        files: dict[Hashable, str] = {}
        for file in self._extension.earlier_linkbases:
            for found in read_relationships(self._store, [file], LABEL_ARCROLES):
                is_label = not found.is_prohibited and not isinstance(found.target, str)
                slot = (found.origin, role_of(found)) if is_label else found.identity
                if files.setdefault(slot, file) == file:
                    yield found

    def _notices(self, orphans: int) -> Iterable[str]:
        yield from self._extension.unread_notices()
        if orphans:
            yield f"{orphans} label(s) of an earlier run are left out: their concepts are gone"

    def _new_label(self, model: Label, text: str, language: str | None = None) -> NewLabel:
        language = language or self._reading.target_language
        if model.place is None:
            concept = self._reader.concepts[model.subject]
            return NewLabel(concept, model.property, text, language, None)
        place = _place(model)
        return NewLabel(place.about, model.property, text, language, place.relationship)

    def _prohibitions(self, labels: Iterable[Label]) -> list[Prohibition]:
        kept = [Prohibition(old, old.priority) for old in self._earlier if old.is_prohibited]
        wanted = {_place(label).relationship for label in labels}
        new = [Prohibition(r, r.priority + 1) for r in self._reader.relationships if r in wanted]
        return [*kept, *new]

    def _linkbases(
        self, labels: list[NewLabel], prohibitions: list[Prohibition]
    ) -> dict[str, bytes]:
        extension = self._extension
        labels_by_source: dict[str, list[NewLabel]] = defaultdict(list)
        prohibitions_by_source: dict[str, list[Prohibition]] = defaultdict(list)
        last = len(self._rank)
        for label in sorted(labels, key=lambda new: self._rank.get((new.about, new.role), last)):
            home = self._homes.get((label.about, label.role)) or self._homes[label.about, None]
            labels_by_source[home].append(label)
        for prohibition in prohibitions:
            home = self._homes[prohibition.relationship.origin, None]
            prohibitions_by_source[home].append(prohibition)
        return {
            location: writing.linkbase(
                self._store,
                location,
                extension.stamp_for(location, source),
                labels_by_source[source],
                prohibitions_by_source[source],
            )
            for source, location in extension.linkbases.items()
            if labels_by_source[source]
            or prohibitions_by_source[source]
            or location in extension.earlier_linkbases
            or self._layout.is_lone_linkbase
        }

    def _entry_schemas(self, store: Store, linkbases: Collection[str]) -> dict[str, bytes]:
        extension, discovery = self._extension, self._extension.discovery
        reaches = {at: set(discovery.reach(its)) for at, its in extension.entry_schemas.items()}
        wanted: dict[str, list[str]] = {entry: [] for entry in reaches}
        for source, location in extension.linkbases.items():
            if location in linkbases:
                # A linkbase that no schema names goes with the schemas whose concepts it labels.
                users = [entry for entry, reach in reaches.items() if source in reach]
                labelled = discovery.references(source)
                users = users or [e for e, reach in reaches.items() if reach.intersection(labelled)]
                for entry in users or reaches:
                    wanted[entry].append(location)
        schemas: dict[str, bytes] = {}
        for entry, originals in extension.entry_schemas.items():
            if wanted[entry] or not schemas or self._store.read(entry) is not None:
                stamp = extension.stamp_for(entry, [*originals, *extension.starts][0])
                schemas[entry] = writing.entry_schema(store, entry, stamp, originals, wanted[entry])
        return schemas

    def _prove(
        self, store: Store, files: Collection[str], gone: set[Label], added: list[NewLabel]
    ) -> None:
        """Read the taxonomy as a processor would: from the new files, by their own references."""
        extension = self._extension
        entries = [at for at in files if at in extension.entry_schemas] or list(files)
        discovery = extension.discovery.after_writing(store, files)
        reached = discovery.reach([*entries, *extension.originals])
        superseded = set(extension.earlier_linkbases) - set(files)
        known = {*extension.originals, *superseded}
        new = read_relationships(store, [at for at in reached if at not in known], LABEL_ARCROLES)
        surplus = Counter(
            (found.origin, role_of(found), text_of(found.target), language_of(found.target))
            for found in effective([*self._reader.relationships, *new])
            if not isinstance(found.target, str)
        )
        staying = (label for label in self._labels if label not in gone)
        surplus.subtract((_place(x).about, x.property, x.text, x.language) for x in staying)
        surplus.subtract((x.about, x.role, x.text, x.language) for x in added)
        if any(surplus.values()):
            raise OutputError(
                f"{self._layout.name}: nothing was written, because the new linkbases would not "
                "give exactly the intended labels"
            )
