"""`ontotrans rating-report`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from ontotrans.cli.reporting import print_json, print_summary
from ontotrans.errors import OutputError
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.files.reports import check_replaces_no_data
from ontotrans.files.writing import same_file, write_files

NAME = "rating-report"
HELP = "shares, agreement and times of the ratings from `ontotrans rate`"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ratings", nargs="+", type=Path, metavar="RATINGS.tsv")
    add("-o", "--output", type=Path, metavar="REPORT.html", help="a page with tables and plots")
    add("--json", action="store_true", help="print all figures as JSON")


def run(options: argparse.Namespace) -> None:
    from ontotrans.quality.rating.report import figure, html_report
    from ontotrans.quality.rating.results import gather, results_of

    results = results_of(*gather(options.ratings))
    if output := options.output:
        if any(same_file(output, path) for path in options.ratings):
            raise OutputError(f"{output}: this is one of the ratings files; choose another output")
        check_replaces_no_data(output)
        write_files({output: html_report(results).encode(errors="backslashreplace")})
    if options.json:
        print_json(asdict(results), stdout_is_taken=output == STANDARD_STREAM)
    elif output != STANDARD_STREAM:
        if results.model_raters:
            print(f"Model-labelled: the ratings of {', '.join(results.model_raters)}")
        rows = [["system", "labels", "ratings", "A", "C", "N", "S", "pi", "kappa", "alpha"]]
        for system in results.systems:
            it = system.agreement
            shares = (f"{share:.1%}" for share in system.shares.values())
            measures = map(figure, (it.s, it.pi, it.kappa, it.alpha))
            rows.append([system.name, str(system.labels), str(system.ratings), *shares, *measures])
        width = max(len(row[0]) for row in rows)
        for name, *cells in rows:
            print(name.ljust(width), *(cell.rjust(7) for cell in cells))
        print_summary(results.notices, [f"Wrote {output}"] if output else ())
