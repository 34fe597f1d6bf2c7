"""Write a workbook for translators, and read it back, also when it was saved as CSV."""

import io
import re
from collections.abc import Sequence

from ontotrans.errors import InputError
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.header import (
    check_headed_once,
    headed_tables,
    language_column,
    named_column,
    rows_below,
)
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.table import Row
from ontotrans.files.tables.workbook_parts import escaped
from ontotrans.languages.tags import primary_subtag
from ontotrans.review import babelon
from ontotrans.review.exchange.units import Unit
from ontotrans.review.language_pair import LanguagePair

_WIDTHS = (48, 52, 17, 28, 44, 44, 44, 40, 18, 26, 13, 60)
_TEXT_FORMAT = "@"
# What people type into the status column when they do not use its list.
_STATUS_WORDS = {"APPROVED": babelon.OFFICIAL, "": babelon.CANDIDATE}


def write_sheet(units: Sequence[Unit], pair: LanguagePair) -> bytes:
    import openpyxl  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Labels")
    for column, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(_WIDTHS))}{len(units) + 1}"
    choices = DataValidation("list", formula1=f'"{",".join(babelon.STATUSES)}"')
    choices.add(f"C2:C{len(units) + 1}")
    sheet.data_validations.append(choices)

    body, head = WriteOnlyCell(sheet), WriteOnlyCell(sheet)
    # As text, and marked so, `=A1` or `-5` stays text also after a translator has edited it.
    body.number_format, body.quotePrefix = _TEXT_FORMAT, True
    body.alignment = Alignment(wrap_text=True, vertical="top")
    head.font = Font(bold=True)

    def add(texts: Sequence[str], is_header: bool = False) -> None:
        cells = [WriteOnlyCell(sheet, escaped(text) or None) for text in texts]
        for cell in cells:
            cell.data_type = "s"
            cell._style = (head if is_header else body)._style  # type: ignore[attr-defined]
        sheet.append(cells)

    editable = f"Source ({pair.source})", f"Translation ({pair.target})", "Status", "Comment"
    about = "Place", "Doubts", "Other candidates", "Concept", "Property", "ID"
    # New columns go last, since scripts may address the others by their letters.
    add([*editable, *about, "Confidence", "Definition"], True)
    for u in units:
        context = u.place, u.doubts, "\n".join(u.alternatives), u.subject, u.predicate, u.id
        confidence = "" if u.confidence is None else f"{u.confidence:.0%}"
        add([u.source, u.translation, u.status, u.note, *context, confidence, u.definition])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def read_sheet(file: InputFile, pair: LanguagePair) -> list[Unit]:
    source, target = primary_subtag(pair.source), primary_subtag(pair.target)

    def columns(row: Row) -> tuple[int | None, int | None]:
        return (
            language_column(row, pair.source, target),
            language_column(row, pair.target, source),
        )

    def is_header(row: Row) -> bool:
        return None not in columns(row)

    units = []
    tables = headed_tables(read_tables(file, is_header), is_header)
    if not tables:
        cause = f"no header has both 'Source ({pair.source})' and 'Translation ({pair.target})'"
        raise InputError(file.name, cause)
    for table, header in tables:
        source_column, target_column = columns(header)
        id_, status, note = (named_column(header, [name]) for name in ("id", "status", "comment"))
        check_headed_once(header, (source_column, target_column, id_, status), file.name)
        for row in rows_below(table, header, file.name):
            word = re.sub(r"[\s-]+", "_", row.cell(status).upper())
            word = _STATUS_WORDS.get(word, word)
            problem = ""
            if target_column in row.locked | row.not_text:
                problem = "the translation is a formula, a date or a merged cell; type it as text"
            elif word not in babelon.STATUSES:
                problem = (
                    f"the status {row.cell(status)!r} is none of {', '.join(babelon.STATUSES)}"
                )
            texts = row.cell(id_), row.cell(source_column), row.cell(target_column)
            units.append(Unit(*texts, word, row.cell(note), line=row.line, problem=problem))
    return units
