"""Let one ontotrans process at a time read, change and write a file.

A lock is an empty file beside the one that it guards, so that every user and every machine finds
the same one. It is removed on release. That of a killed run is free, and goes with its next holder.
"""

import contextlib
import os
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ontotrans.errors import OutputError

_SECONDS_TO_WAIT = 120
_SECONDS_BETWEEN_TRIES = 0.02


@contextlib.contextmanager
def locked(path: Path, *, seconds: float = _SECONDS_TO_WAIT) -> Iterator[None]:
    """Waits for at most so many seconds while another process has `path`."""
    target = Path(os.path.realpath(path))
    # Hashed, since the name may be as long as the file system allows.
    name = zlib.crc32(os.fsencode(target.name.casefold()))
    deadline = time.monotonic() + seconds
    with contextlib.ExitStack() as stack:
        while True:
            try:
                if not target.parent.is_dir():
                    stack.enter_context(parents_made(target))
                stack.enter_context(held(target.parent / f".ontotrans-{name:08x}.lock"))
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    cause = "another ontotrans process is still writing it"
                    raise OutputError(f"{path}: {cause}") from None
            except OSError as error:
                raise OutputError(f"{path}: cannot be written: {error.strerror}") from error
            time.sleep(_SECONDS_BETWEEN_TRIES)
        yield


@contextlib.contextmanager
def held(lock: Path) -> Iterator[None]:
    """Makes and locks this file, and then removes it. `BlockingIOError` if another holds it."""
    # A link in its place would have us make a file somewhere else.
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
    with os.fdopen(os.open(lock, flags, 0o666), "r+b") as file:
        _lock(file)
        try:
            is_current = os.path.samestat(os.fstat(file.fileno()), lock.stat())
        except FileNotFoundError:
            is_current = False
        if not is_current:  # its last holder removed it between our opening and our locking
            raise BlockingIOError
        try:
            with contextlib.suppress(OSError):
                lock.chmod(0o666)  # other users of a shared folder must be able to wait for it
            yield
        finally:
            if sys.platform == "win32":
                file.close()  # there, a file that anyone has open cannot be removed
            with contextlib.suppress(OSError):
                lock.unlink()


@contextlib.contextmanager
def parents_made(path: Path) -> Iterator[None]:
    """Makes the folders above `path`, and removes those that are still empty at the end."""
    new = [parent for parent in path.parents if not parent.exists()]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for parent in new:
            with contextlib.suppress(OSError):
                parent.rmdir()


def _lock(file: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError as error:
            raise BlockingIOError from error
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
