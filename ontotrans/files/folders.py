"""Write a model folder so that it is either whole or as it was."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.locking import held, parents_made
from ontotrans.files.writing import reported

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
    with reported(folder), parents_made(target), _work_folder(target.parent) as work:
        for name in (_NEW, _OLD):
            (work / name).mkdir()
        yield work / _NEW
        _flush(work / _NEW)
        _check_replaceable(folder, marker, files)
        if target.exists():
            target.rename(work / _OLD / target.name)
        (work / _NEW).rename(target)


def clear_leftovers(parent: Path) -> None:
    """Remove the work folders of runs that were killed."""
    with contextlib.suppress(OSError):
        for work in list(parent.glob(_WORK.format("*"))):
            with contextlib.suppress(OSError):  # as is a lock that a living run holds
                with held(work / _LOCK):
                    _clear(work)
                work.rmdir()  # Windows keeps a lock's file until it is released


@contextlib.contextmanager
def _work_folder(parent: Path) -> Iterator[Path]:
    with contextlib.ExitStack() as stack:
        while True:
            work = parent / _WORK.format(secrets.token_hex(6))
            work.mkdir()
            stack.callback(_clear, work)
            # Until it is locked, another run may clear it as a leftover.
            with contextlib.suppress(BlockingIOError, FileNotFoundError):
                stack.enter_context(held(work / _LOCK))
                break
        yield work


def _clear(work: Path) -> None:
    """An earlier model that was moved aside goes back, unless a new one took its place."""
    for old in work.glob(f"{_OLD}/*"):
        if not (work.parent / old.name).exists() and (work / _NEW).exists():
            with contextlib.suppress(FileNotFoundError):  # another run has just done so
                old.rename(work.parent / old.name)
    shutil.rmtree(work, ignore_errors=True)


def _flush(folder: Path) -> None:
    """Writes the files to the disk, so that a power cut leaves no renamed folder of empty ones."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _check_replaceable(folder: Path, marker: str, files: Collection[str]) -> None:
    """Only an empty folder or an earlier model is ever replaced."""
    with reported(folder):
        if not folder.exists():
            return
        if not folder.is_dir():
            raise OutputError(f"{folder}: cannot be written: it is a file, and a model is a folder")
        names = {path.name for path in folder.iterdir()}
        if others := names - set(files) if marker in names else names:
            raise OutputError(
                f"{folder}: holds {min(others)}, which training would delete; choose another folder"
            )
