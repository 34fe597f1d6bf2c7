"""What a person's decision, or a machine's new proposal, does to a row."""

from dataclasses import replace

from ontotrans.files.text import writable
from ontotrans.review import babelon
from ontotrans.review.babelon import ReviewRow


def edited(row: ReviewRow, text: str, translator: str) -> ReviewRow:
    """The row with a person's own translation, not yet approved."""
    text = writable(text).strip()
    if text == row.translation:
        return row
    # The first text stays on record, since that is the one an ontology may still hold.
    was = row.remarks.was or row.translation
    remarks = replace(row.remarks, flags=(), reasons=(), was=was, approved_by="")
    return row.changed(
        replace(remarks, was="") if remarks.was == text else remarks,
        translation_value=text,
        translation_status=babelon.UNDER_REVIEW,
        translation_confidence="",
        translator=translator,
        translator_expertise="",
    )


def approved(row: ReviewRow, reviewer: str) -> ReviewRow:
    if row.is_approved:
        return row
    remarks = replace(row.remarks, approved_by=reviewer, earlier_source=None)
    return row.changed(remarks, translation_status=babelon.OFFICIAL)


def held(row: ReviewRow) -> ReviewRow:
    """Not approved, and no run will replace it."""
    remarks = replace(row.remarks, approved_by="")
    return row.changed(remarks, translation_status=babelon.UNDER_REVIEW)


def with_note(row: ReviewRow, note: str) -> ReviewRow:
    return row.changed(replace(row.remarks, note=writable(note).strip()))


def proposed(
    row: ReviewRow,
    text: str,
    maker: str,
    flags: tuple[str, ...],
    confidence: float | None = None,
    reasons: tuple[str, ...] = (),
) -> ReviewRow:
    """The row with a candidate of ours."""
    is_new = text != row.translation
    was = row.translation if is_new else row.remarks.was
    earlier = "" if is_new else row["translation_confidence"]
    return row.changed(
        replace(row.remarks, flags=flags, reasons=reasons, was=was, approved_by=""),
        translation_value=text,
        translation_status=babelon.CANDIDATE,
        translation_confidence=earlier if confidence is None else f"{confidence:.2f}",
        translator=f"ontotrans ({maker})",
        translator_expertise=babelon.ALGORITHM,
    )
