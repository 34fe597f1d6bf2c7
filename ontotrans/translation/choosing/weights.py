"""What each feature counts for. `models/chooser` fits a pack's weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontotrans.translation.types import Features, Task
from ontotrans.translation.words import content_of


@dataclass(frozen=True)
class Ranking:
    """Each feature has a base weight, and a change for each of a task's `circumstances`."""

    base: Mapping[str, float]
    familiar: Mapping[str, float]
    large: Mapping[str, float]
    short: Mapping[str, float]

    def given(self, task: Task) -> Features:
        familiar, large, short = circumstances(task)
        return {
            name: weight
            + familiar * self.familiar[name]
            + large * self.large[name]
            + short * self.short[name]
            for name, weight in self.base.items()
        }


def circumstances(task: Task) -> tuple[float, float, float]:
    """How well the approved labels know the text, whether the large model was asked, and how
    short the text is. Each is from 0 to 1."""
    words = len(content_of(task.text, task.source))
    return task.familiarity, float("large" in task.drafts), 2 / max(words, 2)


@dataclass(frozen=True)
class Weights:
    choosing: Ranking
    confidence: Mapping[str, float]
    doubtful: float  # below this confidence a label is flagged


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())


@cache
def read_weights(path: Path) -> Weights:
    stored = json.loads(path.read_text(encoding="utf-8"))
    return Weights(Ranking(**stored["choosing"]), stored["confidence"], stored["doubtful"])
