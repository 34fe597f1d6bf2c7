"""Bring the review file and its details up to date with a run.

Old rows keep their places and new ones follow them, so that the file's diff is small.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ontotrans.files.text import writable
from ontotrans.languages import language_for
from ontotrans.ontology.document import Label, Reading
from ontotrans.ontology.properties import compact_name, short_name
from ontotrans.project.origins import named_file, with_file
from ontotrans.project.placement import Placement
from ontotrans.project.plan import Plan
from ontotrans.review import babelon
from ontotrans.review.babelon import Key, ReviewFile, ReviewRow
from ontotrans.review.decisions import proposed
from ontotrans.review.details import Details, RowDetails
from ontotrans.review.influence import Lessons
from ontotrans.review.remarks import EarlierSource, Remarks, disputed
from ontotrans.translation.types import Proposal


@dataclass(frozen=True)
class Outcome:
    proposals: Mapping[Label, Proposal]
    possible: Placement  # of all proposals
    actual: Placement  # of those that were written
    model: str


@dataclass(frozen=True)
class ReviewUpdate:
    file: ReviewFile
    details: Mapping[Key, RowDetails]
    counts: dict[str, int]
    outdated: int  # candidates that were made before the approvals that bear on them


def updated_review(plan: Plan, outcome: Outcome, reading: Reading) -> ReviewUpdate:
    record = plan.record
    rows, details = list(record.file.rows), dict(record.details.rows)
    counts = Counter(new=0, changed=0, removed=0)
    for index in record.removed:
        counts["removed"] += not rows[index].remarks.is_removed
        rows[index] = rows[index].changed(replace(rows[index].remarks, is_removed=True))

    reasons = {skip.label: skip.reason for skip in [*plan.skipped, *outcome.possible.dropped]}
    standing = set(record.positions) - set(record.reworded.values())
    lessons = Lessons((rows[index] for index in standing), language_for(reading.source_language))
    is_several = record.origins is not None and record.origins.is_several
    names_files = is_several or any(map(named_file, rows))
    seen: set[tuple[str, str, str]] = set()
    for label in (label for slot in plan.slots for label in (*slot.sources, *slot.variants)):
        identity = record.subject_id(label), label.property, babelon.plain(label.text)
        position = record.current.get(label, record.reworded.get(label))
        has_row = position is not None or label in outcome.proposals or label in reasons
        if identity in seen or not has_row or not label.text.strip():
            continue
        seen.add(identity)
        if position is None:
            position = len(rows)
            rows.append(_new_row(label, identity[0], reading))
            counts["new"] += label not in reasons
        row = rows[position]
        old = record.details.of(row)
        # Or a run for another language would take this translation for its own.
        row = row.changed(
            translation_language=row["translation_language"] or reading.target_language
        )
        if label in record.reworded:
            if label not in outcome.proposals:
                # Its target label is not ours, or it needs none: the old row has no heir.
                counts["removed"] += not row.remarks.is_removed
                rows[position] = row.changed(replace(row.remarks, is_removed=True))
                continue
            details.pop(row.key, None)
            row = _reworded(row, label)
            counts["changed"] += 1
        row = _translated(row, outcome.possible.placed.get(label), outcome.model)
        row = _annotated(row, reasons.get(label, ""), plan.disputed.get(label))
        files = record.origins.files_of(label) if record.origins else []
        if files:
            file_name = known if (known := named_file(row) or old.file) in files else files[0]
            old = replace(old, file=file_name)
            row = with_file(row, file_name) if names_files else row
        rows[position] = row
        path = plan.hierarchy.path_to(label.subject)
        context = plan.hierarchy.context_of(label.subject)
        old = replace(old, definition=writable(context.definition), is_relation=context.is_relation)
        its = _details(replace(old, path=path), row, label, outcome)
        if label in outcome.proposals and outcome.proposals[label].origin != "review":
            its = replace(its, lessons=lessons.digest(row.key[2], path))
        details[row.key] = its

    positions = [*record.positions, *range(len(record.file.rows), len(rows))]
    counts["open"] = sum(rows[position].is_open for position in positions)
    in_order = {row.key: details[row.key] for row in rows if row.key in details}
    file, new = record.file.with_rows(rows), Details(in_order | _kept(plan, reading))
    outdated = sum(lessons.is_outdated(rows[position], new) for position in positions)
    return ReviewUpdate(file, new.rows, dict(counts), outdated)


def _kept(plan: Plan, reading: Reading) -> dict[Key, RowDetails]:
    """The ontology's own translations, so that the page can translate as this run did."""
    language = reading.target_language.lower()
    earlier = plan.record.details.rows
    found = {key: its for key, its in earlier.items() if its.kept and key[3] != language}
    for pair in plan.pairs:
        path = tuple(map(writable, pair.context.ancestors[1::-1]))
        key = babelon.row_key(" > ".join(path), short_name(pair.kind), pair.source, language)
        texts = (*found.get(key, RowDetails()).kept, writable(pair.target))
        found[key] = RowDetails(path, kept=tuple(dict.fromkeys(texts)))
    return found


def _new_row(label: Label, subject_id: str, reading: Reading) -> ReviewRow:
    return ReviewRow(
        {
            "subject_id": subject_id,
            "predicate_id": compact_name(label.property),
            "source_language": reading.source_language,
            "source_value": label.text,
            "translation_language": reading.target_language,
            "translation_status": babelon.NOT_TRANSLATED,
        }
    )


def _reworded(row: ReviewRow, label: Label) -> ReviewRow:
    earlier = row.remarks.earlier_source
    # After two changes with no review between them, the approved wording is the one to show.
    if row.is_persons_work or not (earlier and earlier.was_approved):
        earlier = EarlierSource(row["source_value"], row.translation, row.is_approved)
    return row.changed(
        Remarks(row.remarks.note, earlier_source=earlier),
        source_value=label.text,
        translation_value="",
        translation_status=babelon.NOT_TRANSLATED,
        translation_confidence="",
        translator="",
        translator_expertise="",
    )


def _translated(row: ReviewRow, proposal: Proposal | None, model: str) -> ReviewRow:
    if proposal is None or row.is_persons_work:
        return row
    if proposal.origin == "review" and proposal.text == row.translation:
        return row
    maker = (
        (proposal.translator or model)
        if proposal.origin in ("model", "review")
        else proposal.origin
    )
    return proposed(
        row, proposal.text, maker, proposal.messages, proposal.confidence, proposal.reasons
    )


def _annotated(row: ReviewRow, skipped: str, in_ontology: str | None) -> ReviewRow:
    flags = (*row.remarks.own_flags, *([disputed(in_ontology)] if in_ontology else []))
    skipped = "" if row.is_approved else skipped
    return row.changed(replace(row.remarks, flags=flags, skipped=skipped, is_removed=False))


def _details(old: RowDetails, row: ReviewRow, label: Label, outcome: Outcome) -> RowDetails:
    proposal = outcome.possible.placed.get(label) or outcome.proposals.get(label)
    if proposal and proposal.origin != "review":
        old = old.with_proposal(proposal.text, proposal.alternatives, proposal.translator)
    elif not old.proposed and row.translation and not row.is_persons_work:
        old = old.with_proposal(row.translation, ())
    written = outcome.actual.placed.get(label)
    return old.with_written(written.text) if written else old
