"""Write a set of files so that each is either whole or as it was."""

import contextlib
import os
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.compression import plain_name
from ontotrans.files.reading import STANDARD_STREAM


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
    with _reported(path):
        if path.is_dir():
            raise OutputError(f"{path}: cannot be written: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"{path}: cannot be written: it is read-only")
        if _is_stream(path):
            return
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        probe = _temporary_name(folder / path.name)
        probe.touch()
        probe.unlink()


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file under a temporary name first, then rename them all."""
    staged: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for path, data in contents.items():
            with _reported(path):
                if _is_stream(path) or _holds(path, data):
                    continue
                target = path.resolve()  # write through a link, not over it
                new_folders[:0] = [parent for parent in target.parents if not parent.exists()]
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[target] = _temporary_name(target)
                _write_whole(staged[target], data)
                if target.exists():
                    shutil.copymode(target, staged[target])
        with _uninterrupted():
            for target, temporary in staged.items():
                with _reported(target):
                    temporary.replace(target)
    except BaseException:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
        for folder in new_folders:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
    for path, data in contents.items():
        if _is_stream(path):
            _write_stream(path, data)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _is_stream(path: Path) -> bool:
    return path == STANDARD_STREAM or path.is_char_device() or path.is_fifo()


def _write_stream(path: Path, data: bytes) -> None:
    with _reported(path):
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


def _temporary_name(path: Path) -> Path:
    return path.with_name(f".ontotrans-{secrets.token_hex(6)}.tmp")


@contextlib.contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror}") from error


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
