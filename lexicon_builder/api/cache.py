"""Replies kept on disk, so that a broken run goes on without asking again."""

import contextlib
import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexicon_builder.progress import Announce

FILE_NAME = "replies-v1.sqlite"
# Long enough to finish a run over several days, and short enough to follow Wikipedia.
LIFETIME_SECONDS = 30 * 24 * 3600


class ReplyCache:
    """Without a folder it keeps nothing. A fault here costs requests, and never the run."""

    def __init__(self, folder: Path | None, announce: Announce) -> None:
        self._path, self._announce = folder / FILE_NAME if folder else None, announce
        self._database: sqlite3.Connection | None = None
        self._open()

    @property
    def is_open(self) -> bool:
        return self._database is not None

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def get(self, url: str, parameters: Mapping[str, str]) -> Any:
        row = self._execute("SELECT body FROM reply WHERE key = ?", _key(url, parameters))
        with contextlib.suppress(zlib.error, TypeError):  # absent, or damaged and asked again
            return json.loads(zlib.decompress(row[0]))
        return None

    def put(self, url: str, parameters: Mapping[str, str], reply: object) -> None:
        row = _key(url, parameters), time.time(), zlib.compress(json.dumps(reply).encode())
        self._execute("REPLACE INTO reply VALUES (?, ?, ?)", *row)

    def _open(self, anew: bool = False) -> None:
        if not self._path:
            return
        try:
            if anew:
                self._path.unlink(missing_ok=True)
                self._announce(f"{self._path}: was damaged, and starts empty")
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path.absolute(), isolation_level=None)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS reply (key BLOB PRIMARY KEY, time REAL, body BLOB)"
            )
            oldest = time.time() - LIFETIME_SECONDS
            self._database.execute("DELETE FROM reply WHERE time < ?", (oldest,))
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            self.close()
            if _is_damage(error) and not anew:
                self._open(anew=True)
            else:
                self._announce(f"{self._path}: replies are not cached: {error}")

    def _execute(self, statement: str, *values: object) -> Any:
        try:
            return self._database and self._database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            if _is_damage(error):
                self.close()
                self._open(anew=True)
            return None


def _is_damage(error: Exception) -> bool:
    """Not a full disk, a lock or a missing right."""
    return not isinstance(error, OSError | sqlite3.OperationalError)


def _key(url: str, parameters: Mapping[str, str]) -> bytes:
    return hashlib.sha256(json.dumps([url, sorted(parameters.items())]).encode()).digest()
