"""Take a translator's file into the review file, without undoing what was decided meanwhile."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.xml import looks_like_xml, parse_xml
from ontotrans.review import babelon, decisions
from ontotrans.review.babelon import ReviewRow, plain
from ontotrans.review.details import Details, read_details
from ontotrans.review.exchange.sheet import read_sheet
from ontotrans.review.exchange.units import Ticket, Unit, known_status, read_ticket, travelling_pair
from ontotrans.review.exchange.xliff import read_xliff
from ontotrans.review.language_pair import LanguagePair
from ontotrans.review.store import ReviewStore, replacing

_rank = babelon.STATUSES.index


@dataclass(frozen=True)
class Trust:
    translator: str
    approve: bool = False  # every returned translation
    overwrite: bool = False  # also approved rows, and those edited since the export


@dataclass
class Imported:
    edited: int = 0
    confirmed: int = 0  # the same text, with a higher status or a comment
    unchanged: int = 0
    conflicts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notices: tuple[str, ...] = ()


class _ConflictError(Exception):
    pass


def import_rows(review: Path, returned: Path, target: str | None, trust: Trust) -> Imported:
    store, details, file = ReviewStore(review), read_details(review), read_input(returned)
    pair = travelling_pair(store.file, review, target)
    result = Imported(notices=pair.notices)
    new: dict[str, ReviewRow] = {}
    matched = list(_matched(_units(file, pair), store, pair))
    if not any(ids for _, ids in matched):
        raise InputError(file.name, f"none of its {len(matched)} label(s) is in {review}")
    for unit, ids in matched:
        check_label_length(unit.translation, file.name, unit.line)
        place = f"{file.name}:{unit.line}"
        if unit.problem or not ids:
            cause = unit.problem or f'no row has the source "{plain(unit.source)}" (any more)'
            result.left_out.append(f"{place}: {cause}")
            continue
        for id_ in ids:
            old = new.get(id_, store.rows[id_])
            try:
                row = _updated(old, unit, details, trust)
            except _ConflictError:
                state = "approved" if old.is_approved else "edited"
                result.conflicts.append(
                    f'{place}: "{unit.translation}" for "{plain(unit.source)}" is not taken; '
                    f'the row was {state} as "{old.translation}"'
                )
                continue
            new[id_] = row
            result.edited += row.translation != old.translation
            result.confirmed += row is not old and row.translation == old.translation
            result.unchanged += row is old
    store.change([replacing(id_, store.rows[id_], row) for id_, row in new.items()])
    return result


def _units(file: InputFile, pair: LanguagePair) -> list[Unit]:
    text = "" if is_workbook(file.data) else decode(file.data, file.name).text
    if looks_like_xml(text) or file.suffix.endswith(("xlf", "xliff")):
        return read_xliff(parse_xml(text, file.name), file.name, pair)
    return read_sheet(file, pair)


def _matched(
    units: list[Unit], store: ReviewStore, pair: LanguagePair
) -> Iterator[tuple[Unit, list[str]]]:
    """By id. A unit that is not from our export goes to every row with its source."""
    by_source: dict[str, list[str]] = defaultdict(list)
    for id_, row in store.rows.items():
        if pair.includes(row) and row.is_live:
            by_source[row.key[2]].append(id_)
    for unit in units:
        if ticket := read_ticket(unit.id):
            found = store.rows.get(ticket.row_id)
            # Sorting some columns of a sheet and not others parts the ids from their labels.
            fits = found is not None and _letters(found.key[2]) == _letters(unit.source)
            yield unit, [ticket.row_id] if fits else []
        elif unit.source.strip():
            yield unit, by_source.get(plain(unit.source), [])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, plain(text)))


def _updated(row: ReviewRow, unit: Unit, details: Details, trust: Trust) -> ReviewRow:
    ticket = read_ticket(unit.id)
    new = row
    if unit.note and plain(unit.note) not in plain(row.remarks.note):
        kept = "" if plain(row.remarks.note) in plain(unit.note) else row.remarks.note
        new = decisions.with_note(row, f"{kept} {unit.note}")
    if not unit.translation:
        return new
    # A status that merely came back as it went out is no decision.
    is_raised = _rank(unit.status) > _rank(ticket.status if ticket else babelon.CANDIDATE)
    status = babelon.OFFICIAL if trust.approve else unit.status if is_raised else babelon.CANDIDATE
    if plain(unit.translation) != plain(row.translation):
        if ticket and ticket.had(unit.translation) and not is_raised:
            return new  # the translator left it, and the row has moved on
        if not trust.overwrite and not _may_replace(row, ticket, details):
            raise _ConflictError
        new = decisions.edited(new, unit.translation, trust.translator)
    if status == babelon.OFFICIAL:
        return decisions.approved(new, trust.translator)
    is_taken_up = status == babelon.UNDER_REVIEW and _rank(known_status(new)) < _rank(status)
    return decisions.held(new) if is_taken_up else new


def _may_replace(row: ReviewRow, ticket: Ticket | None, details: Details) -> bool:
    is_as_sent = ticket is not None and ticket.had(row.translation)
    return not row.is_approved and (is_as_sent or details.is_ours(row))
