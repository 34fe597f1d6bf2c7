"""`ontotrans rate`."""

import argparse
from pathlib import Path

from ontotrans.cli.options import whole_number
from ontotrans.cli.serving import add_page_options, name_or_login, serve
from ontotrans.errors import OntotransError, OutputError
from ontotrans.files.compression import plain_name

NAME = "rate"
HELP = "rate the translations of one or more systems, blind, on a local web page"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("systems", nargs="+", metavar="[NAME=]FILE.tsv", help="a review file for each system")
    add("-o", "--output", type=Path, default=Path("ratings.tsv"), help="default: ratings.tsv")
    add("--rater", metavar="NAME", help="default: your login name")
    add(
        "--sample",
        type=whole_number(1),
        metavar="N",
        help="only N labels, the same for every rater",
    )
    add("--model-labelled", action="store_true", help="the rater is a model, not a person")
    add_page_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.page.rating_session import RatingSession
    from ontotrans.quality.rating.campaign import make_campaign
    from ontotrans.quality.rating.ratings import MODEL, PERSON, read_ratings

    if plain_name(options.output.name).suffix.lower() != ".tsv":
        raise OutputError(f"{options.output}: ratings are saved as TSV; name it FILE.tsv")
    earlier = read_ratings(options.output) if options.output.is_file() else []
    systems, name = _systems(options.systems), name_or_login(options.rater)
    campaign = make_campaign(systems, name, options.sample, options.target, earlier)
    rater = campaign.rater
    labelled_by = MODEL if options.model_labelled else PERSON
    session = RatingSession(campaign, options.output, rater, labelled_by)
    what = f"{len(campaign.tasks)} translation(s), rated by {rater} into {options.output}."
    serve(session.calls, options.port, not options.no_browser, campaign.notices, what)


def _systems(arguments: list[str]) -> dict[str, Path]:
    systems: dict[str, Path] = {}
    for argument in arguments:
        name, _, file = ("", "", argument) if Path(argument).exists() else argument.rpartition("=")
        name = " ".join((name or plain_name(file).stem).split())
        if name in systems:
            raise OntotransError(f"two systems are called '{name}'; name them as NAME=FILE.tsv")
        systems[name] = Path(file)
    return systems
