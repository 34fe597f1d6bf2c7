"""The files that a taxonomy can reach, on disk or in an archive, and links between them.

A location is an absolute path with forward slashes, or a URL. URLs are never fetched.
"""

import functools
import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.reading import read_stored
from ontotrans.files.xml import XML_BASE, Element, lineage, parse_xml

_SCHEME = re.compile(r"[A-Za-z][\w+.-]+:")
_ELEMENT_POINTER = re.compile(r"element\(([^/)]*)((?:/[1-9][0-9]{0,9})*)\)")
# Thousands of links in a row lead from one file into the same few others.
_PATHS_REMEMBERED = 256


def location_of(path: Path) -> str:
    return Path(os.path.abspath(path)).as_posix()  # noqa: PTH100 (links stay as the user sees them)


def is_url(location: str) -> bool:
    return _SCHEME.match(location) is not None


@dataclass(frozen=True)
class Confinement:
    folders: tuple[Path, ...] = ()  # with everything below them
    output_folder: Path | None = None  # only its own files, for those of an earlier run

    def allows(self, location: str) -> bool:
        """Symbolic links count as what they point to."""
        path = real_path(location)
        return path.parent == self.output_folder or any(map(path.is_relative_to, self.folders))


def real_path(path: Path | str) -> Path:
    """Unlike `Path.resolve`, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))


def confinement(
    folder: Path, output_folder: Path, *, is_part: bool, needs_parent: bool = False
) -> Confinement:
    """`is_part` if the input is no whole taxonomy, `needs_parent` if its schema is often above."""
    folder, here = real_path(folder), Path.cwd()
    wider = [folder.parent] if needs_parent else []
    wider += [here] if is_part and folder.is_relative_to(here) else []
    # Nobody who runs a command in the home folder means all of it to be one taxonomy.
    home = real_path(os.path.expanduser("~"))  # noqa: PTH111 (`Path.home` fails without one)
    narrow = (found for found in wider if not home.is_relative_to(found))
    return Confinement((folder, *narrow), real_path(output_folder))


@dataclass
class Store:
    contents: dict[str, bytes] = field(default_factory=dict)
    archive_name: str | None = None  # if set, `contents` is all there is
    # From a package's catalog: URL prefixes and the folders that stand for them.
    rewrites: dict[str, str] = field(default_factory=dict)
    confinement: Confinement = field(default_factory=Confinement)
    # The files of the base taxonomies, by their URLs.
    published: Mapping[str, bytes] = field(default_factory=dict)
    # Files that are only read, under locations that they do not really have.
    borrowed: dict[str, bytes] = field(default_factory=dict)
    outside: dict[str, None] = field(default_factory=dict)  # asked for, there, and not read
    _roots: dict[str, Element | None] = field(default_factory=dict)
    _locations: dict[Element, str] = field(default_factory=dict)
    _ids: dict[str, dict[str, Element]] = field(default_factory=dict)

    def with_files(self, files: Mapping[str, bytes]) -> "Store":
        """The store as it will be once the files are written."""
        store = replace(self, contents={**self.contents, **files}, outside={})
        store._roots = {at: root for at, root in self._roots.items() if at not in files}
        store._locations = dict(self._locations)
        store._ids = {at: ids for at, ids in self._ids.items() if at not in files}
        return store

    def display(self, location: str) -> str:
        if is_url(location):
            return location
        if self.archive_name:
            return self.archive_name + location
        path = Path(location)
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    def exists(self, location: str) -> bool:
        if location in self.contents or self.archive_name or is_url(location):
            return location in self.contents
        return os.path.isfile(location)  # noqa: PTH113 (`Path` raises for a name that is too long)

    def read(self, location: str) -> bytes | None:
        if is_url(location):
            return self.published.get(location) or self.published.get(unquote(location))
        if location in self.contents or not self.exists(location):
            return self.contents.get(location, self.borrowed.get(location))
        if not self.confinement.allows(location):
            self.outside[location] = None
            return None
        return read_stored(Path(location))

    def root(self, location: str) -> Element | None:
        if location not in self._roots:
            data, name = self.read(location), self.display(location)
            root = None if data is None else parse_xml(decode(data, name).text, name)
            self._roots[location] = root
            if root is not None:
                self._locations[root] = location
        return self._roots[location]

    def release(self, location: str) -> None:
        """Free a tree of which the caller holds no element, unless a link has pointed into it."""
        if location not in self._ids and (root := self._roots.get(location)) is not None:
            del self._roots[location], self._locations[root]

    def location(self, element: Element) -> str:
        return self._locations[element.getroottree().getroot()]

    def error_at(self, element: Element, cause: str) -> InputError:
        return InputError(self.display(self.location(element)), cause, element.sourceline)  # type: ignore[arg-type]

    def resolve(self, element: Element, href: str) -> str:
        """Where an href written on `element` points, with its fragment."""
        path, hash_sign, fragment = href.strip().partition("#")
        location = self.location(element)
        bases = [base for ancestor in lineage(element) if (base := ancestor.get(XML_BASE))]
        for step in [*reversed(bases), path]:
            try:
                location = _join(location, step)
            except ValueError as error:
                raise self.error_at(element, f"{step!r} is no valid address") from error
        if is_url(location):
            prefixes = [prefix for prefix in self.rewrites if location.startswith(prefix)]
            if prefix := max(prefixes, key=len, default=""):
                location = posixpath.normpath(
                    self.rewrites[prefix] + unquote(location[len(prefix) :])
                )
        return location + hash_sign + unquote(fragment)

    def href(self, target: str, origin: str) -> str:
        """The reverse of `resolve`, for a file that will lie at `origin`."""
        location, hash_sign, fragment = (
            target.rpartition("#") if "#" in target else (target, "", "")
        )
        if not is_url(location):
            folders = [f for f in self.rewrites.values() if location.startswith(f)]
            folder = max(folders, key=len, default=None)
            if folder and self.archive_name and not origin.startswith(folder):
                # Processors would take a relative path out of the folder for another file.
                prefix = next(url for url, local in self.rewrites.items() if local == folder)
                location = prefix + quote(location[len(folder) :])
            else:
                location = _relative(location, origin)
        return location + hash_sign + quote(fragment, safe="()/")

    def element(self, target: str) -> Element | None:
        """What an XPointer finds: an id, or a path such as `element(/1/4)`."""
        location, _, fragment = target.rpartition("#")
        root = self.root(location)
        if root is None:
            return None
        if location not in self._ids:
            self._ids[location] = {e.get("id", ""): e for e in root.iterfind(".//*[@id]")}
        pointer = _ELEMENT_POINTER.match(fragment)
        if not pointer:
            return self._ids[location].get(fragment)
        steps = [int(step) for step in pointer[2].split("/")[1:]]
        found = self._ids[location].get(pointer[1]) if pointer[1] else root
        for step in steps if pointer[1] else steps[1:]:
            found = found[step - 1] if found is not None and step <= len(found) else None
        return found

    def pointer(self, element: Element) -> str:
        fragment = element.get("id")
        if not fragment:
            pairs = zip(lineage(element), element.iterancestors(), strict=False)
            steps = [f"/{parent.index(child) + 1}" for child, parent in pairs]
            fragment = f"element(/1{''.join(reversed(steps))})"
        return f"{self.location(element)}#{fragment}"


@functools.lru_cache(_PATHS_REMEMBERED)
def _relative(location: str, origin: str) -> str:
    try:
        return quote(posixpath.relpath(location, posixpath.dirname(origin)))
    except UnicodeEncodeError as error:
        cause = "a name in its path is not UTF-8, so no XBRL file can refer to it; rename that"
        raise InputError(location, cause) from error


@functools.lru_cache(_PATHS_REMEMBERED)
def _join(base: str, reference: str) -> str:
    if not reference:
        return base
    if is_url(reference) or is_url(base):
        return urljoin(base, reference)
    joined = posixpath.join(posixpath.dirname(base), unquote(reference).replace("\\", "/"))
    return posixpath.normpath(joined) + ("/" if reference.endswith("/") else "")
