"""Score a system with every metric."""

from collections.abc import Sequence
from dataclasses import dataclass

from ontotrans.errors import OntotransError
from ontotrans.quality.scoring.bootstrap import Comparison, compare
from ontotrans.quality.scoring.exact import ExactMatches
from ontotrans.quality.scoring.meteor import Meteor
from ontotrans.quality.scoring.metric import Corpus, Metric
from ontotrans.quality.scoring.nist import Nist
from ontotrans.quality.scoring.sacre import sacre_metrics
from ontotrans.quality.scoring.term_use import TermUse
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
