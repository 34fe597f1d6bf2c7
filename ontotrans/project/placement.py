"""Turn translations into changes that respect SKOS and double nothing.

A concept has at most one preferred label in a language (S14), and its preferred, alternative and
hidden labels differ (S13).
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ontotrans.ontology.document import Change, Label
from ontotrans.ontology.properties import OBO_SYNONYMS, RDFS, SKOS_LABEL_KINDS, skos_kind
from ontotrans.ontology.slots import Slot
from ontotrans.project.plan import Plan, Skipped
from ontotrans.translation.knowledge.memory import text_key
from ontotrans.translation.types import Flag, Proposal

# The ranking's confidence is in its own choice. It thought less of any other text.
_MOST_CONFIDENCE_IN_A_SUBSTITUTE = 0.05

# For a concept and the key of a text, the SKOS kinds under which it already stands.
# They are none if it stands only as `rdfs:label`.
_Claims = dict[tuple[str, str], set[str]]


@dataclass
class Placement:
    placed: dict[Label, Proposal] = field(default_factory=dict)
    unchanged: set[Label] = field(default_factory=set)  # placed, and the file had it already
    dropped: list[Skipped] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    left_over: int = 0  # old target labels that cannot be removed


def place(plan: Plan, proposals: Mapping[Label, Proposal]) -> Placement:
    claims: _Claims = {}
    open_targets = {label for slot in plan.open_slots for label in slot.targets}
    staying: dict[tuple[str, str], set[str]] = defaultdict(set)
    for slot in plan.slots:
        for label in (label for label in slot.targets if label not in open_targets):
            _claim(claims, slot, label.text)
            if label.text.strip():
                staying[slot.subject, slot.property].add(text_key(label.text))
    placement = Placement()
    for slot in sorted(plan.open_slots, key=_precedence):
        new: dict[str, Label] = {}
        there = set(staying.get((slot.subject, slot.property), ()))
        old_texts = {label.text.strip() for label in slot.targets}
        offered = [label for label in slot.sources if label in proposals]
        # Of two translations that cannot both stand, a person's is the one to keep.
        for label in sorted(offered, key=lambda label: not _is_approved(plan, label)):
            proposal = _allowed(slot, proposals[label], claims, there)
            if proposal is None:
                placement.dropped.append(Skipped(label, "duplicate"))
                continue
            new[proposal.text] = label
            there.add(text_key(proposal.text))
            placement.placed[label] = proposal
            if proposal.text.strip() in old_texts:
                placement.unchanged.add(label)
            _claim(claims, slot, proposal.text)
        for change in _changes(slot, new):
            if change.old and change.text is None and not change.old.removable:
                placement.left_over += 1
            else:
                placement.changes.append(change)
    return placement


def place_approved(plan: Plan, proposals: Mapping[Label, Proposal]) -> Placement:
    """Our other labels are withdrawn. Someone else's stay until their successors are approved."""
    approved = {label: found for label, found in proposals.items() if _is_approved(plan, label)}
    slots = [
        slot
        if all(label in approved for label in slot.sources)
        else replace(slot, targets=plan.record.our_targets(slot))
        for slot in plan.open_slots
    ]
    return place(replace(plan, open_slots=slots), approved)


def _is_approved(plan: Plan, label: Label) -> bool:
    row = plan.record.row(label)
    return row is not None and row.is_approved


def _precedence(slot: Slot) -> int:
    kind = skos_kind(slot.property)
    return SKOS_LABEL_KINDS.index(kind) if kind else int(slot.property in OBO_SYNONYMS)


def _claim(claims: _Claims, slot: Slot, text: str) -> None:
    if kind := skos_kind(slot.property):
        claims.setdefault((slot.subject, text_key(text)), set()).add(kind)
    elif slot.property == RDFS + "label":
        claims.setdefault((slot.subject, text_key(text)), set())


def _allowed(slot: Slot, proposal: Proposal, claims: _Claims, placed: set[str]) -> Proposal | None:
    """`placed` has the keys of the slot's texts."""
    kind = skos_kind(slot.property)

    def is_free(text: str) -> bool:
        if slot.property in OBO_SYNONYMS:  # OBO's checks object to a synonym that is the label
            return (slot.subject, text_key(text)) not in claims
        return not (kind and claims.get((slot.subject, text_key(text)), set()) - {kind})

    if text_key(proposal.text) in placed or (kind == "prefLabel" and placed):
        return None
    if is_free(proposal.text):
        return proposal
    # A synonym can go without loss. A preferred label is worth the second-best translation.
    other = next(filter(is_free, proposal.alternatives), None) if kind == "prefLabel" else None
    return _substituted(proposal, other) if other else None


def _substituted(proposal: Proposal, text: str) -> Proposal:
    flags = (
        *proposal.flags,
        Flag("synonym", f'"{proposal.text}" is already a synonym of this concept'),
    )
    confidence = proposal.confidence and min(proposal.confidence, _MOST_CONFIDENCE_IN_A_SUBSTITUTE)
    return replace(proposal, text=text, flags=flags, confidence=confidence, reasons=())


def _changes(slot: Slot, new: dict[str, Label]) -> Iterator[Change]:
    """Old target labels that are right stay. The others are reused for new text, or removed."""
    old_texts = {label.text.strip() for label in slot.targets}
    new_texts = {text.strip() for text in new}
    spare = (label for label in slot.targets if label.text.strip() not in new_texts)
    for text, source in new.items():
        if text.strip() not in old_texts:
            yield Change(source, text, next(spare, None))
    for label in spare:
        yield Change(slot.sources[0] if slot.sources else label, None, label)
