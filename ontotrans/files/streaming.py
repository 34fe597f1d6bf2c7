"""Read a text file block by block, since a corpus can be larger than the memory."""

import codecs
import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import plain_name
from ontotrans.files.encoding import evident_encoding
from ontotrans.files.limits import check_line_size
from ontotrans.files.reading import STANDARD_STREAM, InputFile, input_name, read_blocks, split_lines

_BLOCK_BYTES = 1 << 22
_HEAD_BYTES = 1 << 16


def head_of(path: Path) -> bytes:
    """The start of the decompressed file, up to the end of a line where it has one."""
    with contextlib.closing(read_blocks(path, _HEAD_BYTES)) as blocks:
        head = next(blocks, b"")
        return head + next(blocks, b"").partition(b"\n")[0]


def lines_of(path: Path) -> Iterator[str]:
    count, rest = 0, b""
    for block in itertools.chain(_with_one_byte_line_ends(path), [None]):
        data = rest + (block or b"")
        # A carriage return at the very end may be half of a Windows line end.
        end = len(data) if block is None else max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        try:
            lines = split_lines(InputFile(str(path), data[:end]))
        except InputError as error:
            raise InputError(path, error.cause, count + (error.line or 1), error.column) from error
        count, rest = count + len(lines), data[end:]
        check_line_size(len(rest), str(path), count + 1)
        yield from lines


def _with_one_byte_line_ends(path: Path) -> Iterator[bytes]:
    """Blocks of the file, with UTF-16 and UTF-32 turned into UTF-8."""
    blocks = read_blocks(path, _BLOCK_BYTES)
    first = next(blocks, b"")
    mark, encoding = evident_encoding(first)
    if encoding in ("", "utf-8"):
        yield from itertools.chain([first], blocks)
        return
    try:
        texts = codecs.iterdecode(itertools.chain([first[len(mark) :]], blocks), encoding)
        yield from (text.encode() for text in texts)
    except UnicodeDecodeError as error:
        raise InputError(path, f"it is not valid {encoding.upper()}: {error.reason}") from error


@contextlib.contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """A copy of standard input or a pipe, since telling the format takes a reading of its own."""
    if path != STANDARD_STREAM and not path.is_fifo():
        yield path
        return
    name = input_name(path)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, plain_name(path.name))
        try:
            with copy.open("wb") as file:
                file.writelines(read_blocks(path))
        except OSError as error:
            cause = f"no copy can be kept in {folder}: {error.strerror}"
            raise OutputError(f"{name}: {cause}") from error
        try:
            yield copy
        except InputError as error:
            if error.file != str(copy):
                raise
            raise InputError(name, error.cause, error.line, error.column) from error
