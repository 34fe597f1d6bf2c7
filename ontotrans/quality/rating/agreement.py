"""How far raters agree beyond chance, by the four measures of the paper's Table 10."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from ontotrans.quality.rating.ratings import CLASSES


@dataclass(frozen=True)
class Agreement:
    """A measure is None where it is undefined, as when everyone gave only one class."""

    labels: int  # that every rater rated; S, pi and kappa are measured on these
    observed: float | None
    s: float | None  # Bennett et al.
    pi: float | None  # Scott, for several raters
    kappa: float | None  # Davies and Fleiss: each rater has their own shares
    alpha: float | None  # Krippendorff, nominal, on all labels with two or more ratings


def agreement(labels: Iterable[Mapping[str, str]]) -> Agreement:
    """Each label comes as its class by rater."""
    rated = list(labels)
    raters = sorted({rater for label in rated for rater in label})
    complete = [label for label in rated if len(label) == len(raters) > 1]
    alpha = _alpha([Counter(label.values()) for label in rated if len(label) > 1])
    if not complete:
        return Agreement(0, None, None, None, None, alpha)
    pairs = list(itertools.combinations(raters, 2))
    observed = fmean(label[a] == label[b] for label in complete for a, b in pairs)
    shares = {
        rater: {c: fmean(label[rater] == c for label in complete) for c in CLASSES}
        for rater in raters
    }
    pooled = sum(fmean(shares[rater][c] for rater in raters) ** 2 for c in CLASSES)
    own = fmean(sum(shares[a][c] * shares[b][c] for c in CLASSES) for a, b in pairs)
    s, pi, kappa = (
        (observed - chance) / (1 - chance) if chance < 1 else None
        for chance in (1 / len(CLASSES), pooled, own)
    )
    return Agreement(len(complete), observed, s, pi, kappa, alpha)


def _alpha(labels: list[Counter[str]]) -> float | None:
    pooled: Counter[str] = Counter()
    for classes in labels:
        pooled.update(classes)
    if len(pooled) < 2:
        return None
    within = sum(_disagreement(classes) * classes.total() for classes in labels) / pooled.total()
    return 1 - within / _disagreement(pooled)


def _disagreement(classes: Counter[str]) -> float:
    """The chance that two of these ratings differ."""
    total = classes.total()
    return 1 - sum(n * (n - 1) for n in classes.values()) / (total * (total - 1))
