"""Write a set of files so that each is either whole or as it was.

While a run writes into a folder, it holds a lock on an empty file there, its claim, and names its
temporary files after that. So the next run can tell a killed run's files from a living one's.
"""

import contextlib
import os
import re
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.changes import Reads, still_as_read
from ontotrans.files.compression import plain_name
from ontotrans.files.locking import held, parents_made
from ontotrans.files.reading import STANDARD_STREAM

_TEMPORARY = re.compile(r"(?P<claim>\.ontotrans-[0-9a-f]{12})(?P<number>-\d+)?\.tmp")


def with_language(path: Path, language: str) -> Path:
    """`labels.rdf` gives `labels.de.rdf`, and `stw.ttl.xz` gives `stw.de.ttl.xz`."""
    plain = plain_name(path.name)
    compression = path.name[len(plain.name) :]
    return path.with_name(f"{plain.stem}.{language}{plain.suffix}{compression}")


def same_file(first: Path, second: Path) -> bool:
    if STANDARD_STREAM in (first, second):
        return False
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def check_writable(path: Path) -> None:
    """Fail now if writing `path` would fail after the work is done."""
    if path == STANDARD_STREAM:
        return
    with reported(path):
        if path.is_dir():
            raise OutputError(f"{path}: cannot be written: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"{path}: cannot be written: it is read-only")
        if _is_stream(path):
            return
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        _clear_leftovers(folder)
        with _claimed(folder):
            pass


def write_files(contents: Mapping[Path, bytes], reads: Reads | None = None) -> None:
    """Write every file under a temporary name first, then rename them all, in their order.

    If one of them is no longer as `reads` has it, none is written.
    """
    with contextlib.ExitStack() as stack:
        staged = _staged(contents, stack)
        with still_as_read(staged, reads or {}), _uninterrupted():
            for target, temporary in staged.items():
                with reported(target):
                    temporary.replace(target)
    for path, data in contents.items():
        if _is_stream(path):
            _write_stream(path, data)


@contextlib.contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """A name for a file too large to pass as bytes. It replaces `path` if the block succeeds."""
    target = path.resolve()
    _clear_leftovers(target.parent)
    with reported(path), parents_made(target), _claimed(target.parent) as claim:
        temporary = target.parent / f"{claim.stem}-0.tmp"
        try:
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def _staged(contents: Mapping[Path, bytes], stack: contextlib.ExitStack) -> dict[Path, Path]:
    """The temporary file for each target that changes. They last as long as `stack`."""
    staged: dict[Path, Path] = {}
    cleared: set[Path] = set()
    claims: dict[Path, Path] = {}
    for number, (path, data) in enumerate(contents.items()):
        with reported(path):
            if _is_stream(path):
                continue
            target = path.resolve()  # write through a link, not over it
            if (folder := target.parent) not in cleared:
                _clear_leftovers(folder)
                cleared.add(folder)
            if _holds(path, data):
                continue
            if folder not in claims:
                stack.enter_context(parents_made(target))
                claims[folder] = stack.enter_context(_claimed(folder))
            staged[target] = temporary = folder / f"{claims[folder].stem}-{number}.tmp"
            stack.callback(temporary.unlink, missing_ok=True)
            _write_whole(temporary, data)
            if target.exists():
                shutil.copymode(target, temporary)
    return staged


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[Path]:
    while True:
        claim = folder / f".ontotrans-{secrets.token_hex(6)}.tmp"
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(held(claim))
            except BlockingIOError:  # another run is clearing it as a leftover
                continue
            except OSError:
                if not claim.exists():
                    raise
                stack.callback(claim.unlink)  # where nobody can lock, nobody clears
            yield claim
            return


def _clear_leftovers(folder: Path) -> None:
    """Remove the claims that no run holds, and then the files that have no claim."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        files = (entry.name for entry in entries if entry.is_file(follow_symlinks=False))
        found = filter(None, map(_TEMPORARY.fullmatch, files))
        for name in sorted(found, key=lambda name: bool(name["number"])):
            claim = folder / f"{name['claim']}.tmp"
            with contextlib.suppress(OSError):
                if not name["number"]:
                    with held(claim):
                        pass
                elif not claim.exists():
                    (folder / name[0]).unlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _is_stream(path: Path) -> bool:
    return path == STANDARD_STREAM or path.is_char_device() or path.is_fifo()


def _write_stream(path: Path, data: bytes) -> None:
    with reported(path):
        if path == STANDARD_STREAM:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            path.write_bytes(data)


def _write_whole(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def reported(path: Path) -> Iterator[None]:
    """Turns trouble with the disk into an error that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C during the renames, which would leave old and new files mixed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
