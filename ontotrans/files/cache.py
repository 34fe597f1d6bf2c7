"""The user's cache folder, and the results that earlier runs left in it."""

import contextlib
import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import platformdirs

FORMAT_VERSION = 2
_SECONDS_TO_WAIT_FOR_OTHER_RUNS = 10
# Each model and each state of a memory has files of its own. Those longest unused are deleted.
_FILES_KEPT = 60


def cache_folder() -> Path:
    return Path(os.environ.get("ONTOTRANS_CACHE") or platformdirs.user_cache_path("ontotrans"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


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
            self._make_room()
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

    def _make_room(self) -> None:
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(OSError):
            by_age = sorted(folder.glob("*.sqlite"), key=lambda path: -path.stat().st_mtime)
            for old in by_age[_FILES_KEPT - 1 :]:
                old.unlink()


def _checksum(key: str, value: object) -> int:
    """SQLite does not notice a changed byte inside a value."""
    return zlib.crc32(f"{key}\t{value}".encode())
