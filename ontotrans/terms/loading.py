"""Load glossaries, lexicons and memories, and say what is odd about them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.terms.entries import Entry
from ontotrans.terms.matching import TermIndex
from ontotrans.terms.term_files import read_term_file


def load_entries(paths: Iterable[Path], source: str, target: str) -> tuple[list[Entry], list[str]]:
    """The entries of all the files, and notices about those left out."""
    entries: list[Entry] = []
    notices: list[str] = []
    for path in paths:
        file = read_term_file(path, source, target)
        entries += file.entries
        notices += file.notices
        if not file.entries:
            notices.append(f"{path}: has no entries")
        if lines := file.incomplete_lines:
            more = f" (and {len(lines) - 1} more)" if len(lines) > 1 else ""
            notices.append(f"{path}:{lines[0]}: left out, it lacks '{source}' or '{target}'{more}")
    return entries, notices


def load_terms(paths: Iterable[Path], source: str, target: str) -> tuple[TermIndex, list[str]]:
    """An index in which `a|b` in a target cell are alternatives."""
    entries, notices = load_entries(paths, source, target)
    return TermIndex(map(_with_alternatives, entries), language_for(source)), notices


def load_pairs(paths: Iterable[Path], source: str, target: str) -> list[tuple[str, str]]:
    return load_terms(paths, source, target)[0].pairs()


def describe_conflicts(glossary: TermIndex) -> list[str]:
    def describe(entry: Entry) -> str:
        return f'"{"|".join(entry.targets)}" ({entry.file}:{entry.line})'

    return [
        f'glossary conflict: "{first.source}" is {describe(first)} and {describe(second)}; '
        "either is accepted"
        for first, second in glossary.conflicts()
    ]


def _with_alternatives(entry: Entry) -> Entry:
    parts = (part.strip() for target in entry.targets for part in target.split("|"))
    return replace(entry, targets=tuple(filter(None, parts)) or entry.targets)
