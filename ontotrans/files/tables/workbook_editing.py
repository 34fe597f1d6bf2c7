"""Set cells in an xlsx workbook.

Cells are set in the sheet's XML. Saving through openpyxl would drop charts, images and the
stored results of formulas.
"""

import re
from collections.abc import Mapping

from lxml import etree

from ontotrans.files.archives import pack_zip
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.workbook_parts import (
    WorkbookParts,
    escaped,
    numbered_cells,
    numbered_rows,
    place_of,
)
from ontotrans.files.xml import XML_SPACE, Element


def with_cells(file: InputFile, cells: Mapping[str, Mapping[int, Mapping[int, str]]]) -> bytes:
    """The workbook with new text, given by sheet, row number and column index."""
    parts = WorkbookParts(file)
    changed = {}
    for part, title in parts.sheets().items():
        if rows := cells.get(title):
            root = parts.parse(part)
            _set_cells(root, rows)
            changed[part] = etree.tostring(root, encoding="UTF-8", standalone=True)
    return pack_zip(parts.contents | changed)


def _set_cells(sheet: Element, rows: Mapping[int, Mapping[int, str]]) -> None:
    from openpyxl.utils import get_column_letter  # slow to import

    number = 0
    for number, row in numbered_rows(sheet):
        for column, text in rows.get(number, {}).items():
            row.attrib.pop("spans", "")
            _set_text(_cell(row, column, f"{get_column_letter(column + 1)}{number}"), text)
    dimension = sheet.find("{*}dimension")
    if dimension is not None:
        corners = re.findall(r"[A-Z]{1,3}\d{1,9}", dimension.get("ref", ""))
        columns = [place_of(corner)[1] for corner in corners]
        last = max([*columns, *(column for row in rows.values() for column in row)])
        dimension.set("ref", f"A1:{get_column_letter(last + 1)}{number}")


def _cell(row: Element, column: int, reference: str) -> Element:
    """The cell in that column. A new one takes the style of the cell to its left."""
    new = row.makeelement(row.tag.removesuffix("row") + "c", {"r": reference})
    position = 0
    for current, cell in numbered_cells(row):
        if current == column:
            return cell
        if current > column:
            break
        position += 1
        new.set("s", cell.get("s", "0"))
    row.insert(position, new)
    return new


def _set_text(cell: Element, text: str) -> None:
    namespace = cell.tag.removesuffix("c")
    for child in list(cell):
        cell.remove(child)
    cell.set("t", "inlineStr")  # always text, even if it starts with "="
    inline = etree.SubElement(cell, namespace + "is")
    etree.SubElement(inline, namespace + "t", {XML_SPACE: "preserve"}).text = escaped(text)
