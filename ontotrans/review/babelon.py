"""Read and write Babelon TSV. Unknown columns survive, and unchanged rows keep their bytes."""

import codecs
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.tables.delimited import DelimitedText, read_delimited
from ontotrans.files.tables.header import (
    check_headed_once,
    column_names,
    find_header,
    named_column,
    rows_below,
)
from ontotrans.files.tables.quoting import quote
from ontotrans.files.tables.table import Row, Table
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.text import portable, writable
from ontotrans.languages.tags import primary_subtag, usual_tag
from ontotrans.review.remarks import Remarks, parse_remarks

REQUIRED_COLUMNS = ("subject_id", "predicate_id", "source_language", "source_value")
COLUMNS = (
    *REQUIRED_COLUMNS,
    "translation_language",
    "translation_value",
    "translation_status",
    "translation_confidence",
    "translator",
    "translator_expertise",
    "comment",
)

NOT_TRANSLATED = "NOT_TRANSLATED"
CANDIDATE = "CANDIDATE"
UNDER_REVIEW = "UNDER_REVIEW"
OFFICIAL = "OFFICIAL"
STATUSES = (NOT_TRANSLATED, CANDIDATE, UNDER_REVIEW, OFFICIAL)  # from least to most settled
ALGORITHM = "ALGORITHM"

# Subject, predicate, source value and target language.
_FIRST_HYBRID = "ontotrans (hybrid with "
_NO_MODEL = ("ontotrans (memory)", "ontotrans (glossary)", "ontotrans (copy)")

Key = tuple[str, str, str, str]


def plain(text: str) -> str:
    """The same for texts that differ only in spacing or Unicode form."""
    return " ".join(writable(text).split())


def row_key(subject: str, predicate: str, source: str, language: str) -> Key:
    return subject.strip(), predicate.strip(), plain(source), language.strip().lower()


def digest(parts: Iterable[str], length: int) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:length]


@dataclass(frozen=True)
class ReviewRow:
    cells: Mapping[str, str]
    record: str | None = field(default=None, compare=False)  # all the cells as the file has them

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def changed(self, remarks: Remarks | None = None, **cells: str) -> "ReviewRow":
        """The row itself if nothing differs."""
        if remarks is not None and remarks != self.remarks:
            cells["comment"] = remarks.render()
        is_same = all(self[column] == text.strip() for column, text in cells.items())
        return self if is_same else ReviewRow({**self.cells, **cells})

    @cached_property
    def key(self) -> Key:
        return row_key(
            self["subject_id"], self["predicate_id"], self["source_value"], self.language
        )

    @cached_property
    def revision(self) -> str:
        """Changes whenever a cell does, but for the confidence, which nobody decides."""
        cells = (cell for cell in self.cells.items() if cell[0] != "translation_confidence")
        return digest(sorted([f"{name}\t{text}" for name, text in cells if text]), 8)

    @property
    def language(self) -> str:
        return usual_tag(self["translation_language"])

    @property
    def source_language(self) -> str:
        return usual_tag(self["source_language"])

    @cached_property
    def translation(self) -> str:
        text = writable(self["translation_value"]).strip()
        # Other tools fill the cell of an untranslated row.
        is_filler = self.status == NOT_TRANSLATED and text in (NOT_TRANSLATED, self["source_value"])
        return "" if is_filler else text

    @cached_property
    def status(self) -> str:
        return self["translation_status"].upper().replace(" ", "_")

    @cached_property
    def remarks(self) -> Remarks:
        return parse_remarks(self["comment"])

    @property
    def is_approved(self) -> bool:
        return self.status == OFFICIAL and bool(self.translation)

    @property
    def is_persons_work(self) -> bool:
        """Whether a person wrote, took up or approved the translation."""
        is_machines = self["translator_expertise"].upper() == ALGORITHM
        return bool(self.translation) and not (self.status == CANDIDATE and is_machines)

    @property
    def confidence(self) -> float | None:
        try:
            value = float(self["translation_confidence"].replace(",", "."))
        except ValueError:
            return None
        return value if 0 <= value <= 1 else None

    @property
    def has_key(self) -> bool:
        """False for a line that is about no label, such as a total below the table."""
        return all(self.key[:3])

    @cached_property
    def is_live(self) -> bool:
        """Whether the ontology needs this translation."""
        is_skipped = self.remarks.skipped and not self.is_persons_work
        return self.has_key and not (self.remarks.is_removed or is_skipped)

    def is_in_pair(self, source: str, target: str) -> bool:
        """A row that names no languages is in every pair."""
        tag = target.lower()
        return (
            self.has_key
            and self.language.lower() in (tag, f"{tag}-{tag}", "")
            and primary_subtag(self.source_language) in (primary_subtag(source), "")
        )

    @property
    def is_open(self) -> bool:
        return self.is_live and not self.is_approved


