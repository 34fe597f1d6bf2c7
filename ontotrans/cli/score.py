"""`ontotrans score`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ontotrans.cli.options import add_language_options, add_term_file_option
from ontotrans.cli.reporting import print_json, print_summary
from ontotrans.errors import OntotransError

if TYPE_CHECKING:
    from ontotrans.quality.scoring.scores import Score

NAME = "score"
HELP = "score translations against references"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "hypotheses",
        type=Path,
        metavar="HYPOTHESES",
        help="lines, or a table with language columns",
    )
    add("references", type=Path, nargs="+", metavar="REFERENCES", help="one or more, likewise")
    add("--compare", type=Path, metavar="FILE", help="a second system, for a paired bootstrap test")
    add("--lowercase", action="store_true", help="ignore case")
    add_term_file_option(parser, "--glossary", "also report how many of these terms are used")
    add("--sources", type=Path, metavar="FILE", help="the source lines, unless a table has them")
    add_language_options(parser)
    add("--json", action="store_true", help="print the scores as JSON")


def run(options: argparse.Namespace) -> None:
    from ontotrans.languages.tags import normalise_tag
    from ontotrans.quality.scoring.inputs import (
        check_same_length,
        read_segments,
        references_by_segment,
    )
    from ontotrans.quality.scoring.metric import Corpus
    from ontotrans.quality.scoring.scores import score
    from ontotrans.terms.loading import load_terms

    source, target = normalise_tag(options.source), normalise_tag(options.target)
    hypotheses = read_segments(options.hypotheses, target, source)
    references = [read_segments(path, target, source) for path in options.references]
    other = options.compare and read_segments(options.compare, target, source)
    given = options.sources and read_segments(options.sources, source, target)
    check_same_length([*references, hypotheses, *filter(None, [other, given])])
    in_tables = (file.others for file in [*references, hypotheses] if file.others)
    sources = given.texts if given else next(in_tables, None)
    glossary = None
    if options.glossary:
        if sources is None:
            raise OntotransError("--glossary needs the source lines: name them with --sources")
        glossary, notices = load_terms(options.glossary, source, target)
        print_summary(notices, ())

    corpus = Corpus(references_by_segment(references), sources, target, options.lowercase)
    scores = score(hypotheses.texts, corpus, glossary, other.texts if other else None)
    if options.json:
        by_name = {s.name: {k: v for k, v in asdict(s).items() if k != "name"} for s in scores}
        print_json({"segments": len(hypotheses.texts), "scores": by_name}, stdout_is_taken=False)
    else:
        print("\n".join(_table(scores, len(hypotheses.texts))))


def _table(scores: list["Score"], count: int) -> Iterator[str]:
    is_comparison = scores[0].comparison is not None
    compared = f"{'other':>8}  {'95% of the difference':>21}  {'p':>5}  " if is_comparison else ""
    yield f"{f'{count} segments':<14}{'score':>8}  {compared}signature"
    for score in scores:
        digits = 0 if score.name == "exact" else 2
        compared = ""
        if other := score.comparison:
            interval = "{:+.{digits}f} to {:+.{digits}f}".format(*other.interval, digits=digits)
            compared = f"{other.score:8.{digits}f}  {interval:>21}  {other.p_value:.3f}  "
        yield f"{score.name:<14}{score.value:8.{digits}f}  {compared}{score.signature}"
