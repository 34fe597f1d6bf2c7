"""The ratings file: TSV with a row for each rater, system and label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import read_input
from ontotrans.files.tables.header import column_names, headed_tables, named_column, rows_below
from ontotrans.files.tables.quoting import tsv_for_spreadsheets
from ontotrans.files.tables.reading import read_tables
from ontotrans.files.tables.table import Row
from ontotrans.review.babelon import plain

CLASSES = {"A": "Acceptable", "C": "Can easily be fixed", "N": "None of both"}
ERRORS = ("article", "omission", "compound", "inflection", "word choice")
PERSON, MODEL = "person", "model"

_TEXTS = ("rater", "system", "subject_id", "predicate_id", "source_value", "translation_value")
_REQUIRED = (*_TEXTS, "rating")
_COLUMNS = (*_REQUIRED, "seconds", "errors", "labelled_by")
# A year. The report's plots cannot be scaled to any number.
_MOST_SECONDS = 365 * 24 * 3600

# Subject, predicate, source and translation: what a rater is shown.
Item = tuple[str, str, str, str]


@dataclass(frozen=True, slots=True)
class Rating:
    rater: str
    system: str
    item: Item
    rating: str
    seconds: float | None = None
    errors: tuple[str, ...] = ()
    labelled_by: str = PERSON
    other_cells: tuple[tuple[str, str], ...] = ()  # of columns that someone added to the file


def rater_key(name: str) -> str:
    """The same for "Rater1" and "rater 1"."""
    return "".join(filter(str.isalnum, name.casefold())) or name


def render_ratings(ratings: Sequence[Rating]) -> bytes:
    added = list(dict.fromkeys(name for r in ratings for name, _ in r.other_cells))

    def record(r: Rating) -> tuple[str, ...]:
        seconds = "" if r.seconds is None else f"{r.seconds:.3f}"
        ours = r.rater, r.system, *r.item, r.rating, seconds, "|".join(r.errors), r.labelled_by
        return *ours, *(dict(r.other_cells).get(name, "") for name in added)

    return tsv_for_spreadsheets([(*_COLUMNS, *added), *map(record, ratings)])


def read_ratings(path: Path) -> list[Rating]:
    def is_header(row: Row) -> bool:
        return all(named_column(row, [name]) is not None for name in _REQUIRED)

    file = read_input(path)
    headed = headed_tables(read_tables(file, is_header), is_header)
    if not headed:
        cause = f"this is no ratings file: its header lacks one of {', '.join(_REQUIRED)}"
        raise InputError(file.name, cause, 1)
    table, header = headed[0]
    columns = column_names(header, _COLUMNS)
    ratings = []
    for row in rows_below(table, header, file.name):
        cells = {name: row.cell(column) for column, name in enumerate(columns)}
        try:
            ratings.append(_rating(dict.fromkeys(_COLUMNS, "") | cells))
        except ValueError as error:
            raise InputError(file.name, str(error), row.line) from error
    return ratings


def _rating(cells: dict[str, str]) -> Rating:
    rater, system, subject, predicate, source, translation = (plain(cells[name]) for name in _TEXTS)
    names = {name.upper(): code for code, name in CLASSES.items()}
    code = names.get(cells["rating"].upper(), cells["rating"].upper())
    errors = tuple(filter(None, (part.strip().lower() for part in cells["errors"].split("|"))))
    labelled_by = cells["labelled_by"].lower() or PERSON
    if not rater:
        raise ValueError("the rater is missing")
    for name, values, allowed in (
        ("rating", [code], CLASSES),
        ("error", errors, ERRORS),
        ("labelled_by", [labelled_by], (PERSON, MODEL)),
    ):
        if odd := [value for value in values if value not in allowed]:
            raise ValueError(f"{name} {odd[0]!r} is none of {', '.join(allowed)}")
    item = subject, predicate, source, translation
    seconds = _seconds(cells["seconds"])
    others = tuple((name, text) for name, text in cells.items() if name not in _COLUMNS)
    return Rating(rater, system, item, code, seconds, errors, labelled_by, others)


def _seconds(cell: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < _MOST_SECONDS:
        raise ValueError(f"{cell!r} is no number of seconds")
    return round(seconds, 3)
