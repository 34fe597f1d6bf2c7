"""The tables of a rating: the three shares, their paired differences, and flags and confidence."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from evaluation.rating.drawing import CLASSES, DEFINITIONS, Item
from evaluation.running import print_table
from evaluation.sets import TITLES

_SAMPLES = 10_000
# Each system's items, with the labels in the same order.
BySystem = dict[str, list[Item]]


def report(items: Sequence[Item]) -> None:
    names = list(dict.fromkeys(item.set for item in items))
    wanted = {TITLES[name]: {name} for name in names}
    if len(labels := set(names) - {DEFINITIONS}) > 1:
        wanted = {"**all labels**": labels, **wanted}
    groups: dict[str, BySystem] = {title: {} for title in wanted}
    for item in sorted(items, key=lambda item: (item.set, item.source)):
        for title in (title for title, sets in wanted.items() if item.set in sets):
            groups[title].setdefault(item.system, []).append(item)
    each = [(title, name, its) for title, group in groups.items() for name, its in group.items()]
    print_table(
        ["set", "system"],
        ["rated", "acceptable", "easily fixed", "wrong"],
        ([title, name, str(len(its)), *_shares(its)] for title, name, its in each),
    )
    print_table(
        ["set", "difference in points, with its 95% interval"],
        ["acceptable", "wrong"],
        ([title, *row] for title, group in groups.items() for row in _differences(group)),
    )
    print_table(
        ["set", "system"],
        ["wrong ones flagged", "acceptable ones flagged", "surest third acceptable", "AUC"],
        ([title, name, *_doubts(its)] for title, name, its in each),
    )


def paired_difference(first: Sequence[bool], second: Sequence[bool]) -> tuple[float, float, float]:
    """The first share less the second, and the ends of its 95% bootstrap interval."""
    differences = np.array(first, float) - np.array(second, float)
    samples = np.random.default_rng(0).choice(differences, (_SAMPLES, len(differences)))
    low, high = np.percentile(samples.mean(axis=1), [2.5, 97.5])
    return float(differences.mean()), float(low), float(high)


def auc(items: Sequence[Item]) -> float | None:
    """The chance that an acceptable label is more confident than another. A tie counts half."""
    good = np.array([_confidence(item) for item in items if item.rating == "A"])
    other = np.array([_confidence(item) for item in items if item.rating != "A"])
    if not len(good) or not len(other):
        return None
    return float((np.sign(good[:, None] - other).mean() + 1) / 2)


def _confidence(item: Item) -> float:
    """Where a system gives confidences, one is lacking only for what it knew or copied."""
    return 1.0 if item.confidence is None else item.confidence


def _shares(items: Sequence[Item]) -> list[str]:
    return [_percent([item.rating == name for item in items]) for name in CLASSES]


def _differences(group: BySystem) -> Iterator[list[str]]:
    for first, second in combinations(group, 2):
        row = [f"{first} less {second}"]
        for name in ("A", "N"):
            hits = ([item.rating == name for item in group[its]] for its in (first, second))
            mean, low, high = (100 * value for value in paired_difference(*hits))
            row.append(f"{mean:+.1f} ({low:+.1f} to {high:+.1f})")
        yield row


def _doubts(items: Sequence[Item]) -> list[str]:
    flagged = [_percent([x.is_flagged for x in items if x.rating == name]) for name in ("N", "A")]
    if all(item.confidence is None for item in items):
        return [*flagged, "", ""]
    # The id is a hash, so ties fall at random.
    surest = sorted(items, key=lambda item: (-_confidence(item), item.row))[: len(items) // 3]
    area = auc(items)
    share = _percent([item.rating == "A" for item in surest])
    return [*flagged, share, "" if area is None else f"{area:.2f}"]


def _percent(hits: Sequence[bool]) -> str:
    return f"{sum(hits) / len(hits):.1%}" if hits else ""
