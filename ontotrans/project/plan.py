"""Decide which labels need a translation, and what the file itself already knows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ontotrans.errors import InputError
from ontotrans.languages import language_for
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.hierarchy import Hierarchy
from ontotrans.ontology.inventory import no_labels
from ontotrans.ontology.properties import is_synonym, local_part
from ontotrans.ontology.slots import Slot, filled, find_slots, one_to_one
from ontotrans.project.origins import Origins
from ontotrans.project.record import Record
from ontotrans.review.babelon import UNDER_REVIEW, ReviewFile, plain
from ontotrans.review.details import Details
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.segments import identifier_words
from ontotrans.translation.types import Request


@dataclass(frozen=True)
class Scope:
    retranslate: bool = False
    include_deprecated: bool = False
    labels_from_names: bool = False
    only_approved: bool = False
    refresh: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    label: Label
    reason: str


@dataclass
class Plan:
    slots: list[Slot]  # every slot, those to translate too
    record: Record
    hierarchy: Hierarchy
    # With only the sources that get a translation, and the targets that may give way to it.
    open_slots: list[Slot] = field(default_factory=list)
    requests: dict[Label, Request] = field(default_factory=dict)
    kept: list[Label] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    settled: list[tuple[Request, str]] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)
    # Kept labels whose row has another translation, each with what the ontology has.
    disputed: dict[Label, str] = field(default_factory=dict)


def make_plan(
    name: str,
    ontology: Ontology,
    reading: Reading,
    scope: Scope,
    review: ReviewFile,
    details: Details | None = None,
    origins: Origins | None = None,
) -> Plan:
    source, target = reading.source_language, reading.target_language
    slots = find_slots(ontology.labels, source, target)
    labelled = {slot.subject for slot in slots if _is_name(slot) and filled(slot.sources)}
    labelled |= {label.subject for label in ontology.surrounding_labels}
    missing = [label for label in ontology.names if label.subject not in labelled]
    if scope.labels_from_names:
        language = language_for(source)
        made = [
            replace(x, text=identifier_words(x.text, language), language=source) for x in missing
        ]
        slots = find_slots([*ontology.labels, *made], source, target)
    if not any(filled(slot.sources) for slot in slots):
        options = "--from, --property" + (" or --labels-from-names" if missing else "")
        raise InputError(name, no_labels(ontology, source, options))
    reviewed = {row.language.lower() for row in review.rows}
    slots = [_without_other_regions(slot, target, reviewed) for slot in slots]

    surrounding = find_slots(ontology.surrounding_labels, source, target)
    hierarchy = Hierarchy(
        ontology.parents, [*slots, *surrounding], ontology.definitions, ontology.relations
    )
    properties = [property_ for property_, _ in ontology.inventory]
    record = Record(review, details or Details(), slots, reading, properties, origins, surrounding)
    retired = frozenset() if scope.include_deprecated else ontology.deprecated
    unlabelled = [label.subject for label in missing if label.subject not in retired]
    plan = Plan(slots, record, hierarchy, unlabelled=unlabelled)

    planner = _Planner(plan, ontology, scope, surrounding)
    for slot in slots:
        planner.add(slot)
    for slot in surrounding:
        if any(x.is_official for x in slot.targets) and (pair := one_to_one(slot, target)):
            plan.pairs.append(Pair(*pair, hierarchy.context_of(slot.subject), slot.property))
    return plan


class _Planner:
    """Puts each source label into the plan: as a request, as kept, or as skipped."""

    def __init__(
        self, plan: Plan, ontology: Ontology, scope: Scope, surrounding: list[Slot]
    ) -> None:
        self._plan, self._ontology, self._scope = plan, ontology, scope
        self._names = _names_by_concept(plan.slots)
        self._elsewhere = {(slot.subject, slot.property): slot.sources for slot in surrounding}

    def add(self, slot: Slot) -> None:
        plan, scope = self._plan, self._scope
        sources, targets = filled(slot.sources), filled(slot.targets)
        plan.skipped += [Skipped(x, "empty") for x in slot.sources if not x.text.strip()]
        plan.skipped += [Skipped(label, "regional variant") for label in slot.variants]
        is_deprecated = slot.subject in self._ontology.deprecated and not scope.include_deprecated
        if not sources:
            # Only synonyms: a name with no source label may come from --labels-from-names.
            ours = plan.record.our_targets(slot) if is_synonym(slot.property) else ()
            if orphans := tuple(label for label in ours if not label.is_official):
                plan.open_slots.append(replace(slot, sources=(), targets=orphans))
            elif not scope.retranslate:
                self._remember(self._elsewhere.get((slot.subject, slot.property), ()), targets)
        elif is_deprecated and not _is_still_reviewed(slot, plan.record, scope):
            plan.skipped += [Skipped(label, "deprecated") for label in sources]
        else:
            opened = replace(slot, sources=sources)
            if any(label.is_official for label in targets):
                opened = replace(slot, sources=())
            elif targets and not scope.retranslate:
                opened = _left_to_review(opened, targets, plan.record)
            plan.requests.update({label: self._request(label) for label in opened.sources})
            plan.kept += [label for label in sources if label not in plan.requests]
            if opened.sources:
                plan.open_slots.append(opened)
            else:
                self._remember(sources, targets)

    def _request(self, label: Label) -> Request:
        context = self._plan.hierarchy.context_of(label.subject)
        if is_synonym(label.property):
            return Request(label.text, context, label.property)
        parents = self._ontology.parents.get(label.subject, ())
        groups = tuple((parent, label.property) for parent in parents)
        roles = tuple(text for text in self._names.get(label.subject, ()) if text != label.text)
        return Request(label.text, context, label.property, groups, roles=roles)

    def _remember(self, sources: Sequence[Label], targets: Sequence[Label]) -> None:
        if not len(sources) == len(targets) == 1 or is_synonym(sources[0].property):
            return
        plan, label, text = self._plan, sources[0], targets[0].text
        request, row = self._request(label), plan.record.row(label)
        plan.settled.append((request, text))
        plan.pairs.append(Pair(label.text, text, request.context, label.property))
        if row and row.translation and plain(row.translation) != plain(text):
            plan.disputed[label] = text


def _names_by_concept(slots: list[Slot]) -> dict[str, list[str]]:
    """Only of concepts that have several, such as an XBRL concept's standard and total label."""
    names: dict[str, list[str]] = defaultdict(list)
    for slot in slots:
        if _is_name(slot) and not is_synonym(slot.property):
            names[slot.subject] += [label.text for label in slot.sources[:1]]
    return {subject: texts for subject, texts in names.items() if len(texts) > 1}


