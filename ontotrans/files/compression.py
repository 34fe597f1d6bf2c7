"""gzip, bzip2 and xz: known by content when read, by name when written."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import PurePath

from ontotrans.errors import InputError
from ontotrans.files.limits import check_unpacked_size

SUFFIXES = (".gz", ".bz2", ".xz")

_COMPRESSED = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)"
)
_LONGEST_SIGNATURE = 10
_BLOCK_BYTES = 1 << 20
# More is only counted at first, so that refusing a file takes little memory.
_BYTES_KEPT_ON_TRUST = 1 << 28


def decompress(data: bytes, name: str) -> bytes:
    if not _COMPRESSED.match(data):
        return data

    def blocks() -> Iterator[bytes]:
        return decompressed_blocks(io.BufferedReader(io.BytesIO(data)), name)

    kept, size = [], 0
    for block in blocks():
        size += len(block)
        check_unpacked_size(size, name)
        if size <= _BYTES_KEPT_ON_TRUST:
            kept.append(block)
    return b"".join(kept if size <= _BYTES_KEPT_ON_TRUST else blocks())


def decompressed_blocks(
    raw: io.BufferedReader, name: str, size: int = _BLOCK_BYTES
) -> Iterator[bytes]:
    """The content piece by piece, however long it is. It need not be compressed."""
    try:
        file = _decompressing(raw)
        while block := file.read(size):
            yield block
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise  # the disk's fault, not the content's
        raise InputError(name, f"the compressed file is damaged or cut off ({error})") from error


def _decompressing(raw: io.BufferedReader) -> io.BufferedIOBase:
    signature = _COMPRESSED.match(raw.peek(_LONGEST_SIGNATURE))
    if signature is None:
        return raw
    if signature["gz"]:
        return gzip.GzipFile(fileobj=raw)
    return bz2.BZ2File(raw) if signature["bz2"] else lzma.LZMAFile(raw)


def compress_for(path: PurePath, data: bytes) -> bytes:
    suffix = path.suffix.lower()
    if suffix in (".gz", ".tgz"):
        # No time stamp, so that the same content gives the same bytes.
        return gzip.compress(data, mtime=0)
    if suffix == ".bz2":
        return bz2.compress(data)
    if suffix == ".xz":
        return lzma.compress(data)
    return data


def plain_name(name: str) -> PurePath:
    """`stw.ttl.xz` gives `stw.ttl`."""
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in SUFFIXES else path
