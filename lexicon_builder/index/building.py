"""Read dumps into an index, in one pass that goes on where it was stopped."""

import contextlib
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from lexicon_builder.dumps.dump_set import DumpSet
from lexicon_builder.dumps.pieces import check_length, pieces
from lexicon_builder.dumps.rows import DumpFile, Rows
from lexicon_builder.dumps.workers import ENDING_BYTES, Workers, start_workers, usable_cores
from lexicon_builder.errors import DiscardedError, DumpError, LexiconError
from lexicon_builder.index import schema
from lexicon_builder.index.reading import WikiIndex, unfinished_folder
from lexicon_builder.progress import Announce, Progress, ignore
from lexicon_builder.wiki.conventions import conventions_for

SECONDS_BETWEEN_SAVES = 5.0
# Starting processes takes longer than reading this much.
_BYTES_FOR_ONE_CORE = 1 << 20
# One process writes the rows, and cannot keep up with more readers than this.
_MOST_JOBS = 32
_INDEX, _STAGING, _STAMP = "index.sqlite", "staging.sqlite", "dumps.txt"


@dataclass
class _Reading:
    """How far a file has been read. It is saved together with the rows that it stands for."""

    number: int
    pieces: int = 0
    position: int = 0
    carry: bytes = b""  # the start of a record that the next piece finishes
    ending: bytes = b""
    is_done: bool = False


def build_index(
    dumps: DumpSet,
    path: Path,
    jobs: int | None = None,
    progress: Progress = ignore,
    announce: Announce = ignore,
) -> None:
    """Do nothing if `path` is the index of these dumps already. Never replace another file."""
    if _is_built(path, dumps):
        # A run may have been killed just before it could do this.
        shutil.rmtree(unfinished_folder(path), ignore_errors=True)
        return
    size = sum(file.path.stat().st_size for file in dumps.files)
    jobs = jobs or (min(usable_cores(), _MOST_JOBS) if size > _BYTES_FOR_ONE_CORE else 1)
    with _work_folder(path) as folder:
        if _is_built(path, dumps):  # by a run that had the lock until now
            return
        with contextlib.closing(sqlite3.connect(_prepared(folder, dumps, announce))) as database:
            _set_up(database, folder, dumps)
            with start_workers(jobs) as workers:
                _read_files(database, dumps, workers, size, progress)
            _check_rows(database, dumps)
            _finish(database, folder, dumps, progress)
        (folder / _INDEX).replace(path)


def _is_built(path: Path, dumps: DumpSet) -> bool:
    if not path.exists():
        return False
    with contextlib.closing(WikiIndex(path)) as index:
        if index.fingerprint != dumps.fingerprint:
            raise LexiconError(
                f"{path}: is the index of other dumps; delete it or name another file"
            )
    return True


@contextlib.contextmanager
def _work_folder(path: Path) -> Iterator[Path]:
    folder = unfinished_folder(path).absolute()  # SQLite would take "file:a" for an address
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock", timeout=0):
            yield folder
    except Timeout as error:
        raise LexiconError(f"{path}: another process is building this index") from error
    except DumpError:
        # A checksum fails only after the rows that it covers were saved.
        shutil.rmtree(folder, ignore_errors=True)
        raise
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise LexiconError(f"{path}: cannot be written: {cause}") from error
    except sqlite3.DatabaseError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise DiscardedError(f"{folder}: was damaged ({error}), and is deleted") from error
    shutil.rmtree(folder, ignore_errors=True)


def _prepared(folder: Path, dumps: DumpSet, announce: Announce) -> Path:
    """The unfinished index. What was left by other dumps, or has lost a part, is deleted."""
    stamp, parts = folder / _STAMP, (folder / _INDEX, folder / _STAGING)
    has_parts = all(part.exists() and part.stat().st_size for part in (stamp, *parts))
    if has_parts and stamp.read_bytes() == _stamp(dumps):
        announce(f"Going on with the unfinished index in {folder}")
    else:
        for file in [stamp, *folder.glob("*.sqlite*")]:
            file.unlink(missing_ok=True)
    return folder / _INDEX


def _set_up(database: sqlite3.Connection, folder: Path, dumps: DumpSet) -> None:
    database.execute("ATTACH ? AS staging", (os.fsencode(folder / _STAGING),))
    for name in ("main", "staging"):
        database.execute(f"PRAGMA {name}.cache_size = -16384")  # KiB
    if not (folder / _STAMP).exists():
        database.executescript(f"BEGIN; {schema.TABLES} COMMIT;")
        (folder / _STAMP).write_bytes(_stamp(dumps))


def _stamp(dumps: DumpSet) -> bytes:
    return f"{schema.FORMAT_VERSION} {dumps.fingerprint}".encode()


