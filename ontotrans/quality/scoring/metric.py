"""What a metric is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

Numbers = NDArray[np.float64]

_TOKENIZER = Tokenizer13a()


@dataclass(frozen=True)
class Corpus:
    """What hypotheses are scored against."""

    references: Sequence[Sequence[str]]  # for each segment, one or more
    sources: Sequence[str] | None = None
    language: str = "de"
    lowercase: bool = False

    def cased(self, text: str) -> str:
        return text.lower() if self.lowercase else text

    def tokens(self, text: str) -> list[str]:
        return str(_TOKENIZER(self.cased(text))).split()

    @property
    def signature(self) -> str:
        counts = {len(references) for references in self.references}
        count = counts.pop() if len(counts) == 1 else "var"
        return f"nrefs:{count}|case:{'lc' if self.lowercase else 'mixed'}"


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
