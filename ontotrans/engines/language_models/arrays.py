"""Keep a model's arrays in a cache, from which they load many times faster than from ARPA."""

from dataclasses import fields
from pathlib import Path

import numpy as np

from ontotrans.engines.language_models.ngrams import Level, Ngrams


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
