"""Find the files of a job among the files and folders that the user names, and their outputs."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ontotrans.errors import InputError, OntotransError, OutputError
from ontotrans.files.archives import names_archive
from ontotrans.files.compression import plain_name
from ontotrans.files.reading import STANDARD_STREAM, read_blocks
from ontotrans.files.writing import same_file, with_language
from ontotrans.ontology.destination import Destination, check_no_link

ONTOLOGY_SUFFIXES = (
    *(".rdf", ".rdfs", ".owl", ".owx", ".ofn", ".obo", ".skos"),
    *(".ttl", ".turtle", ".n3", ".nt", ".nq", ".trig", ".jsonld"),
)
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx")
_UNREAD_SUFFIXES = (".omn", ".zip")
# `.xml` and `.json` can be anything, so their start must name the standard.
_XBRL = re.compile(rb"www\.xbrl\.org/2003/(linkbase|instance)")
_RDF = re.compile(rb'www\.w3\.org/(1999/02/22-rdf-syntax-ns|2002/07/owl)#"|"@(context|graph|id)"')
_BYTES_SEARCHED = 1 << 16
_FILES_SHOWN = 3


@dataclass(frozen=True)
class Member:
    path: Path
    destination: Destination
    # As `a.de.ttl` beside `a.ttl`, or `law.de/a.ttl` beside `law/a.ttl`. It may be an earlier
    # output, or hold only translations.
    has_twin: bool = False


@dataclass
class Members:
    files: list[Member] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)  # the inputs that were searched
    copies: dict[Path, Path] = field(default_factory=dict)  # the other files, by their outputs
    notices: list[str] = field(default_factory=list)


def find_members(
    paths: Sequence[Path], destination: Destination, language: str, own_files: Collection[Path]
) -> Members:
    """`own_files`, such as the review file and the glossary, are no part of a folder."""
    paths = list({os.path.realpath(path): path for path in paths}.values())
    if not paths:
        raise OntotransError("name a file or a folder to read")
    if len(paths) == 1 and not (paths[0].is_dir() and not is_taxonomy(paths[0])):
        return Members([Member(paths[0], destination)], notices=_beside_taxonomy(paths[0]))
    if STANDARD_STREAM in paths:
        raise OntotransError("standard input cannot be one of several inputs")
    _check_is_folder(destination.path)
    folders = {path.resolve() for path in paths if path.is_dir()}
    paths = [path for path in paths if folders.isdisjoint(path.resolve().parents)]
    if not destination.path and not destination.in_place:
        # A second run on `*.ttl` names the outputs of the first.
        outputs = {_default_output(path, language) for path in paths}
        paths = [path for path in paths if path not in outputs]
    absolute = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links stay)
    top = Path(os.path.commonpath(absolute))
    top = top if top.is_dir() else top.parent
    members = Members()
    skipped = {path.resolve() for path in own_files}
    for path, whole in zip(paths, absolute, strict=True):
        output = destination.path and destination.path / whole.relative_to(top)
        if destination.path and not path.is_dir():
            output = _mirrored(whole, top, destination.path)
        if not path.is_dir() or is_taxonomy(path):
            members.files.append(Member(path, replace(destination, path=output)))
            continue
        if not output and not destination.in_place:
            check_no_link(output := _default_output(path, language))
        _add_folder(members, path, replace(destination, path=output), skipped)
    members.files = list(_with_twins_marked(members.files, language))
    return members


def _with_twins_marked(files: Sequence[Member], language: str) -> Iterator[Member]:
    names = [os.path.abspath(member.path) for member in files]  # noqa: PTH100 (links stay)
    known, mark = set(names), re.compile(rf"\.{re.escape(language)}(?![^./\\])")
    for member, name in zip(files, names, strict=True):
        unmarked = (name[: found.start()] + name[found.end() :] for found in mark.finditer(name))
        yield member if known.isdisjoint(unmarked) else replace(member, has_twin=True)


def is_taxonomy(path: Path) -> bool:
    """Whether it is XBRL. One XBRL file makes a folder a taxonomy."""
    if path.is_dir():
        return any(_is_xbrl(file) for file in _walk(path, ()) if _lies_in(file, path))
    return names_archive(path) or _is_xbrl(path)


def is_ontology(path: Path) -> bool:
    suffix = _suffix(path)
    return suffix in ONTOLOGY_SUFFIXES or (suffix in (".xml", ".json") and _starts_as(path, _RDF))


def _is_xbrl(path: Path) -> bool:
    return _suffix(path) in (".xsd", ".xml") and _starts_as(path, _XBRL)


def _starts_as(path: Path, pattern: re.Pattern[bytes]) -> bool:
    start = next(read_blocks(path, _BYTES_SEARCHED), b"") if path.is_file() else b""
    return pattern.search(start.replace(b"\0", b"").replace(b"'", b'"')) is not None  # UTF-16 too


def _add_folder(
    members: Members, folder: Path, destination: Destination, skipped: set[Path]
) -> None:
    output = destination.path
    if output and same_file(output, folder):
        raise OutputError(f"{output}: this is the input; use --in-place to change it")
    found = list(_walk(folder, skipped | ({output.resolve()} if output else set())))
    links = [path for path in found if not _lies_in(path, folder)]
    files = [path for path in found if _lies_in(path, folder)]
    filled = [path for path in files if path.stat().st_size]
    tables = [path for path in filled if _suffix(path) in TABLE_SUFFIXES]
    # Beside ontologies, a table is more often a glossary or a template than a list of labels.
    chosen = set(filter(is_ontology, filled)) or set(tables)
    if not chosen:
        raise InputError(folder, "it holds no XBRL files, no ontology and no list of labels")
    for path in files:
        mirrored = output and _mirrored(path, folder, output)
        if path in chosen:
            members.files.append(Member(path, replace(destination, path=mirrored)))
        elif mirrored:
            members.copies[mirrored] = path
    members.folders.append(folder)
    unread = [p for p in filled if p not in chosen and _suffix(p) in _UNREAD_SUFFIXES]
    unread += [path for path in tables if path not in chosen]
    members.notices += about_files(unread, "are not translated unless you name them")
    members.notices += about_files(links, f"are left out, as links to folders or out of {folder}")
    if output and output.is_dir() and not folder.resolve().is_relative_to(output.resolve()):
        gone = (p for p in _walk(output, skipped) if not (folder / p.relative_to(output)).exists())
        old = [path for path in gone if _suffix(path) in ONTOLOGY_SUFFIXES]
        if not destination.separate:
            members.notices += about_files(old, f"have no source in {folder}, and stay as they are")


def _walk(folder: Path, skipped: Collection[Path]) -> Iterator[Path]:
    """Files and links, in a fixed order. What is hidden, as `.git` is, belongs to other tools."""
    real = folder.resolve()
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(folder, f"cannot be read: {error.strerror}") from error
    for path in entries:
        if path.name.startswith((".", "~$", "__MACOSX")) or real / path.name in skipped:
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from _walk(path, skipped)


def _lies_in(path: Path, folder: Path) -> bool:
    if not path.is_symlink():
        return True
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())


def _mirrored(path: Path, folder: Path, output: Path) -> Path:
    mirrored = output / path.relative_to(folder)
    if not Path(os.path.realpath(mirrored)).is_relative_to(output.resolve()):
        raise OutputError(f"{mirrored}: leads out of {output}, so nothing is written")
    if mirrored.is_dir():
        raise OutputError(f"{mirrored}: cannot be written: it is a folder")
    return mirrored


def _default_output(path: Path, language: str) -> Path:
    if not path.is_dir():
        return with_language(path, language)
    named = path.resolve() if path.name in ("", "..") else path
    return named.parent / f"{named.name}.{language}"


def _check_is_folder(output: Path | None) -> None:
    if output is None or output.is_dir():
        return
    is_named_as_file = _suffix(output) in (*ONTOLOGY_SUFFIXES, *TABLE_SUFFIXES, ".zip")
    if output == STANDARD_STREAM or output.exists() or is_named_as_file:
        raise OutputError(
            f"{output}: the output of several files is a folder; "
            "--separate can put all their new labels into one file"
        )


def _beside_taxonomy(path: Path) -> list[str]:
    found = path.rglob("[!.]*") if path.is_dir() else ()
    others = sorted(file for file in found if _suffix(file) in ONTOLOGY_SUFFIXES)
    return about_files(others, "are not translated with an XBRL taxonomy; name them in another run")


def about_files(files: Sequence[Path], what: str) -> list[str]:
    shown = ", ".join(map(str, files[:_FILES_SHOWN])) + (", ..." if files[_FILES_SHOWN:] else "")
    return [f"{len(files)} file(s) {what}: {shown}"] if files else []


def _suffix(path: Path) -> str:
    return plain_name(path.name).suffix.lower()
