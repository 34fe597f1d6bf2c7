"""Read an input file or standard input."""

import contextlib
import io
import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from ontotrans.errors import InputError
from ontotrans.files.changes import note_read
from ontotrans.files.compression import decompress, decompressed_blocks, plain_name
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_file_size

STANDARD_STREAM = Path("-")

_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class InputFile:
    name: str  # as error messages show it
    data: bytes  # decompressed

    @property
    def suffix(self) -> str:
        return plain_name(self.name).suffix.lower()


def input_name(path: Path) -> str:
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def read_input(path: Path) -> InputFile:
    name = input_name(path)
    return InputFile(name, decompress(read_stored(path), name))


def read_stored(path: Path) -> bytes:
    """The bytes as they are on disk."""
    name = input_name(path)
    with _opened(path) as file:
        if path != STANDARD_STREAM and path.is_file():
            check_file_size(path.stat().st_size, name)
            note_read(path, stored := file.read())
            return stored
        # A pipe or a device tells no size, and may never end.
        data = io.BytesIO()
        while block := file.read(_BLOCK_BYTES):
            check_file_size(data.tell() + len(block), name)
            data.write(block)
        return data.getvalue()


def read_blocks(path: Path, size: int = _BLOCK_BYTES) -> Generator[bytes, None, None]:
    """The decompressed content piece by piece, with no limit on the whole."""
    with _opened(path) as file:
        yield from decompressed_blocks(file, input_name(path), size)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        if path == STANDARD_STREAM:
            # A caller may have put a stream there that cannot peek.
            wrapper: io.BufferedReader = io.BufferedReader(cast(Any, sys.stdin.buffer))
            try:
                yield wrapper
            finally:
                wrapper.detach()
        else:
            with path.open("rb") as file:
                yield file
    except FileNotFoundError as error:
        raise InputError(input_name(path), "no such file") from error
    except OSError as error:
        raise InputError(input_name(path), f"cannot be read: {error.strerror}") from error


def split_lines(file: InputFile) -> list[str]:
    """Lines without their ends. Unlike `str.splitlines`, U+2028 and its like end no line."""
    text = decode(file.data, file.name).text
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]
