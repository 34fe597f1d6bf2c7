"""How CSV and TSV put quotation marks around a cell."""

import re
from collections.abc import Iterable

# A spreadsheet takes a cell for a formula if it starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")


def quote(value: str, separator: str) -> str:
    # Inside a TSV cell a quotation mark is safe for readers with and without quoting rules.
    has_mark = value.lstrip().startswith('"') if separator == "\t" else '"' in value
    if has_mark or value.startswith(" ") or separator in value or "\n" in value or "\r" in value:
        return enclosed(value, '"')
    return value


def enclosed(value: str, mark: str) -> str:
    return mark + value.replace(mark, mark * 2) + mark


def as_text(value: str) -> str:
    """No formula to a spreadsheet. Unlike the usual apostrophe, a space is lost on reading."""
    return " " + value if value.lstrip("\t\r\n").startswith(_FORMULA_STARTS) else value


def tsv_for_spreadsheets(records: Iterable[Iterable[str]]) -> bytes:
    lines = ("\t".join(quote(as_text(cell), "\t") for cell in cells) + "\n" for cells in records)
    return "".join(lines).encode(errors="backslashreplace")


def quoted_cell(mark: str) -> str:
    """Returns a regular expression, not the cell itself."""
    return f" *{mark}[^{mark}]*(?:{mark}{mark}[^{mark}]*)*{mark}"


def whole_record(separator: str, mark: str) -> re.Pattern[str]:
    """Matches a row in which each quotation mark that opens a cell also closes it."""
    separator = re.escape(separator)
    cell = f"(?:{quoted_cell(mark)} *|(?! *{mark})[^{separator}\r\n]*)"
    return re.compile(f"{cell}(?:{separator}{cell})*[\r\n]*")
