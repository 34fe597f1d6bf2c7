"""A row as it travels, whatever the format."""

import re
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.text import writable
from ontotrans.review import babelon
from ontotrans.review.babelon import ReviewFile, ReviewRow, digest, plain
from ontotrans.review.details import RowDetails
from ontotrans.review.language_pair import LanguagePair, choose_pair

_TICKET = re.compile(r"r([0-9a-f]{12})-([0-3])-([0-9a-f]{6})")
_ALTERNATIVES_SENT = 3  # more would fill a translator's screen


@dataclass(frozen=True, slots=True)
class Unit:
    id: str
    source: str
    translation: str
    status: str
    note: str = ""  # the reviewers' and translators' own words
    subject: str = ""
    predicate: str = ""
    place: str = ""
    doubts: str = ""
    alternatives: tuple[str, ...] = ()
    line: int = 0  # in a returned file
    problem: str = ""  # why a returned translation cannot be used
    definition: str = ""
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Ticket:
    """A unit's id. It tells what went out, since an id is all that every tool gives back."""

    row_id: str
    status: str
    text_digest: str

    def had(self, text: str) -> bool:
        return self.text_digest == _text_digest(text)

    def __str__(self) -> str:
        return f"r{self.row_id}-{babelon.STATUSES.index(self.status)}-{self.text_digest}"


def travelling_pair(file: ReviewFile, path: Path, target: str | None) -> LanguagePair:
    """Every exchange format names both languages."""
    pair = choose_pair(file, str(path), target)
    if not pair.target:
        raise InputError(path, "it has no translation_language; name the language with --to")
    if not pair.source:
        raise InputError(path, "the source_language '' is no language tag")
    return pair


def read_ticket(unit_id: str) -> Ticket | None:
    match = _TICKET.fullmatch(unit_id)
    return Ticket(match[1], babelon.STATUSES[int(match[2])], match[3]) if match else None


def known_status(row: ReviewRow) -> str:
    if not row.translation:
        return babelon.NOT_TRANSLATED
    return row.status if row.status in babelon.STATUSES[1:] else babelon.CANDIDATE


def unit_for(row_id: str, row: ReviewRow, details: RowDetails) -> Unit:
    doubts = [] if row.is_approved else list(row.remarks.flags)
    if earlier := row.remarks.earlier_source:
        doubts.insert(0, f'the source was "{earlier.source}" ("{earlier.translation}")')
    status = known_status(row)
    alternatives = () if row.is_persons_work else details.alternatives[:_ALTERNATIVES_SENT]
    return Unit(
        id=str(Ticket(row_id, status, _text_digest(row.translation))),
        source=writable(row["source_value"]),
        translation=row.translation,
        status=status,
        note=writable(row.remarks.note),
        subject=writable(row["subject_id"]),
        predicate=writable(row["predicate_id"]),
        place=writable(" > ".join(details.path)),
        doubts=writable("; ".join(doubts)),
        alternatives=tuple(map(writable, alternatives)),
        definition=writable(details.definition),
        confidence=None if row.is_approved else row.confidence,
    )


def _text_digest(text: str) -> str:
    return digest([plain(text)], 6)
