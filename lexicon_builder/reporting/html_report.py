"""One self-contained page on a lexicon: its reach, its categories, its graph and its entries."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from lexicon_builder.mining.domain import BELOW_THRESHOLD, Step, Verdict
from lexicon_builder.mining.lexicon import Lexicon
from lexicon_builder.reporting.drawing import draw
from lexicon_builder.sources import Findings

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
class Gap:
    """A frequent word of the labels for which no source has a term."""

    word: str
    labels: int
    example: str


@dataclass(frozen=True)
class Coverage:
    """How many of the ontology's distinct labels hold an entry's source term."""

    labels: int
    touched: int
    whole: int
    commonest_terms: Sequence[tuple[str, int]] = ()
    gaps: Sequence[Gap] = ()


@dataclass(frozen=True)
class _Ranking:
    threshold: float
    above: list[Verdict]
    below: list[Verdict]
    below_count: int
    top: float


def html_report(found: Findings, coverage: Coverage | None, glossary: bytes = b"") -> str:
    """`glossary` is the term file of the gaps, which the page offers for download."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lexicon_builder.reporting", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lexicon = found.mined
    verdicts = lexicon.domain.verdicts if lexicon else []
    steps = lexicon.domain.thresholds if lexicon else {}
    return environment.get_template("report.html").render(
        found=found,
        lexicon=lexicon,
        glossary=base64.b64encode(glossary).decode(),
        coverage=coverage,
        rankings={step: _ranking(lexicon, step) for step in steps if lexicon},
        named=[verdict.category for verdict in verdicts if verdict.step == "named"],
        subcategories=[verdict for verdict in verdicts if verdict.step == "subcategory"],
        drawing=draw(lexicon.graph) if lexicon and lexicon.graph else None,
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
