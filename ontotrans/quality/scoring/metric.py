"""What a metric is, and the paired bootstrap that compares two systems by one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU

from ontotrans.languages.tags import primary_subtag

Numbers = NDArray[np.float64]

# sacreBLEU's names, for the languages that put no spaces between words. Its own choice for
# Japanese needs MeCab.
_TOKENIZERS = {"zh": "zh", "yue": "zh"} | dict.fromkeys(("ja", "km", "lo", "my", "th"), "char")


@dataclass(frozen=True)
class Corpus:
    """What hypotheses are scored against."""

    references: Sequence[Sequence[str]]  # for each segment, one or more
    sources: Sequence[str] | None = None
    language: str = ""  # of the references; it sets the tokenizer, and the forms of words
    lowercase: bool = False

    def cased(self, text: str) -> str:
        return text.lower() if self.lowercase else text

    @property
    def tokenizer(self) -> str:
        return _TOKENIZERS.get(primary_subtag(self.language), "13a")

    def tokens(self, text: str) -> list[str]:
        return str(_tokenizer(self.tokenizer)(self.cased(text))).split()

    @property
    def signature(self) -> str:
        counts = {len(references) for references in self.references}
        count = counts.pop() if len(counts) == 1 else "var"
        return f"nrefs:{count}|case:{'lc' if self.lowercase else 'mixed'}"


@cache
def _tokenizer(name: str) -> Any:
    return BLEU(tokenize=name).tokenizer


class Metric(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def signature(self) -> str:
        """The settings on which the score depends."""

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        """One row for each segment. Rows add up."""

    def score(self, totals: Numbers) -> float:
        """The score, from the sum of the rows."""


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
