"""Follow a blank node into a release in which its id, made from its statements, is another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontotrans.ontology.properties import compact_name
from ontotrans.ontology.slots import Slot
from ontotrans.review.babelon import ReviewFile, ReviewRow, plain
from ontotrans.review.details import Details

_BLANK = "_:"


def new_ids(rows: Sequence[ReviewRow], details: Details, slots: Iterable[Slot]) -> dict[str, str]:
    """For each node that is gone, the new one with which it alone shares a label."""
    known = {row["subject_id"] for row in rows}
    present = set()
    new: dict[tuple[str, str], set[str]] = defaultdict(set)
    for slot in (slot for slot in slots if slot.subject.startswith(_BLANK)):
        present.add(slot.subject)
        if slot.subject not in known:
            for label in (*slot.sources, *slot.targets):
                new[compact_name(slot.property), plain(label.text)].add(slot.subject)
    heirs: dict[str, set[str]] = defaultdict(set)
    origins: dict[str, set[str]] = defaultdict(set)
    for row in rows if new else ():
        old = row["subject_id"]
        if old.startswith(_BLANK) and old not in present and not row.remarks.is_removed:
            for text in filter(None, (row.key[2], row.translation, *details.of(row).written)):
                for heir in new.get((row["predicate_id"], plain(text)), ()):
                    heirs[old].add(heir)
                    origins[heir].add(old)
    only = {old: next(iter(found)) for old, found in heirs.items() if len(found) == 1}
    return {old: heir for old, heir in only.items() if len(origins[heir]) == 1}


def renamed(file: ReviewFile, details: Details, ids: dict[str, str]) -> tuple[ReviewFile, Details]:
    if not ids:
        return file, details
    rows = [row.changed(subject_id=ids.get(row.key[0], row.key[0])) for row in file.rows]
    moved = {(ids.get(key[0], key[0]), *key[1:]): its for key, its in details.rows.items()}
    return replace(file, rows=rows), replace(details, rows=moved)
