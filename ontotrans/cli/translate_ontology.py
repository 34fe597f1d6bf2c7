"""`ontotrans translate-ontology`."""

import argparse
import os
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ontotrans.cli.options import (
    add_further_inputs,
    add_reading_options,
    add_translation_options,
    translator_from,
)
from ontotrans.cli.reporting import (
    llm_lines,
    llm_summary,
    print_dry_run,
    print_json,
    print_summary,
    progress_bars,
)
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.project.results import Summary

NAME = "translate-ontology"
HELP = "add translated labels to an ontology, an XBRL taxonomy or a list of labels"

_CONCEPTS_SHOWN = 5
_OPTIONS_SHOWN = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="a file, a folder, or - for stdin")
    add_further_inputs(parser, "INPUT")
    add(
        "-o",
        "--output",
        type=Path,
        help="default: labels.de.rdf for labels.rdf, NAME.de for a folder",
    )
    add("--in-place", action="store_true", help="change the input itself")
    add("--separate", action="store_true", help="write only the new labels, as a file of their own")
    add("--attach", action="store_true", help="XBRL: let the taxonomy's own schema load the labels")
    add("--review", type=Path, metavar="FILE.tsv", help="read and update a Babelon review file")
    add("--only-approved", action="store_true", help="write only the review file's approved rows")
    add("--refresh", action="store_true", help="translate our unreviewed candidates again")
    add("--retranslate", action="store_true", help="replace the target labels that are there")

    group = parser.add_argument_group("what to translate")
    add_reading_options(group)
    group.add_argument(
        "--labels-from-names", action="store_true", help="translate unlabelled concepts' names"
    )
    add_translation_options(parser)


def run(options: argparse.Namespace) -> None:
    with progress_bars(options.quiet) as progress:
        translator = translator_from(options, progress)
        summary = translator.translate_file(
            [options.input, *options.more],
            options.output,
            in_place=options.in_place,
            review=options.review,
            retranslate=options.retranslate,
            refresh=options.refresh,
            only_approved=options.only_approved,
            definitions=options.definitions,
            properties=options.property,
            parent_properties=options.parent_property,
            include_deprecated=options.include_deprecated,
            labels_from_names=options.labels_from_names,
            column=options.column,
            contexts=dict(options.context),
            base=options.base,
            attach=options.attach,
            separate=options.separate,
            namespaces=options.namespace,
        )
    usage = translator.llm_usage
    if options.dry_run:
        print_dry_run(usage, summary.notices, options.json)
    elif options.json:
        print_json(
            asdict(summary) | llm_summary(usage), stdout_is_taken=STANDARD_STREAM in summary.files
        )
    else:
        lines = [*_lines(summary, options.review), *llm_lines(usage)]
        print_summary(summary.notices, () if options.quiet else lines)


def _lines(summary: Summary, review: Path | None) -> Iterator[str]:
    reasons = ", ".join(f"{count} {why}" for why, count in summary.skipped_by_reason.items())
    yield (
        f"{summary.found} labels found: {summary.kept} kept, {summary.translated} translated, "
        f"{summary.skipped} skipped" + (f" ({reasons})" if reasons else "")
    )
    if summary.translated:
        advice = "; --review FILE.tsv says why" if summary.flagged and not review else ""
        counts = f"{summary.from_memory} from memory, {summary.flagged} need a look"
        if summary.from_review:
            counts = f"{summary.from_review} from the review file, {counts}"
        yield f"Of those translated: {counts}{advice}"
    if summary.replaced:
        yield f"{summary.replaced} earlier labels were replaced or removed"
    if unlabelled := summary.unlabelled:
        more = ", ... (--json lists all)" if len(unlabelled) > _CONCEPTS_SHOWN else ""
        shown = ", ".join(unlabelled[:_CONCEPTS_SHOWN])
        yield f"{len(unlabelled)} concept(s) have no source label: {shown}{more}"
    yield from _left_out(summary)
    yield from _written([file for file in summary.files if file != review])
    if review and review != STANDARD_STREAM:
        rows = summary.review_rows
        yield (
            f"Wrote {review}: {rows['new']} new, {rows['changed']} changed, "
            f"{rows['removed']} removed"
        )
        if rows["open"]:
            yield f"{rows['open']} to review: ontotrans review {shlex.quote(str(review))}"


def _written(files: list[Path]) -> Iterator[str]:
    if not files:
        yield "No file had to change"
    elif files[1:] and files[0].suffix != ".xsd":
        folder = os.path.commonpath([file.absolute() for file in files])
        yield f"Wrote {len(files)} files in {os.path.relpath(folder)}"
    elif files[0] != STANDARD_STREAM:
        yield f"Wrote {files[0]}" + (f" and {len(files) - 1} more file(s)" if files[1:] else "")


def _left_out(summary: Summary) -> Iterator[str]:
    by_option: dict[object, list[str]] = defaultdict(list)
    for each in sorted(summary.left_out, key=lambda each: each["option"] != "--definitions"):
        by_option[each["option"]].append(f"{each['texts']} {each['property']}")
    for option, counts in list(by_option.items())[:_OPTIONS_SHOWN]:
        yield f"Not translated: {', '.join(counts)} (add {option})"
    if (more := len(by_option) - _OPTIONS_SHOWN) > 0:
        yield f"Not translated: the texts of {more} more properties (--json lists all)"
