"""The translations that a run takes from the review file, and does not make again."""

from collections.abc import Iterator

from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.document import Label, Reading
from ontotrans.project.plan import Plan, Scope
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.rules import glossary_faults
from ontotrans.translation.types import Flag, Proposal


def reused(plan: Plan, pipeline: Pipeline, scope: Scope) -> dict[Label, Proposal]:
    """A person's work always stands, and our own candidate unless there is reason for a new one."""
    found = {}
    details = plan.record.details
    for label in plan.requests:
        row = plan.record.row(label)
        if row is None:
            continue
        messages = () if row.is_approved else row.remarks.own_flags
        flags = tuple(Flag("stored", message) for message in messages)
        its = details.of(row)
        if not details.is_ours(row):
            found[label] = Proposal(row.translation, "review", flags)
            continue
        # A duplicate's row is empty, though it was translated.
        is_duplicate = row.remarks.skipped == "duplicate" and its.proposed
        text = row.translation or (its.proposed[-1] if is_duplicate else "")
        # To name a language model is to ask for its translation.
        is_new = pipeline.llm and f"({pipeline.llm.options.model})" not in row["translator"]
        is_due = scope.retranslate or ((scope.refresh or is_new) and details.is_untouched(row))
        if text and not is_due and not _lacks_new_term(label.text, text, flags, pipeline):
            found[label] = Proposal(text, "review", flags, its.alternatives)
    return found


def _lacks_new_term(source: str, text: str, flags: tuple[Flag, ...], pipeline: Pipeline) -> bool:
    """Whether the glossary asks for a term with which no run has tried yet."""
    tried = {flag.message for flag in flags}
    found = glossary_faults(pipeline.knowledge.glossary, source, pipeline.knowledge.target, text)
    return any(flag.message not in tried for flag in found)


def approved_pairs(plan: Plan, reading: Reading) -> Iterator[Pair]:
    """The review file as a memory, with what was approved for a source's earlier wording."""
    requests = {index: plan.requests.get(label) for label, index in plan.record.current.items()}
    for index, row in enumerate(plan.record.file.rows):
        is_source = tag_matches(row.source_language, reading.source_language)
        if not is_source or not tag_matches(row.language, reading.target_language):
            continue
        if row.is_approved and (request := requests.get(index)):
            yield Pair(row["source_value"], row.translation, request.context, request.kind)
        elif row.is_approved:
            yield Pair(row["source_value"], row.translation)
        elif (earlier := row.remarks.earlier_source) and earlier.was_approved:
            yield Pair(earlier.source, earlier.translation)
