"""Paired bootstrap resampling: could the difference between two systems be chance?"""

from dataclasses import dataclass

import numpy as np

from ontotrans.quality.scoring.metric import Metric, Numbers

SAMPLES = 1000
SEED = 12345


@dataclass(frozen=True)
class Comparison:
    score: float  # of the other system
    interval: tuple[float, float]  # 95%, of the first system's score minus the other's
    p_value: float


def compare(metric: Metric, first: Numbers, other: Numbers) -> Comparison:
    """Two-sided: how often a resampled difference strays as far as the real one is from 0."""
    random = np.random.default_rng(SEED)
    count = len(first)
    other_score = metric.score(other.sum(axis=0))
    observed = metric.score(first.sum(axis=0)) - other_score
    differences = np.empty(SAMPLES)
    for sample in range(SAMPLES):
        weights = np.bincount(random.integers(count, size=count), minlength=count)
        differences[sample] = metric.score(weights @ first) - metric.score(weights @ other)
    as_extreme = int((np.abs(differences - differences.mean()) >= abs(observed)).sum())
    low, high = np.percentile(differences, [2.5, 97.5])
    return Comparison(other_score, (float(low), float(high)), (as_extreme + 1) / (SAMPLES + 1))
