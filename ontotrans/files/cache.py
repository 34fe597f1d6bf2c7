"""The user's cache: its folders and results, which are checked when read and evicted by age."""

import contextlib
import hashlib
import json
import math
import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import platformdirs

from ontotrans.files.folders import clear_leftovers, staged_folder
from ontotrans.files.locking import locked

FORMAT_VERSION = 2
_SECONDS_TO_WAIT_FOR_OTHER_RUNS = 10
# Each model and each state of a memory has files of its own. Those longest unused are deleted.
_FILES_KEPT = 60
_SEAL = "checksum"
_BLOCK_BYTES = 1 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("ONTOTRANS_CACHE") or platformdirs.user_cache_path("ontotrans"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def cached_folder(folder: Path, kept: int, build: Callable[[Path], object]) -> Path:
    """`folder`, which `build` fills anew if it is absent or damaged. Other runs wait for that."""
    if not is_intact(folder):
        with locked(folder, seconds=math.inf):
            if not is_intact(folder):
                make_room(folder, kept)
                with sealed_folder(folder) as new:
                    build(new)
    with contextlib.suppress(OSError):  # a cache that is read-only can still be read
        os.utime(folder)
    return folder


@contextlib.contextmanager
def sealed_folder(folder: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `folder`, with the checksums of its files."""
    _remove(folder)
    with staged_folder(folder, _SEAL, ()) as new:
        yield new
        (new / _SEAL).write_bytes(_checksums(new))


def is_intact(folder: Path) -> bool:
    """Whether every file has its checksum. A damaged model may load, and translate wrongly."""
    try:
        return (folder / _SEAL).read_bytes() == _checksums(folder)
    except OSError:
        return False


def make_room(
    entry: Path, kept: int, pattern: str = "*", before_removal: Callable[[Path], None] | None = None
) -> None:
    """Of the entries beside `entry`, removes those longest unused and those of older formats.

    `kept` counts `entry` too. A name that starts with "v2-" has format 2.
    """
    entry.parent.mkdir(parents=True, exist_ok=True)
    clear_leftovers(entry.parent)
    with contextlib.suppress(OSError):  # another run is making room too
        others = [p for p in entry.parent.glob(pattern) if p != entry and p.name[0] != "."]
        outdated = [path for path in others if _format(path) < _format(entry)]
        by_age = sorted(set(others) - set(outdated), key=lambda path: -path.stat().st_mtime)
        for old in (*outdated, *by_age[kept - 1 :]):
            if before_removal:
                before_removal(old)
            _remove(old)


class ResultCache:
    """JSON values, in one SQLite file for each setting. Trouble costs time and never a run."""

    def __init__(self, *setting: object, is_on: bool = True, folder: str = "translations") -> None:
        self._is_on = is_on
        name = f"v{FORMAT_VERSION}-{digest(*setting)}.sqlite"
        self._path = cache_folder() / folder / name

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if not self._is_on:
            return found
        with contextlib.suppress(sqlite3.Error, OSError, ValueError), self._open() as database:
            self._path.touch()
            for key in keys:
                query = database.execute("SELECT value, sum FROM results WHERE key = ?", (key,))
                if (row := query.fetchone()) and row[1] == _checksum(key, row[0]):
                    found[key] = json.loads(row[0])
        return found

    def put(self, values: Mapping[str, object]) -> None:
        if not self._is_on or not values:
            return
        encoded = ((key, json.dumps(value)) for key, value in values.items())
        rows = [(key, text, _checksum(key, text)) for key, text in encoded]
        with contextlib.suppress(sqlite3.Error, OSError), self._open() as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        if not self._path.exists():
            make_room(self._path, _FILES_KEPT, "*.sqlite")
        database = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_OTHER_RUNS)
        try:
            with contextlib.closing(database), database:
                # No waiting for the disk: what a power cut damages is found, and made again.
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, value, sum)")
                yield database
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):  # damaged, and not merely busy
                self._path.unlink(missing_ok=True)
            raise


def _format(entry: Path) -> int:
    match = re.match(r"v(\d+)-", entry.name)
    return int(match[1]) if match else 0


def _remove(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry, ignore_errors=True)
    else:
        entry.unlink(missing_ok=True)


def _checksums(folder: Path) -> bytes:
    lines = []
    # A file manager may leave hidden files in a folder that it has shown.
    for path in sorted(p for p in folder.iterdir() if p.name != _SEAL and p.name[0] != "."):
        checksum = 0
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                checksum = zlib.crc32(block, checksum)
        lines.append(f"{checksum:08x} {path.name}\n")
    return "".join(lines).encode()


def _checksum(key: str, value: object) -> int:
    """SQLite does not notice a changed byte inside a value."""
    return zlib.crc32(f"{key}\t{value}".encode())
