"""`ontotrans perplexity`."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ontotrans.cli.reporting import print_json, print_summary, progress_bars
from ontotrans.cli.training_options import TOKENISED_NOTICE, add_text_options, check_output
from ontotrans.errors import OntotransError
from ontotrans.options import DEFAULT_SOURCE

NAME = "perplexity"
HELP = "find the corpus that is closest to an ontology or a text"

_Named = tuple[str, Path]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", type=Path, metavar="TEXT", help="an ontology, a label list or a text file")
    for flag, help_text in (
        ("--corpus", "a corpus, or a folder of them; those of one name are joined"),
        ("--lm", "an ARPA or KenLM binary model"),
    ):
        add(
            flag,
            action="append",
            default=[],
            type=_named,
            metavar="NAME=FILE",
            help=f"{help_text}; repeatable",
        )
    add_text_options(parser, DEFAULT_SOURCE)
    add("-o", "--output", type=Path, metavar="REPORT.html", help="also write a report")
    add("--json", action="store_true", help="print the figures as JSON")
    add("-q", "--quiet", action="store_true", help="no progress and no summary")


def run(options: argparse.Namespace) -> None:
    from ontotrans.files.compression import compress_for
    from ontotrans.files.reading import STANDARD_STREAM
    from ontotrans.files.reports import check_replaces_no_data
    from ontotrans.files.text import writable
    from ontotrans.files.writing import write_files
    from ontotrans.languages.tags import normalise_tag
    from ontotrans.training.corpora.monolingual import read_passages
    from ontotrans.training.perplexity.comparing import compare
    from ontotrans.training.perplexity.report import aligned_lines, html_report

    language, output = normalise_tag(options.lang), options.output
    _check_names(options.corpus, options.lm)
    inputs = [options.text, *(path for _, path in options.corpus + options.lm)]
    if inputs.count(STANDARD_STREAM) > 1:
        raise OntotransError("only one input can be standard input")
    if output:
        check_output(output, inputs)
        check_replaces_no_data(output)
    text = list(read_passages([options.text], language))
    corpora = {
        name: list(read_passages([path for n, path in options.corpus if n == name], language))
        for name in dict(options.corpus)
    }
    with progress_bars(options.quiet) as progress:
        comparison = compare(
            text, corpora, dict(options.lm), options.order, options.tokenised, progress
        )

    if output:
        name = "the text" if options.text == STANDARD_STREAM else options.text.absolute().name
        report = writable(html_report(comparison, name, language))
        write_files({output: compress_for(output, report.encode(errors="backslashreplace"))})
    if options.json:
        print_json(asdict(comparison), output == STANDARD_STREAM)
        return
    if output != STANDARD_STREAM:
        print("\n".join(aligned_lines(comparison)), flush=True)
    if not options.quiet:
        notices = [TOKENISED_NOTICE] if comparison.is_tokenised and not options.tokenised else []
        summary = (
            f"{comparison.lines:,} lines, {comparison.words:,} tokens; the closest model is first, "
            f"by perplexity on the shared vocabulary of {comparison.shared_vocabulary:,} words"
        )
        print_summary(notices, [summary, *([f"wrote {output}"] if output else [])])


def _named(argument: str) -> _Named:
    """Without a name, the path serves as one."""
    name, equals, path = argument.partition("=")
    if not equals or os.path.exists(argument):  # noqa: PTH110 (Path raises for a long name)
        name = path = argument
    if not name or not path:
        raise argparse.ArgumentTypeError(f"{argument!r} is not of the form NAME=FILE")
    # A shell does not expand the tilde after "=".
    return name, Path(os.path.expanduser(path))  # noqa: PTH111 (Path raises for an unknown user)


def _check_names(corpora: Sequence[_Named], models: Sequence[_Named]) -> None:
    if not corpora and not models:
        raise OntotransError("nothing to compare with: give --corpus NAME=FILE or --lm NAME=FILE")
    taken = {name for name, _ in corpora}
    for name, path in models:
        if name in taken:
            raise OntotransError(f"--lm {name}={path}: another model or corpus has this name")
        taken.add(name)
