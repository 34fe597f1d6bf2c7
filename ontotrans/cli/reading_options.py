"""The options that say which labels of an ontology to read."""

import argparse
from pathlib import Path

from ontotrans.ontology.document import Reading
from ontotrans.ontology.properties import PropertyChoice


def add_reading_options(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--definitions", action="store_true", help="also definitions, comments and documentation")
    add("--property", action="append", default=[], help="also this property or role; repeatable")
    add("--include-deprecated", action="store_true", help="also deprecated concepts")
    add(
        "--parent-property",
        action="append",
        default=[],
        metavar="PROPERTY",
        help="a further property that leads to a concept's parent; repeatable",
    )
    add("--column", metavar="HEADER", help="the column of labels in a table")
    add(
        "--context",
        action="append",
        default=[],
        type=_context_copy,
        metavar="URL=FILE",
        help="a local copy of a remote JSON-LD context; repeatable",
    )


def reading_from(options: argparse.Namespace) -> Reading:
    from ontotrans.languages.tags import normalise_pair

    return Reading(
        *normalise_pair(options.source, options.target),
        properties=PropertyChoice(options.definitions, tuple(options.property)),
        parent_properties=tuple(options.parent_property),
        column=options.column,
        contexts={url: Path(copy) for url, copy in options.context},
    )


def _context_copy(argument: str) -> tuple[str, str]:
    url, _, file = argument.rpartition("=")
    if not url or not file:
        raise argparse.ArgumentTypeError(f"expected URL=FILE, got {argument!r}")
    return url, file
