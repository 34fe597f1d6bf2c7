"""Follow references from file to file, as XBRL 2.1, section 3.2, says."""

import re
from collections.abc import Collection, Iterable

from ontotrans.ontology.xbrl.names import HREF, LINK, LINKBASE, SCHEMA, XS
from ontotrans.ontology.xbrl.store import Store

_REFERRING_TAGS = (
    *(f"{{{LINK}}}{name}" for name in ("linkbaseRef", "roleRef", "arcroleRef", "loc")),
    *(f"{{{XS}}}{name}" for name in ("import", "include")),
)
# The schemas of the specifications themselves. They hold nothing to translate.
_STANDARD_SCHEMA = re.compile(r"https?://(www\.)?(w3\.org/|xbrl\.org/(20\d\d|dtr|lrr|utr)/)")


def is_standard_schema(location: str) -> bool:
    return _STANDARD_SCHEMA.match(location) is not None


class Discovery:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kinds: dict[str, str | None] = {}
        self._references: dict[str, list[str]] = {}
        self.missing: dict[str, None] = {}

    def after_writing(self, store: Store, files: Collection[str]) -> "Discovery":
        """For a store that differs in these files. The others are not read again."""
        discovery = Discovery(store)
        discovery._kinds = {at: its for at, its in self._kinds.items() if at not in files}
        discovery._references = {at: its for at, its in self._references.items() if at not in files}
        return discovery

    def kind(self, location: str) -> str | None:
        if location not in self._kinds:
            root = self._store.root(location)
            tag = None if root is None else root.tag
            self._kinds[location] = tag if tag in (SCHEMA, LINKBASE) else None
        return self._kinds[location]

    def references(self, location: str) -> list[str]:
        if location not in self._references:
            root = self._store.root(location)
            found: dict[str, None] = {}
            for element in () if root is None else root.iter(*_REFERRING_TAGS):
                href = element.get(HREF) or element.get("schemaLocation") or ""
                found[self._store.resolve(element, href.partition("#")[0])] = None
            self._references[location] = [at for at in found if at != location]
        return self._references[location]

    def reach(self, starts: Iterable[str]) -> list[str]:
        """The schemas and linkbases that these files lead to, themselves first."""
        queue = list(dict.fromkeys(starts))
        seen = set(queue)
        found = []
        for location in queue:  # grows while it is walked
            if self.kind(location):
                found.append(location)
                queue += [at for at in self.references(location) if at not in seen]
                seen.update(self.references(location))
            elif self._store.root(location) is None and not is_standard_schema(location):
                self.missing[location] = None
        return found

    def pointing_into(self, linkbases: Iterable[str], files: Collection[str]) -> list[str]:
        """The linkbases that refer to one of `files`, or to a missing file that those refer to."""
        absent = (at for file in files for at in self.references(file) if at in self.missing)
        known = {*files, *absent}
        return [at for at in linkbases if not known.isdisjoint(self.references(at))]

    def entry_schemas(self, files: list[str]) -> list[str]:
        """The schemas among `files` to which no other schema leads, the largest first."""
        referenced = {at for file in files for at in self.references(file)}
        entries: dict[str, set[str]] = {}
        for file in sorted(files, key=lambda file: file in referenced):
            if self.kind(file) == SCHEMA and not any(file in reach for reach in entries.values()):
                reach = set(self.reach([file]))
                entries = {entry: its for entry, its in entries.items() if entry not in reach}
                entries[file] = reach
        return sorted(entries, key=lambda entry: -len(entries[entry]))
