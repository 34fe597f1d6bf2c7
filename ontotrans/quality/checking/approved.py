"""Leave out the findings that a reviewer has already decided."""

from collections.abc import Iterable

from ontotrans.quality.checking.findings import Finding
from ontotrans.quality.checking.pairs import plain
from ontotrans.review.babelon import ReviewFile, row_key

# Only these are a matter of wording, which is what a reviewer signs. A glossary may be younger than
# the approval, and a wrong number is what a reviewer overlooks.
_MATTERS_OF_WORDING = ("untranslated", "inconsistent")


def not_approved(findings: Iterable[Finding], review: ReviewFile, language: str) -> list[Finding]:
    approved = {(row.key, plain(row.translation)) for row in review.rows if row.is_approved}
    return [
        found
        for found in findings
        if found.check not in _MATTERS_OF_WORDING
        or (row_key(found.concept, found.property, found.source, language), plain(found.label))
        not in approved
    ]
