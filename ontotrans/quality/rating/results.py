"""From ratings to the figures of the paper's Tables 9 and 10 and Figures 2 to 4."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, median
from typing import TypeVar

from ontotrans.errors import InputError
from ontotrans.quality.rating.agreement import Agreement, agreement
from ontotrans.quality.rating.ratings import (
    CLASSES,
    ERRORS,
    MODEL,
    Item,
    Rating,
    rater_key,
    read_ratings,
)

# Section 4.7: a label's score is the sum of these over its raters.
POINTS = {"A": 3, "C": 2, "N": 0}
# If every rater rated less than this share of a system's labels, a notice says so.
_LEAST_SHARED = 0.5

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Shares:
    name: str
    ratings: int
    shares: dict[str, float]
    median_seconds: float | None


@dataclass(frozen=True)
class SystemResult(Shares):
    labels: int
    agreement: Agreement
    errors: dict[str, int]


@dataclass(frozen=True)
class MeanTime:
    at: int  # a length in words, or a score
    seconds: float
    labels: int


@dataclass(frozen=True)
class LabelTime:
    source: str
    translation: str
    seconds: float


@dataclass(frozen=True)
class Results:
    systems: list[SystemResult]
    raters: list[Shares]
    model_raters: list[str]
    time_by_length: list[MeanTime]
    time_by_score: list[MeanTime]  # of the labels that every rater rated
    time_by_label: list[LabelTime]  # from the fastest to the slowest
    notices: tuple[str, ...]


def gather(paths: Iterable[Path]) -> tuple[list[Rating], list[str]]:
    """The ratings, and notices. A rating that several files have counts once."""
    found: dict[tuple[str, str, Item], Rating] = {}
    for path in paths:
        ratings = read_ratings(path)
        if not ratings:
            raise InputError(path, "it has no ratings")
        for new in ratings:
            old = found.setdefault((new.rater, new.system, new.item), new)
            if old.rating != new.rating:
                cause = f'{new.rater} rated "{new.item[3]}" both {old.rating} and {new.rating}'
                raise InputError(path, f"{cause}; each rater needs a name of their own")
    ratings, respelled = _with_one_name_each(list(found.values()))
    ratings, replaced = _of_latest_translations(ratings)
    return ratings, [*respelled, *replaced, *_thin_agreement(ratings)]


def _with_one_name_each(ratings: list[Rating]) -> tuple[list[Rating], list[str]]:
    """Of two ratings by one rater under two spellings, the later counts."""
    names: dict[str, str] = {}
    found = {}
    for rating in ratings:
        name = names.setdefault(rater_key(rating.rater), rating.rater)
        found[name, rating.system, rating.item] = replace(rating, rater=name)
    others = sorted({rating.rater for rating in ratings} - set(names.values()))
    notices = [f"{x} and {names[rater_key(x)]} count as one rater" for x in others]
    return list(found.values()), notices


def _of_latest_translations(ratings: list[Rating]) -> tuple[list[Rating], list[str]]:
    """A system has one translation for a label: the last that the files introduce."""
    items = dict.fromkeys((r.system, r.item) for r in ratings)
    latest = {(system, item[:3]): item for system, item in items}
    old = Counter(r.system for r in ratings if r.item != latest[r.system, r.item[:3]])
    notices = [
        f"{count} rating(s) of {system} are left out: the label has a later translation there"
        for system, count in old.items()
    ]
    return [r for r in ratings if r.item == latest[r.system, r.item[:3]]], notices


def _thin_agreement(ratings: list[Rating]) -> Iterator[str]:
    for system, its in _grouped(ratings, lambda r: r.system).items():
        by_rater, by_item = Counter(r.rater for r in its), Counter(r.item for r in its)
        complete = sum(count == len(by_rater) for count in by_item.values())
        if complete < _LEAST_SHARED * len(by_item):
            rater, count = by_rater.most_common()[-1]
            yield (
                f"S, pi and kappa of {system} rest on the {complete} of its {len(by_item)} labels "
                f"that every rater rated; {rater} rated {count}"
            )


def results_of(ratings: Sequence[Rating], notices: Iterable[str] = ()) -> Results:
    # A translation that several systems share was rated, and timed, once.
    acts = list({(r.rater, r.item): r for r in ratings}.values())
    by_rater = _grouped(acts, lambda r: r.rater)
    by_item = _grouped(acts, lambda r: r.item)
    times = {item: fmean(found) for item, its in by_item.items() if (found := _times(its))}
    scores = {
        item: sum(POINTS[r.rating] for r in its)
        for item, its in by_item.items()
        if len(its) == len(by_rater) and item in times
    }
    by_system = _grouped(ratings, lambda r: r.system)
    return Results(
        systems=[_system(name, by_system[name]) for name in sorted(by_system)],
        raters=[_shares(name, by_rater[name]) for name in sorted(by_rater)],
        model_raters=sorted({r.rater for r in ratings if r.labelled_by == MODEL}),
        time_by_length=_means({item: len(item[2].split()) for item in times}, times),
        time_by_score=_means(scores, times),
        time_by_label=[
            LabelTime(x[2], x[3], times[x]) for x in sorted(times, key=times.__getitem__)
        ],
        notices=tuple(notices),
    )


def _grouped(ratings: Iterable[Rating], key: Callable[[Rating], _Key]) -> dict[_Key, list[Rating]]:
    groups = defaultdict(list)
    for rating in ratings:
        groups[key(rating)].append(rating)
    return groups


def _times(ratings: Iterable[Rating]) -> list[float]:
    return [r.seconds for r in ratings if r.seconds is not None]


def _shares(name: str, ratings: list[Rating]) -> Shares:
    shares = {code: fmean(r.rating == code for r in ratings) for code in CLASSES}
    times = _times(ratings)
    return Shares(name, len(ratings), shares, median(times) if times else None)


def _system(name: str, ratings: list[Rating]) -> SystemResult:
    labels = _grouped(ratings, lambda r: r.item).values()
    return SystemResult(
        **vars(_shares(name, ratings)),
        labels=len(labels),
        agreement=agreement({r.rater: r.rating for r in its} for its in labels),
        errors={error: sum(error in r.errors for r in ratings) for error in ERRORS},
    )


def _means(positions: dict[Item, int], times: dict[Item, float]) -> list[MeanTime]:
    groups = defaultdict(list)
    for item, position in positions.items():
        groups[position].append(times[item])
    return [MeanTime(at, fmean(groups[at]), len(groups[at])) for at in sorted(groups)]
