"""A row as the page shows it."""

from ontotrans.page.learning import Learner
from ontotrans.page.listing import origin_of
from ontotrans.page.messages import Answer
from ontotrans.page.workspace import Workspace
from ontotrans.review import babelon
from ontotrans.review.babelon import ReviewRow

# One for each digit key.
_MOST_CANDIDATES = 9


def card(id_: str, space: Workspace, learner: Learner) -> Answer:
    row, details, terms = space.entries[id_].row, space.details, space.terms
    siblings, learned = space.siblings(id_), learner.reworded(id_)
    remarks, its = row.remarks, details.of(row)
    earlier = remarks.earlier_source
    source, translation = terms.marked(row["source_value"], row.translation)
    others = [earlier.translation if earlier else "", remarks.was, *its.alternatives]
    candidates = [text for text in dict.fromkeys(others) if text not in ("", row.translation)]
    is_hand_edit = not row.is_persons_work and not details.is_ours(row)
    return {
        "id": id_,
        "revision": row.revision,
        "state": _state(row),
        "subject": row["subject_id"],
        "predicate": row["predicate_id"],
        "path": its.path,
        "definition": its.definition,
        "source": source,
        "translation": translation,
        "flags": remarks.flags,
        "origin": "edited in the file" if is_hand_edit else _origin(row),
        "confidence": row.confidence,
        "reasons": remarks.reasons,
        "candidates": candidates[:_MOST_CANDIDATES],
        "earlier": earlier and [earlier.source, earlier.translation, earlier.was_approved],
        "was": remarks.was,
        "learned": learned and {"was": learned.before.translation, "cause": learned.cause},
        # The revisions that only learning has replaced.
        "overtaken": [change.before.revision for change in learner.changes(id_)],
        "note": remarks.note,
        "approvedBy": remarks.approved_by if row.is_approved else "",
        "unused": "removed from the ontology" if remarks.is_removed else remarks.skipped,
        "siblings": [[x["source_value"], x.translation, x.is_approved] for x in siblings],
    }


def _state(row: ReviewRow) -> str:
    if not row.is_live:
        return "unused"
    if row.is_approved:
        return "approved"
    return "held" if row.status == babelon.UNDER_REVIEW else "open"


def _origin(row: ReviewRow) -> str:
    origin = origin_of(row)
    if not row.translation or origin in ("memory", "glossary", "copy"):
        return origin if row.translation else ""
    if origin == "person":
        return f"by {row['translator']}" if row["translator"] else ""
    return f"machine: {origin.rstrip('/').rpartition('/')[2]}" if origin else "machine"
