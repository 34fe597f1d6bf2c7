"""Write a review file's rows in the format that the output's name asks for."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.languages import language_for
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.details import read_details
from ontotrans.review.exchange.sheet import write_sheet
from ontotrans.review.exchange.tmx import write_tmx
from ontotrans.review.exchange.units import travelling_pair, unit_for
from ontotrans.review.exchange.xliff import write_xliff
from ontotrans.review.influence import most_useful
from ontotrans.review.store import ReviewStore


@dataclass(frozen=True)
class Exported:
    rows: int
    file: Path
    notices: tuple[str, ...]


def export_rows(
    review: Path,
    output: Path,
    target: str | None,
    only_open: bool,
    version: str,
    useful: int | None = None,
) -> Exported:
    """With `useful`, only that many open rows, the most useful first."""
    suffix = plain_name(output.name).suffix.lower()
    if suffix not in (".xlf", ".xliff", ".xlsx", ".tmx") or same_file(review, output):
        raise OutputError(f"{output}: name it .xlf, .xliff, .xlsx or .tmx, which sets the format")
    if suffix == ".tmx" and (only_open or useful):
        raise OutputError(f"{output}: a TMX memory holds the approved rows, and no open ones")
    check_writable(output)
    store, details = ReviewStore(review), read_details(review)
    pair = travelling_pair(store.file, review, target)

    def is_wanted(row: ReviewRow) -> bool:
        if suffix == ".tmx":
            return row.is_approved
        return row.is_open if only_open else row.is_live

    rows = {id_: row for id_, row in store.rows.items() if pair.includes(row)}
    if useful:
        ids = list(islice(most_useful(rows, language_for(pair.source)), useful))
    else:
        ids = [id_ for id_, row in rows.items() if is_wanted(row)]
    units = [unit_for(id_, rows[id_], details.of(rows[id_])) for id_ in ids]
    if not units:
        lacking = "approved" if suffix == ".tmx" else "left to review"
        raise InputError(review, f"there is nothing to export: no row is {lacking}")
    if suffix == ".tmx":
        data = write_tmx(units, pair, version)
    elif suffix == ".xlsx":
        data = write_sheet(units, pair)
    else:
        data = write_xliff(units, pair, review.name)
    write_files({output: compress_for(output, data)})
    return Exported(len(units), output, (*pair.notices, *details.notices))
