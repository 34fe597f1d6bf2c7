"""The options that several commands share."""

import argparse
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontotrans.ontology.document import Reading
from ontotrans.ontology.properties import PropertyChoice
from ontotrans.options import (
    DEFAULT_SOURCE,
    DEFAULT_TARGET,
    ENGINES,
    LLM_JOBS,
    LLM_TIMEOUT,
    QUALITIES,
    STYLES,
    WAYS_FOR_TERMS,
    RunOptions,
)
from ontotrans.progress import Progress

if TYPE_CHECKING:
    from ontotrans.translator import Translator


def add_language_options(group: argparse._ActionsContainer) -> None:
    text = "default: %(default)s"
    group.add_argument("--from", dest="source", default=DEFAULT_SOURCE, metavar="LANG", help=text)
    group.add_argument("--to", dest="target", default=DEFAULT_TARGET, metavar="LANG", help=text)


def add_target_option(parser: argparse.ArgumentParser) -> None:
    text = "in a file with several languages; default: the most common"
    parser.add_argument("--to", dest="target", metavar="LANG", help=text)


def add_term_file_option(group: argparse._ActionsContainer, flag: str, help_text: str) -> None:
    group.add_argument(
        flag,
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help=f"{help_text}; repeatable",
    )


def add_model_options(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--model", metavar="NAME_OR_DIR", help="a T5 or Marian model")
    add("--phrase-model", type=Path, metavar="DIR", help="from `train phrase` or Moses")


def add_finance_and_device_options(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("--no-finance", action="store_true", help="without the built-in finance terms")
    add("--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: auto")


def add_translation_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("translation options")
    add_language_options(group)
    add_term_file_option(group, "--glossary", "terms that must be used")
    add_term_file_option(group, "--lexicon", "terms that are hints")
    add_term_file_option(
        group,
        "--memory",
        "approved labels: a term file, or an ontology or taxonomy with translations",
    )
    group.add_argument("--engine", choices=ENGINES, default="hybrid", help="default: hybrid")
    group.add_argument(
        "--adapt", action="store_true", help="first train the model on the approved labels"
    )
    group.add_argument(
        "--quality", choices=QUALITIES, help="best also asks a larger model; default: best"
    )
    group.add_argument("--style", choices=STYLES, help="the wording; default: that of the file")
    add_model_options(group)
    group.add_argument(
        "--terms",
        choices=WAYS_FOR_TERMS,
        default="annotated",
        help="how a neural model gets glossary terms; default: annotated",
    )
    add_finance_and_device_options(group)
    group.add_argument("--no-cache", action="store_true", help="do not reuse or save translations")
    add_llm_options(parser)
    add_summary_options(parser)


def add_llm_options(parser: argparse.ArgumentParser, with_dry_run: bool = True) -> None:
    add = parser.add_argument_group("a language model, to which the labels are sent").add_argument
    add("--llm", metavar="MODEL", help="its name on the server; a key goes in ONTOTRANS_LLM_KEY")
    add("--llm-url", metavar="URL", help="up to and including /v1; default: ONTOTRANS_LLM_URL")
    add("--llm-budget", type=int, metavar="N", help="at most N requests, for the most doubtful")
    add("--llm-jobs", type=int, metavar="N", help=f"requests at a time; default: {LLM_JOBS}")
    add("--llm-timeout", type=float, metavar="SECONDS", help=f"default: {LLM_TIMEOUT}")
    if with_dry_run:
        add(
            "--dry-run", action="store_true", help="show what it would cost; send and write nothing"
        )


def llm_arguments(options: argparse.Namespace) -> dict[str, Any]:
    return {k: v for k, v in vars(options).items() if k.startswith("llm") or k == "dry_run"}


def add_summary_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress and no summary")


def run_options_from(options: argparse.Namespace) -> RunOptions:
    return RunOptions(
        glossary=tuple(options.glossary),
        lexicon=tuple(options.lexicon),
        memory=tuple(options.memory),
        engine=options.engine,
        model=options.model,
        phrase_model=options.phrase_model,
        terms=options.terms,
        finance=not options.no_finance,
        adapt=options.adapt,
        quality=options.quality,
        style=options.style,
    )


def translator_from(options: argparse.Namespace, progress: Progress) -> "Translator":
    from ontotrans.translator import Translator

    return Translator(
        options.source,
        options.target,
        **asdict(run_options_from(options)),
        device=options.device,
        cache=not options.no_cache,
        progress=progress,
        **llm_arguments(options),
    )


def add_further_inputs(parser: argparse.ArgumentParser, metavar: str) -> None:
    text = "more files or folders, which make one job with the first"
    parser.add_argument("more", nargs="*", default=[], type=Path, metavar=metavar, help=text)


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
    add(
        "--namespace",
        action="append",
        default=[],
        metavar="IRI",
        help="only concepts whose IRIs start so; the others give context; repeatable",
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
    add(
        "--base",
        action="append",
        default=[],
        type=Path,
        metavar="PACKAGE",
        help="XBRL: a taxonomy package that the input extends, such as ESMA's; repeatable",
    )


def reading_from(options: argparse.Namespace) -> Reading:
    from ontotrans.languages.tags import normalise_pair

    return Reading(
        *normalise_pair(options.source, options.target),
        properties=PropertyChoice(options.definitions, tuple(options.property)),
        parent_properties=tuple(options.parent_property),
        column=options.column,
        contexts={url: Path(copy) for url, copy in options.context},
        bases=tuple(options.base),
        namespaces=tuple(options.namespace),
    )


def _context_copy(argument: str) -> tuple[str, str]:
    url, _, file = argument.rpartition("=")
    if not url or not file:
        raise argparse.ArgumentTypeError(f"expected URL=FILE, got {argument!r}")
    return url, file


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
        return int(text)

    return parse


def number(least: float, most: float = math.inf) -> Callable[[str], float]:
    limit = f"between {least:g} and {most:g}" if most < math.inf else f"of at least {least:g}"

    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most or math.isinf(value):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number {limit}")
        return value

    return parse
