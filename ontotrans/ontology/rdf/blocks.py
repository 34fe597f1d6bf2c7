"""Text in blocks, so that a large file is never in memory twice."""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, AnyStr, cast

_BLOCK_LENGTH = 1 << 16


@dataclass(frozen=True)
class Source:
    """A file's text, kept as its bytes: one dash would make Python's string twice as large."""

    data: bytes
    encoding: str
    byte_order_mark: bytes

    def blocks(self) -> Iterator[str]:
        return codecs.iterdecode(blocks_of(self.data, len(self.byte_order_mark)), self.encoding)

    def text(self) -> str:
        return str(memoryview(self.data)[len(self.byte_order_mark) :], self.encoding)


def blocks_of(whole: AnyStr, start: int = 0, end: int | None = None) -> Iterator[AnyStr]:
    end = len(whole) if end is None else end
    return (whole[at : min(at + _BLOCK_LENGTH, end)] for at in range(start, end, _BLOCK_LENGTH))


def extended(text: str, blocks: Iterator[str], wanted: int) -> str:
    """The text with further blocks, until it has the length or they are used up."""
    parts, length = [text], len(text)
    while length < wanted and (block := next(blocks, None)) is not None:
        parts.append(block)
        length += len(block)
    return "".join(parts)


def edited(text: str, edits: Iterable[tuple[int, int, str]]) -> Iterator[str]:
    """The text with each span replaced. The edits come in the order of their spans."""
    pieces: list[str] = []
    position = handed_out = 0
    for start, end, new in edits:
        if start < end <= position:  # inside something deleted
            continue
        if start - handed_out > _BLOCK_LENGTH:
            yield "".join(pieces)
            yield from blocks_of(text, position, start)
            pieces, handed_out = [new], start
        else:
            pieces += text[position:start], new
        position = max(position, end)
    yield "".join(pieces)
    yield from blocks_of(text, position)


def as_file(blocks: Iterable[str]) -> IO[bytes]:
    """For a parser that reads UTF-8."""
    return cast(IO[bytes], _Reader(blocks))


class _Reader(io.RawIOBase):
    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = filter(None, blocks)
        self._current = io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if data := self._current.read(size):
            return data
        self._current = io.BytesIO(next(self._blocks, "").encode())
        return self._current.read(size)
