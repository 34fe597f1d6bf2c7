"""Plan the new files that extend a taxonomy, and find those that an earlier run wrote."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.writing import with_language
from ontotrans.ontology.destination import check_no_link
from ontotrans.ontology.xbrl.discovery import Discovery
from ontotrans.ontology.xbrl.layout import Layout
from ontotrans.ontology.xbrl.names import LINKBASE, SCHEMA
from ontotrans.ontology.xbrl.store import is_url
from ontotrans.ontology.xbrl.writing import Stamp, read_stamp

_FILES_SHOWN = 3


class Extension:
    def __init__(self, layout: Layout, language: str) -> None:
        self._layout = layout
        self._store = layout.store
        self._language = language
        self.discovery = Discovery(layout.store)
        given = [file for file in layout.files if self.discovery.kind(file)]
        ours = [file for file in given if self.is_ours(file)]
        self.starts = [file for file in given if not self._stamp(file)]
        # Given only files that we wrote, the job is about the files that they extend.
        if not self.starts:
            self.starts = list(dict.fromkeys(at for file in given for at in self._originals(file)))
        if not any(map(self.discovery.kind, self.starts)):
            cause = "the files that it extends are missing" if ours else "it holds no XBRL files"
            raise InputError(layout.name, "; ".join([cause, *self.unread_notices()]))
        entry_points = self._entry_points(is_recorded=self.starts[0] not in given, ours=ours)
        self._folder = layout.folder or posixpath.dirname([*entry_points[0], *self.starts][0])
        reached = self.discovery.reach(self.starts)
        # Each new entry schema with the originals that it imports.
        self.entry_schemas = {} if layout.is_lone_linkbase else self._name_entries(entry_points)
        # For each original file, the linkbase that takes the translations of its labels.
        own = [at for at in reached if not self.is_ours(at) and not is_url(at)]
        self.linkbases = self._name_linkbases(own)
        # The output's own files come first. One that an original refers to is itself an original.
        elsewhere = [at for at in ours if at not in reached]
        if layout.store.archive_name:  # it also holds what ontotrans put into the earlier output
            elsewhere += [at for at in layout.store.contents if at not in reached]
        planned = [*self.entry_schemas, *self.linkbases.values(), *elsewhere]
        earlier = [at for at in planned if self.is_ours(at)]
        self.earlier_schemas = schemas = [at for at in earlier if self.discovery.kind(at) == SCHEMA]
        earlier += [at for schema in schemas for at in self.discovery.references(schema)]
        self.earlier_linkbases = [
            at for at in dict.fromkeys(earlier) if self.is_ours(at) and at not in schemas
        ]
        self.originals = [at for at in reached if at not in self.earlier_linkbases]

    def unread_notices(self) -> Iterator[str]:
        outside = list(self._store.outside)
        if missing := [at for at in self.discovery.missing if at not in self._store.outside]:
            some = self.some(missing)
            advice = "; --base PACKAGE supplies a base taxonomy" * any(map(is_url, missing))
            yield f"{len(missing)} file(s) that the taxonomy refers to are not here: {some}{advice}"
        if outside:
            yield (
                f"{len(outside)} file(s) lie outside the taxonomy's folder and were not read: "
                f"{self.some(outside)}. Give the folder that holds them all, or work in it"
            )

    def some(self, locations: list[str]) -> str:
        shown = ", ".join(map(self._store.display, locations[:_FILES_SHOWN]))
        return shown + (", ..." if len(locations) > _FILES_SHOWN else "")

    def stamp_for(self, location: str, source: str) -> Stamp:
        return Stamp(self._language, self._store.href(source, location))

    def check_replaceable(self, location: str, source: str | None = None) -> None:
        name = self._store.display(location)
        if not self._store.archive_name and location != self._layout.named_output:
            check_no_link(Path(name))
        if not self._store.exists(location):
            return
        if not self.is_ours(location):
            raise OutputError(
                f"{name}: exists, and ontotrans did not write it for '{self._language}'; "
                "XBRL files are never overwritten, so choose another output"
            )
        other = self.recorded_source(location)
        if source not in (None, other) and self._store.exists(other):
            raise OutputError(
                f"{name}: holds the labels for {self._store.display(other)}; choose another output"
            )

    def _stamp(self, location: str) -> Stamp | None:
        return read_stamp(self._store.read(location), self._store.display(location))

    def is_ours(self, location: str) -> bool:
        stamp = self._stamp(location)
        return stamp is not None and stamp.language == self._language

    def recorded_source(self, location: str) -> str:
        root, stamp = self._store.root(location), self._stamp(location)
        assert root is not None and stamp is not None
        return self._store.resolve(root, stamp.source)

    def _originals(self, stamped: str) -> list[str]:
        if self.discovery.kind(stamped) == LINKBASE:
            return [self.recorded_source(stamped)]
        if not self.is_ours(stamped):  # another language's entry schema is built upon
            return [stamped]
        return [at for at in self.discovery.references(stamped) if not self.is_ours(at)]

    def _entry_points(self, is_recorded: bool, ours: list[str]) -> list[list[str]]:
        listed = [[at for at in e if self.discovery.kind(at)] for e in self._layout.entry_points]
        if is_recorded:
            listed = [self._originals(at) for at in ours if self.discovery.kind(at) == SCHEMA]
        found = [entry for entry in listed if entry]
        return found or [[schema] for schema in self.discovery.entry_schemas(self.starts)] or [[]]

    def _name_entries(self, entry_points: list[list[str]]) -> dict[str, list[str]]:
        if self._layout.named_output:
            originals = list(dict.fromkeys(at for entry in entry_points for at in entry))
            return {self._layout.named_output: originals}
        merged: dict[str, list[str]] = {}
        for entry in entry_points:
            merged.setdefault([*entry, *self.starts][0], entry)
        locations = self._locations(merged, lambda stem, _: f"{stem}.xsd")
        return {locations[first]: entry for first, entry in merged.items()}

    def _name_linkbases(self, files: list[str]) -> dict[str, str]:
        if self._layout.is_lone_linkbase:
            return {self.starts[0]: self._layout.named_output or ""}
        return self._locations(
            files,
            lambda stem, at: (
                stem + ("-labels.xml" if self.discovery.kind(at) == SCHEMA else ".xml")
            ),
        )

    def _locations(
        self, files: Iterable[str], name_for: Callable[[str, str], str]
    ) -> dict[str, str]:
        """Places in the one output folder. Files of the same name take their folders' names too."""
        parts = {at: posixpath.splitext(at)[0].split("/") for at in files}
        depths = dict.fromkeys(parts, 1)
        while True:
            file_names = {at: name_for("-".join(parts[at][-depths[at] :]), at) for at in parts}
            counts = Counter(name.lower() for name in file_names.values())
            clashing = [at for at in parts if counts[file_names[at].lower()] > 1]
            if not (deeper := [at for at in clashing if depths[at] < len(parts[at])]):
                break
            for at in deeper:
                depths[at] += 1
        return {
            at: posixpath.join(self._folder, with_language(Path(name), self._language).name)
            for at, name in file_names.items()
        }
