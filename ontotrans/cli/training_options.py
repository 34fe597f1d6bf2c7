"""The options that the kinds of `train` share, some of them with `perplexity`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ontotrans.cli.options import add_language_options, add_term_file_option, whole_number
from ontotrans.errors import OutputError


def add_training_data_options(parser: argparse.ArgumentParser, dev_help: str) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="term files, TMX, parallel text or bilingual ontologies, or folders of them",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder")
    add_language_options(parser)
    add_term_file_option(parser, "--dev", dev_help)
    add(
        "--select-for",
        type=Path,
        metavar="ONTOLOGY",
        help="train only on the pairs that share words with its labels",
    )
    add_term_file_option(parser, "--select-from", "select from this corpus, and use DATA whole")


TOKENISED_NOTICE = "the text is tokenised already, so its tokens and case are taken as they are"


def add_text_options(parser: argparse.ArgumentParser, language: str) -> None:
    add = parser.add_argument
    add(
        "--lang",
        default=language,
        help=f"which labels, and which side of a parallel corpus; default: {language}",
    )
    add(
        "--order",
        type=whole_number(1),
        default=5,
        metavar="N",
        help="the longest n-grams; default: 5",
    )
    add("--tokenised", action="store_true", help="split at spaces only, and keep the case")


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    from ontotrans.files.writing import check_writable, same_file
    from ontotrans.training.corpora.finding import corpus_files

    if any(same_file(output, file) for file in corpus_files(inputs)):
        raise OutputError(f"{output}: this is one of the inputs")
    check_writable(output)
