"""For each way in which a taxonomy arrives: where reading starts and where new files go."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.archives import is_archive, names_archive, pack_for, unpack
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reading import STANDARD_STREAM, InputFile, read_input, read_stored
from ontotrans.files.writing import with_language
from ontotrans.files.xml import Element
from ontotrans.ontology.destination import Destination, check_no_link
from ontotrans.ontology.xbrl import package
from ontotrans.ontology.xbrl.confinement import confinement, real_path
from ontotrans.ontology.xbrl.names import LINKBASE
from ontotrans.ontology.xbrl.stamp import read_stamp
from ontotrans.ontology.xbrl.store import Store, location_of

_NEEDS_FILES = "a taxonomy's labels go into several files, so name an output other than '-'"


@dataclass(frozen=True)
class Layout:
    name: str
    store: Store
    files: list[str]  # where discovery starts
    # Where the new files go. None in an archive, where they go beside the first entry point.
    folder: str | None
    # The name for the one new linkbase or entry schema; None for a schema per entry point.
    file_name: str | None = None
    is_lone_linkbase: bool = False
    entry_points: list[list[str]] = field(default_factory=list)  # as a package lists them
    # An output that is not the new files as they lie: an archive, its folder, or '-'.
    container: Path | None = None

    @property
    def named_output(self) -> str | None:
        """The one new file whose name does not come from the taxonomy."""
        return posixpath.join(self.folder or "", self.file_name) if self.file_name else None

    def packed(self, files: Mapping[str, bytes]) -> dict[Path, bytes]:
        if self.container is None:
            return {self.path_of(at): compress_for(Path(at), data) for at, data in files.items()}
        if self.container == STANDARD_STREAM:
            return dict.fromkeys([STANDARD_STREAM], *files.values())
        store = self.store.with_files(files)
        contents = store.contents | package.extended_manifests(store)
        members = {at.lstrip("/"): data for at, data in contents.items()}
        if names_archive(self.container):
            return {self.container: pack_for(self.container, members)}
        return {_inside(self.container, member): data for member, data in members.items()}

    def path_of(self, location: str) -> Path:
        if self.container is None:
            return Path(self.store.display(location))
        is_one_file = self.container == STANDARD_STREAM or names_archive(self.container)
        return self.container if is_one_file else self.container / location.lstrip("/")


def file_layout(
    path: Path, file: InputFile, root: Element, destination: Destination, language: str
) -> Layout:
    is_linkbase = root.tag == LINKBASE
    is_stream = path == STANDARD_STREAM
    if not is_linkbase and (is_stream or plain_name(path.name).name != path.name):
        raise InputError(file.name, "an entry schema must lie uncompressed among its files")
    contents = {location_of(path): file.data}
    stamp = read_stamp(file.data, file.name)
    if is_stream:
        output = destination.path or STANDARD_STREAM
    elif destination.path is None:
        output = path if stamp and stamp.language == language else with_language(path, language)
    elif destination.path.is_dir() or not (destination.path.suffix or is_linkbase):
        if destination.path == STANDARD_STREAM:
            raise OutputError(_NEEDS_FILES)
        output = destination.path / with_language(path, language).name
    else:
        output = destination.path
    if output not in (path, destination.path):
        check_no_link(output)
    if output.is_file():
        contents[location_of(output)] = read_input(output).data
    is_piped = output == STANDARD_STREAM
    folder, name = posixpath.split(location_of(Path("<stdout>") if is_piped else output))
    container = STANDARD_STREAM if is_piped else None
    needs_parent = (is_linkbase or stamp is not None) and not is_stream
    readable = confinement(path.parent, Path(folder), is_part=True, needs_parent=needs_parent)
    store = Store(contents, confinement=readable)
    return Layout(file.name, store, [location_of(path)], folder, name, is_linkbase, [], container)


def folder_layout(path: Path, destination: Destination, language: str) -> Layout:
    if destination.path == STANDARD_STREAM:
        raise OutputError(_NEEDS_FILES)
    top = Path(location_of(path))
    store = Store(confinement=confinement(top, top, is_part=False))
    files = _taxonomy_files([found.relative_to(top).as_posix() for found in top.rglob("*")], top)
    stamps = [read_stamp(store.read(file), store.display(file)) for file in files]
    stamps = [stamp for file, stamp in zip(files, stamps, strict=True) if file not in store.outside]
    is_our_output = all(stamp and stamp.language == language for stamp in stamps)
    beside = top.parent / f"{top.name}.{language}"
    output = destination.path or (top if destination.in_place or is_our_output else beside)
    if output == beside and not destination.path:
        check_no_link(output)
    folder, file_name = (output.parent, output.name) if output.suffix == ".xsd" else (output, None)
    # A folder of nothing but our files is about a taxonomy that lies elsewhere.
    is_part = bool(stamps) and all(stamps)
    store.confinement = confinement(top, folder, is_part=is_part, needs_parent=is_part)
    package.apply_catalogs(store, files)
    entry_points = package.entry_points(store, files)
    return Layout(str(path), store, files, location_of(folder), file_name, False, entry_points)


def archive_layout(path: Path, file: InputFile, destination: Destination, language: str) -> Layout:
    if destination.path == STANDARD_STREAM or (path == STANDARD_STREAM and not destination.path):
        raise OutputError(_NEEDS_FILES)
    is_folder = destination.path is not None and not names_archive(destination.path)
    output = destination.path if destination.path and is_folder else None
    if output and output.suffix in (".xsd", ".xml"):
        raise OutputError(f"{output}: a package gives a package or a folder, not a single file")
    output = output or destination.file_for(path, language)
    members = unpack(file)
    files = _taxonomy_files(list(members), Path("/"))
    earlier = _earlier_members(output)
    ours = {name: data for name, data in earlier.items() if read_stamp(data, f"{output}/{name}")}
    every = members | {name: data for name, data in ours.items() if name not in members}
    store = Store({f"/{member}": data for member, data in every.items()}, file.name)
    package.apply_catalogs(store, files)
    if is_folder:
        _check_overwrites_nothing(output, members, package.extended_manifests(store))
    entry_points = package.entry_points(store, files)
    return Layout(file.name, store, files, None, None, False, entry_points, output)


def _check_overwrites_nothing(
    folder: Path, members: Mapping[str, bytes], manifests: Mapping[str, bytes]
) -> None:
    """`manifests` are as an earlier run left them."""
    for member, data in members.items():
        path = _inside(folder, member)
        there = read_stored(path) if os.path.isfile(path) else data  # noqa: PTH113 (long names)
        if there not in (data, manifests.get(f"/{member}")) and not read_stamp(there, str(path)):
            raise OutputError(f"{path}: differs from the package's, and would be overwritten")


def _inside(folder: Path, member: str) -> Path:
    if "\0" in member or not real_path(folder / member).is_relative_to(real_path(folder)):
        raise OutputError(f"{folder / member}: leads out of {folder}, so nothing is written")
    return folder / member


def _earlier_members(output: Path) -> dict[str, bytes]:
    if output.is_dir():
        named = (path for path in output.rglob("*") if path.suffix in (".xsd", ".xml"))
        found = (path for path in named if path.is_file() and not path.is_symlink())
        return {path.relative_to(output).as_posix(): read_input(path).data for path in found}
    earlier = read_input(output) if output.is_file() else None
    return unpack(earlier) if earlier and is_archive(earlier.data) else {}


def _taxonomy_files(members: list[str], top: Path) -> list[str]:
    def is_hidden(member: str) -> bool:
        return any(part.startswith(".") or part == "__MACOSX" for part in member.split("/"))

    wanted = (m for m in members if m.lower().endswith((".xsd", ".xml")) and not is_hidden(m))
    return sorted((top / member).as_posix() for member in wanted)
