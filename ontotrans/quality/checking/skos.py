"""The integrity conditions on labels of the SKOS Reference, section 5.4, in every language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ontotrans.ontology.document import Label
from ontotrans.ontology.properties import SKOS_LABEL_KINDS, skos_kind
from ontotrans.quality.checking.findings import Finding, finding


def overlapping_labels(labels: Iterable[Label]) -> Iterator[Finding]:
    """S13. A SKOS-XL label implies the plain one, so the two count as one kind."""
    uses: dict[tuple[str, str, str], dict[str, Label]] = defaultdict(dict)
    for label in labels:
        if kind := skos_kind(label.property):
            uses[label.subject, label.language.lower(), label.text].setdefault(kind, label)
    for by_kind in uses.values():
        first, *others = (kind for kind in SKOS_LABEL_KINDS if kind in by_kind)
        for kind in others:
            yield finding("skos-s13", by_kind[kind], f"it is also the concept's {first}")


def surplus_preferred_labels(labels: Iterable[Label]) -> Iterator[Finding]:
    """S14, which counts by language tag: `de` and `de-CH` may each have one."""
    preferred: dict[tuple[str, str], dict[str, Label]] = defaultdict(dict)
    for label in labels:
        if skos_kind(label.property) == "prefLabel":
            preferred[label.subject, label.language.lower()].setdefault(label.text, label)
    for by_text in preferred.values():
        # Sorted, so that an accepted finding outlasts a new order of the statements.
        first, *others = sorted(by_text)
        for text in others:
            cause = f'the concept has another prefLabel in this language: "{first}"'
            yield finding("skos-s14", by_text[text], cause)
