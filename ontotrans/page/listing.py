"""Which rows a view shows, and in what order."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ontotrans.languages.language import Language
from ontotrans.review import babelon
from ontotrans.review.babelon import ReviewRow, plain
from ontotrans.review.details import RowDetails
from ontotrans.review.influence import most_useful

VIEWS = ("open", "flagged", "changed", "held", "approved", "unused", "all")
# What may stand before a colon in a search. The first is for words without one.
_FIELDS = ("", "in", "id", "from", "flag")

# For a row with no confidence of its own. They only order the rows, and measure nothing.
_FLAGGED, _UNKNOWN_MAKER = 0.2, 0.5
_BY_ORIGIN = {"person": 0.7, "glossary": 0.8, "memory": 0.9, "copy": 0.95}


@dataclass(frozen=True, slots=True)
class Entry:
    """What searching and sorting need of a row, worked out once."""

    id: str
    row: ReviewRow
    views: frozenset[str]
    doubt: tuple[bool, bool, float, int]  # the most doubtful is the least
    text: str


def origin_of(row: ReviewRow) -> str:
    """`memory`, `glossary`, `copy`, `person`, or the name of a model."""
    if ours := re.fullmatch(r"ontotrans \((.*)\)", row["translator"]):
        return ours[1]
    is_machines = row["translator_expertise"].upper() == babelon.ALGORITHM
    return row["translator"] if is_machines else "person"


def entry_for(id_: str, row: ReviewRow, details: RowDetails) -> Entry:
    remarks, is_open = row.remarks, row.is_open
    belongs = {
        "open": is_open,
        "flagged": is_open and bool(remarks.flags),
        "changed": is_open and remarks.earlier_source is not None,
        "held": is_open and row.status == babelon.UNDER_REVIEW,
        "approved": row.is_live and row.is_approved,
        "unused": not row.is_live,
        "all": True,
    }
    source = row.key[2]
    # All else being equal, a longer label has more room for a mistake.
    doubt = not is_open, not belongs["changed"], confidence_of(row), -source.count(" ")
    fields = {
        "": f"{source}\t{row.translation}\t{remarks.note}",
        "in": "\t".join(details.path),
        "id": f"{row['subject_id']}\t{row['predicate_id']}",
        "from": f"{row['translator']}\t{origin_of(row)}",
        "flag": "\t".join(remarks.flags),
    }
    text = "\0".join(fields[name] for name in _FIELDS).casefold()
    return Entry(id_, row, frozenset(view for view in VIEWS if belongs[view]), doubt, text)


def confidence_of(row: ReviewRow) -> float:
    if not row.translation:
        return 0
    if (confidence := row.confidence) is not None:
        return confidence
    if flags := row.remarks.flags:
        return _FLAGGED / len(flags)
    return _BY_ORIGIN.get(origin_of(row), _UNKNOWN_MAKER)


def select(entries: Iterable[Entry], view: str, search: str) -> list[Entry]:
    found = [entry for entry in entries if view in entry.views]
    words = re.findall(rf'(?:({"|".join(_FIELDS[1:])}):)?(?:"([^"]*)"?|(\S+))', plain(search))
    for name, phrase, word in words:
        wanted, index = (phrase or word).casefold(), _FIELDS.index(name)
        found = [e for e in found if wanted in e.text and wanted in e.text.split("\0")[index]]
    return found


def ordered(
    found: list[Entry], order: str, entries: Mapping[str, Entry], language: Language
) -> list[Entry]:
    """`order` is `doubt`, `useful` or `file`. What is useful depends on all the `entries`."""
    if order == "useful":
        ids = most_useful({id_: entry.row for id_, entry in entries.items()}, language)
        ranks = {id_: rank for rank, id_ in enumerate(ids)}
        return sorted(found, key=lambda entry: ranks.get(entry.id, len(ranks)))
    return sorted(found, key=lambda entry: entry.doubt) if order == "doubt" else found


def count_views(entries: Iterable[Entry]) -> dict[str, int]:
    kinds = Counter(entry.views for entry in entries)
    return {view: sum(n for views, n in kinds.items() if view in views) for view in VIEWS}
