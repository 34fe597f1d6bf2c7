"""The XML files inside an xlsx workbook, and how they spell places and text."""

import posixpath
import re
from collections.abc import Iterator

from ontotrans.errors import InputError
from ontotrans.files.archives import unpack
from ontotrans.files.encoding import decode
from ontotrans.files.reading import InputFile
from ontotrans.files.xml import Element, parse_xml

WORKBOOK = "xl/workbook.xml"

_LINKS = "xl/_rels/workbook.xml.rels"
# How a cell holds a character that XML cannot. NUL and the surrogates are left as they are.
_ESCAPE = re.compile(r"_x(?!0000|[Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,9})")


class WorkbookParts:
    def __init__(self, file: InputFile) -> None:
        self.name = file.name
        self.contents = unpack(file)
        self.workbook = self.parse(WORKBOOK)
        self._links = {link.get("Id"): link for link in self.parse(_LINKS)}

    def parse(self, part: str) -> Element:
        if part not in self.contents:
            raise InputError(self.name, f"the workbook cannot be read: it lacks {part}")
        name = f"{self.name}/{part}"
        return parse_xml(decode(self.contents[part], name).text, name)

    def sheets(self) -> dict[str, str]:
        """The title of each part that holds cells, in the workbook's order."""
        titles = {}
        for sheet in self.workbook.iterfind("{*}sheets/{*}sheet"):
            ids = (str(value) for key, value in sheet.attrib.items() if str(key).endswith("}id"))
            link = self._links.get(next(ids, ""))
            if link is None:
                cause = f"the workbook cannot be read: it lacks the sheet {sheet.get('name')!r}"
                raise InputError(self.name, cause)
            if link.get("Type", "").endswith("/worksheet"):
                titles[_part(link)] = sheet.get("name") or "untitled"
        return titles

    def shared(self, kind: str) -> Element | None:
        """The part that serves all sheets: `styles` or `sharedStrings`."""
        links = (link for link in self._links.values() if link.get("Type", "").endswith(kind))
        part = next(map(_part, links), "")
        return self.parse(part) if part in self.contents else None


def _part(link: Element) -> str:
    return posixpath.normpath(posixpath.join("xl", link.get("Target", ""))).lstrip("/")


def numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(float(row.get("r", "0"))) or number + 1
        yield number, row


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """The row's cells, each with the index of its column."""
    column = -1
    for cell in row.iterchildren("{*}c"):
        reference = cell.get("r")
        column = place_of(reference)[1] if reference else column + 1
        yield column, cell


def place_of(reference: str) -> tuple[int, int]:
    """`C7` gives the row's number 7 and the column's index 2."""
    match = _REFERENCE.fullmatch(reference.upper())
    if not match:
        raise ValueError(f"{reference[:20]!r} names no cell")
    column = 0
    for letter in match[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]), column - 1


def escaped(text: str) -> str:
    """Escapes the text, since a spreadsheet would show the label `a_x0041_` as `aA`."""
    return _LIKE_AN_ESCAPE.sub("_x005F_", text)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text.replace("_x000D_\n", "\n"))
