"""Load an ARPA or KenLM binary model: through KenLM if that is installed, else by ourselves."""

import bz2
import gzip
import lzma
import mmap
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ontotrans.engines.language_models.arpa_reading import read_arpa, read_arpa_words
from ontotrans.engines.language_models.model import LanguageModel
from ontotrans.engines.language_models.ngrams import read_arrays
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.errors import InputError
from ontotrans.files.limits import MAX_LINE_BYTES, check_line_size

_BINARY_START = b"mmap lm "
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


def load_language_model(path: Path, arrays: Path | None = None) -> LanguageModel:
    """`arrays` is the same model from `write_arrays`, which saves reading ARPA without KenLM."""
    start = _start_of(path)
    try:
        from ontotrans.engines.language_models.kenlm_model import KenlmModel

        # KenLM never returns from a bzip2 file that is cut off.
        if start.startswith(tuple(_OPENERS)):
            deque(_lines(path, start), maxlen=0)
        return KenlmModel(path)
    except ImportError as error:
        if start == _BINARY_START:
            cause = "a KenLM binary model needs kenlm, which is not installed; use its ARPA file"
            raise InputError(path, cause) from error
    except (OSError, UnicodeError) as error:
        if start == _BINARY_START:
            cause = "this KenLM binary model is cut off, or made by another build of KenLM"
            raise InputError(path, cause) from error
    if arrays:
        return TrieModel(read_arrays(arrays))
    # Our reader names the line of a fault. It also takes what KenLM's usual build does not:
    # order 1, orders above 6, and every compression.
    return TrieModel(read_arpa(_lines(path, start), str(path)))


def read_vocabulary(path: Path) -> list[str]:
    """The words of a model's file, which KenLM cannot list."""
    start = _start_of(path)
    if start != _BINARY_START:
        return read_arpa_words(_lines(path, start), str(path))
    # They stand at the end of the file, unless it was built without them.
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        first = data.rfind(b"<unk>\0")
        return data[first:-1].decode(errors="replace").split("\0") if first >= 0 else []


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(_BINARY_START))
    except FileNotFoundError as error:
        raise InputError(path, "no such file") from error
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error


def _lines(path: Path, start: bytes) -> Iterator[bytes]:
    opener = next((o for magic, o in _OPENERS.items() if start.startswith(magic)), open)
    count = 0
    try:
        with opener(path, "rb") as file:
            while line := file.readline(MAX_LINE_BYTES + 1):
                count += 1
                check_line_size(len(line), str(path), count)
                yield line
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(path, f"the file is damaged or cut off ({error})", count + 1) from error
