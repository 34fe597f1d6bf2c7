"""The kinds of check, and what one reports."""

from dataclasses import dataclass

from ontotrans.ontology.document import Label
from ontotrans.ontology.properties import short_name

# Users script against these names, and keep them in files of accepted findings.
CHECKS = {
    "missing": "a source label has no translation",
    "untranslated": "text is left in the source language",
    "glossary": "a glossary term is not used, or a forbidden word is",
    "numbers": "a number was changed or lost",
    "placeholders": "a placeholder, tag or address was changed, lost or added",
    "inconsistent": "one source has several translations",
    "siblings": "different siblings have the same translation",
    "skos-s13": "one text is two of prefLabel, altLabel and hiddenLabel",
    "skos-s14": "a concept has several prefLabels in one language",
    "invented": "a word is not in the dictionary (only on request)",
    "offensive": "an offensive word is not in the source (only on request)",
    "stale": "the source has changed since the translation was approved (with --review)",
    "unapproved": "a translation is not approved (with --require-approval)",
}
ON_REQUEST = ("invented", "offensive")
_OF_APPROVAL = ("stale", "unapproved")
USUAL_CHECKS = tuple(name for name in CHECKS if name not in (*ON_REQUEST, *_OF_APPROVAL))


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    concept: str
    property: str
    language: str  # of `label`
    source: str  # empty where no source label is involved
    label: str  # empty where it is missing
    cause: str


def finding(check: str, label: Label, cause: str, source: str = "") -> Finding:
    property_ = short_name(label.property)
    return Finding(check, label.subject, property_, label.language, source, label.text, cause)
