"""Read xlsx workbooks.

Only the cells that hold something are read. openpyxl makes an object for every cell of the used
or merged area, so a small file with one note in a far corner would fill the memory.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace

from ontotrans.errors import InputError
from ontotrans.files.limits import check_sheet_cells, check_unpacked_size
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.table import Row, Table
from ontotrans.files.tables.workbook_parts import (
    WORKBOOK,
    WorkbookParts,
    numbered_cells,
    numbered_rows,
    place_of,
    unescaped,
)
from ontotrans.files.xml import Element

_LONGEST_FORMAT = 255  # as in Excel


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK") and WORKBOOK.encode() in data


def read_workbook(file: InputFile) -> list[Table]:
    parts = WorkbookParts(file)
    try:
        reader = _SheetReader(parts)
        return [reader.table(parts.parse(part), title) for part, title in parts.sheets().items()]
    except (ValueError, IndexError, OverflowError) as error:
        raise InputError(file.name, f"the workbook cannot be read: {error}") from error


class _SheetReader:
    def __init__(self, parts: WorkbookParts) -> None:
        strings = parts.shared("sharedStrings")
        settings = parts.workbook.find("{*}workbookPr")
        self._name = parts.name
        self._strings = [] if strings is None else list(map(_rich_text, strings.iter("{*}si")))
        self._date_styles = _date_styles(parts.shared("styles"))
        self._is_from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._cells = self._characters = 0

    def table(self, sheet: Element, title: str) -> Table:
        rows = {number: self._row(number, row) for number, row in numbered_rows(sheet)}
        for number, columns in self._merged(sheet, rows).items():
            row = rows[number]
            cells = tuple("" if i in columns else text for i, text in enumerate(row.cells))
            rows[number] = replace(row, cells=cells, locked=row.locked | columns)
        return Table(tuple(rows[number] for number in sorted(rows)), title)

    def _row(self, number: int, row: Element) -> Row:
        texts, formulas, not_text = {}, set(), set()
        for column, cell in numbered_cells(row):
            text, is_text = self._value(cell)
            if text:
                texts[column] = text
            if cell.find("{*}f") is not None:
                formulas.add(column)
            if not is_text or (column in formulas and not text):
                not_text.add(column)
        width = max(texts, default=-1) + 1
        self._count(width, number)
        # Many cells can refer to one long text.
        self._characters += sum(map(len, texts.values()))
        check_unpacked_size(self._characters, self._name)
        cells = tuple([texts.get(column, "") for column in range(width)])
        return Row(number, cells, frozenset(formulas), frozenset(not_text))

    def _value(self, cell: Element) -> tuple[str, bool]:
        """The text, and whether it is more than a date, a truth value or an error."""
        kind, value = cell.get("t", "n"), cell.findtext("{*}v") or ""
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterchildren("{*}is"))), True
        if not value or kind == "str":
            return unescaped(value), True
        if kind == "s":
            return self._strings[int(value)], True
        if kind != "n":
            return (str(value in ("1", "true")) if kind == "b" else value), False
        number = int(value) if value.lstrip("-").isdecimal() else float(value)
        if cell.get("s", "0") in self._date_styles:
            return self._date(number), False
        return str(number), True

    def _date(self, days: float) -> str:
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

        try:
            return str(from_excel(days, MAC_EPOCH if self._is_from_1904 else WINDOWS_EPOCH))
        except (OverflowError, ValueError):
            return str(days)

    def _merged(self, sheet: Element, rows: dict[int, Row]) -> dict[int, set[int]]:
        """By row, the cells that another covers, up to the column that a translation may get."""
        numbers = sorted(rows)
        width = max((len(row.cells) for row in rows.values()), default=0)
        covered: dict[int, set[int]] = defaultdict(set)
        for area in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
            corners = area.get("ref", "").split(":")
            (top, left), (bottom, right) = place_of(corners[0]), place_of(corners[-1])
            columns = range(left, min(right, width) + 1)
            its_rows = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            self._count(len(its_rows) * max(len(columns), 1), top)
            for number in its_rows:
                covered[number].update(columns[1:] if number == top else columns)
        return covered

    def _count(self, cells: int, line: int) -> None:
        self._cells += cells
        check_sheet_cells(self._cells, self._name, line)


def _rich_text(element: Element) -> str:
    """The text, without the phonetic guides that Japanese may carry."""
    runs = [*element.iterchildren("{*}t"), *element.iterfind("{*}r/{*}t")]
    return unescaped("".join(run.text or "" for run in runs))


def _date_styles(styles: Element | None) -> set[str]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format  # slow to import

    if styles is None:
        return set()
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = BUILTIN_FORMATS | {int(f.get("numFmtId", "0")): f.get("formatCode", "") for f in own}
    dates = {id_ for id_, code in formats.items() if is_date_format(code[:_LONGEST_FORMAT])}
    ids = (int(style.get("numFmtId", "0")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, id_ in enumerate(ids) if id_ in dates}
