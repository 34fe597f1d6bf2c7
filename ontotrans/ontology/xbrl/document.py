"""A taxonomy as a document: its labels change through new files, and its own stay as they are."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.xbrl import package, writing
from ontotrans.ontology.xbrl.extension import Extension
from ontotrans.ontology.xbrl.labels import LABEL_ARCROLES, place_of
from ontotrans.ontology.xbrl.layout import Layout
from ontotrans.ontology.xbrl.names import LINKBASE
from ontotrans.ontology.xbrl.relationships import read_relationships
from ontotrans.ontology.xbrl.store import Store
from ontotrans.ontology.xbrl.taxonomy import Taxonomy
from ontotrans.ontology.xbrl.writing import NewLabel, Prohibition


class XbrlDocument:
    def __init__(self, layout: Layout, reading: Reading) -> None:
        self._layout = layout
        self._store = layout.store
        self._extension = extension = Extension(layout, reading.target_language)
        self._taxonomy = taxonomy = Taxonomy(
            layout, extension, reading, extension.originals, extension.earlier_linkbases
        )
        self.ontology = taxonomy.ontology
        if reading.is_for_writing and (report := layout.report()):
            notice = (
                f"the report {self._store.display(report)} does not load the new labels; "
                "--attach adds them to the schema that it uses"
            )
            self.ontology = replace(self.ontology, notices=(*self.ontology.notices, notice))

        for location in extension.entry_schemas:
            extension.check_replaceable(location)
        for source in set(taxonomy.homes.values()):
            extension.check_replaceable(extension.linkbases[source], source)
        self.output = layout.path_of([*extension.entry_schemas, *extension.linkbases.values()][0])
        self._release_other_linkbases()

    @collection_paused()
    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        labels = self._taxonomy.labels_to_write(changes)
        linkbases = self._linkbases(labels, self._prohibitions(changes))
        store = self._store.with_files(linkbases)
        schemas = self._entry_schemas(store, linkbases)
        files = {**linkbases, **schemas}
        store = store.with_files(schemas)
        self._prove(store, files, changes)
        # What only the earlier output held, under another name, has its labels in the new files.
        known = {*files, *self._layout.files}
        dropped = [at for at in self._extension.earlier_linkbases if at not in known]
        return self._layout.packed(files | package.extended_manifests(store), dropped)

    def _release_other_linkbases(self) -> None:
        """Most of a taxonomy is presentation and the like, which is of no further use."""
        with_labels = {self._store.location(found.link) for found in self._taxonomy.relationships}
        for location in set(self._extension.originals) - with_labels:
            if self._extension.discovery.kind(location) == LINKBASE:
                self._store.release(location)

    def _prohibitions(self, changes: Sequence[Change]) -> list[Prohibition]:
        taxonomy = self._taxonomy
        kept = [Prohibition(old, old.priority) for old in taxonomy.earlier if old.is_prohibited]
        wanted = {place_of(change.old).relationship for change in changes if change.old}
        new = [Prohibition(r, r.priority + 1) for r in taxonomy.relationships if r in wanted]
        return [*kept, *new]

    def _linkbases(
        self, labels: list[NewLabel], prohibitions: list[Prohibition]
    ) -> dict[str, bytes]:
        extension, home_of = self._extension, self._taxonomy.home_of
        labels_by_source: dict[str, list[NewLabel]] = defaultdict(list)
        prohibitions_by_source: dict[str, list[Prohibition]] = defaultdict(list)
        for label in labels:
            labels_by_source[home_of(label.about, label.role)].append(label)
        for prohibition in prohibitions:
            prohibitions_by_source[home_of(prohibition.relationship.origin)].append(prohibition)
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
        official = self._taxonomy.official_linkbases
        wanted = {at: discovery.pointing_into(official, reach) for at, reach in reaches.items()}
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

    def _prove(self, store: Store, files: Collection[str], changes: Sequence[Change]) -> None:
        """Read the taxonomy as a processor would: from the new files, by their own references."""
        extension, taxonomy = self._extension, self._taxonomy
        entries = [at for at in files if at in extension.entry_schemas] or list(files)
        discovery = extension.discovery.after_writing(store, files)
        reached = discovery.reach([*entries, *extension.originals])
        superseded = set(extension.earlier_linkbases) - set(files)
        known = {*extension.originals, *taxonomy.official_linkbases, *superseded}
        new = read_relationships(store, [at for at in reached if at not in known], LABEL_ARCROLES)
        taxonomy.prove(store, [*taxonomy.relationships, *new], changes)
