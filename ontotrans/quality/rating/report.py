"""The results as one HTML page that needs no other file and no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.files.reports import rendered
from ontotrans.quality.rating.ratings import CLASSES, ERRORS
from ontotrans.quality.rating.results import MeanTime, Results

_MOST_X_TICKS, _MOST_Y_STEPS = 16, 5


@dataclass(frozen=True)
class _Bar:
    """In percent of the plot."""

    left: float
    width: float
    height: float
    title: str


@dataclass(frozen=True)
class _Plot:
    bars: list[_Bar]
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, float]]


def html_report(results: Results) -> str:
    by_label = [
        (rank, label.seconds, f"{label.source}: {label.seconds:.1f} s")
        for rank, label in enumerate(results.time_by_label, 1)
    ]
    return rendered(
        Path(__file__).with_suffix(".html"),
        results=results,
        classes=CLASSES,
        errors=ERRORS,
        figure=figure,
        by_length=_plot(_means(results.time_by_length)),
        by_score=_plot(_means(results.time_by_score)),
        by_label=_plot(by_label),
    )


def figure(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def _means(times: list[MeanTime]) -> list[tuple[int, float, str]]:
    return [(t.at, t.seconds, f"{t.at}: {t.seconds:.1f} s, {t.labels} label(s)") for t in times]


def _plot(points: Sequence[tuple[int, float, str]]) -> _Plot | None:
    if not points:
        return None
    first, last = points[0][0], points[-1][0]
    slot = 100 / (last - first + 1)
    highest = max(seconds for _, seconds, _ in points) or 1
    y_step = _round_step(highest / _MOST_Y_STEPS)
    steps = math.ceil(highest / y_step)
    x_step = max(1, int(_round_step((last - first + 1) / _MOST_X_TICKS)))
    return _Plot(
        [
            _Bar((at - first + 0.1) * slot, 0.8 * slot, 100 * seconds / (steps * y_step), title)
            for at, seconds, title in points
        ],
        [((at - first + 0.5) * slot, at) for at in range(first, last + 1) if at % x_step == 0],
        [(100 - 100 * step / steps, step * y_step) for step in range(steps + 1)],
    )


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
