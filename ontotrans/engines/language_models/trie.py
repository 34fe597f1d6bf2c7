"""Answer queries from the arrays of a model, with the scores that KenLM gives."""

import itertools
from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.language_models.model import SENTENCE_START, UNKNOWN_WORD, State
from ontotrans.engines.language_models.ngrams import Ngrams

_ABSENT = -1


class TrieModel:
    """A state holds the rows of the last word, the last two words and so on, each in its level."""

    def __init__(self, ngrams: Ngrams) -> None:
        levels = ngrams.levels
        self.order = ngrams.order
        self._numbers = {word: number for number, word in enumerate(ngrams.vocabulary)}
        self._unknown = self._numbers.pop(UNKNOWN_WORD)
        self._words = [_view(level.words) for level in levels]
        self._probabilities = [_view(level.log_probabilities) for level in levels]
        self._backoffs = [_view(level.log_backoffs) for level in levels]
        # The n-grams that continue a row lie between its entry and the next one.
        self._firsts = [
            _view(np.searchsorted(longer.contexts, np.arange(len(level) + 1)).astype(np.int32))
            for level, longer in itertools.pairwise(levels)
        ]

    def start(self) -> State:
        return self.score((), SENTENCE_START)[1]

    def no_context(self) -> State:
        return ()

    def score(self, state: State, word: str) -> tuple[float, State]:
        assert isinstance(state, tuple)
        number = self._numbers.get(word, self._unknown)
        score = self._probabilities[0][number]
        rows = [number]
        for level, context in enumerate(state):
            row = _ABSENT
            if context != _ABSENT:
                firsts, words = self._firsts[level], self._words[level + 1]
                end = firsts[context + 1]
                place = bisect_left(words, number, firsts[context], end)
                if place < end and words[place] == number:
                    row, score = place, self._probabilities[level + 1][place]
                else:
                    score += self._backoffs[level][context]
            rows.append(row)
        while rows and not self._matters(len(rows) - 1, rows[-1]):
            rows.pop()
        return score, tuple(rows)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def _matters(self, level: int, row: int) -> bool:
        """Whether the n-gram can change a later score. Forgetting the others lets states merge."""
        if row == _ABSENT or level == self.order - 1:
            return False
        firsts = self._firsts[level]
        return bool(firsts[row] < firsts[row + 1] or self._backoffs[level][row])


def _view(values: NDArray[Any]) -> Any:
    """Single items come out of a memory view several times as fast as out of an array."""
    return np.ascontiguousarray(values).data
