"""A list of labels or a ROBOT template, which gets a column for the target language."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import compress_for
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile
from ontotrans.files.tables import workbook, workbook_editing
from ontotrans.files.tables.delimited import read_delimited
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.table import Row, Table
from ontotrans.files.text import portable
from ontotrans.ontology.document import Change, Label, Ontology, Reading
from ontotrans.ontology.list_columns import EXCEL_COLUMNS, Columns, find_columns, source_column
from ontotrans.ontology.properties import RDFS
from ontotrans.ontology.robot_template import is_template_row, template_columns

_ROWS_SHOWN = 5

# New text by sheet, row and column.
_Cells = dict[str, dict[int, dict[int, str]]]


class LabelList:
    def __init__(self, file: InputFile, reading: Reading, output: Path) -> None:
        self.output = output
        self._reading = reading
        self._file = self._with_header(file)
        self._tables = read_tables(self._file, self._is_header)
        found = [(table, self._find_columns(table)) for table in self._tables if table.filled_rows]
        self._columns = [columns for _, its in found for columns in its]
        if not self._columns:
            raise self._no_column_error()
        for columns in self._columns if reading.is_for_writing else ():
            if columns.sheet and columns.target >= EXCEL_COLUMNS:
                raise OutputError(
                    f"{file.name}: sheet {columns.sheet!r} uses all of Excel's {EXCEL_COLUMNS:,} "
                    f"columns; empty one, or head one '{reading.target_language}'"
                )
        notices = (note for table, its in found for note in _notices(table, its))
        self.ontology = self._read(list(dict.fromkeys(notices)))

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        by_place: dict[Hashable, list[Change]] = defaultdict(list)
        for change in changes:
            by_place[(change.old or change.source).place].append(change)
        cells: _Cells = defaultdict(lambda: defaultdict(dict))
        for columns in self._columns:
            for line, heading in columns.headings.items():
                cells[columns.sheet][line][columns.target] = heading
            for row in columns.rows:
                its_changes = by_place.get((columns.sheet, row.line, columns.target), [])
                # In a text file a row with no translation still needs its separator.
                is_short = not columns.sheet and len(row.cells) <= columns.target
                if its_changes or is_short:
                    text = self._changed_cell(row, columns, its_changes)
                    cells[columns.sheet][row.line][columns.target] = text
        data = self._with_cells(cells) if cells else self._file.data
        self._prove(data, cells)
        return {self.output: compress_for(self.output, data)}

    def _find_columns(self, table: Table) -> list[Columns]:
        templated = template_columns(table, self._reading, self._file.name)
        if templated is not None:
            return templated
        columns = find_columns(table, self._reading, self._file.name)
        return [columns] if columns else []

    def _changed_cell(self, row: Row, columns: Columns, changes: list[Change]) -> str:
        separator = columns.separators[1]
        replaced = {change.old.text: change.text for change in changes if change.old}
        kept = (replaced.get(old, old) for old in _texts(row, columns.target, separator))
        texts = list(filter(None, [*kept, *(x.text for x in changes if not x.old)]))
        if separator == "|":
            return separator.join(text.replace("|", "\\|") for text in texts)
        if separator and (clashing := [text for text in texts if separator in text]):
            cause = f"the translation {clashing[0]!r} holds its column's separator {separator!r}"
            raise OutputError(f"{self._file.name}:{row.line}: {cause}; use SPLIT=| there")
        return separator.join(texts if separator else texts[-1:])

    def _is_header(self, row: Row) -> bool:
        return source_column(row, self._reading) is not None or is_template_row(row)

    def _with_header(self, file: InputFile) -> InputFile:
        """A plain list gets one, without which nobody could tell its two columns apart later."""
        if workbook.is_workbook(file.data) or self._reading.column:
            return file
        decoded = decode(file.data, file.name)
        text = read_delimited(decoded.text, file.name, self._is_header)
        widths = {row.width for row in text.table.filled_rows}
        if widths != {1} or find_columns(text.table, self._reading, file.name):
            return file
        first = text.table.filled_rows[0]
        newline = next((end for end in ("\r\n", "\n", "\r") if end in decoded.text), "\n")
        header = self._reading.source_language + text.separator * (len(first.cells) - 1) + newline
        lines = [*text.lines[: first.line - 1], header, *text.lines[first.line - 1 :]]
        return InputFile(file.name, decoded.encode("".join(lines)))

    def _no_column_error(self) -> InputError:
        first = next((row for table in self._tables for row in table.filled_rows), None)
        if first is None:
            return InputError(self._file.name, "the file is empty")
        wanted = self._reading.column or f"{self._reading.source_language}' or 'label"
        return InputError(
            self._file.name,
            f"no column is headed '{wanted}' (the first row is {list(first.cells)}); "
            "add a header, or name the column of labels with --column",
            first.line,
        )

    def _read(self, notices: list[str]) -> Ontology:
        labels: list[Label] = []
        languages = self._reading.source_language, self._reading.target_language
        rows = [(c, row) for c in self._columns for row in c.rows if _is_translatable(row, c)]
        subjects, parents = _subjects_and_parents(rows)
        for columns, row in rows:
            subject = subjects[columns.sheet, row.line]
            place = (columns.sheet, row.line, columns.target)
            sources = _texts(row, columns.source, columns.separators[0])
            targets = _texts(row, columns.target, columns.separators[1])
            if columns.property == RDFS + "label":
                sources = sources or [""]  # so that the row counts as skipped
            for language, texts in zip(languages, (sources, targets), strict=True):
                for text in texts:
                    check_label_length(text, self._file.name, row.line)
                    labels.append(Label(subject, columns.property, text, language, place))
        inventory = Counter((label.property, label.language) for label in labels if label.text)
        return Ontology(tuple(labels), parents, inventory=inventory, notices=tuple(notices))

    def _with_cells(self, cells: _Cells) -> bytes:
        if workbook.is_workbook(self._file.data):
            return workbook_editing.with_cells(self._file, cells)
        decoded = decode(self._file.data, self._file.name)
        text = read_delimited(decoded.text, self._file.name, self._is_header).with_cells(cells[""])
        try:
            return decoded.encode(text)
        except UnicodeEncodeError as error:
            raise OutputError(
                f"{self._file.name}: its encoding, {decoded.encoding}, has no "
                f"{text[error.start]!r}, which a translation needs; save it as UTF-8"
            ) from error

    def _prove(self, data: bytes, cells: _Cells) -> None:
        def values(tables: list[Table], new: _Cells) -> list[dict[int, str]]:
            rows = (
                dict(enumerate(row.cells)) | new.get(table.sheet or "", {}).get(row.line, {})
                for table in tables
                for row in table.filled_rows
            )
            return [{i: cell.strip() for i, cell in row.items() if cell.strip()} for row in rows]

        written = read_tables(InputFile(self._file.name, data), self._is_header)
        if values(written, {}) != values(self._tables, cells):
            raise OutputError(
                f"{self._file.name}: the new column cannot be added without changing other "
                "cells, so nothing was written"
            )


def _subjects_and_parents(
    rows: list[tuple[Columns, Row]],
) -> tuple[dict[tuple[str, int], str], dict[str, list[str]]]:
    """A name of its own for each row, by sheet and line, and the parent of each name."""
    distinct = {(columns.sheet, row.line): (columns, row) for columns, row in reversed(rows)}
    uses = Counter(_name(row, columns) for columns, row in distinct.values())
    seen: Counter[str] = Counter()
    subjects, parents = {}, {}
    by_name: dict[str, str] = {}
    by_label: dict[str, str] = {}
    for key in dict.fromkeys((columns.sheet, row.line) for columns, row in rows):
        columns, row = distinct[key]
        name = _name(row, columns)
        parent = next(filter(None, (_text(row, column) for column in columns.parents)), "")
        # By their order alone, a new "Other" would take the review row of the one below it.
        unique = f"{parent} > {name}" if parent and uses[name] > 1 else name
        seen[unique] += 1
        subjects[key] = subject = unique if seen[unique] == 1 else f"{unique} ({seen[unique]})"
        by_name.setdefault(name, subject)
        by_label.setdefault(_text(row, columns.source), subject)
        if parent:
            parents[subject] = parent
    links = {
        subject: [by_name.get(parent) or by_label.get(parent.partition("|")[0].strip("' "), parent)]
        for subject, parent in parents.items()
    }
    return subjects, links


def _name(row: Row, columns: Columns) -> str:
    # The row's number is the last resort, since it changes when a row is inserted above.
    return _text(row, columns.id) or _text(row, columns.source) or f"row {row.line}"


def _text(row: Row, column: int | None) -> str:
    return portable(row.cell(column))


def _texts(row: Row, column: int, separator: str) -> list[str]:
    cell = _text(row, column)
    parts = re.split(rf"(?<!\\){re.escape(separator)}", cell) if separator else [cell]
    texts = (part.replace("\\|", "|").strip() if separator else part for part in parts)
    return list(dict.fromkeys(filter(None, texts)))


def _is_translatable(row: Row, columns: Columns) -> bool:
    return columns.source not in row.not_text and columns.target not in row.locked


def _notices(table: Table, its_columns: list[Columns]) -> Iterator[str]:
    if not its_columns:
        yield f"sheet {table.sheet!r} has no label column"
        return
    columns = its_columns[0]
    if columns.header != table.filled_rows[0]:
        yield f"row {columns.header.line} is taken as the header, below a title"
    below = (row for row in table.rows if row.line > columns.header.line)
    left = [r.line for r in below if not _is_translatable(r, columns) and (r.width or r.not_text)]
    if left:
        shown = ", ".join(map(str, left[:_ROWS_SHOWN])) + (", ..." if left[_ROWS_SHOWN:] else "")
        yield (
            f"sheet {table.sheet!r}: {len(left)} row(s) are left as they are, because the label is "
            f"no text, or the translation's cell is merged or holds a formula: {shown}"
        )
