"""For each way in which a taxonomy arrives: where reading starts and where new files go."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.archives import is_archive, names_archive, pack_for, unpack
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reading import STANDARD_STREAM, InputFile, read_input, read_stored
from ontotrans.files.writing import with_language
from ontotrans.files.xml import Element
from ontotrans.ontology.destination import Destination, check_no_link
from ontotrans.ontology.xbrl import package
from ontotrans.ontology.xbrl.names import LINKBASE
from ontotrans.ontology.xbrl.store import Store, confinement, location_of, real_path
from ontotrans.ontology.xbrl.writing import read_stamp

_NEEDS_FILES = "a taxonomy's labels go into several files, so name an output other than '-'"
_REPORT_SUFFIXES = (".xhtml", ".html", ".htm", ".xbrl", ".xml", ".json")
# How a report names its schema: in XML and inline XBRL, and in xBRL-JSON and xBRL-CSV.
_SCHEMA_REFERENCE = re.compile(rb'[<:]schemaRef\s|"taxonomy"\s*:\s*\[')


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
    members: list[str] = field(default_factory=list)  # every file of a folder or an archive
    attaches: bool = False  # the taxonomy's own schemas will refer to the new labels
    copied_folder: str | None = None  # the input, if the container is to be a copy of it
    # The files of the output that is there already, each under the location of the input's.
    earlier_copies: Mapping[str, bytes] = field(default_factory=dict)
    is_output_named: bool = False  # by the user, so that it may hold files of theirs
    top_folder: str = ""  # an archive's, if it is named after the archive and must stay so

    @property
    def is_one_file(self) -> bool:
        """Whether the output is an archive or a stream."""
        container = self.container
        if container is None or _is_unpacked_report(container):
            return False
        return container == STANDARD_STREAM or names_archive(container)

    def report(self) -> str | None:
        """The first of the XBRL reports that came with the taxonomy."""
        named = (at for at in self.members if at.lower().endswith(_REPORT_SUFFIXES))
        return next((x for x in named if _SCHEMA_REFERENCE.search(self.store.read(x) or b"")), None)

    @property
    def named_output(self) -> str | None:
        """The one new file whose name does not come from the taxonomy."""
        return posixpath.join(self.folder or "", self.file_name) if self.file_name else None

    def packed(self, files: Mapping[str, bytes], dropped: Collection[str]) -> dict[Path, bytes]:
        """What to write for these new and changed files. An archive is left without `dropped`."""
        if self.container is None:
            return {self.path_of(at): compress_for(Path(at), data) for at, data in files.items()}
        if self.container == STANDARD_STREAM:
            return dict.fromkeys([STANDARD_STREAM], *files.values())
        if self.copied_folder:
            read = {at: self.store.read(at) for at in self.members}
            contents = {at: data for at, data in read.items() if data is not None} | dict(files)
            return {self._checked_path(at): data for at, data in contents.items()}
        contents = self.store.contents | dict(files)
        if not self.is_one_file:
            return {self._checked_path(at): data for at, data in contents.items()}
        members = {at.lstrip("/"): data for at, data in contents.items() if at not in dropped}
        members = _moved(members, self.top_folder, _stem(self.container))
        return {self.container: pack_for(self.container, members)}

    def path_of(self, location: str) -> Path:
        if self.container is not None and self.is_one_file:
            return self.container
        top = f"{self.copied_folder or ''}/"
        is_in_output = self.copied_folder and location.startswith(f"{self.folder}/")
        if self.container is None or is_in_output or not location.startswith(top):
            return Path(self.store.display(location))
        return self.container / location.removeprefix(top)

    def overwritten(self, packed: Mapping[Path, bytes]) -> Iterator[tuple[Path, bytes]]:
        """In a folder that the user named, the files that would change, with what they hold."""
        for path, data in packed.items() if self.is_output_named and not self.is_one_file else ():
            there = read_stored(path) if os.path.isfile(path) else data  # noqa: PTH113 (long names)
            if there != data:
                yield path, there

    def _checked_path(self, location: str) -> Path:
        path = self.path_of(location)
        if self.container is not None and path.is_relative_to(self.container):
            return _inside(self.container, path.relative_to(self.container).as_posix())
        return path


def file_layout(
    path: Path, file: InputFile, root: Element, destination: Destination, language: str
) -> Layout:
    is_linkbase = root.tag == LINKBASE
    is_stream = path == STANDARD_STREAM
    if destination.attach and (is_linkbase or not destination.in_place):
        raise OutputError(
            f"{file.name}: --attach changes the schema, so give the whole folder or package, of "
            "which it makes a copy, or give the schema with --in-place"
        )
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
    layout = Layout(file.name, store, [location_of(path)], folder, name, is_linkbase, [], container)
    return replace(layout, attaches=destination.attach)


def folder_layout(path: Path, destination: Destination, language: str) -> Layout:
    if destination.path == STANDARD_STREAM:
        raise OutputError(_NEEDS_FILES)
    top = Path(location_of(path))
    store = Store(confinement=confinement(top, top, is_part=False))
    members = _visible([found.relative_to(top).as_posix() for found in top.rglob("*")], top)
    files = _taxonomy_files(members)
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
    layout = Layout(str(path), store, files, location_of(folder), file_name, False, entry_points)
    layout = replace(layout, members=members, attaches=destination.attach)
    if not destination.attach or real_path(output) == real_path(top):
        return layout
    if file_name or names_archive(output) or real_path(output).is_relative_to(real_path(top)):
        raise OutputError(f"{output}: --attach copies the folder, so name a folder outside it")
    return replace(
        layout,
        container=output if destination.path else Path(store.display(location_of(output))),
        copied_folder=top.as_posix(),
        earlier_copies={f"{top.as_posix()}/{x}": d for x, d in _earlier_members(output).items()},
        is_output_named=destination.path is not None,
    )


def archive_layout(path: Path, file: InputFile, destination: Destination, language: str) -> Layout:
    if destination.path == STANDARD_STREAM or (path == STANDARD_STREAM and not destination.path):
        raise OutputError(_NEEDS_FILES)
    output = destination.path or destination.file_for(path, language)
    is_folder = _is_unpacked_report(output) or bool(destination.path and not names_archive(output))
    if is_folder and output.suffix in (".xsd", ".xml"):
        raise OutputError(f"{output}: a package gives a package or a folder, not a single file")
    output = output if is_folder else destination.file_for(path, language)
    members = unpack(file)
    visible = _visible(list(members), Path("/"))
    files = _taxonomy_files(visible)
    # ESEF wants a package's one folder to be named as the package is.
    is_named_alike = all(at.startswith(f"/{_stem(path)}/") for at in visible)
    top = _stem(path) if is_named_alike and not is_folder else ""
    earlier = _moved(_earlier_members(output), top and _stem(output), top)
    ours = {name: data for name, data in earlier.items() if read_stamp(data, f"{output}/{name}")}
    every = members | {name: data for name, data in ours.items() if name not in members}
    store = Store({f"/{member}": data for member, data in every.items()}, file.name)
    package.apply_catalogs(store, files)
    if is_folder and not destination.attach:
        _check_overwrites_nothing(output, members, package.extended_manifests(store))
    entry_points = package.entry_points(store, files)
    layout = Layout(file.name, store, files, None, None, False, entry_points, output, visible)
    if not destination.attach:
        return layout
    copies = {f"/{member}": data for member, data in earlier.items()}
    layout = replace(layout, attaches=True, earlier_copies=copies, is_output_named=is_folder)
    return replace(layout, top_folder=top)


def _is_unpacked_report(output: Path) -> bool:
    """Release 1bac001 wrote these packages as folders. One that is there stays a folder."""
    return output.suffix.lower() in (".xbri", ".xbr") and output.is_dir()


def _stem(archive: Path) -> str:
    return plain_name(archive.name).stem


def _moved(members: dict[str, bytes], old: str, new: str) -> dict[str, bytes]:
    """The members with their top folder renamed."""
    return {
        (new + name.removeprefix(old) if name.startswith(f"{old}/") else name): data
        for name, data in members.items()
    }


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
        return package.files_in(output)
    earlier = read_input(output) if output.is_file() else None
    return unpack(earlier) if earlier and is_archive(earlier.data) else {}


def _visible(members: list[str], top: Path) -> list[str]:
    """As locations, without what version control and archivers add."""

    def is_hidden(member: str) -> bool:
        return any(part.startswith(".") or part == "__MACOSX" for part in member.split("/"))

    return sorted((top / member).as_posix() for member in members if not is_hidden(member))


def _taxonomy_files(locations: list[str]) -> list[str]:
    return [at for at in locations if at.lower().endswith((".xsd", ".xml"))]
