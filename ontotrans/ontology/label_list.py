"""A CSV, TSV or xlsx list of labels, which gets a column for the target language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
from ontotrans.ontology.list_columns import Columns, find_columns, source_column
from ontotrans.ontology.properties import RDFS

_ROWS_SHOWN = 5

# New text by sheet, row and column.
_Cells = dict[str, dict[int, dict[int, str]]]


class LabelList:
    def __init__(self, file: InputFile, reading: Reading, output: Path) -> None:
        self.output = output
        self._reading = reading
        self._file = self._with_header(file)
        self._tables = read_tables(self._file, self._is_header)
        found = [(t, find_columns(t, reading, file.name)) for t in self._tables if t.filled_rows]
        self._columns = [columns for _, columns in found if columns]
        if not self._columns:
            raise self._no_column_error()
        self.ontology = self._read([note for pair in found for note in _notices(*pair)])

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        cells: _Cells = defaultdict(lambda: defaultdict(dict))
        texts = {change.source.place: change.text for change in changes if change.text}
        emptied = {change.old.place for change in changes if change.old and not change.text}
        for columns in self._columns:
            if columns.target_heading:
                cells[columns.sheet][columns.header.line][columns.target] = columns.target_heading
            for row in columns.rows:
                text = texts.get((columns.sheet, row.line))
                # In a text file a row with no translation still needs its separator.
                is_short = not columns.sheet and len(row.cells) <= columns.target
                if text or is_short or (columns.sheet, row.line) in emptied:
                    cells[columns.sheet][row.line][columns.target] = text or ""
        data = self._with_cells(cells) if cells else self._file.data
        self._prove(data, cells)
        return {self.output: compress_for(self.output, data)}

    def _is_header(self, row: Row) -> bool:
        return source_column(row, self._reading) is not None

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
        labels = []
        parents = {}
        seen: Counter[str] = Counter()
        source, target = self._reading.source_language, self._reading.target_language
        rows = [(c, row) for c in self._columns for row in c.rows if _is_translatable(row, c)]
        uses = Counter(_name(row, columns) for columns, row in rows)
        first: dict[str, str] = {}
        for columns, row in rows:
            name, parent = _name(row, columns), _text(row, columns.parent)
            # By their order alone, a new "Other" would take the review row of the one below it.
            unique = f"{parent} > {name}" if parent and uses[name] > 1 else name
            seen[unique] += 1
            subject = unique if seen[unique] == 1 else f"{unique} ({seen[unique]})"
            first.setdefault(name, subject)
            place = (columns.sheet, row.line)
            text, translation = _text(row, columns.source), _text(row, columns.target)
            check_label_length(max(text, translation, key=len), self._file.name, row.line)
            labels.append(Label(subject, RDFS + "label", text, source, place))
            if translation:
                labels.append(Label(subject, RDFS + "label", translation, target, place))
            if parent:
                parents[subject] = parent
        inventory = Counter((label.property, label.language) for label in labels if label.text)
        links = {subject: [first.get(parent, parent)] for subject, parent in parents.items()}
        return Ontology(tuple(labels), links, inventory=inventory, notices=tuple(notices))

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


def _name(row: Row, columns: Columns) -> str:
    # The row's number is the last resort, since it changes when a row is inserted above.
    return _text(row, columns.id) or _text(row, columns.source) or f"row {row.line}"


def _text(row: Row, column: int | None) -> str:
    return portable(row.cell(column))


def _is_translatable(row: Row, columns: Columns) -> bool:
    return columns.source not in row.not_text and columns.target not in row.locked


def _notices(table: Table, columns: Columns | None) -> Iterator[str]:
    if columns is None:
        yield f"sheet {table.sheet!r} has no label column"
        return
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
