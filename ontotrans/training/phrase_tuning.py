"""Tune a phrase model's weights for BLEU: decode, add to the n-best lists, fit, and again."""

import random
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.phrase.decoder import Decoder
from ontotrans.engines.phrase.learning.mira import NBest, fit
from ontotrans.engines.phrase.model import PhraseModel
from ontotrans.engines.phrase.weights import PhraseWeights
from ontotrans.files.cache import digest
from ontotrans.progress import Progress
from ontotrans.quality.scoring.metric import Corpus, Numbers
from ontotrans.quality.scoring.sacre import SacreMetric, sacre_metrics
from ontotrans.training.phrase_stages import Stages

# More pairs than this hardly move the few weights, and cost their share of time in each round.
MOST_PAIRS = 1500
_ROUNDS = 4
_N_BEST = 50


@dataclass(frozen=True)
class Tuned:
    weights: PhraseWeights
    pairs: int
    bleu_before: float
    bleu_after: float


def tune(
    model: PhraseModel,
    pairs: Sequence[tuple[str, str]],
    progress: Progress,
    stages: Stages | None = None,
) -> Tuned:
    """The weights of the round with the highest BLEU, which may be the model's own."""
    if len(pairs) > MOST_PAIRS:
        pairs = random.Random(0).sample(list(pairs), MOST_PAIRS)
    sources = [source for source, _ in pairs]
    pools = [_Pool(reference) for _, reference in pairs]
    metric = _bleu([reference for _, reference in pairs])
    weights, rounds = model.weights, []
    for number in range(_ROUNDS + 1):
        is_last = number == _ROUNDS
        decode = partial(_decoded, replace(model, weights=weights), sources, number, progress)
        name = f"round-{number}-{digest(sources, weights)}"
        lists = stages.run(name, decode) if stages else decode()
        for pool, found in zip(pools, lists, strict=True):
            pool.add([(text, tuple(features)) for text, features in found])
        best = [found[0][0] for found in lists]
        rounds.append((metric.score(metric.statistics(best).sum(axis=0)), weights))
        if not is_last:
            fitted = fit([pool.n_best() for pool in pools], np.array(astuple(weights)))
            weights = PhraseWeights(*fitted.tolist())
    score, weights = max(rounds, key=lambda scored: scored[0])
    return Tuned(weights, len(pairs), rounds[0][0], score)


def _decoded(
    model: PhraseModel, sources: Sequence[str], round_: int, progress: Progress
) -> list[list[tuple[str, Sequence[float]]]]:
    """For each source its translations with their features, the best first."""
    decoder, count = Decoder(model), 1 if round_ == _ROUNDS else _N_BEST
    lists: list[list[tuple[str, Sequence[float]]]] = []
    for source in sources:
        found = decoder.decode(MarkedText(source), count)
        lists.append([(one.text, tuple(one.derivation.features)) for one in found])
        progress("Tuning", round_ * len(sources) + len(lists), (_ROUNDS + 1) * len(sources))
    return lists


class _Pool:
    """All that the rounds so far found for one pair."""

    def __init__(self, reference: str) -> None:
        self._reference = reference
        self._statistics: dict[str, Numbers] = {}
        self._found: dict[tuple[str, tuple[float, ...]], None] = {}

    def add(self, found: list[tuple[str, tuple[float, ...]]]) -> None:
        self._found.update(dict.fromkeys(found))
        if new := [text for text, _ in found if text not in self._statistics]:
            metric = _bleu([self._reference] * len(new))
            self._statistics.update(zip(new, metric.statistics(new), strict=True))

    def n_best(self) -> NBest:
        features = np.array([features for _, features in self._found])
        return NBest(features, np.array([self._statistics[text] for text, _ in self._found]))


def _bleu(references: list[str]) -> SacreMetric:
    corpus = Corpus([[reference] for reference in references], lowercase=True)
    return next(metric for metric in sacre_metrics(corpus) if metric.name == "BLEU-4")
