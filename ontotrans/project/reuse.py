"""The translations that a run takes from the review file, and does not make again."""

from collections.abc import Iterator

from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.document import Label, Reading
from ontotrans.ontology.properties import is_synonym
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


def pairs_by_concept(plan: Plan, pipeline: Pipeline) -> Iterator[Pair]:
    """A memory that has only target labels takes its sources from the input."""
    for slot in plan.slots if pipeline.memory_by_concept else ():
        text = pipeline.memory_by_concept.get((slot.subject, slot.property))
        if text and len(slot.sources) == 1:
            context = plan.hierarchy.context_of(slot.subject)
            yield Pair(slot.sources[0].text, text, context, slot.property)


def unheeded_terms(plan: Plan, pipeline: Pipeline) -> Iterator[str]:
    """A notice if labels that stay, as those of an earlier XBRL run do, break the glossary."""
    glossary, language = pipeline.knowledge.glossary, pipeline.knowledge.target
    stay = [
        (slot.sources[0].text, slot.targets[0].text)
        for slot in (plan.slots if glossary.entries else ())
        if len(slot.sources) == len(slot.targets) == 1
        and slot.sources[0] not in plan.requests
        and slot.targets[0].text.strip()
        and not (slot.targets[0].is_official or is_synonym(slot.property))
    ]
    if against := [its for its in stay if glossary_faults(glossary, its[0], language, its[1])]:
        yield (
            f"the glossary is not applied to {len(against)} label(s) that were translated before, "
            f'such as "{against[0][1]}" for "{against[0][0]}"; `check` lists them, and '
            "--retranslate replaces all earlier labels"
        )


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
