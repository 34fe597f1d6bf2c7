"""Count what a run did, and say what the user should know."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontotrans.project.plan import Plan
from ontotrans.project.results import Summary
from ontotrans.project.review_rows import Outcome
from ontotrans.review.oddities import oddities

# Fewer are corrected by hand in the time that a run takes.
_FEWEST_TO_REFRESH = 5


def summarise(
    plan: Plan,
    outcome: Outcome,
    review_rows: dict[str, int],
    files: Iterable[Path],
    notices: Iterable[str],
    left_out: Counter[tuple[str, str]],
) -> Summary:
    placement = outcome.actual
    skipped = Counter(skip.reason for skip in [*plan.skipped, *placement.dropped])
    if withheld := len(outcome.proposals) - len(placement.placed) - len(placement.dropped):
        skipped["not approved"] = withheld
    standing = {x for x in placement.unchanged if placement.placed[x].origin == "review"}
    placed = [proposal for label, proposal in placement.placed.items() if label not in standing]
    return Summary(
        found=sum(len(slot.sources) + len(slot.variants) for slot in plan.slots),
        kept=len(plan.kept) + len(standing),
        translated=len(placed),
        skipped=skipped.total(),
        flagged=sum(bool(proposal.flags) for proposal in placed),
        from_memory=sum(proposal.origin == "memory" for proposal in placed),
        from_review=sum(proposal.origin == "review" for proposal in placed),
        replaced=sum(change.old is not None for change in placement.changes),
        skipped_by_reason=dict(skipped),
        review_rows=review_rows,
        unlabelled=tuple(plan.unlabelled),
        files=tuple(files),
        notices=(*notices, *_notices(plan, outcome)),
        left_out=tuple(
            {"property": name, "texts": count, "option": option}
            for (name, option), count in left_out.most_common()
        ),
    )


def refresh_advice(outdated: int) -> Iterator[str]:
    if outdated >= _FEWEST_TO_REFRESH:
        yield (
            f"{outdated} candidates are older than approved labels that bear on them; "
            "--refresh translates the unreviewed ones again"
        )


def _notices(plan: Plan, outcome: Outcome) -> Iterator[str]:
    placement, record = outcome.actual, plan.record
    yield from record.details.notices
    yield from oddities(record.file)
    yield from _unwritten(plan)
    if others := sum(record.file.rows[index].is_live for index in record.elsewhere):
        yield f"{others} row(s) of the review file belong to other inputs, and stay as they are"
    if foreign := _overwritten(plan, outcome):
        yield (
            f"{len(foreign)} label(s) that ontotrans did not write gave way to reviewed rows, "
            f'such as "{foreign[0]}"'
        )
    if plan.disputed:
        yield (
            f"{len(plan.disputed)} label(s) in the ontology differ from their rows, and stay until "
            "those are approved"
        )
    rows = (record.row(skip.label) for skip in placement.dropped)
    if clashing := [row for row in rows if row and row.is_approved]:
        yield (
            f"{len(clashing)} approved row(s) repeat another label of their concept and are not "
            f'written, such as "{clashing[0].translation}"'
        )
    if annotated := sum(bool(c.old and c.old.is_annotated) for c in placement.changes):
        yield f"{annotated} replaced label(s) are still named by an owl:Axiom"
    if placement.left_over:
        yield f"{placement.left_over} SKOS-XL label(s) had no replacement and stay"


def _unwritten(plan: Plan) -> Iterator[str]:
    record = plan.record
    unread = (record.file.rows[index] for index in record.unread if index not in record.removed)
    if left := [row for row in unread if row.is_approved and row.is_live]:
        yield (
            f"{len(left)} approved row(s) are of a property that this run leaves out, such as "
            f"{left[0]['predicate_id']}; see --definitions and --property"
        )
    # A variant with its source's very text shares that row.
    taken = {record.current.get(label) for slot in plan.slots for label in slot.sources}
    positions = (record.current.get(label) for slot in plan.slots for label in slot.variants)
    rows = (record.file.rows[i] for i in positions if i is not None and i not in taken)
    if variants := [row for row in rows if row.is_approved]:
        yield (
            f"{len(variants)} approved row(s) translate a regional variant of another label and "
            f'are not written, such as "{variants[0].translation}"'
        )


def _overwritten(plan: Plan, outcome: Outcome) -> list[str]:
    """Someone's labels in the ontology, which no row remembers once they are replaced."""
    replaced = {
        change.old
        for change in outcome.actual.changes
        if change.old and change.old.text.strip() and plan.record.is_persons_work(change.source)
    }
    return [
        label.text
        for slot in plan.open_slots
        for label in slot.targets
        if label in replaced and label not in plan.record.our_targets(slot)
    ]
