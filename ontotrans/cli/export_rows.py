"""`ontotrans export`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from ontotrans import __version__
from ontotrans.cli.options import add_summary_options, add_target_option, whole_number
from ontotrans.cli.reporting import print_json, print_summary

NAME = "export"
HELP = "write a review file as XLIFF or xlsx for translators, or its approved rows as TMX"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.tsv", help="the review file")
    add("-o", "--output", type=Path, required=True, help="NAME.xlf, NAME.xlsx or NAME.tmx")
    add("--only-open", action="store_true", help="leave out the approved rows")
    text = "only the N open rows that teach most about the others"
    add("--most-useful", type=whole_number(1), metavar="N", help=text)
    add_target_option(parser)
    add_summary_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.review.exchange.exporting import export_rows

    result = export_rows(
        options.file,
        options.output,
        options.target,
        options.only_open,
        __version__,
        options.most_useful,
    )
    if options.json:
        print_json(asdict(result), stdout_is_taken=False)
    else:
        lines = [f"Wrote {result.rows} row(s) to {result.file}"]
        print_summary(result.notices, () if options.quiet else lines)
