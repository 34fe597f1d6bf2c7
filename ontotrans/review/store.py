"""A review file that changes one decision at a time, while others may change it too."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import OntotransError
from ontotrans.files.compression import compress_for, decompress
from ontotrans.files.locking import locked
from ontotrans.files.reading import InputFile, read_stored
from ontotrans.files.writing import check_writable, write_files
from ontotrans.review.babelon import ReviewFile, ReviewRow, parse_review_file


class ConflictError(OntotransError):
    """What was to be changed is no longer what the caller saw."""


@dataclass(frozen=True, slots=True)
class Edit:
    id: str
    revision: str  # of the row as the caller saw it
    change: Callable[[ReviewRow], ReviewRow]


@dataclass(frozen=True, slots=True)
class Done:
    id: str
    before: ReviewRow
    after: ReviewRow

    def reversed(self) -> Edit:
        return replacing(self.id, self.after, self.before)


def replacing(id_: str, old: ReviewRow, new: ReviewRow) -> Edit:
    # Without its record, which may be from a file with other columns.
    return Edit(id_, old.revision, lambda row: row if new is old else ReviewRow(new.cells))


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    """Differs when the file has been written."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class ReviewStore:
    """Not for several threads at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = ReviewFile()
        self.rows: dict[str, ReviewRow] = {}  # by id, in the order of the file
        self.readings = 0  # how often the file was found changed from outside
        self.writings = 0
        self._data: bytes | None = None
        self._stamp: tuple[int, int, int] | None = None
        self._done: dict[str, Done] = {}
        self._read()

    def refresh(self) -> None:
        if file_stamp(self.path) != self._stamp:
            self._read()

    def change(
        self, edits: Sequence[Edit], other_files: Callable[[], Mapping[Path, bytes]] = dict
    ) -> list[Done]:
        """All of it is on disk when this returns, or none of it.

        `other_files` is called under the lock, so it may build on what they hold.
        """
        with self._exclusive():
            stale = [
                edit
                for edit in edits
                if edit.id not in self.rows or self.rows[edit.id].revision != edit.revision
            ]
            if stale:
                what = "This row was" if len(edits) == 1 else f"{len(stale)} of these rows were"
                raise ConflictError(f"{what} changed in another tab or in the file.")
            changed = {edit.id: edit.change(self.rows[edit.id]) for edit in edits}
            changed = {id_: row for id_, row in changed.items() if row is not self.rows[id_]}
            return self._write(changed, other_files())

    def overwritten(self) -> list[Done]:
        """Changes made here that the file has lost, as when an editor saves its older copy."""
        return [
            done
            for id_, done in self._done.items()
            if (row := self.rows.get(id_)) is not None
            and row is not done.after
            and _decision(row) != _decision(done.after)
            # After an undo the row is a candidate again, which any run may replace.
            and any(each.is_persons_work or each.remarks.note for each in (row, done.after))
        ]

    def forget(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            self._done.pop(id_, None)

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        with locked(self.path):
            self._read()  # by content, since time stamps are too coarse to rely on
            yield

    def _read(self) -> None:
        stamp, name = file_stamp(self.path), str(self.path)
        data = read_stored(self.path)
        if data != self._data:
            self.file = parse_review_file(InputFile(name, decompress(data, name)))
            self.rows = dict(zip(self.file.ids(), self.file.rows, strict=True))
            self._data = data
            self.readings += 1
        self._stamp = stamp

    def _write(
        self, changed: dict[str, ReviewRow], other_files: Mapping[Path, bytes]
    ) -> list[Done]:
        if not changed:
            write_files(other_files)
            return []
        check_writable(self.path)
        file = self.file.with_rows(list((self.rows | changed).values()))
        data = compress_for(self.path, file.render())
        # An editor takes no lock, so look once more, as late as possible.
        if file_stamp(self.path) != self._stamp:
            raise ConflictError("The file was saved by another program at the same moment.")
        write_files({**other_files, self.path: data})
        rows = dict(zip(self.rows, file.rows, strict=True))
        done = [Done(id_, self.rows[id_], rows[id_]) for id_ in changed]
        self.file, self.rows, self._data, self._stamp = file, rows, data, None
        self._done.update({each.id: each for each in done})
        self.writings += 1
        return done


def _decision(row: ReviewRow) -> tuple[str, str, str]:
    return row.translation, row.status, row.remarks.note
