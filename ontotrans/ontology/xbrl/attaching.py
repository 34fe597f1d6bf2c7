"""`--attach`: the labels join the issuer's own schemas, so that a report shows them.

Each schema gets one linkbase for the language, under the name that the ESEF Reporting Manual asks
for (guidance 3.1.5). ESEF forbids prohibiting arcs, so a label that must go is edited where it is.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.xml import language_of
from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.xbrl import names, package, writing
from ontotrans.ontology.xbrl.editing import Editors, without_additions
from ontotrans.ontology.xbrl.extension import Extension
from ontotrans.ontology.xbrl.labels import LABEL_ARCROLES, place_of
from ontotrans.ontology.xbrl.layout import Layout
from ontotrans.ontology.xbrl.relationships import read_relationships
from ontotrans.ontology.xbrl.store import is_url
from ontotrans.ontology.xbrl.taxonomy import Taxonomy
from ontotrans.ontology.xbrl.writing import NewLabel

_LABEL, _GENERIC_LABEL = f"{{{names.LINK}}}label", f"{{{names.GENERIC_LABEL}}}label"


class AttachedDocument:
    def __init__(self, layout: Layout, reading: Reading) -> None:
        self._layout = layout
        self._store = layout.store
        self._language = reading.target_language
        self._extension = extension = Extension(layout, self._language)
        self._discovery = discovery = extension.discovery
        self._originals = discovery.reach(extension.starts)
        own = [at for at in self._originals if not is_url(at)]
        schemas = [at for at in own if discovery.kind(at) == names.SCHEMA]
        if not schemas:
            raise InputError(layout.name, "--attach needs a schema, and it holds only linkbases")
        self._owners = self._find_owners(own, schemas)
        # The linkbase for each schema's labels, and the one for its generic labels.
        self._targets = {
            (schema, is_generic): self._target_for(schema, is_generic)
            for schema in schemas
            for is_generic in (False, True)
        }
        earlier = [*self._earlier_targets(), *extension.earlier_linkbases]
        earlier = [at for at in dict.fromkeys(earlier) if at not in self._originals]
        self._taxonomy = Taxonomy(layout, extension, reading, self._originals, earlier)
        self._superseded = [
            at
            for at in dict.fromkeys([*extension.earlier_linkbases, *extension.earlier_schemas])
            if at not in self._originals
        ]
        sources = self._taxonomy.homes.values()
        self._schemas = list(dict.fromkeys(map(self._owners.__getitem__, sources))) or schemas
        for (schema, _), location in self._targets.items():
            if schema in self._schemas and location not in self._originals:
                self._check_free(location)
        self.output = layout.path_of(self._schemas[0])
        ontology = self._taxonomy.ontology
        self.ontology = replace(ontology, notices=(*ontology.notices, *self._notices()))

    @collection_paused()
    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        editors = Editors(self._store)
        by_target: dict[str, list[NewLabel]] = defaultdict(list)
        for label in self._reworded(editors, changes):
            schema = self._owners[self._taxonomy.home_of(label.about, label.role)]
            by_target[self._targets[schema, label.is_generic]].append(label)
        files = {}
        for (schema, _), location in self._targets.items():
            if labels := by_target.pop(location, []):
                if location in self._originals:
                    editors[location].add_labels(labels)
                else:
                    stamp = self._extension.stamp_for(location, schema)
                    files[location] = writing.linkbase(self._store, location, stamp, labels, [])
        store = self._store.with_files(files)
        for schema in self._schemas:
            editors[schema].refer_to(store, self._missing_references(schema, files))
        files |= editors.changed_files()
        self._prove(files, changes)
        dropped = [at for at in self._superseded if at not in files]
        if not self._layout.is_one_file:
            files |= self._emptied(dropped)
            dropped = []
        files |= package.attached_manifests(
            self._discovery, self._store, self._layout.files, self._schemas, self._language, dropped
        )
        packed = self._layout.packed(files, dropped)
        self._check_no_edit_is_lost(packed)
        return packed

    def _find_owners(self, files: list[str], schemas: list[str]) -> dict[str, str]:
        """The schema that loads each file. Whoever sees a label then sees its translation."""
        owners = {schema: schema for schema in schemas}
        for schema in schemas:
            for location in self._discovery.references(schema):
                owners.setdefault(location, schema)
        # A linkbase that only a report names goes with the schema whose concepts it labels.
        for file in files:
            labelled = (at for at in self._discovery.references(file) if at in schemas)
            owners.setdefault(file, next(labelled, schemas[0]))
        return owners

    def _target_for(self, schema: str, is_generic: bool) -> str:
        """The issuer's own linkbase for the language, under whatever name, or else a new one."""
        wanted = {(_GENERIC_LABEL if is_generic else _LABEL, self._language.lower())}
        for location in self._discovery.references(schema):
            root = None if is_url(location) else self._store.root(location)
            if root is not None and root.tag == names.LINKBASE:
                labels = root.iter(_LABEL, _GENERIC_LABEL)
                if {(label.tag, language_of(label).lower()) for label in labels} == wanted:
                    return location
        kind = "gen" if is_generic else "lab"
        return f"{posixpath.splitext(schema)[0]}_{kind}-{self._language}.xml"

    def _earlier_targets(self) -> Iterator[str]:
        """The linkbases as the last run left them in the output, with the user's corrections."""
        for location in self._targets.values():
            copy = self._layout.earlier_copies.get(location)
            if copy is not None and copy != self._store.read(location):
                # Its links are relative, so it is read as if it lay beside the input's.
                beside = f"{location} (in the earlier output)"
                self._store.borrowed[beside] = copy
                yield beside
            elif self._extension.is_ours(location):
                yield location

    def _check_free(self, location: str) -> None:
        if self._store.exists(location) and not self._extension.is_ours(location):
            raise OutputError(
                f"{self._store.display(location)}: exists, and is no linkbase that the schema "
                "refers to; refer to it, or move it away"
            )
        if self._layout.container is None:
            self._extension.check_replaceable(location)

    def _notices(self) -> Iterator[str]:
        old = [at for at in self._superseded if at not in self._targets.values()]
        if old:
            fate = "are left out" if self._layout.is_one_file else "can be deleted"
            yield (
                f"{len(old)} file(s) of an earlier run {fate}, because their labels are "
                f"attached now: {self._extension.some(old)}"
            )

    def _reworded(self, editors: Editors, changes: Sequence[Change]) -> list[NewLabel]:
        """Replace and remove labels in the issuer's files. Gives those that are still to add."""
        taxonomy = self._taxonomy
        labels = taxonomy.labels_to_write(changes)
        gone = {change.old for change in changes}
        # An earlier run without --attach took labels out of force by prohibiting arcs.
        in_force = set(taxonomy.reader.labels(taxonomy.relationships + taxonomy.earlier))
        successors = {(label.about, label.role, label.language): label for label in labels}
        placed = set()
        for old in taxonomy.original_labels:
            place = place_of(old)
            if (old in gone or old not in in_force) and not is_url(place.file):
                assert place.relationship is not None
                new = successors.pop((place.about, old.property, old.language), None)
                editors[place.file].replace(place.relationship, new.text if new else None)
                placed.add(new)
        return [label for label in labels if label not in placed]

    def _missing_references(self, schema: str, new_files: Iterable[str]) -> list[str]:
        reached = set(self._discovery.reach([schema]))
        official = self._discovery.pointing_into(self._taxonomy.official_linkbases, reached)
        own = (self._targets[schema, is_generic] for is_generic in (False, True))
        there = (at for at in own if at in new_files or at in self._originals)
        return [at for at in (*there, *official) if at not in reached]

    def _emptied(self, files: list[str]) -> dict[str, bytes]:
        """Files on disk are not deleted. With their labels they would double the attached ones."""
        stamp_for = self._extension.stamp_for
        return {
            at: writing.linkbase(
                self._store, at, stamp_for(at, self._extension.recorded_source(at)), [], []
            )
            for at in files
            if self._discovery.kind(at) == names.LINKBASE
        }

    def _prove(self, files: Mapping[str, bytes], changes: Sequence[Change]) -> None:
        """Read the taxonomy as a processor would: from the issuer's files, by their references."""
        store = self._store.with_files(files)
        reached = self._discovery.after_writing(store, files).reach(self._extension.starts)
        self._taxonomy.prove(store, read_relationships(store, reached, LABEL_ARCROLES), changes)

    def _check_no_edit_is_lost(self, packed: Mapping[Path, bytes]) -> None:
        """In a folder that the user named, only what an earlier run added may be overwritten."""
        layout = self._layout
        ours = {layout.path_of(at) for at in (*self._targets.values(), *self._superseded)}
        # A run without --attach listed its own schemas as entry points.
        listed = {
            layout.path_of(at): x for at, x in package.extended_manifests(self._store).items()
        }
        for path, there in layout.overwritten(packed):
            old, new = (without_additions(data, self._language) for data in (there, packed[path]))
            if path not in ours and old != new and there != listed.get(path):
                raise OutputError(f"{path}: differs from the input's, and would be overwritten")
