"""Read CSV and TSV, whatever the separator, and set cells without touching the others."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from ontotrans.errors import InputError
from ontotrans.files.tables.header import find_header
from ontotrans.files.tables.quoting import as_text, enclosed, quote, quoted_cell, whole_record
from ontotrans.files.tables.table import Row, Table

_SEPARATORS = "\t;,|"
# Leaves room for a title, and for rows that lack their last cell.
_EVEN_SHARE = 0.8
_EXCEL_HINT = re.compile(r"\"?sep=([^\w\s\"']|\t)\"?[,;\t]*[\r\n]")
_OPENING_APOSTROPHE = re.compile(r"(?:^|[\r\n\t;,|]) *'")


@dataclass(frozen=True)
class DelimitedText:
    table: Table
    lines: tuple[str, ...]
    separator: str
    mark: str  # that quotes cells; empty for TSV in which it is a character like any other
    # One column of a CSV file, with bare commas in it. They are quoted when a column is added.
    is_bare_csv_column: bool = False
    fault: tuple[str, int] | None = None  # the cause and the line; `read_delimited` raises it

    def records(self) -> Iterator[tuple[Row, str]]:
        """Each row with its text, which may have several lines."""
        ends = [row.line - 1 for row in self.table.rows[1:]] + [len(self.lines)]
        for row, end in zip(self.table.rows, ends, strict=False):
            yield row, "".join(self.lines[row.line - 1 : end])

    def cell_text(self, value: str) -> str:
        """A new cell as this file must spell it."""
        text = as_text(value)
        if self.mark == "'" and text:  # always, or the file might no longer show how it quotes
            return enclosed(text, self.mark)
        return quote(text, self.separator) if self.mark else text

    def with_cells(self, cells: Mapping[int, Mapping[int, str]]) -> str:
        """The text with new values, given by a row's line and then by column."""
        return "".join(
            self._changed(record, cells[row.line]) if row.line in cells else record
            for row, record in self.records()
        )

    def _changed(self, record: str, values: Mapping[int, str]) -> str:
        body = record.rstrip("\r\n")
        if self.is_bare_csv_column:
            cells = {0: body} | {column: as_text(value) for column, value in values.items()}
            return ",".join(quote(cells[i], ",") for i in sorted(cells)) + record[len(body) :]
        fields = self.fields(body)
        fields += [""] * (max(values) + 1 - len(fields))
        for column, value in values.items():
            fields[column] = self.cell_text(value)
        return self.separator.join(fields) + record[len(body) :]

    def fields(self, body: str) -> list[str]:
        """The cells of a record as they are written, with their marks."""
        separator = re.escape(self.separator)
        quoted_part = f"(?:{quoted_cell(self.mark)})?" if self.mark else ""
        return re.findall(f"({quoted_part}[^{separator}]*){separator}", body + self.separator)


def read_delimited(text: str, name: str, is_header: Callable[[Row], bool]) -> DelimitedText:
    """Take the separator under which a header shows, or else the one with even rows."""
    lines = tuple(io.StringIO(text, newline=""))
    hint = _EXCEL_HINT.match(text)
    is_csv = ".csv" in name.lower()
    usual = hint[1] if hint else "," if is_csv else "\t"
    has_apostrophes = bool(_OPENING_APOSTROPHE.search(text))

    def read(separator: str) -> DelimitedText:
        reading = _with_quotation_marks(lines, separator, bool(hint))
        return _with_apostrophes(reading, bool(hint)) if has_apostrophes else reading

    def merit(reading: DelimitedText) -> tuple[bool, ...]:
        separator = reading.separator
        header = find_header(reading.table, is_header)
        rows = [r for r in reading.table.filled_rows if not header or r.line >= header.line]
        widths = Counter(len(row.cells) for row in rows)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        # Commas and semicolons also occur inside labels, so they must part most rows alike.
        is_parted = count > _EVEN_SHARE * len(rows) or separator == "\t"
        has_columns = len(header.cells) > 1 if header else width > 1 and is_parted
        # Inside a label a space follows them, and a bar parts alternatives.
        is_in_labels = separator == "|" or (
            separator != "\t" and 2 * text.count(separator + " ") > text.count(separator)
        )
        return (
            bool(header),
            has_columns,
            has_columns or len(widths) == 1,
            bool(header) or not (has_columns and is_in_labels),
            separator == usual,
        )

    best = read(usual)
    # No other separator could do better, and trying them is slow in a long file.
    if not hint and (best.fault or not all(merit(best))):
        best = max((best if s == usual else read(s) for s in _SEPARATORS), key=merit)
    if best.fault:
        raise InputError(name, *best.fault)
    is_one_column = all(len(row.cells) <= 1 for row in best.table.rows)
    is_unquoted = '"' not in text and best.mark != "'"
    is_bare = is_csv and is_one_column and best.separator != "," and not hint and is_unquoted
    return replace(best, is_bare_csv_column=is_bare)


