"""The number of translations that equal a reference."""

from collections.abc import Sequence

import numpy as np

from ontotrans.quality.scoring.metric import Corpus, Numbers


class ExactMatches:
    name = "exact"

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.signature = corpus.signature

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        def words(text: str) -> list[str]:
            return self._corpus.cased(text).split()

        pairs = zip(hypotheses, self._corpus.references, strict=True)
        return np.array([[words(text) in map(words, its)] for text, its in pairs], dtype=float)

    def score(self, totals: Numbers) -> float:
        return float(totals[0])
