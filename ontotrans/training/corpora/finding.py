"""Find the files of a corpus: inside folders, and as pairs named for their languages."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from babel.core import get_global

from ontotrans.errors import InputError
from ontotrans.files.compression import SUFFIXES, plain_name
from ontotrans.languages.tags import english_name, language_codes, primary_subtag

# Files that lie beside a corpus and describe it. OPUS adds the `.ids`.
_NOTES = re.compile(r"(?i:readme|licen[cs]e|copying|notice|sources)(\..*)?$|.*\.ids$")
_LAST_PART = re.compile(r"(?:^|[._-])([a-z]{2,3})(?:[_-][A-Z]{2})?(?:\.txt)?$")


def corpus_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once. A folder stands for all in it, unless it is an XBRL taxonomy."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = list(_in_folder(path, set())) if path.is_dir() else _named_by(path)
        if not found:
            raise InputError(path, "the corpus is empty: the folder has no files")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def side_of(path: Path) -> tuple[str, str] | None:
    """`news.de.gz` gives ("news.{}", "de"): what its partners share, and its language's code."""
    name = plain_name(path.name).name
    part = _LAST_PART.search(name)
    if not part or not _is_language_code(part[1]):
        return None
    return str(path.with_name(name[: part.start(1)] + "{}")), part[1]


def is_side_in(path: Path, language: str) -> bool:
    side = side_of(path)
    return side is not None and side[1] in language_codes(primary_subtag(language))


class Sides:
    """Files by the text that they hold and its language. Of two alike, the first counts."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._by_text: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            if side := side_of(file):
                self._by_text[side[0]].append(file)

    def partner_of(self, path: Path, language: str) -> Path | None:
        side = side_of(path)
        others = self._by_text.get(side[0], []) if side else []
        return next((other for other in others if is_side_in(other, language)), None)


def files_beside(files: Iterable[Path]) -> list[Path]:
    """Where the partner of a file may be that was not given with it."""
    folders = {file.parent: file for file in files if side_of(file)}
    return [sibling for file in folders.values() for sibling in _siblings(file)]


@functools.cache
def _is_language_code(code: str) -> bool:
    """`de`, `deu` or `ger`. Rarer languages' codes are also endings such as `tok` and `src`."""
    short = get_global("language_aliases").get(code, code) if len(code) == 3 else code
    return len(short) == 2 and english_name(short) is not None and code != "src"


def _in_folder(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links can lead in a circle, so no folder is entered twice."""
    seen.add(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise InputError(folder, f"cannot be read: {error.strerror}") from error
    if any(entry.suffix == ".xsd" or entry.name == "META-INF" for entry in entries):
        yield folder
        return
    for entry in entries:
        if not entry.is_dir():
            yield from () if _NOTES.match(entry.name) else [entry]
            continue
        leads_up = folder.resolve().is_relative_to(entry.resolve())
        if entry.name != "__MACOSX" and not leads_up and entry.resolve() not in seen:
            yield from _in_folder(entry, seen)


def _named_by(path: Path) -> list[Path]:
    """As in Moses, `news` stands for `news.en` and `news.de`."""
    if path.exists():
        return [path]
    endings = "|".join(map(re.escape, SUFFIXES))
    name = re.compile(rf"{re.escape(path.name)}\.[a-z]{{2,3}}({endings})?")
    return [p for p in _siblings(path) if name.fullmatch(p.name) and side_of(p)] or [path]


def _siblings(path: Path) -> list[Path]:
    try:
        return sorted(path.parent.iterdir())
    except OSError:
        return []
