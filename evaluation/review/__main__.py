"""Simulate a reviewer, and time the page's learning.

python -m evaluation.review [effort | latency] [--sets SET...] [--limit N]
"""

import argparse
from pathlib import Path

from evaluation.review import effort, latency
from evaluation.sets import DEV, TITLES, case
from ontotrans.files.cache import cache_folder


def main() -> None:
    parser = argparse.ArgumentParser("python -m evaluation.review", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", choices=["effort", "latency"], help="default: both")
    add("--sets", nargs="+", choices=TITLES, default=DEV[:3], metavar="SET")
    add("--limit", type=int, help="only this many labels of each set")
    add("--work", type=Path, default=cache_folder() / "review", help="keeps each result")
    add("--chart", type=Path, default=Path(__file__).with_name("effort.svg"))
    options = parser.parse_args()
    if options.part != "latency":
        cases = [case(name) for name in options.sets]
        cases = [its.drawn(options.limit) if options.limit else its for its in cases]
        effort.report(cases, options.work, options.chart)
    if options.part != "effort":
        latency.report()


if __name__ == "__main__":
    main()
