"""Read any stretch of a bzip2 file, so that even a single stream can use all cores.

A block starts with a 48-bit mark at any bit, and holds its own checksum. Cut out and wrapped in a
header and a trailer, it is a stream that the standard library can read.
"""

import bz2
from collections.abc import Iterator
from typing import BinaryIO

_BLOCK_MARK = 0x314159265359
_END_MARK = 0x177245385090
_MARK_BITS = 48
_CHECKSUM_BITS = 32
_LONGEST_BLOCK_BYTES = 2 << 20
_READ_BYTES = 1 << 17
# A stream's trailer, any empty streams and the next header lie within this of the next block.
_TRAILER_BYTES = 256


def ends_whole(file: BinaryIO, size: int) -> bool:
    file.seek(max(0, size - _TRAILER_BYTES))
    ending = file.read()
    marks = _marks(ending, _END_MARK)
    return bool(marks) and marks[-1] + _MARK_BITS + _CHECKSUM_BITS <= len(ending) * 8


def read_blocks(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """The content of each block that starts in this range of bytes. Damage is an OSError."""
    file.seek(start)
    data = file.read(end - start + _READ_BYTES)
    marks = _marks(data, _BLOCK_MARK)
    limit = (end - start) * 8
    # Two marks beyond the range are seldom needed, so the second is only read on demand.
    while marks and marks[-1] < limit and (more := _read_on(file, data, marks)):
        data = more
    index = 0
    while index < len(marks) and marks[index] < limit:
        try:
            content = _block(data, marks, index, index + 1)
        except OSError:
            # About one large dump in a thousand has the mark's bits by chance, inside a block.
            while len(marks) <= index + 2 and (more := _read_on(file, data, marks)):
                data = more
            content = _after_chance_mark(file, data, marks, index, start)
            index += 1 if content else 0
        index += 1
        yield content


def _read_on(file: BinaryIO, data: bytes, marks: list[int]) -> bytes | None:
    """The data made longer, with its new marks added. None at the end of the file."""
    more = file.read(_READ_BYTES) if len(data) - marks[-1] // 8 < _LONGEST_BLOCK_BYTES else b""
    if not more:
        return None
    overlap = max(0, len(data) - 7)
    found = (overlap * 8 + bit for bit in _marks(data[overlap:] + more, _BLOCK_MARK))
    marks += [bit for bit in found if bit > marks[-1]]
    return data + more


def _after_chance_mark(
    file: BinaryIO, data: bytes, marks: list[int], index: int, start: int
) -> bytes:
    """The block that reaches over the next mark, or nothing if an earlier range has read it."""
    try:
        return _block(data, marks, index, index + 2)
    except OSError:
        if index > 0 or start == 0:
            raise
    before = max(0, start - _LONGEST_BLOCK_BYTES)
    file.seek(before)
    longer = file.read(start - before) + data
    file.seek(start + len(data))
    wider = _marks(longer, _BLOCK_MARK)
    own = wider.index((start - before) * 8 + marks[0])
    _block(longer, wider, max(0, own - 1), own + 1)
    return b""


def _block(data: bytes, marks: list[int], first: int, after: int) -> bytes:
    start = marks[first]
    end = marks[after] if after < len(marks) else len(data) * 8
    near_end = max(start // 8, end // 8 - _TRAILER_BYTES)
    if trailers := _marks(data[near_end : end // 8], _END_MARK):
        end = near_end * 8 + trailers[0]
    checksum = _bits(data, start + _MARK_BITS, start + _MARK_BITS + _CHECKSUM_BITS)
    # The checksum of a stream of one block is that of the block.
    stream = (_bits(data, start, end) << _MARK_BITS | _END_MARK) << _CHECKSUM_BITS | checksum
    length = end - start + _MARK_BITS + _CHECKSUM_BITS
    decompressor = bz2.BZ2Decompressor()
    content = decompressor.decompress(
        b"BZh9" + (stream << -length % 8).to_bytes((length + 7) // 8, "big")
    )
    if not decompressor.eof or decompressor.unused_data:
        raise OSError("Invalid data stream")
    return content


def _bits(data: bytes, start: int, end: int) -> int:
    covering = int.from_bytes(data[start // 8 : (end + 7) // 8], "big")
    return covering >> -end % 8 & (1 << max(0, end - start)) - 1


def _marks(data: bytes, mark: int) -> list[int]:
    """The bit positions of a mark, found through the five whole bytes that it has at each shift."""
    found = []
    for shift in range(8):
        middle = (mark << 8 - shift).to_bytes(7, "big")[1:6]
        position = data.find(middle, 1)
        while position > 0:
            bit = (position - 1) * 8 + shift
            if bit + _MARK_BITS <= len(data) * 8 and _bits(data, bit, bit + _MARK_BITS) == mark:
                found.append(bit)
            position = data.find(middle, position + 1)
    return sorted(found)
