"""Workbooks written as XML, with what Excel writes and openpyxl does not."""

import io

import openpyxl

from ontotrans.files.archives import pack_zip, unpack
from ontotrans.files.reading import InputFile

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_STRINGS = (
    '<Relationship Id="strings" Target="strings.xml" Type="http://schemas.openxmlformats.org/'
    'officeDocument/2006/relationships/sharedStrings"/>'
)


def workbook(rows, after="", strings="", before=""):
    data = io.BytesIO()
    openpyxl.Workbook().save(data)
    parts = unpack(InputFile("empty.xlsx", data.getvalue()))
    links = parts["xl/_rels/workbook.xml.rels"].decode()
    links = links.replace("<Relationship ", _STRINGS + "<Relationship ", 1)
    sheet = f'{before}<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>{after}</worksheet>'
    parts["xl/_rels/workbook.xml.rels"] = links.encode()
    parts["xl/worksheets/sheet1.xml"] = sheet.encode()
    parts["xl/strings.xml"] = f'<sst xmlns="{MAIN}">{strings}</sst>'.encode()
    return pack_zip(parts)


def cell(reference, text):
    return f'<c r="{reference}" t="inlineStr"><is><t>{text}</t></is></c>'
