"""`ontotrans explain`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ontotrans.cli.options import (
    add_reading_options,
    add_translation_options,
    llm_arguments,
    reading_from,
    run_options_from,
)
from ontotrans.cli.reporting import (
    llm_lines,
    llm_summary,
    print_dry_run,
    print_json,
    print_summary,
    progress_bars,
)
from ontotrans.errors import InputError, OntotransError
from ontotrans.options import llm_options

if TYPE_CHECKING:
    from ontotrans.project.explaining import Explanation
    from ontotrans.translation.explanation import ShownPhrase

NAME = "explain"
HELP = "show a label's terms, its candidates and their scores"

# The columns, each with the features whose sum it shows. --json has them all.
_COLUMNS = {
    "neural": ("neural score",),
    "fluency": ("language model",),
    "terms": ("lexicon terms", "learned terms", "nested labels"),
    "lexicon": ("lexicon score",),
    "length": ("length",),
    "agreed": ("covers others",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("label", metavar="LABEL", help="a label; with --in, also a concept's IRI or name")
    add("--in", dest="input", type=Path, metavar="INPUT", help="the file in which it stands")
    add("--review", type=Path, metavar="FILE.tsv", help="that file's review file")
    add("--retranslate", action="store_true", help="ignore the file's target labels")
    add_reading_options(parser.add_argument_group("what to read"))
    add_translation_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.assembly import assemble
    from ontotrans.project.explaining import explain_in_file, explain_text
    from ontotrans.project.plan import Scope

    if options.review and not options.input:
        raise OntotransError("--review needs --in, the file that it belongs to")
    if options.review and not options.review.is_file():
        raise InputError(options.review, "no such file")
    reading = reading_from(options)
    with progress_bars(options.quiet) as progress:
        pipeline, notices = assemble(
            reading.source_language,
            reading.target_language,
            run_options_from(options),
            options.device,
            not options.no_cache,
            progress,
            llm=llm_options(**llm_arguments(options)),
        )
        if options.input:
            scope = Scope(options.retranslate, options.include_deprecated)
            found = explain_in_file(
                pipeline, options.label, options.input, reading, scope, options.review
            )
        else:
            found = explain_text(pipeline, options.label)
    notices = (*notices, *pipeline.notices)
    usage = pipeline.llm.usage if pipeline.llm else None
    if options.dry_run:
        print_dry_run(usage, notices, options.json)
    elif options.json:
        summary = {"places": list(map(asdict, found)), "notices": notices, **llm_summary(usage)}
        print_json(summary, stdout_is_taken=False)
    else:
        print("\n\n".join("\n".join(_lines(explanation)) for explanation in found))
        print_summary(notices, () if options.quiet else llm_lines(usage))


def _lines(found: "Explanation") -> Iterator[str]:
    yield from _rows("label", found.label)
    yield from _rows("concept", found.concept)
    yield from _rows("place", " > ".join(reversed(found.ancestors)))
    yield from _rows("translation", f"{found.translation}  ({found.origin})")
    yield from _rows("confidence", f"{found.confidence or 0:.0%}", *found.reasons)
    yield from _rows("flags", *found.flags)
    for exchange in found.exchanges:
        yield ""
        yield from _rows("request", *_printable(exchange["request"]))
        yield from _rows("reply", *_printable(exchange["reply"]))
    for phrase in found.phrases:
        yield ""
        yield from _phrase_lines(phrase)


def _printable(message: str) -> list[str]:
    """With a line for each label, and without what a terminal would obey."""
    lines = message.replace('{"id":', '\n{"id":').splitlines()
    return ["".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines]


def _phrase_lines(phrase: "ShownPhrase") -> Iterator[str]:
    yield from _rows("terms", *(f"{t.source} = {t.target}  ({t.kind})" for t in phrase.terms))
    yield from _rows("annotated", phrase.annotated_source)
    yield from _rows("markup", phrase.markup)
    yield from _rows("with parent", phrase.read_with_parent)
    kinds = {True: "approved", False: "built in"}
    matches = (
        f"{m.source} = {m.target}  ({m.similarity:.0%}, {kinds[m.is_approved]})"
        for m in phrase.near_matches
    )
    yield from _rows("near matches", *matches)
    yield ""
    yield "".join(f"{name:>8}" for name in ("score", *_COLUMNS)) + "  candidate"
    for candidate in phrase.candidates:
        known = (
            [candidate.features[n] for n in its if n in candidate.features]
            for its in _COLUMNS.values()
        )
        numbers = [candidate.score, *(sum(its) if its else None for its in known)]
        cells = "".join(f"{'-':>8}" if number is None else f"{number:8.2f}" for number in numbers)
        notes = "; ".join([", ".join(candidate.sources), *candidate.faults])
        yield f"{cells}  {candidate.text}  ({notes})"


def _rows(title: str, *values: str) -> Iterator[str]:
    for number, value in enumerate(filter(None, values)):
        yield f"{'' if number else title:<14}{value}"
