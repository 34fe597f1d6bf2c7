"""Cut a dump file into pieces that other processes can read, wherever its records end."""

import bz2
import contextlib
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from lexicon_builder.dumps import bzip2_blocks
from lexicon_builder.errors import DumpError

# An unfinished index counts in these, so changing them needs a new format version.
PLAIN_BYTES = 4 << 20
BZIP2_BYTES = 1 << 19
# MediaWiki stores 2 MB of text at most, so a longer record is a page's whole history. It is also
# the most that a piece of bzip2 may unpack to, where real ones give a few MB.
LONGEST_RECORD_BYTES = 64 << 20

_BZIP2 = b"BZh"
_OPENERS: dict[bytes, Callable[[BinaryIO], io.BufferedIOBase]] = {
    _BZIP2: bz2.BZ2File,
    b"\x1f\x8b\x08": lambda file: gzip.GzipFile(fileobj=file),
    b"\xfd7z": lzma.LZMAFile,
}


@dataclass(frozen=True, slots=True)
class Piece:
    path: Path
    start: int  # in the file as it lies on disk
    end: int
    content: bytes | None = None  # None for bzip2, which the reader unpacks

    def read(self) -> bytes:
        if self.content is not None:
            return self.content
        content = bytearray()
        with _opened(self.path, self.start) as file:
            for block in bzip2_blocks.read_blocks(file, self.start, self.end):
                content += block
                check_length(self.path, self.start, len(content))
        return bytes(content)


def check_length(path: Path, position: int, length: int) -> None:
    if length > LONGEST_RECORD_BYTES:
        raise DumpError(
            f"{path}: near byte {position:,} a page, a line or a compressed piece is over "
            f"{LONGEST_RECORD_BYTES >> 20} MB; use a pages-articles dump, not one with the history"
        )


def cut_off(path: Path, sign: str) -> DumpError:
    return DumpError(f"{path}: the file is cut off ({sign}); download it again")


def corrupt(path: Path, place: str, cause: object) -> DumpError:
    return DumpError(f"{path}: corrupt {place}: {cause}; download it again")


def read_start(path: Path, size: int) -> bytes:
    """The first bytes of the content. A bzip2 file's end is checked too, since that is quick."""
    with _opened(path) as file:
        opener = _OPENERS.get(file.read(3))
        if opener is bz2.BZ2File and not bzip2_blocks.ends_whole(file, path.stat().st_size):
            raise cut_off(path, "its last bzip2 stream has no end")
        file.seek(0)
        return (opener(file) if opener else file).read(size)


def pieces(path: Path, skip: int) -> Iterator[Piece]:
    with _opened(path) as file:
        magic = file.read(3)
        if magic == _BZIP2:
            size = path.stat().st_size
            for start in range(skip * BZIP2_BYTES, size, BZIP2_BYTES):
                yield Piece(path, start, min(start + BZIP2_BYTES, size))
            return
        file.seek(0)
        stream = _OPENERS[magic](file) if magic in _OPENERS else file
        stream.seek(skip * PLAIN_BYTES)
        while True:
            start = file.tell()
            if not (content := stream.read(PLAIN_BYTES)):
                return
            yield Piece(path, start, file.tell(), content)


@contextlib.contextmanager
def _opened(path: Path, position: int | None = None) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise DumpError(f"{path}: cannot be read: {error.strerror}") from error
    with file:
        try:
            yield file
        except EOFError as error:
            raise cut_off(path, f"the compressed data stops at byte {file.tell():,}") from error
        except (OSError, zlib.error, lzma.LZMAError) as error:
            place = (
                f"before byte {file.tell():,}" if position is None else f"after byte {position:,}"
            )
            raise corrupt(path, place, error) from error
