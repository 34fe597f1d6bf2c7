"""What each feature counts for. `models/hybrid/fit.py` writes the file, from the dev sets."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontotrans.hybrid.pool import Features

FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Ranking:
    """A feature's weight moves as approved labels know more of a text, and with `--adapt`."""

    base: Mapping[str, float]
    familiar: Mapping[str, float]
    adapted: Mapping[str, float]

    def given(self, familiarity: float, is_adapted: bool) -> Features:
        return {
            name: weight + familiarity * self.familiar[name] + is_adapted * self.adapted[name]
            for name, weight in self.base.items()
        }


@dataclass(frozen=True)
class Weights:
    sifting: Ranking  # without the neural model's score: which candidates are worth getting it
    choosing: Ranking
    confidence: Mapping[str, float]
    # How often dev labels were exact that no choice made, by their kind.
    rates: Mapping[str, float]


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())


@cache
def fitted_weights() -> Weights:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    rankings = (Ranking(**stored[name]) for name in ("sifting", "choosing"))
    return Weights(next(rankings), next(rankings), stored["confidence"], stored["rates"])
