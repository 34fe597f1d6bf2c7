"""Load glossaries, lexicons and memories, and say what is odd about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.languages.language import Language
from ontotrans.terms.entries import Entry, first_of
from ontotrans.terms.matching import TermIndex
from ontotrans.terms.term_files import read_term_file

_LIST_OF_WORDS = re.compile(r"[^\W\d_]{3,}(?:(?:, | ?/ ?)[^\W\d_]{3,})+")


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
        cause = f"left out, it lacks '{source}' or '{target}'"
        notices += first_of([f"{path}:{line}: {cause}" for line in file.incomplete_lines])
    return entries, notices


def load_terms(paths: Iterable[Path], source: str, target: str) -> tuple[TermIndex, list[str]]:
    """An index in which `a|b` in a target cell are alternatives."""
    written, notices = load_entries(paths, source, target)
    entries, language = list(map(_with_alternatives, written)), language_for(source)
    lists = [notice for entry in entries for notice in _lists_in(entry, language)]
    return TermIndex(entries, language), [*notices, *first_of(lists)]


def load_pairs(paths: Iterable[Path], source: str, target: str) -> list[tuple[str, str]]:
    return load_terms(paths, source, target)[0].pairs()


def describe_conflicts(glossary: TermIndex) -> list[str]:
    def describe(entry: Entry) -> str:
        return f'"{"|".join(entry.targets)}" ({entry.file}:{entry.line})'

    return [
        *(
            f'glossary conflict: "{first.source}" is {describe(first)} and {describe(second)}; '
            "either is accepted"
            for first, second in glossary.conflicts()
        ),
        *(
            f'glossary conflict: "{entry.source}" is {describe(entry)}, which '
            f"{ban.file}:{ban.line} forbids; it is accepted"
            for entry, ban in glossary.contradictions()
        ),
    ]


def _with_alternatives(entry: Entry) -> Entry:
    def parted(cells: tuple[str, ...]) -> tuple[str, ...]:
        parts = (part.strip() for cell in cells for part in cell.split("|"))
        return tuple(filter(None, parts)) or cells

    if entry.is_kept or not any("|" in cell for cell in (*entry.targets, *entry.forbidden)):
        return entry
    return replace(entry, targets=parted(entry.targets), forbidden=parted(entry.forbidden))


def _lists_in(entry: Entry, language: Language) -> Iterator[str]:
    """A notice for each cell that was probably meant as several terms."""
    place, source = f"{entry.file}:{entry.line}", entry.source
    for text in (*entry.targets, *entry.forbidden):
        # "Gewinn/Verlust" is one term where the source is "profit or loss".
        is_list = _LIST_OF_WORDS.fullmatch(text) and (
            not re.search("[,/&(]", source) and language.function_words.isdisjoint(source.split())
        )
        if is_list or text.count(";") > source.count(";"):
            parted = re.sub(r" ?[,/] ?" if is_list else r" ?; ?", "|", text)
            yield f'{place}: "{text}" is read as one term; for alternatives write "{parted}"'
        elif source.count(";") > text.count(";"):
            yield f'{place}: "{source}" is read as one term; give each source term its own entry'
