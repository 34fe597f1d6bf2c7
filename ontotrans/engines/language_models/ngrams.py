"""A back-off model in arrays, and the form in which the cache keeps it for fast loading."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Level:
    """The n-grams of one length, sorted by context and then by word."""

    contexts: NDArray[np.int32]  # all words but the last, as a row of the level below
    words: NDArray[np.int32]  # the last word, as its place in the vocabulary
    log_probabilities: NDArray[np.float32]
    log_backoffs: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True)
class Ngrams:
    vocabulary: list[str]  # in the order of the first level's rows, with <unk>, <s> and </s>
    levels: list[Level]

    @property
    def order(self) -> int:
        return len(self.levels)


def write_arrays(ngrams: Ngrams, path: Path) -> None:
    words = np.frombuffer("\n".join(ngrams.vocabulary).encode(), np.uint8)
    with path.open("wb") as file:
        np.save(file, ngrams.order)
        np.save(file, words)
        for level in ngrams.levels:
            for column in fields(Level):
                np.save(file, getattr(level, column.name))


def read_arrays(path: Path) -> Ngrams:
    """Nothing is checked: the file must be known to be as it was written."""
    with path.open("rb") as file:
        order, words = int(np.load(file)), np.load(file).tobytes().decode().split("\n")
        levels = [Level(*(np.load(file) for _ in fields(Level))) for _ in range(order)]
    return Ngrams(words, levels)
