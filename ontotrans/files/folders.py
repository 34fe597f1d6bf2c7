"""Write a model folder so that it is either whole or as it was."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from filelock import FileLock

from ontotrans.errors import OutputError

# A work folder stands beside the model. Its lock is held for as long as its run lives.
_WORK = ".ontotrans-{}.staging"
_LOCK, _NEW, _OLD = "lock", "new", "old"


@contextlib.contextmanager
def staged_folder(folder: Path, marker: str, files: Collection[str]) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` when the block ends without an error.

    An earlier model is known by its file `marker`, and may hold nothing but `files`.
    """
    target = folder.resolve()  # write through a link, not over it
    clear_leftovers(target.parent)
    _check_replaceable(folder, marker, files)
    new_parents = [parent for parent in target.parents if not parent.exists()]
    work = target.parent / _WORK.format(secrets.token_hex(6))
    try:
        with _reported(folder):
            work.mkdir(parents=True)
            with FileLock(work / _LOCK):
                for name in (_NEW, _OLD):
                    (work / name).mkdir(parents=True)  # another run may just have cleared it
                yield work / _NEW
                _flush(work / _NEW)
                _check_replaceable(folder, marker, files)
                if target.exists():
                    target.rename(work / _OLD / target.name)
                (work / _NEW).rename(target)
    finally:
        with contextlib.suppress(OSError):
            _clear(work)
        for parent in new_parents:
            with contextlib.suppress(OSError):
                parent.rmdir()  # which fails if the model is in it


def clear_leftovers(parent: Path) -> None:
    """Remove the work folders of runs that were killed."""
    with contextlib.suppress(OSError):
        for work in list(parent.glob(_WORK.format("*"))):
            with contextlib.suppress(OSError):  # as is the timeout, if its run lives
                with FileLock(work / _LOCK, timeout=0):
                    _clear(work)
                work.rmdir()  # Windows keeps a lock's file until it is released


def _clear(work: Path) -> None:
    """An earlier model that was moved aside goes back, unless a new one took its place."""
    for old in work.glob(f"{_OLD}/*"):
        if not (work.parent / old.name).exists() and (work / _NEW).exists():
            old.rename(work.parent / old.name)
    shutil.rmtree(work, ignore_errors=True)


def _flush(folder: Path) -> None:
    """After a power cut, a renamed folder could else hold empty files."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _check_replaceable(folder: Path, marker: str, files: Collection[str]) -> None:
    """Only an empty folder or an earlier model is ever replaced."""
    with _reported(folder):
        if not folder.exists():
            return
        if not folder.is_dir():
            raise OutputError(f"{folder}: cannot be written: it is a file, and a model is a folder")
        names = {path.name for path in folder.iterdir()}
        if others := names - set(files) if marker in names else names:
            raise OutputError(
                f"{folder}: holds {min(others)}, which training would delete; choose another folder"
            )


@contextlib.contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror or error}") from error
