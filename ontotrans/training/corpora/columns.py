"""One language's column of a table."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import read_input
from ontotrans.files.tables.header import headed_tables, language_column, named_column, rows_below
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.recognition import column_in
from ontotrans.files.tables.table import Row, Table
from ontotrans.languages.tags import english_name, tag_matches
from ontotrans.ontology.document import Reading
from ontotrans.ontology.list_columns import source_column
from ontotrans.options import DEFAULT_SOURCE, DEFAULT_TARGET
from ontotrans.review.babelon import is_review_header, rows_of

_CHARACTERS_SHOWN = 30
_PAIRS_IN_A_SAMPLE = 200
# At the least. No translation stands for so many different texts, row after row.
_TEXTS_IN_A_CATEGORY = 10


def table_texts(path: Path, language: str) -> Iterator[str]:
    """The texts in this language of a label list, a term file or a review file."""
    reading, name = Reading(language, DEFAULT_SOURCE), str(path)

    def is_header(row: Row) -> bool:
        return source_column(row, reading) is not None or is_review_header(row)

    tables = [table for table in read_tables(read_input(path), is_header) if table.filled_rows]
    headed = headed_tables(tables, is_header)
    if tables and not headed:
        yield from _without_header(tables[0].filled_rows, name, language)
    for table, header in headed:
        if is_review_header(header):
            yield from _reviewed(table, header, name, language)
            continue
        rows = rows_below(table, header, name)
        source, target = named_column(header, ["source"]), named_column(header, ["target"])
        if language_column(header, language, DEFAULT_SOURCE) is None and None not in (
            source,
            target,
        ):
            yield from one_column(((r.cell(source), r.cell(target)) for r in rows), language)
        else:
            column = source_column(header, reading)
            yield from (row.cell(column) for row in rows if column not in row.not_text)


def one_column(rows: Iterator[tuple[str, str]], language: str) -> Iterator[str]:
    """The texts in this language, out of two columns that do not name their languages."""
    sample = list(itertools.islice(rows, _PAIRS_IN_A_SAMPLE))
    kinds = [len(set(texts)) for texts in zip(*sample, strict=True)]
    # Texts are often published with a category beside each.
    has_categories = kinds and min(kinds) * _TEXTS_IN_A_CATEGORY <= max(kinds)
    column = kinds.index(max(kinds)) if has_categories else column_in(sample, language)
    return (row[column] for row in itertools.chain(sample, rows))


def names_languages(row: Row) -> bool:
    """Whether it is a header for two languages, whichever they are."""
    tags = (cell.strip() for cell in row.cells)
    return sum(_is_language(tag) for tag in tags) > 1


def _is_language(cell: str) -> bool:
    is_code = len(cell.replace("_", "-").partition("-")[0]) == 2 and english_name(cell) is not None
    return is_code or any(
        language_column(Row(0, (cell,)), tag, tag) == 0 for tag in (DEFAULT_SOURCE, DEFAULT_TARGET)
    )


def _without_header(rows: list[Row], name: str, language: str) -> Iterable[str]:
    width = max(row.width for row in rows)
    if width > 2 or names_languages(rows[0]):
        shown = [cell[:_CHARACTERS_SHOWN] for cell in rows[0].cells]
        cause = f"no column is headed '{language}' or 'label' (the first row is {shown})"
        raise InputError(name, cause, rows[0].line)
    if width == 1:
        return (row.cell(0) for row in rows)
    return one_column(((row.cell(0), row.cell(1)) for row in rows), language)


def _reviewed(table: Table, header: Row, name: str, language: str) -> Iterator[str]:
    for _, row in rows_of(table, header, name):
        if tag_matches(row.source_language, language):
            yield row["source_value"]
        elif tag_matches(row.language, language) and row.is_approved:
            yield row.translation
