"""One self-contained page on a lexicon: its reach, its categories, its graph and its entries."""

from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from lexicon_builder.mining.domain import BELOW_THRESHOLD, Step, Verdict
from lexicon_builder.mining.lexicon import Lexicon
from lexicon_builder.reporting.drawing import draw

_BELOW_SHOWN = 15
_MOST_ROWS = 2000
# For a category that one step rejects and another keeps.
_WAYS_OF_KEEPING: dict[Step, str] = {
    "named": "by name",
    "labels": "for the matched articles",
    "links": "for the linked articles",
    "subcategory": "as a subcategory",
}


@dataclass(frozen=True)
class Coverage:
    """How many of the ontology's distinct labels hold an entry's source term."""

    labels: int
    touched: int
    whole: int
    commonest_terms: Sequence[tuple[str, int]] = ()


@dataclass(frozen=True)
class _Ranking:
    threshold: float
    above: list[Verdict]
    below: list[Verdict]
    below_count: int
    top: float


def html_report(lexicon: Lexicon, coverage: Coverage | None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lexicon_builder.reporting", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    verdicts = lexicon.domain.verdicts
    return environment.get_template("report.html").render(
        lexicon=lexicon,
        coverage=coverage,
        rankings={step: _ranking(lexicon, step) for step in lexicon.domain.thresholds},
        named=[verdict.category for verdict in verdicts if verdict.step == "named"],
        subcategories=[verdict for verdict in verdicts if verdict.step == "subcategory"],
        drawing=draw(lexicon.graph),
        ways_of_keeping=_WAYS_OF_KEEPING,
        most_rows=_MOST_ROWS,
    )


def _ranking(lexicon: Lexicon, step: Step) -> _Ranking:
    own = [verdict for verdict in lexicon.domain.verdicts if verdict.step == step]
    below = [verdict for verdict in own if verdict.rejection == BELOW_THRESHOLD]
    return _Ranking(
        lexicon.domain.thresholds[step],
        [verdict for verdict in own if verdict.rejection != BELOW_THRESHOLD],
        below[:_BELOW_SHOWN],
        len(below),
        max((verdict.count for verdict in own), default=0),
    )
