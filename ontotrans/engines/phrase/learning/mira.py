"""Fit weights to n-best lists by batch MIRA (Cherry and Foster 2012)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontotrans.engines.phrase.learning.bitext import Floats

# The settings of Cherry and Foster.
_LARGEST_STEP = 0.01
_DECAY = 0.999
_EPOCHS = 30
_ORDERS = 4
# Weights rank alike at any scale, but steps of that size hardly move large ones.
_SCALES = (1.0, 0.25, 0.05)


@dataclass(frozen=True)
class NBest:
    """The translations that were found for one text."""

    features: Floats  # [translation, feature]
    # [translation, 10]: its length, the reference's, then matched and all n-grams for n = 1 to 4.
    statistics: Floats


def bleu(statistics: Floats) -> Floats:
    """From 0 to 1, along the last axis. One n-gram is added, so that short labels score too."""
    matched, total = statistics[..., 2 : 2 + _ORDERS], statistics[..., 2 + _ORDERS :]
    precision = np.log((matched + 1) / (total + 1)).mean(axis=-1)
    brevity = np.minimum(0, 1 - statistics[..., 1] / np.maximum(statistics[..., 0], 1))
    scores: Floats = np.exp(precision + brevity)
    return scores


def chosen_statistics(lists: Sequence[NBest], weights: Floats) -> Floats:
    """The sum over the translations that these weights choose."""
    chosen = [its.statistics[(its.features @ weights).argmax()] for its in lists]
    total: Floats = np.sum(chosen, axis=0)
    return total


def fit(lists: Sequence[NBest], start: Floats, seed: int = 0) -> Floats:
    """The averaged weights of the run and epoch with the highest BLEU, at the scale of `start`."""
    found = (
        weights * (np.abs(start).sum() / np.abs(weights).sum())
        for scale in _SCALES
        for weights in _averages(lists, scale * start, seed)
    )
    return max((start, *found), key=lambda weights: float(bleu(chosen_statistics(lists, weights))))


def _averages(lists: Sequence[NBest], start: Floats, seed: int) -> Iterator[Floats]:
    random = np.random.default_rng(seed)
    weights, total = start.copy(), np.zeros_like(start)
    # A translation is judged by what it does to the BLEU of the recent ones.
    background = np.ones(lists[0].statistics.shape[1])
    for epoch in range(1, _EPOCHS + 1):
        for index in random.permutation(len(lists)):
            its = lists[index]
            joined = background + its.statistics
            gains = bleu(joined) * joined[:, 1]
            scores = its.features @ weights
            hope, fear = (scores + gains).argmax(), (scores - gains).argmax()
            direction = its.features[hope] - its.features[fear]
            loss = gains[hope] - gains[fear] - (scores[hope] - scores[fear])
            if loss > 0 and direction.any():
                weights += min(_LARGEST_STEP, loss / (direction @ direction)) * direction
            background = _DECAY * background + its.statistics[scores.argmax()]
            total += weights
        yield total / (epoch * len(lists))
