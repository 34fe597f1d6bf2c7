"""Find the columns of a label list."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ontotrans.files.tables.header import (
    check_headed_once,
    find_header,
    heads_region,
    language_column,
    named_column,
    rows_below,
)
from ontotrans.files.tables.table import Row, Table
from ontotrans.languages.tags import english_name, language_codes, language_names
from ontotrans.ontology.document import Reading
from ontotrans.ontology.properties import RDFS

EXCEL_COLUMNS = 16_384  # up to XFD
# In order of preference.
_LABEL_HEADERS = (
    "label",
    "labels",
    "prefLabel",
    "skos:prefLabel",
    "rdfs:label",
    "term",
    "name",
    "source",
)
_ID_HEADERS = ("id", "concept", "concept id", "iri", "uri", "subject", "subject_id", "code")
_PARENT_HEADERS = ("parent", "parent id", "broader", "skos:broader", "subClassOf")


@dataclass(frozen=True)
class Columns:
    sheet: str  # empty in a text file
    header: Row
    rows: list[Row]
    source: int
    target: int
    headings: Mapping[int, str]  # of a new target column, by line
    id: int | None
    parents: tuple[int, ...]
    property: str = RDFS + "label"
    separators: tuple[str, str] = ("", "")  # between several texts in a source and a target cell


def source_column(row: Row, reading: Reading) -> int | None:
    if reading.column:
        return named_column(row, [reading.column])
    by_language = language_column(row, reading.source_language, reading.target_language)
    candidates = [by_language, *(named_column(row, [name]) for name in _LABEL_HEADERS)]
    return next((column for column in candidates if column is not None), None)


def find_columns(table: Table, reading: Reading, file_name: str) -> Columns | None:
    header = find_header(table, lambda row: source_column(row, reading) is not None)
    if header is None or (source := source_column(header, reading)) is None:
        return None
    target = _target_column(header, reading)
    check_headed_once(header, (source, target), file_name)
    headings = {header.line: _target_heading(header.cell(source), reading)}
    parent = named_column(header, reading.parent_properties or _PARENT_HEADERS)
    return Columns(
        sheet=table.sheet or "",
        header=header,
        rows=rows_below(table, header, file_name),
        source=source,
        target=first_free_column(table, header) if target is None else target,
        headings=headings if target is None else {},
        id=named_column(header, _ID_HEADERS),
        parents=() if parent is None else (parent,),
    )


def first_free_column(table: Table, header: Row, taken: Collection[int] = ()) -> int:
    """The one after the last. In a sheet that reaches Excel's edge, an empty one before it."""
    width = max(row.width for row in table.rows) if table.sheet else len(header.cells)
    free = max([width, *(column + 1 for column in taken)])
    if not table.sheet or free < EXCEL_COLUMNS:
        return free
    used = {i for row in table.rows for i, cell in enumerate(row.cells) if cell}
    used = used.union(taken, *(row.locked | row.not_text for row in table.rows))
    return next((i for i in range(min(used), EXCEL_COLUMNS) if i not in used), free)


def _target_column(header: Row, reading: Reading) -> int | None:
    """A column headed `de` is not the one for `de-CH`."""
    column = language_column(header, reading.target_language, reading.source_language)
    return column if heads_region(header.cell(column), reading.target_language) else None


def _target_heading(source_heading: str, reading: Reading) -> str:
    """`de` beside `en` or `label`, `German` beside `English`."""
    source, target = reading.source_language, reading.target_language
    is_name = source_heading.lower() in language_names(source) - language_codes(source)
    return (english_name(target) or target) if is_name and "-" not in target else target
