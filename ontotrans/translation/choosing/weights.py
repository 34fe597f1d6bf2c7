"""What each feature counts for. `models/hybrid/fit.py` writes the file, from the dev sets."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontotrans.translation.types import Features, Task
from ontotrans.translation.words import content_of


@dataclass(frozen=True)
class Ranking:
    """A feature's weight moves as approved labels know more of a text, with `--adapt`, and as the
    text gets shorter: one other word makes a near match of two words another concept."""

    base: Mapping[str, float]
    familiar: Mapping[str, float]
    adapted: Mapping[str, float]
    short: Mapping[str, float]

    def given(self, task: Task, is_adapted: bool) -> Features:
        familiar, adapted, short = circumstances(task, is_adapted)
        return {
            name: weight
            + familiar * self.familiar[name]
            + adapted * self.adapted[name]
            + short * self.short[name]
            for name, weight in self.base.items()
        }


def circumstances(task: Task, is_adapted: bool) -> tuple[float, float, float]:
    """Each from 0 to 1, in the order of a ranking's fields."""
    words = len(content_of(task.text, task.source))
    return task.familiarity, float(is_adapted), 2 / max(words, 2)


@dataclass(frozen=True)
class Weights:
    choosing: Ranking
    confidence: Mapping[str, float]
    # How often dev labels were exact that no choice made, by their kind.
    rates: Mapping[str, float]


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())


@cache
def read_weights(path: Path) -> Weights:
    stored = json.loads(path.read_text(encoding="utf-8"))
    return Weights(Ranking(**stored["choosing"]), stored["confidence"], stored["rates"])