def _read_files(
    database: sqlite3.Connection, dumps: DumpSet, workers: Workers, size: int, progress: Progress
) -> None:
    saved = {row[0]: _Reading(*row) for row in database.execute("SELECT * FROM file")}
    readings = [saved.get(number, _Reading(number)) for number in range(len(dumps.files))]
    # The bar leaves out what an earlier run did, which would spoil its time left.
    before = sum(reading.position for reading in readings)
    last_save = time.monotonic()
    for file, reading in zip(dumps.files, readings, strict=True):
        for _ in _read_file(database, file, reading, workers):
            if reading.is_done or time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES:
                database.execute("REPLACE INTO file VALUES (?, ?, ?, ?, ?, ?)", astuple(reading))
                database.commit()
                last_save = time.monotonic()
            done = sum(reading.position for reading in readings) - before
            progress("Indexing (kB)", done // 1000, (size - before) // 1000)


def _read_file(
    database: sqlite3.Connection, file: DumpFile, reading: _Reading, workers: Workers
) -> Iterator[None]:
    """Yields whenever `reading` says exactly what the database holds."""
    if reading.is_done:
        return
    for piece in workers.read(file, pieces(file.path, reading.pieces)):
        reading.carry += piece.head
        check_length(file.path, piece.start, len(reading.carry))
        if piece.rows is not None:
            _insert(database, file.rows(reading.carry, piece.start))
            _insert(database, piece.rows)
            reading.carry = piece.tail
        reading.ending = (reading.ending + piece.ending)[-ENDING_BYTES:]
        reading.pieces, reading.position = reading.pieces + 1, piece.end
        yield
    file.check_end(reading.ending)
    _insert(database, file.rows(reading.carry, reading.position))
    reading.is_done, reading.position = True, file.path.stat().st_size
    yield


def _insert(database: sqlite3.Connection, rows: Rows) -> None:
    for table, values in rows.items():
        if values:
            places = ", ".join("?" * len(values[0]))
            database.executemany(f"REPLACE INTO {table} VALUES ({places})", values)


def _check_rows(database: sqlite3.Connection, dumps: DumpSet) -> None:
    def count(rows: str) -> int:
        return int(database.execute(f"SELECT count(*) FROM ({rows})").fetchone()[0])

    if not count("SELECT id FROM page UNION ALL SELECT id FROM table_page LIMIT 1"):
        raise DumpError(f"{dumps.files[-1].path}: has no articles; give a pages-articles dump")
    if "langlinks" not in dumps.tables:
        articles = count("SELECT 1 FROM link")
        dumps.check_text_links(articles, count("SELECT DISTINCT page FROM text_langlink"))
    # A few pages are renamed between the start of a dump and its end.
    shared = "SELECT 1 FROM table_page AS other JOIN page USING (id)"
    if 2 * count(f"{shared} WHERE other.title != page.title") > count(shared):
        table = next(file for file in dumps.files if file.table == "page")
        raise DumpError(
            f"{table.path}: its pages are not those of {dumps.files[-1].path}: "
            "give the files of one wiki and one date"
        )


def _finish(database: sqlite3.Connection, folder: Path, dumps: DumpSet, progress: Progress) -> None:
    values = {"hidden": conventions_for(dumps.site.language).hidden_categories}
    finished = {number for (number,) in database.execute("SELECT number FROM finished_step")}
    with _sorting_in(folder, database):
        for number, step in enumerate(schema.FINISHING_STEPS):
            if number not in finished:
                with database:
                    database.execute("INSERT INTO finished_step VALUES (?)", (number,))
                    database.execute(step, values)
            progress("Sorting the index", number + 1, len(schema.FINISHING_STEPS))
    languages = database.execute("SELECT language, count(*) FROM langlink GROUP BY 1")
    meta = {
        "site": asdict(dumps.site),
        "fingerprint": dumps.fingerprint,
        "files": [file.path.name for file in dumps.files],
        "languages": dict(languages),
    }
    if not meta["languages"]:
        raise DumpError(
            f"{dumps.files[0].path}: no interlanguage link belongs to an article of the dump; give "
            f"{dumps.where_to_get('langlinks')}, of the dump's own date"
        )
    with database:
        rows = [(key, json.dumps(value)) for key, value in meta.items()]
        database.executemany("REPLACE INTO meta VALUES (?, ?)", rows)
        database.execute(f"PRAGMA main.user_version = {schema.FORMAT_VERSION}")
        database.execute(f"PRAGMA main.application_id = {schema.APPLICATION_ID}")


@contextlib.contextmanager
def _sorting_in(folder: Path, database: sqlite3.Connection) -> Iterator[None]:
    """Sorts spill gigabytes, and the system's temporary folder is often small or in memory."""
    quoted = str(folder).replace("'", "''")  # a pragma takes no parameter
    with contextlib.suppress(UnicodeEncodeError):
        database.execute(f"PRAGMA temp_store_directory = '{quoted}'")
    try:
        yield
    finally:
        database.rollback()
        database.execute("PRAGMA temp_store_directory = ''")
