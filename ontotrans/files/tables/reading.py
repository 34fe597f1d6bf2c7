"""Read any table file."""

from collections.abc import Callable

from ontotrans.files.encoding import decode
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.delimited import read_delimited
from ontotrans.files.tables.table import Row, Table
from ontotrans.files.tables.workbook import is_workbook, read_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx")


def read_tables(file: InputFile, is_header: Callable[[Row], bool]) -> list[Table]:
    """One table for each sheet; a text file has one."""
    if is_workbook(file.data):
        return read_workbook(file)
    return [read_delimited(decode(file.data, file.name).text, file.name, is_header).table]
