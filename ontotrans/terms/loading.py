"""Load glossaries, lexicons and memories, and say what is odd about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.text import tidy
from ontotrans.files.xml import local_name, looks_like_xml, parse_xml
from ontotrans.languages import language_for
from ontotrans.languages.language import Language
from ontotrans.terms.entries import Entry, TermFile, first_of
from ontotrans.terms.matching import TermIndex
from ontotrans.terms.term_tables import read_term_table
from ontotrans.terms.term_xml import read_term_xliff, read_term_xml

XML_SUFFIXES = (".tbx", ".tmx", ".xlf", ".xliff", ".sdlxliff")

_LIST_OF_WORDS = re.compile(r"[^\W\d_]{3,}(?:(?:, | ?/ ?)[^\W\d_]{3,})+")


def read_term_file(path: Path, source_language: str, target_language: str) -> TermFile:
    file = read_input(path)
    written = _as_written(file, source_language, target_language)
    complete, incomplete = [], []
    for entry in written.entries:
        texts = [entry.source, *entry.targets, *entry.forbidden]
        check_label_length(max(texts, key=len), file.name, entry.line)
        source = tidy(entry.source)
        targets, forbidden = (
            tuple(dict.fromkeys(filter(None, map(tidy, its))))
            for its in (entry.targets if source else (), entry.forbidden)
        )
        if targets or forbidden:
            complete.append(replace(entry, source=source, targets=targets, forbidden=forbidden))
        else:
            incomplete.append(entry.line)
    if incomplete and not complete:
        cause = f"no entry has both '{source_language}' and '{target_language}'"
        raise InputError(file.name, cause, incomplete[0])
    return TermFile(tuple(complete), tuple(dict.fromkeys(incomplete)), written.notices)


def _as_written(file: InputFile, source: str, target: str) -> TermFile:
    text = "" if is_workbook(file.data) else decode(file.data, file.name).text
    if not looks_like_xml(text) and file.suffix not in XML_SUFFIXES:
        return read_term_table(file, source, target)
    root = parse_xml(text, file.name)
    if local_name(root) == "xliff":
        return read_term_xliff(root, file.name, source, target)
    return TermFile(tuple(read_term_xml(root, file.name, source, target)))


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
