"""`ontotrans train phrase`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from ontotrans.cli.options import add_summary_options, add_term_file_option
from ontotrans.cli.reporting import print_json, print_summary, progress_bars
from ontotrans.cli.training_options import add_training_data_options

if TYPE_CHECKING:
    from ontotrans.training.phrase_job import PhraseSummary

NAME = "phrase"
HELP = "train a model for the phrase engine"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_data_options(parser, dev_help="pairs to tune the weights on")
    add_term_file_option(parser, "--text", "more target-language text for the language model")
    add_summary_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.training.phrase_job import PhraseJob

    job = PhraseJob(
        data=options.data,
        output=options.output,
        source=options.source,
        target=options.target,
        dev=options.dev,
        text=options.text,
        select_for=options.select_for,
        select_from=options.select_from,
    )
    with progress_bars(options.quiet) as progress:
        summary = job.run(progress)
    if options.json:
        print_json(asdict(summary), stdout_is_taken=False)
    else:
        print_summary(summary.notices, () if options.quiet else _lines(summary, options))


def _lines(summary: "PhraseSummary", options: argparse.Namespace) -> Iterator[str]:
    if options.select_for:
        yield f"{summary.selected:,} pairs selected for {options.select_for}"
    yield f"{summary.pairs:,} pairs gave {summary.phrase_pairs:,} phrase pairs"
    if summary.tuned_on:
        scores = f"{summary.bleu_before_tuning:.1f} to {summary.bleu_after_tuning:.1f}"
        yield f"Tuning on {summary.tuned_on:,} pairs took their BLEU-4 from {scores}"
    yield f"Wrote {options.output}"
