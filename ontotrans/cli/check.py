"""`ontotrans check`."""

import argparse
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ontotrans.cli.options import (
    add_further_inputs,
    add_language_options,
    add_reading_options,
    add_term_file_option,
    reading_from,
)
from ontotrans.cli.reporting import print_json, print_summary
from ontotrans.errors import InputError, OntotransError
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.quality.checking.findings import CHECKS, ON_REQUEST, USUAL_CHECKS, Finding

if TYPE_CHECKING:
    from ontotrans.quality.checking.accepted import Accepted

NAME = "check"
HELP = "find faults in the translations of an ontology, an XBRL taxonomy or a list of labels"

FOUND_PROBLEMS = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="ONTOLOGY", help="a file, a folder, or - for stdin")
    add_further_inputs(parser, "ONTOLOGY")
    add_language_options(parser)
    add_term_file_option(parser, "--glossary", "terms that must be used")
    add("--json", action="store_true", help="print the findings as JSON")
    add("-q", "--quiet", action="store_true", help="no summary")

    kinds = "; ".join(f"{name}: {meaning}" for name, meaning in CHECKS.items())
    add = parser.add_argument_group("which findings count", f"The checks are {kinds}.").add_argument
    for flag, effect in (
        ("--only", "run only these checks"),
        ("--also", "run these checks too"),
        ("--skip", "leave these checks out"),
    ):
        add(flag, action="extend", default=[], type=_checks, metavar="CHECK,...", help=effect)
    add("--accepted", type=Path, metavar="FILE.tsv", help="known findings, which do not count")
    add("--accept-all", action="store_true", help="write this run's findings to that file")
    add(
        "--review",
        type=Path,
        metavar="FILE.tsv",
        help="the review file: approved wording stands, stale approvals and reviewers' terms count",
    )
    add("--require-approval", action="store_true", help="report translations that are not approved")

    add_reading_options(parser.add_argument_group("what to read"))


def run(options: argparse.Namespace) -> int:
    from ontotrans.files.changes import noted_reads
    from ontotrans.project.checking import check_inputs
    from ontotrans.project.taught_terms import with_taught_terms
    from ontotrans.quality.checking.checker import Checker
    from ontotrans.review.details import own_glossary_path
    from ontotrans.terms.loading import describe_conflicts, load_terms

    reading = reading_from(options)
    languages = reading.source_language, reading.target_language
    checks = _chosen_checks(options, reading.target_language)
    with noted_reads() as reads:
        accepted = _accepted(options)
    glossary, notices = load_terms(options.glossary, *languages)
    own_files = list(filter(None, [*options.glossary, options.accepted, options.review]))
    if options.review:
        glossary = with_taught_terms(glossary, options.review, *languages)
        own_files.append(own_glossary_path(options.review, reading.target_language))
    checker = Checker(*languages, glossary, checks, options.include_deprecated)
    paths = [options.input, *options.more]
    report = check_inputs(paths, reading, checker, options.review, own_files)
    notices += [*describe_conflicts(glossary), *report.notices]
    findings = report.findings
    mended = accepted.mended(findings, checks, reading.target_language)
    findings = accepted.new_among(findings)
    if options.accept_all:
        accepted.updated(findings, mended).write(options.accepted, reads)
        notices.append(f"{options.accepted}: {len(findings)} row(s) added, {len(mended)} removed")
        findings = []
    elif mended:
        notices.append(
            f"{options.accepted}: {len(mended)} row(s) match no finding, the first for "
            f"{mended[0]['concept']}; --accept-all removes them"
        )
    if not report.compared:
        notices.append(f"no label has a '{reading.target_language}' translation; see --to")
    waived = report.approved + len(report.findings) - len(findings)

    counts = Counter(found.check for found in findings)
    if options.json:
        summary = {
            "compared": report.compared,
            "accepted": waived,
            "counts": {name: counts[name] for name in checks},
            "findings": [
                asdict(found) | ({"file": report.files[found]} if found in report.files else {})
                for found in findings
            ],
            "notices": notices,
        }
        print_json(summary, stdout_is_taken=False)
    else:
        for found in findings:
            print(_line(found, report.files.get(found)))
        print_summary(notices, () if options.quiet else [_total(report.compared, counts, waived)])
    return FOUND_PROBLEMS if findings else 0


def _checks(argument: str) -> list[str]:
    names = [name.strip().lower() for name in argument.split(",")]
    for name in names:
        if name not in CHECKS:
            raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(CHECKS)}")
    return names


def _chosen_checks(options: argparse.Namespace, language: str) -> list[str]:
    from ontotrans.review.details import own_glossary_path

    has_terms = options.glossary or (
        options.review and own_glossary_path(options.review, language).is_file()
    )
    # A check that cannot run must not look like one that passed.
    for option, names in (("--only", options.only), ("--also", options.also)):
        if "glossary" in names and not has_terms:
            raise OntotransError(f"{option} glossary needs a glossary: name it with --glossary")
        if "stale" in names and not options.review:
            raise OntotransError(f"{option} stale needs --review FILE.tsv, which has the approvals")
        for name in (name for name in names if name in ON_REQUEST):
            if not _has_word_list(name, language):
                raise OntotransError(f"{option} {name} has no word list for '{language}'")
    skipped = options.skip if has_terms else [*options.skip, "glossary"]
    usual = [*USUAL_CHECKS, "stale"] if options.review else USUAL_CHECKS
    wanted = [*(options.only or usual), *options.also]
    wanted += ["unapproved"] if options.require_approval else []
    checks = [name for name in CHECKS if name in wanted and name not in skipped]
    if not checks:
        raise OntotransError("--skip leaves no check to run")
    return checks


def _has_word_list(check: str, tag: str) -> bool:
    from ontotrans.languages import language_for

    language = language_for(tag)
    return bool(language.offensive) if check == "offensive" else language.has_full_dictionary


def _accepted(options: argparse.Namespace) -> "Accepted":
    from ontotrans.quality.checking.accepted import Accepted, read_accepted

    path = options.accepted
    if options.accept_all and path in (None, STANDARD_STREAM):
        raise OntotransError("--accept-all needs a file to write: name it with --accepted")
    if path is None or (options.accept_all and not path.exists()):
        return Accepted()
    if not path.exists() and path != STANDARD_STREAM:
        raise InputError(path, "no such file; --accept-all writes it")
    return read_accepted(path)


def _line(found: Finding, file: Path | None) -> str:
    label = found.label and f'"{found.label}"' + (found.language and f"@{found.language}")
    texts = " -> ".join(filter(None, [found.source and f'"{found.source}"', label]))
    line = f"{found.concept} {found.property} {texts}: {found.cause} [{found.check}]"
    line = f"{file}: {line}" if file else line
    # A build server's console may not have every letter, and a crash would hide the finding.
    encoding = sys.stdout.encoding or "utf-8"
    return " ".join(line.split()).encode(encoding, "backslashreplace").decode(encoding)


def _total(compared: int, counts: Counter[str], accepted: int) -> str:
    kinds = ", ".join(f"{counts[name]} {name}" for name in CHECKS if counts[name])
    found = f"{counts.total()} finding(s) ({kinds})" if counts else "no findings"
    return f"{compared} translation(s) checked: {found}" + (
        f", {accepted} accepted" if accepted else ""
    )
