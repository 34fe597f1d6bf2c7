"""The comparison as a table for the terminal, and as one HTML page that needs no other file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ontotrans.files.reports import rendered
from ontotrans.training.perplexity.measuring import UNIFORM_WEIGHT, Comparison, HardLabel

_PREFIXED = ((1e9, "G"), (1e6, "M"), (1e3, "k"))
HEADINGS = (
    "model",
    "shared perplexity",
    "logprob",
    "perplexity",
    "unknown",
    "without unknown",
    "vocabulary",
)


def rows_of(comparison: Comparison) -> list[tuple[str, ...]]:
    return [
        (
            model.name,
            figure(model.shared_perplexity),
            f"{model.log_probability:,.2f}",
            figure(model.perplexity),
            f"{model.unknown_rate:.1%}",
            figure(model.perplexity_without_unknown),
            f"{model.vocabulary:,}",
        )
        for model in comparison.models
    ]


def aligned_lines(comparison: Comparison) -> Iterator[str]:
    rows = [HEADINGS, *rows_of(comparison)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])


def figure(perplexity: float) -> str:
    """A huge figure gets an exponent, since a model with no <unk> can reach a hundred digits."""
    return f"{perplexity:,.1f}" if perplexity < 1e9 else f"{perplexity:.1e}"


def html_report(comparison: Comparison, text_name: str, language: str) -> str:
    exponents = [math.floor(math.log10(model.shared_perplexity)) for model in comparison.models]
    return rendered(
        Path(__file__).with_suffix(".html"),
        name=text_name,
        language=language,
        comparison=comparison,
        scale=_Scale(min(exponents), max(exponents) + 1),
        headings=HEADINGS,
        rows=rows_of(comparison),
        uniform_weight=UNIFORM_WEIGHT,
        figure=figure,
        abbreviated=_abbreviated,
        parts=_parts,
    )


@dataclass(frozen=True)
class _Scale:
    """A logarithmic axis between two powers of ten."""

    low: int
    high: int

    @property
    def ticks(self) -> list[int]:
        steps = (1, 2, 5) if self.high - self.low <= 2 else (1,)
        inner = [step * 10**power for power in range(self.low, self.high) for step in steps]
        return [*inner, 10**self.high]

    def across(self, value: float) -> str:
        return f"{(math.log10(value) - self.low) / (self.high - self.low):.2%}"


def _abbreviated(number: int) -> str:
    return next((f"{number / size:g}{p}" for size, p in _PREFIXED if number >= size), str(number))


def _parts(label: HardLabel) -> list[str]:
    """The label's text in pieces, of which every second one is an unknown word."""
    patterns = [
        rf"(?<!\w){re.escape(word)}(?!\w)" if word[:1].isalnum() else re.escape(word)
        for word in sorted(label.unknown_words, key=len, reverse=True)
    ]
    return re.split(f"({'|'.join(patterns)})", label.text) if patterns else [label.text]
