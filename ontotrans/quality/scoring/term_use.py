"""The share of the glossary terms in the sources whose target is in the translation."""

from collections.abc import Sequence

import numpy as np

from ontotrans.languages import language_for
from ontotrans.quality.scoring.metric import Corpus, Numbers
from ontotrans.terms.matching import TermIndex


class TermUse:
    name = "term use"

    def __init__(self, corpus: Corpus, glossary: TermIndex) -> None:
        self._language = language_for(corpus.language)
        self._terms = [glossary.find(source) for source in corpus.sources or ()]
        self.term_count = sum(map(len, self._terms))
        self.signature = f"terms:{self.term_count}|match:inflected+compounds"

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        rows = []
        for text, terms in zip(hypotheses, self._terms, strict=True):
            used = [any(self._language.contains_term(text, t) for t in m.targets) for m in terms]
            rows.append([sum(used), len(used)])
        return np.array(rows, dtype=float)

    def score(self, totals: Numbers) -> float:
        return float(100 * totals[0] / totals[1]) if totals[1] else 0.0
