"""Make a blind file for a rater, and score what comes back.

python -m evaluation.rating draw FOLDER [--seed N] [--working | --approved] [--system NAME=OPTIONS]
python -m evaluation.rating score FOLDER RATINGS.tsv...
"""

import argparse
from pathlib import Path

from evaluation.rating.drawing import BLIND, DEFINITIONS, RatingError, rated, write_blind_file
from evaluation.rating.scoring import report
from evaluation.sets import DEV, HALVED, REPOSITORY, TITLES, Case, case
from evaluation.systems import RELEASE, SYSTEM_HELP, System


def cases(options: argparse.Namespace) -> list[Case]:
    if options.approved:
        # The same labels in both settings, so that the difference is paired.
        whole = [case(name, True) for name in options.sets or DEV]
        drawn = [its.drawn(options.labels, options.seed) for its in whole]
        return [*drawn, *(case(its.name).only(its.references) for its in drawn)]
    counts = dict.fromkeys(options.sets or HALVED, options.labels)
    counts[DEFINITIONS] = options.definitions
    return [
        case(name, aside=not options.working).drawn(count, options.seed)
        for name, count in counts.items()
        if count
    ]


def main() -> None:
    parser = argparse.ArgumentParser("python -m evaluation.rating", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    draw, score = commands.add_parser("draw"), commands.add_parser("score")
    for command in (draw, score):
        command.add_argument(
            "folder", type=Path, help="for the outputs, the blind file and the key"
        )
    score.add_argument("ratings", type=Path, nargs="+", help="lines of an id, a tab and A, C or N")
    add = draw.add_argument
    add("--seed", type=int, default=1)
    add("--labels", type=int, default=100, help="from each set")
    add("--definitions", type=int, default=60, help="of FIBO")
    add("--sets", nargs="+", choices=TITLES, metavar="SET", help=", ".join(TITLES))
    add("--system", action="append", type=System.parse, help=SYSTEM_HELP)
    side = draw.add_mutually_exclusive_group().add_argument
    side("--working", action="store_true", help="from the working halves, not those set aside")
    side("--approved", action="store_true", help="dev labels, with half and with none approved")
    options = parser.parse_args()
    try:
        if options.command == "score":
            report(rated(options.folder, options.ratings))
        elif options.folder.resolve().is_relative_to(REPOSITORY):
            parser.error("drawn rows are never committed: choose a folder outside the checkout")
        else:
            systems = options.system or [System("default"), System(RELEASE)]
            count = write_blind_file(cases(options), systems, options.folder, options.seed)
            print(f"{options.folder / BLIND}: {count:,} rows to rate")
    except (RatingError, OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
