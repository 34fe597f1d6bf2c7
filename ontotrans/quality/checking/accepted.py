"""The findings that a team has accepted in a file, or decided in a review."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.changes import Reads
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reading import read_input
from ontotrans.files.tables.header import column_names, headed_tables, named_column, rows_below
from ontotrans.files.tables.quoting import tsv_for_spreadsheets
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.table import Row
from ontotrans.files.writing import write_files
from ontotrans.languages.tags import tag_matches
from ontotrans.quality.checking.findings import CHECKS, Finding
from ontotrans.quality.checking.pairs import plain

_REQUIRED_COLUMNS = ("check", "concept")
# The texts are among them, so that a label is looked at again once it changes.
_KEY_COLUMNS = (*_REQUIRED_COLUMNS, "property", "language", "source", "label")
_COLUMNS = (*_KEY_COLUMNS, "comment")

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Accepted:
    rows: Sequence[Cells] = ()
    columns: Sequence[str] = _COLUMNS

    def new_among(self, findings: Iterable[Finding]) -> list[Finding]:
        rows = _by_place(self.rows)
        return [
            found
            for found in findings
            if not any(_covers(row, asdict(found)) for row in rows[_place(asdict(found))])
        ]

    def mended(
        self, findings: Iterable[Finding], checks: Collection[str], language: str
    ) -> list[Cells]:
        """The rows that accept nothing any more, as far as a run of these checks can tell."""
        found = _by_place(map(asdict, findings))
        return [
            row
            for row in self.rows
            if _place(row)[0] in checks
            and _concerns(row, language)
            and not any(_covers(row, cells) for cells in found[_place(row)])
        ]

    def updated(self, new: Iterable[Finding], mended: Iterable[Cells]) -> "Accepted":
        gone = set(map(id, mended))
        kept = [row for row in self.rows if id(row) not in gone]
        added = [
            {column: _value(asdict(found), column) for column in _KEY_COLUMNS} for found in new
        ]
        return replace(self, rows=[*kept, *added])

    def write(self, path: Path, reads: Reads | None = None) -> None:
        if plain_name(path.name).suffix.lower() in (".csv", ".xlsx"):
            raise OutputError(f"{path}: accepted findings are written as TSV; name it FILE.tsv")
        records = [self.columns, *([row.get(c, "") for c in self.columns] for row in self.rows)]
        write_files({path: compress_for(path, tsv_for_spreadsheets(records))}, reads)


def read_accepted(path: Path) -> Accepted:
    file = read_input(path)
    tables = [table for table in read_tables(file, _is_header) if table.filled_rows]
    if not tables:
        return Accepted()
    headed = headed_tables(tables, _is_header)
    if not headed:
        cause = "this is no file of accepted findings: its header lacks 'check' or 'concept'"
        raise InputError(file.name, cause, tables[0].filled_rows[0].line)
    table, header = headed[0]
    columns = column_names(header, _COLUMNS)
    rows = []
    for row in rows_below(table, header, file.name):
        cells = {name: row.cell(index) for index, name in enumerate(columns)}
        if _value(cells, "check") not in CHECKS:
            cause = f"the check {cells['check']!r} is none of {', '.join(CHECKS)}"
            raise InputError(file.name, cause, row.line)
        if not cells["concept"]:
            raise InputError(file.name, "no concept; --skip leaves out a whole check", row.line)
        rows.append(cells)
    return Accepted(rows, list(dict.fromkeys([*columns, *_COLUMNS])))


def _is_header(row: Row) -> bool:
    return all(named_column(row, [name]) is not None for name in _REQUIRED_COLUMNS)


def _value(cells: Cells, column: str) -> str:
    value = plain(cells.get(column, ""))
    return value.lower() if column in ("check", "language") else value


def _place(cells: Cells) -> tuple[str, str]:
    return _value(cells, "check"), _value(cells, "concept")


def _by_place(rows: Iterable[Cells]) -> dict[tuple[str, str], list[Cells]]:
    places: dict[tuple[str, str], list[Cells]] = defaultdict(list)
    for row in rows:
        places[_place(row)].append(row)
    return places


def _covers(row: Cells, found: Cells) -> bool:
    """An empty cell stands for anything."""
    return all(_value(row, column) in ("", _value(found, column)) for column in _KEY_COLUMNS)


def _concerns(row: Cells, language: str) -> bool:
    """One file serves the runs for several languages, and each looks at SKOS in all of them."""
    tag = _value(row, "language")
    return _value(row, "check").startswith("skos") or tag_matches(tag, language)
