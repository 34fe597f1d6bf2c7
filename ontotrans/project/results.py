"""What the jobs report. Both classes are public, and may gain fields."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Translation:
    source: str
    text: str
    origin: str  # "memory", "glossary", "model", "review", or "copy" for a code
    flags: tuple[str, ...] = ()  # why a person should look at it
    # Only from the hybrid: the chance that it is acceptable as it stands, and the reasons for it.
    confidence: float | None = None
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts of source labels: `found == kept + translated + skipped`."""

    found: int
    kept: int  # already had a target label
    translated: int
    skipped: int
    flagged: int  # of the translated ones
    from_memory: int  # of the translated ones
    from_review: int  # of the translated ones: taken from the review file as they stood
    replaced: int  # target labels that were replaced or removed
    skipped_by_reason: dict[str, int]
    review_rows: dict[str, int]  # new, changed, removed and open; empty with no review file
    unlabelled: tuple[str, ...]  # concepts with no label in the source language
    files: tuple[Path, ...]  # the one to open comes first
    notices: tuple[str, ...]
    # The other properties with source text: for each its `property`, its number of `texts`, and the
    # `option` that translates them.
    left_out: tuple[dict[str, str | int], ...] = ()