def _without_other_regions(slot: Slot, target: str, reviewed: set[str]) -> Slot:
    """A `de-CH` label stands in for a missing `de` one, unless it has rows of its own."""
    tag = target.lower()
    own = tuple(label for label in slot.targets if label.language.lower() == tag)
    if len(own) == len(slot.targets):
        return slot
    apart = reviewed - {f"{tag}-{tag}"}
    standing_in = tuple(label for label in slot.targets if label.language.lower() not in apart)
    return replace(slot, targets=own or standing_in)


def _is_still_reviewed(slot: Slot, record: Record, scope: Scope) -> bool:
    """Deprecation neither drops a person's label nor publishes a candidate of ours."""
    has_ours = scope.only_approved and bool(record.our_targets(slot))
    return has_ours or any(map(record.is_persons_work, slot.sources))


def _left_to_review(slot: Slot, targets: Sequence[Label], record: Record) -> Slot:
    """Of a slot that has target labels, the part over which the review file has the say."""
    ours = record.our_targets(slot)
    if len(ours) == len(targets):
        return slot
    rows = {x: row for x in slot.sources if (row := record.row(x)) and row.translation}
    if len(slot.sources) == len(targets) == len(rows) == 1:
        row = rows[slot.sources[0]]
        # With no details on record, the label in the ontology is most likely our earlier one.
        is_correction = row.status == UNDER_REVIEW and row.key not in record.details.rows
        wins = row.is_approved or is_correction
        return slot if wins else replace(slot, sources=())
    wanted = {label for label, row in rows.items() if ours or row.is_approved}
    sources = tuple(x for x in slot.sources if x in wanted or (ours and x in record.reworded))
    return replace(slot, sources=sources, targets=ours)


def _is_name(slot: Slot) -> bool:
    name = local_part(slot.property)
    return name.lower().endswith("label") or name in ("name", "title")
