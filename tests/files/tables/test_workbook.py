import contextlib
import datetime
import io
import random
import re

import openpyxl
import pytest

from ontotrans import InputError
from ontotrans.files.archives import pack_zip, unpack
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.workbook import read_workbook
from ontotrans.files.tables.workbook_editing import with_cells
from tests.files.tables.workbooks import cell, workbook

VALUES = ["Cash", " a\nb ", "Größe", 7, -2.5, 1e-9, True, None, datetime.datetime(2024, 3, 1)]


def rows_in(data):
    return read_workbook(InputFile("a.xlsx", data))[0].rows


def random_workbook(seed):
    chance, book, data = random.Random(seed), openpyxl.Workbook(), io.BytesIO()
    for _ in range(30):
        book.active.cell(chance.randint(1, 12), chance.randint(1, 30), chance.choice(VALUES))
    book.active.merge_cells("B2:D5")
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("seed", range(5))
def test_the_cells_are_those_that_openpyxl_reads(seed):
    data = random_workbook(seed)
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    theirs = {(c.row, c.column): str(c.value) for row in sheet for c in row if c.value is not None}
    ours = {(r.line, i): text for r in rows_in(data) for i, text in enumerate(r.cells, 1) if text}
    assert ours == theirs


def test_shared_and_styled_text_escapes_and_results_of_formulas_are_read():
    strings = (
        "<si><r><t>Net </t></r><r><rPr><b/></rPr><t>cash</t></r><rPh><t>x</t></rPh></si>"
        "<si><t>two_x000D_\nlines, a_x005F_x0041_</t></si>"
    )
    cells = '<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><f>A1</f><v>Net cash</v></c>'
    [row] = rows_in(workbook(f"<row>{cells}</row>", strings=strings))
    assert (row.cells, row.locked) == (("Net cash", "two\nlines, a_x0041_", "Net cash"), {2})


def test_text_that_looks_like_an_escape_is_written_as_text():
    file = InputFile("a.xlsx", workbook(f"<row>{cell('A1', 'en')}</row>"))
    [row] = rows_in(with_cells(file, {"Sheet": {1: {1: "a_x0041_"}}}))
    assert row.cells == ("en", "a_x0041_")


def test_the_empty_cells_of_a_vast_area_are_not_made():
    rows = f'<row r="1">{cell("A1", "en")}</row><row r="1048576">{cell("XFD1048576", "x")}</row>'
    merged = '<mergeCells><mergeCell ref="B1:XFC1048576"/></mergeCells>'
    assert [(r.line, r.width) for r in rows_in(workbook(rows, merged))] == [(1, 1), (2**20, 2**14)]


def test_a_damaged_workbook_is_read_or_refused_and_never_crashes():
    whole = random_workbook(0)
    parts = unpack(InputFile("a.xlsx", whole))
    names = [name for name in parts if re.search("sheet1|workbook|styles", name)]
    for seed in range(150):
        chance = random.Random(seed)
        name, place = chance.choice(names), chance.randrange(len(whole))
        values = re.finditer(rb'(?<==")[^"]*|(?<=<v>)[^<]*', parts[name])
        start, end = chance.choice(list(values)).span()
        value = chance.choice([b"", b"-1", b"x", b"s", b"1e999", b"nan", b"A0:", b"9" * 30])
        for data in (
            pack_zip(parts | {name: parts[name][:start] + value + parts[name][end:]}),
            whole[:place] + chance.randbytes(2) + whole[place + 2 :],
        ):
            with contextlib.suppress(InputError):
                read_workbook(file := InputFile("a.xlsx", data))
                assert with_cells(file, {"Sheet": {2: {40: "x"}}}).startswith(b"PK")
