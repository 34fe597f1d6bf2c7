"""The command line's grammar."""

import argparse

from ontotrans import __version__
from ontotrans.cli import (
    build_lexicon,
    check,
    explain,
    export_rows,
    import_rows,
    perplexity,
    rate,
    rating_report,
    review,
    score,
    train,
    translate,
    translate_ontology,
)
from ontotrans.cli.examples import add_examples

_COMMANDS = (
    *(translate_ontology, translate, explain, review, export_rows, import_rows, check),
    *(build_lexicon, train, score, perplexity, rate, rating_report),
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ontotrans",
        description="Translate the labels of ontologies, thesauri and XBRL taxonomies.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ontotrans {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        # No abbreviations: a script that used one would break when an option is added.
        own = commands.add_parser(
            command.NAME, help=command.HELP, description=command.HELP, allow_abbrev=False
        )
        command.add_arguments(own)
        own.set_defaults(run=command.run)
    add_examples(parser)
    return parser