def _with_quotation_marks(lines: tuple[str, ...], separator: str, has_hint: bool) -> DelimitedText:
    reading = _read(lines, separator, '"', has_hint)
    if separator != "\t":
        return reading
    # TSV is often written with no quoting, and then a mark can swallow rows that are whole.
    if not reading.fault and (len(reading.table.rows) == len(lines) or not _are_whole(lines)):
        return reading
    literal = _read(lines, separator, "", has_hint)
    # A doubled mark shows that the file does quote, so its fault is a real one.
    cells = (cell.strip() for row in literal.table.rows for cell in row.cells)
    return reading if any(_has_doubled(cell, '"') for cell in cells) else literal


def _are_whole(lines: tuple[str, ...]) -> bool:
    return "\t" in lines[0] and len({line.count("\t") for line in lines if line.strip()}) == 1


def _with_apostrophes(usual: DelimitedText, has_hint: bool) -> DelimitedText:
    """The reading in which `'` quotes cells, if the file clearly means it so."""
    reading = _read(usual.lines, usual.separator, "'", has_hint)
    if reading.fault:
        return usual
    rows = [
        [cell.strip() for cell in reading.fields(record.rstrip("\r\n")) if cell.strip()]
        for row, record in reading.records()
        if row.width
    ]
    # Either every text is quoted, or only those that need it. A lone 'label' is neither.
    all_quoted = sum(all(cell[0] == "'" or cell.isdecimal() for cell in row) for row in rows)
    has_quotes = sum(any(cell[0] == "'" for cell in row) for row in rows)
    if min(all_quoted, has_quotes) > max(1, len(rows) / 2):
        return reading
    is_needed = any(
        _has_doubled(cell, "'") or (cell[0] == "'" and usual.separator in cell)
        for row in rows
        for cell in row
    )
    return reading if is_needed and _odd_rows(reading) <= _odd_rows(usual) else usual


def _has_doubled(cell: str, mark: str) -> bool:
    return mark * 2 in cell[1:-1] and bool(re.fullmatch(quoted_cell(mark), cell))


def _odd_rows(reading: DelimitedText) -> int:
    widths = Counter(len(row.cells) for row in reading.table.filled_rows)
    return widths.total() - max(widths.values(), default=0)


def _read(lines: tuple[str, ...], separator: str, mark: str, has_hint: bool) -> DelimitedText:
    reader = csv.reader(lines, delimiter=separator, quotechar=mark or None, skipinitialspace=True)
    rows: list[Row] = []
    line, fault = 1, None
    try:
        for cells in reader:
            rows.append(Row(line, () if has_hint and line == 1 else tuple(cells)))
            line = reader.line_num + 1
    except csv.Error:
        limit = csv.field_size_limit()
        cause = f"a cell is longer than the limit of {limit:,} characters"
        fault = f"{cause}; is a quotation mark left open?" if mark else cause, line
    reading = DelimitedText(Table(tuple(rows)), lines, separator, mark)
    return replace(reading, fault=fault or _unclosed_mark(reading))


def _unclosed_mark(reading: DelimitedText) -> tuple[str, int] | None:
    """The csv module lets an open quotation mark swallow the rows below it."""
    if not reading.mark:
        return None
    whole = whole_record(reading.separator, reading.mark)
    for row, record in reading.records():
        if row.cells and reading.mark in record and not whole.fullmatch(record):
            return "a quotation mark is not closed, or text follows the closing one", row.line
    return None
