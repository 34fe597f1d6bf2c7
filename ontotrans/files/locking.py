"""Let one ontotrans process at a time read, change and write a file."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ontotrans.errors import OutputError
from ontotrans.files.cache import digest

_SECONDS_TO_WAIT = 120
_SECONDS_BETWEEN_TRIES = 0.02


@contextlib.contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """The lock's file goes with the lock. Only the user's one guard file stays."""
    lock = FileLock(_lock_file(os.path.realpath(path)))
    # Without it, one process could lock a file just as another removes it.
    guard = FileLock(_lock_file(""), _SECONDS_TO_WAIT)
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    try:
        while not _is_acquired(lock, guard):
            if not wait or time.monotonic() > deadline:
                raise OutputError(f"{path}: another ontotrans process is still writing it")
            time.sleep(_SECONDS_BETWEEN_TRIES)
    except OSError as error:
        raise OutputError(f"{lock.lock_file}: cannot be written: {error.strerror}") from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError), guard:  # a file that stays does no harm
            lock.release()
            Path(lock.lock_file).unlink()
        lock.release()


def _lock_file(name: str) -> Path:
    # Not beside the file, where it would turn up in the user's repository.
    return Path(tempfile.gettempdir()) / f"ontotrans-{digest(str(Path.home()), name)}.lock"


def _is_acquired(lock: FileLock, guard: FileLock) -> bool:
    try:
        with guard:
            lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
