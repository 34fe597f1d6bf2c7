"""Term files that are tables: TSV, CSV and xlsx, and the approved rows of review files."""

from collections.abc import Iterable, Iterator

from ontotrans.errors import InputError
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.header import (
    check_headed_once,
    headed_tables,
    language_column,
    named_column,
    rows_below,
)
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.recognition import swap_in
from ontotrans.files.tables.table import Row, Table
from ontotrans.languages.tags import english_name, tag_matches
from ontotrans.review.babelon import is_review_header, rows_of
from ontotrans.terms.entries import Entry, TermFile, first_of, is_note_name, kind_of

_SOURCE_HEADINGS = ("source", "source term", "source text", "term", "begriff", "quelle")
_TARGET_HEADINGS = ("target", "target term", "target text", "translation", "übersetzung", "ziel")


def read_term_table(file: InputFile, source: str, target: str) -> TermFile:
    def columns(row: Row) -> tuple[int, int] | None:
        pair = language_column(row, source, target), language_column(row, target, source)
        if None in pair:
            pair = _first_named(row, _SOURCE_HEADINGS), _first_named(row, _TARGET_HEADINGS)
        return None if pair[0] is None or pair[1] is None else (pair[0], pair[1])

    def is_header(row: Row) -> bool:
        return columns(row) is not None or is_review_header(row)

    tables = [table for table in read_tables(file, is_header) if table.filled_rows]
    if not tables:
        raise InputError(file.name, "the file is empty")
    headed = headed_tables(tables, is_header)
    entries = [] if headed else _without_header(tables[0], file.name, source, target)
    unclear: list[str] = []
    for table, header in headed:
        if is_review_header(header):
            entries += _approved(table, header, file.name, source, target)
        elif pair := columns(header):
            check_headed_once(header, pair, file.name)
            noted = [i for i, heading in enumerate(header.cells) if is_note_name(heading)]
            for row in rows_below(table, header, file.name):
                kind = kind_of((header.cell(i), row.cell(i)) for i in noted)
                entries.append(kind.given_to(_entry(row, *pair, file.name)))
                unclear += [
                    f"{file.name}:{row.line}: {text!r} under {heading!r} is not understood, "
                    "and has no effect"
                    for heading, text in kind.unknown
                ]
    read = {table.sheet for table, _ in headed} or {tables[0].sheet}
    cause = f"is left out, it has no header that names '{source}' and '{target}'"
    notices = (f"{file.name}: sheet {t.sheet!r} {cause}" for t in tables if t.sheet not in read)
    return TermFile(tuple(entries), notices=(*notices, *first_of(unclear)))


def _first_named(row: Row, headings: Iterable[str]) -> int | None:
    columns = (named_column(row, [heading]) for heading in headings)
    return next((column for column in columns if column is not None), None)


def _entry(row: Row, source: int, target: int, name: str) -> Entry:
    """A date or a formula's error is no term, so such an entry is incomplete."""
    texts = ["" if column in row.not_text else row.cell(column) for column in (source, target)]
    return Entry(texts[0], (texts[1],), name, row.line)


def _approved(table: Table, header: Row, name: str, source: str, target: str) -> Iterator[Entry]:
    for line, row in rows_of(table, header, name):
        is_pair = tag_matches(row.source_language, source) and tag_matches(row.language, target)
        if is_pair and row.is_approved:
            yield Entry(row["source_value"], (row.translation,), name, line)


def _without_header(table: Table, name: str, source: str, target: str) -> list[Entry]:
    rows = table.filled_rows
    advice = f"the header must name the languages '{source}' and '{target}'"
    first = rows[0]
    codes = [cell.strip() for cell in first.cells if 0 < len(cell.strip().split("-")[0]) <= 2]
    names_a_language = sum(english_name(code) is not None for code in codes) > 1 or any(
        language_column(first, *pair) is not None for pair in ((source, target), (target, source))
    )
    # "English, Englisch" is an entry. "en, fr" is a header for other languages.
    is_entry = len({language_column(Row(0, (c,)), source, target) for c in first.cells}) == 1
    if names_a_language and not (is_entry and not codes and first.width == 2):
        raise InputError(name, f"{advice}, but it is {list(first.cells)}", first.line)
    odd = next((row for row in rows if row.width > 2), None)
    if odd or all(row.width == 1 for row in rows):
        odd = odd or first
        cause = f"without a header there must be two columns, and this row has {odd.width}"
        raise InputError(name, f"{cause}; {advice}", odd.line)
    if swap := swap_in([(row.cell(0), row.cell(1)) for row in rows], source, target):
        place, cause = swap
        advice = "add a header that names the language of each column"
        raise InputError(name, f"{cause}; {advice}", rows[place].line)
    return [_entry(row, 0, 1, name) for row in rows]
