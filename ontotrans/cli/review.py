"""`ontotrans review`."""

import argparse
import contextlib
from pathlib import Path

from ontotrans.cli.options import (
    add_llm_options,
    add_model_options,
    add_term_file_option,
    llm_arguments,
)
from ontotrans.cli.reporting import llm_lines, print_summary
from ontotrans.cli.serving import add_page_options, name_or_login, serve
from ontotrans.options import ENGINES, QUALITIES, llm_options

NAME = "review"
HELP = "review translations on a local web page"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.tsv", help="from translate-ontology --review, or Babelon")
    add("--reviewer", metavar="NAME", help="who signs the decisions; default: your login name")
    add("--no-learning", action="store_true", help="leave the candidates as they are")
    add_page_options(parser)
    group = parser.add_argument_group("for translating again; default: as in the last run")
    add_term_file_option(group, "--glossary", "new entries go into the first")
    group.add_argument("--engine", choices=ENGINES)
    group.add_argument("--quality", choices=QUALITIES, help="fast learns sooner")
    add_model_options(group)
    add_llm_options(parser, with_dry_run=False)


def run(options: argparse.Namespace) -> None:
    from ontotrans.engines.llm.server import Server
    from ontotrans.page.options import Overrides
    from ontotrans.page.review_session import ReviewSession
    from ontotrans.page.teaching import Retranslator
    from ontotrans.page.workspace import Workspace

    llm = llm_options(**llm_arguments(options))
    given = Overrides(
        tuple(options.glossary),
        options.engine,
        options.model,
        options.phrase_model,
        options.quality,
    )
    workspace = Workspace(options.file, options.target, given)
    retranslator = Retranslator(workspace.pair, llm)
    session = ReviewSession(workspace, name_or_login(options.reviewer), retranslator)
    left = sum(entry.row.is_open for entry in workspace.entries.values())
    what = f"{left} label(s) to review."
    if llm:
        server = Server(llm.url, llm.model, llm.timeout)
        server.check()
        what += f" Those that are translated again are sent to {server.host}."
    with contextlib.nullcontext() if options.no_learning else session.learner.running():
        serve(session.calls, options.port, not options.no_browser, workspace.notices, what)
    print_summary((), llm_lines(retranslator.llm_usage))