@dataclass(frozen=True)
class ReviewFile:
    rows: Sequence[ReviewRow] = ()
    columns: Sequence[str] = COLUMNS
    preamble: str = ""  # what stands above the header
    newline: str = "\n"

    def with_rows(self, rows: Sequence[ReviewRow]) -> "ReviewFile":
        """A column is added only when a row fills it."""
        rows = _with_one_kind_of_confidence(rows)
        used = {c for row in rows if row.record is None for c, text in row.cells.items() if text}
        columns = list(dict.fromkeys([*self.columns, *(c for c in COLUMNS if c in used)]))
        columns += sorted(used.difference(columns))
        written = [_recorded(row, columns) if row.record is None else row for row in rows]
        return replace(self, rows=written, columns=columns)

    def render(self) -> bytes:
        width = len(self.columns)
        records = (
            _record(row.cells.get(column, "") for column in self.columns)
            if row.record is None
            else row.record + "\t" * (width - len(row.cells))
            for row in self.rows
        )
        text = self.preamble + self.newline.join([_record(self.columns), *records, ""])
        return text.encode(errors="backslashreplace")  # a translator may be named after a file

    def ids(self) -> list[str]:
        """For each row a short name that outlasts edits and reordering."""
        seen: Counter[Key] = Counter()
        ids = []
        for row in self.rows:
            seen[row.key] += 1
            ids.append(digest((*row.key, str(seen[row.key])), 12))
        return ids


def _record(cells: Iterable[str]) -> str:
    return "\t".join(quote(cell, "\t") if cell else "" for cell in cells)


def _with_one_kind_of_confidence(rows: Sequence[ReviewRow]) -> Sequence[ReviewRow]:
    """The first hybrid gave the chance of an exact match, and later ones that of being acceptable.

    The two cannot be compared, so the old figures go once a new one is written.
    """
    rated = (row for row in rows if row.record is None and row["translation_confidence"])
    if all(row["translator"].startswith((_FIRST_HYBRID, *_NO_MODEL)) for row in rated):
        return rows
    return [
        row.changed(translation_confidence="")
        if row["translator"].startswith(_FIRST_HYBRID) and row["translation_confidence"]
        else row
        for row in rows
    ]


def _recorded(row: ReviewRow, columns: Sequence[str]) -> ReviewRow:
    cells = {column: row.cells.get(column, "") for column in columns}
    return ReviewRow(cells, _record(cells.values()))


def is_review_header(row: Row) -> bool:
    return all(named_column(row, [name]) is not None for name in REQUIRED_COLUMNS)


def rows_of(
    table: Table, header: Row, name: str, records: Mapping[int, str] | None = None
) -> Iterator[tuple[int, ReviewRow]]:
    """Each row with its line. `records` are the rows' texts, by line."""
    check_headed_once(header, (named_column(header, [known]) for known in COLUMNS), name)
    columns = column_names(header, COLUMNS)
    for row in rows_below(table, header, name):
        cells = dict(zip(columns, row.cells, strict=False))
        for column in ("source_value", "translation_value"):
            check_label_length(cells.get(column, ""), name, row.line)
        # A list's labels serve as its ids. An IRI is another one in another normal form.
        if "://" not in cells.get("subject_id", "://"):
            cells["subject_id"] = portable(cells["subject_id"])
        yield row.line, ReviewRow(cells, records.get(row.line) if records else None)


def read_review_file(path: Path) -> ReviewFile:
    """The file's rows; none if it does not exist yet."""
    return parse_review_file(read_input(path)) if path.is_file() else ReviewFile()


def parse_review_file(file: InputFile) -> ReviewFile:
    if is_workbook(file.data):
        raise InputError(file.name, "a review file is TSV; `ontotrans import` reads a workbook")
    text = read_delimited(decode(file.data, file.name).text, file.name, is_review_header)
    filled = text.table.filled_rows
    if not filled:
        return ReviewFile()
    if conflict := next((row for row in filled if row.cell(0).startswith("<<<<<<< ")), None):
        raise InputError(file.name, "a merge conflict is not resolved", conflict.line)
    header = find_header(text.table, is_review_header)
    if header is None:
        cause = f"this is no review file: its header lacks one of {', '.join(REQUIRED_COLUMNS)}"
        raise InputError(file.name, cause, filled[0].line)
    columns, records = column_names(header, COLUMNS), _records(text, len(header.cells))
    rows = [row for _, row in rows_of(text.table, header, file.name, records)]
    # Without its byte order mark, the spreadsheet that wrote the file would misread it.
    mark = "\ufeff" if file.data.startswith(codecs.BOM_UTF8) else ""
    newline = "\r\n" if text.lines[header.line - 1].endswith("\r\n") else "\n"
    above = [row for row in text.table.rows if row.line < header.line]
    if text.lines[0].lstrip('"').startswith("sep="):  # it would no longer be true
        del above[:1]
    preamble = "".join(records.get(row.line, _record(row.cells)) + newline for row in above)
    return ReviewFile((), columns, mark + preamble, newline).with_rows(rows)


def _records(text: DelimitedText, width: int) -> dict[int, str]:
    """By line, the text of those rows that can be written back as they are."""
    if (text.separator, text.mark) != ("\t", '"'):
        return {}
    fitting = ((row, record) for row, record in text.records() if len(row.cells) <= width)
    return {row.line: record.rstrip("\r\n") for row, record in fitting}
