"""Score a system with every metric. The two that only count, exact and term use, are here too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontotrans.errors import OntotransError
from ontotrans.languages import language_for
from ontotrans.quality.scoring.meteor import Meteor
from ontotrans.quality.scoring.metric import Comparison, Corpus, Metric, Numbers, compare
from ontotrans.quality.scoring.nist import Nist
from ontotrans.quality.scoring.sacre import sacre_metrics
from ontotrans.terms.matching import TermIndex


@dataclass(frozen=True)
class Score:
    name: str
    value: float
    signature: str
    comparison: Comparison | None = None


def score(
    hypotheses: Sequence[str],
    corpus: Corpus,
    glossary: TermIndex | None = None,
    other: Sequence[str] | None = None,
) -> list[Score]:
    # sacreBLEU would drop the surplus in silence.
    for segments in (hypotheses, other, corpus.sources):
        if segments is not None and len(segments) != len(corpus.references):
            raise OntotransError(
                f"{len(segments)} segments for {len(corpus.references)} references"
            )
    metrics: list[Metric] = [
        ExactMatches(corpus),
        *sacre_metrics(corpus),
        Nist(corpus),
        Meteor(corpus),
    ]
    if glossary is not None:
        term_use = TermUse(corpus, glossary)
        if not term_use.term_count:
            raise OntotransError("no term of the glossary occurs in the sources")
        metrics.append(term_use)
    scores = []
    for metric in metrics:
        rows = metric.statistics(hypotheses)
        comparison = None if other is None else compare(metric, rows, metric.statistics(other))
        scores.append(
            Score(metric.name, metric.score(rows.sum(axis=0)), metric.signature, comparison)
        )
    return scores


class ExactMatches:
    """The number of translations that equal a reference."""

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


class TermUse:
    """The share of the glossary terms in the sources whose target is in the translation."""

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
