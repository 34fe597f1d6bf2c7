"""Write a model in the ARPA text format."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.language_models.ngrams import Ngrams
from ontotrans.errors import OutputError
from ontotrans.progress import Progress, ignore_progress

_LINES_IN_A_BLOCK = 100_000


def write_arpa(estimated: Ngrams, path: Path, progress: Progress = ignore_progress) -> None:
    """Write straight to `path`, which should lie in a folder that is renamed when it is whole."""
    try:
        with path.open("wb") as file:
            file.writelines(arpa_blocks(estimated, progress))
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror}") from error


def arpa_blocks(ngrams: Ngrams, progress: Progress = ignore_progress) -> Iterator[bytes]:
    """The file's content, piece by piece."""
    sizes = [len(level) for level in ngrams.levels]
    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % entry for entry in enumerate(sizes, 1))
    vocabulary = np.array(ngrams.vocabulary, object)
    for length, level in enumerate(ngrams.levels, 1):
        yield b"\n\\%d-grams:\n" % length
        for first in range(0, len(level), _LINES_IN_A_BLOCK):
            rows = np.arange(first, min(first + _LINES_IN_A_BLOCK, len(level)))
            words = [vocabulary[column].tolist() for column in _word_columns(ngrams, length, rows)]
            texts = list(map(" ".join, zip(*words, strict=True)))
            fields = [_formatted(level.log_probabilities[rows]), texts]
            if length < ngrams.order:
                fields.append(_formatted(level.log_backoffs[rows]))
            yield ("\n".join(map("\t".join, zip(*fields, strict=True))) + "\n").encode()
            progress(
                "Writing the language model",
                sum(sizes[: length - 1]) + int(rows[-1]) + 1,
                sum(sizes),
            )
    yield b"\n\\end\\\n"


def _word_columns(
    ngrams: Ngrams, length: int, rows: NDArray[np.integer]
) -> list[NDArray[np.int32]]:
    columns = []
    for level in reversed(ngrams.levels[:length]):
        columns.append(level.words[rows])
        rows = level.contexts[rows]
    return columns[::-1]


def _formatted(values: NDArray[np.float32]) -> list[str]:
    """Nine digits give the same float back. Values repeat, so each is formatted once."""
    distinct, places = np.unique(values, return_inverse=True)
    texts: list[str] = np.array([f"{v:.9g}" for v in distinct.tolist()], object)[places].tolist()
    return texts
