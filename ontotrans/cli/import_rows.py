"""`ontotrans import`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from ontotrans.cli.options import add_summary_options, add_target_option
from ontotrans.cli.reporting import print_json, print_summary

NAME = "import"
HELP = "take a translator's XLIFF or xlsx into a review file"

_PROBLEMS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.tsv", help="the review file, which is updated")
    add("returned", type=Path, metavar="RETURNED", help="XLIFF 1.2 or 2, xlsx or CSV")
    add("--translator", metavar="NAME", help="who did the work; default: the file's name")
    add("--approve", action="store_true", help="approve every translation in it")
    add("--overwrite", action="store_true", help="also replace approved or since edited rows")
    add_target_option(parser)
    add_summary_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.review.exchange.importing import Trust, import_rows

    trust = Trust(options.translator or options.returned.name, options.approve, options.overwrite)
    result = import_rows(options.file, options.returned, options.target, trust)
    if options.json:
        print_json(asdict(result), stdout_is_taken=False)
        return
    notices = list(result.notices)
    for problems in (result.conflicts, result.left_out):
        notices += problems[:_PROBLEMS_SHOWN]
        if more := problems[_PROBLEMS_SHOWN:]:
            notices.append(f"and {len(more)} more; --json lists all")
    line = (
        f"{result.edited} edited, {result.confirmed} confirmed, {result.unchanged} unchanged, "
        f"{len(result.left_out)} left out, {len(result.conflicts)} in conflict"
    )
    advice = "; --overwrite takes those too" if result.conflicts else ""
    print_summary(notices, () if options.quiet else [line + advice])
