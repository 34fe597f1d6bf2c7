"""Rows of text, whichever kind of file they came from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts in the file, or its number in the sheet
    cells: tuple[str, ...]
    locked: frozenset[int] = frozenset()  # merged cells and formulas
    not_text: frozenset[int] = frozenset()  # dates, truth values, formulas with no stored result

    def cell(self, column: int | None) -> str:
        """The cell without the spaces around it; empty if the row has no such column."""
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of columns up to the last one that holds something."""
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    sheet: str | None = None

    @property
    def filled_rows(self) -> list[Row]:
        return [row for row in self.rows if row.width]
