"""A back-off model in arrays: what the estimator makes, and what an ARPA file holds."""

from dataclasses import dataclass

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
