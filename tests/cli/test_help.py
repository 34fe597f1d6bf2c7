import re
import shlex

import pytest

from ontotrans.cli.examples import commands_of
from ontotrans.cli.parser import build_parser


def all_parsers(parser):
    return [parser, *(below for command in commands_of(parser) for below in all_parsers(command))]


@pytest.mark.parametrize("parser", all_parsers(build_parser()), ids=lambda parser: parser.prog)
def test_the_help_names_the_formats_and_has_examples_that_parse(parser):
    formats, examples = parser.format_help().split("\nformats:\n")[1].split("\nexamples:\n")
    assert re.search("TSV|Turtle", formats)
    assert examples.strip()
    for example in examples.splitlines():
        assert example.startswith(f"  {parser.prog} ")
        assert callable(build_parser().parse_args(shlex.split(example)[1:]).run)
