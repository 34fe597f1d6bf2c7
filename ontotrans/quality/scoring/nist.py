"""NIST (Doddington, 2002): n-gram precision in which rarer n-grams weigh more."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontotrans.quality.scoring.metric import Corpus, Numbers

_ORDER = 5
# Makes the brevity factor 0.5 when the output has two thirds of the references' length.
_BETA = math.log(0.5) / math.log(1.5) ** 2

_Ngrams = Counter[tuple[str, ...]]


class Nist:
    name = "NIST"

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.signature = f"{corpus.signature}|tok:{corpus.tokenizer}|n:{_ORDER}"
        self._references = [[corpus.tokens(text) for text in its] for its in corpus.references]
        self._counts: _Ngrams = Counter()
        for tokens in (tokens for its in self._references for tokens in its):
            self._counts.update(_ngrams(tokens))
            self._counts[()] += len(tokens)

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        """Information matched by order, n-grams by order, and the mean reference length."""
        rows = np.zeros((len(hypotheses), 2 * _ORDER + 1))
        for row, text, references in zip(rows, hypotheses, self._references, strict=True):
            allowed: _Ngrams = Counter()
            for reference in references:
                allowed |= _ngrams(reference)
            for ngram, count in _ngrams(self._corpus.tokens(text)).items():
                row[_ORDER + len(ngram) - 1] += count
                if ngram in allowed:
                    information = math.log2(self._counts[ngram[:-1]] / self._counts[ngram])
                    row[len(ngram) - 1] += information * min(count, allowed[ngram])
            row[-1] = sum(map(len, references)) / len(references)
        return rows

    def score(self, totals: Numbers) -> float:
        matched, produced, reference_length = totals[:_ORDER], totals[_ORDER:-1], totals[-1]
        if not produced[0] or not reference_length:
            return 0.0
        brevity = math.exp(_BETA * math.log(min(produced[0] / reference_length, 1.0)) ** 2)
        return float((matched / np.maximum(produced, 1)).sum() * brevity)


def _ngrams(tokens: list[str]) -> _Ngrams:
    spans = ((i, i + n) for n in range(1, _ORDER + 1) for i in range(len(tokens) - n + 1))
    return Counter(tuple(tokens[start:end]) for start, end in spans)
