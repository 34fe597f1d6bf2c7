"""`ontotrans train neural`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ontotrans.cli.options import (
    add_finance_and_device_options,
    add_summary_options,
    add_term_file_option,
    number,
    whole_number,
)
from ontotrans.cli.reporting import print_json, print_summary, progress_bars
from ontotrans.cli.training_options import add_training_data_options
from ontotrans.training.neural.schedule import Schedule

if TYPE_CHECKING:
    from ontotrans.training.neural.card import NeuralSummary

NAME = "neural"
HELP = "fine-tune a neural model, by default the shipped one"

_SCHEDULE_OPTIONS = (
    ("epochs", number(0.001), "passes over the data"),
    ("steps", whole_number(1), "in place of --epochs"),
    ("learning_rate", number(1e-9, 1), "relative to the size of the weights"),
    ("batch_tokens", whole_number(1), "a step takes two batches in each process"),
    ("check_every", whole_number(1), "steps between checkpoints"),
    ("patience", whole_number(1), "checkpoints without a better dev loss before it stops"),
    ("seed", whole_number(0), "the same seed gives the same model"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_data_options(parser, dev_help="pairs that choose the best step, and stop early")
    parser.add_argument(
        "--model", metavar="NAME_OR_DIR", help="the T5 or Marian model to start from"
    )
    add_finance_and_device_options(parser)

    terms = parser.add_argument_group("annotation")
    add_term_file_option(terms, "--terms", "terms to annotate, besides the built-in ones")
    add_term_file_option(terms, "--leave-out", "terms never to annotate, such as a test set's")
    terms.add_argument(
        "--annotation", choices=["append", "replace", "none"], help="default: the base model's"
    )
    terms.add_argument(
        "--annotated-share",
        type=number(0, 1),
        default=0.5,
        metavar="SHARE",
        help="of the pairs, how many are added again with terms; default: 0.5",
    )
    terms.add_argument("--exact-terms", action="store_true", help="annotate no inflected term")

    schedule, usual = parser.add_argument_group("schedule"), Schedule()
    for name, kind, help_text in _SCHEDULE_OPTIONS:
        default = getattr(usual, name)
        help_text += f"; default: {default}" if default else ""
        flag = "--" + name.replace("_", "-")
        schedule.add_argument(flag, type=kind, default=default, metavar="N", help=help_text)
    add_summary_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.training.neural.job import NeuralJob
    from ontotrans.training.pairs import TrainingData

    job = NeuralJob(
        data=TrainingData(options.data, options.select_for, options.select_from),
        output=options.output,
        source=options.source,
        target=options.target,
        model=options.model,
        dev=options.dev,
        terms=options.terms,
        left_out_terms=options.leave_out,
        annotation=options.annotation,
        annotated_share=options.annotated_share,
        is_approximate=not options.exact_terms,
        finance=not options.no_finance,
        schedule=Schedule(**{name: getattr(options, name) for name, *_ in _SCHEDULE_OPTIONS}),
        device=options.device,
    )
    with progress_bars(options.quiet) as progress:
        summary = job.run(progress)
    if summary and options.json:
        print_json(asdict(summary), stdout_is_taken=False)
    elif summary:
        print_summary(summary.notices, () if options.quiet else _lines(summary, options.output))


def _lines(summary: "NeuralSummary", output: Path) -> Iterator[str]:
    if summary.selected:
        yield f"{summary.selected:,} pairs were selected for the ontology"
    yield f"{summary.pairs:,} pairs and {summary.annotated:,} copies with terms"
    resumed = f", resumed after step {summary.resumed_at:,}" if summary.resumed_at else ""
    steps = f"{summary.steps:,} of {summary.planned_steps:,} steps"
    yield f"{steps} on the {summary.device.upper()}{resumed}"
    if summary.dev_loss is not None:
        yield f"Kept step {summary.kept_step:,}, with a dev loss of {summary.dev_loss:.3f}"
    yield f"Wrote {output}; use it with --model"
