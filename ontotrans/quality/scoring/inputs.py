"""Read the files to score: plain lines, or a table with a column for each language."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import read_input, split_lines
from ontotrans.files.tables.header import headed_tables, language_column, rows_below
from ontotrans.files.tables.reading import TABLE_SUFFIXES, read_tables
from ontotrans.files.tables.table import Row


@dataclass(frozen=True)
class Segments:
    name: str
    texts: list[str]
    others: list[str] | None = None  # a table's column in the other language


def read_segments(path: Path, language: str, other_language: str) -> Segments:
    def column(row: Row) -> int | None:
        return language_column(row, language, other_language)

    def is_header(row: Row) -> bool:
        return column(row) is not None

    file = read_input(path)
    if file.suffix in TABLE_SUFFIXES:
        if headed := headed_tables(read_tables(file, is_header), is_header):
            table, header = headed[0]
            rows = rows_below(table, header, file.name)
            own, other = column(header), language_column(header, other_language, language)
            others = None if other is None else [_normal(row.cell(other)) for row in rows]
            return Segments(file.name, [_normal(row.cell(own)) for row in rows], others)
        if file.suffix == ".xlsx" or b"\t" in file.data:
            raise InputError(file.name, f"no column is headed '{language}'", 1)
    return Segments(file.name, [_normal(line) for line in split_lines(file)])


def check_same_length(files: Sequence[Segments]) -> None:
    first = files[0]
    for file in files:
        if not file.texts:
            raise InputError(file.name, "the file is empty")
        if len(file.texts) != len(first.texts):
            cause = f"has {len(file.texts)} segments, and {first.name} has {len(first.texts)}"
            raise InputError(file.name, cause)


def references_by_segment(files: Sequence[Segments]) -> list[list[str]]:
    """A blank line means that this file has no reference for the segment."""
    rows = [list(filter(None, texts)) for texts in zip(*(f.texts for f in files), strict=True)]
    return [row or [""] for row in rows]


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
