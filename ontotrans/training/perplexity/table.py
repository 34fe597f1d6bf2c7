"""The comparison as rows of text, for the terminal and for the report."""

from collections.abc import Iterator

from ontotrans.training.perplexity.measuring import Comparison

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
    """A model with no <unk> can reach a hundred digits."""
    return f"{perplexity:,.1f}" if perplexity < 1e9 else f"{perplexity:.1e}"
