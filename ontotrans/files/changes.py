"""Never replace a file that has changed since it was read."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.locking import locked

# The digest of each file as it was first read, by its real path.
Reads = Mapping[str, bytes]

_reads: ContextVar[dict[str, bytes] | None] = ContextVar("reads", default=None)


class ChangedError(OutputError):
    def __init__(self, path: object) -> None:
        super().__init__(f"{path}: another program changed it meanwhile, so nothing was written")
        self.path = path


@contextlib.contextmanager
def noted_reads() -> Iterator[Reads]:
    """Notes each file that is read within the block, however deep in a format's reader."""
    reads: dict[str, bytes] = {}
    token = _reads.set(reads)
    try:
        yield reads
    finally:
        _reads.reset(token)


def note_read(path: Path, data: bytes) -> None:
    if (reads := _reads.get()) is not None:
        reads.setdefault(os.path.realpath(path), hashlib.sha256(data).digest())


@contextlib.contextmanager
def still_as_read(targets: Iterable[Path], reads: Reads) -> Iterator[None]:
    """Around the renames that replace `targets`, which are real paths."""
    known = [target for target in targets if str(target) in reads]
    with contextlib.ExitStack() as stack:
        # Or two runs could both look before either has renamed. Sorted, so that neither blocks.
        for folder in sorted({path.parent for path in known}):
            stack.enter_context(locked(folder / "a file"))
        for path in known:
            if not _has_digest(path, reads[str(path)]):
                raise ChangedError(path)
        yield


def _has_digest(path: Path, digest: bytes) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).digest() == digest
    except OSError:
        return False
