"""The sources of a lexicon. Each takes labels, and gives entries with their evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from lexicon_builder.errors import LexiconError
from lexicon_builder.mining.entries import Entry
from lexicon_builder.mining.lexicon import Lexicon
from lexicon_builder.mining.settings import Settings
from lexicon_builder.progress import Announce, Progress, ignore


@dataclass(frozen=True)
class Findings:
    """What the sources so far have found, and what that took."""

    settings: Settings
    sources: tuple[str, ...] = ()  # their names
    entries: tuple[Entry, ...] = ()
    mined: Lexicon | None = None  # Wikipedia's part, with its categories
    index: Path | None = None
    requests: int | None = None
    cached_replies: int | None = None
    notices: tuple[str, ...] = ()

    def with_entries(self, source: str, entries: Iterable[Entry]) -> "Findings":
        """Best first, and each pair once. Of two with one score, the later source's leads."""
        best: dict[tuple[str, str], Entry] = {}
        for entry in sorted([*entries, *self.entries], key=lambda entry: -entry.score):
            best.setdefault((entry.source.casefold(), entry.target.casefold()), entry)
        return replace(self, sources=(*self.sources, source), entries=tuple(best.values()))

    def with_requests(self, requests: int, cached_replies: int) -> "Findings":
        return replace(
            self,
            requests=(self.requests or 0) + requests,
            cached_replies=(self.cached_replies or 0) + cached_replies,
        )


class Source(Protocol):
    def added_to(
        self, found: Findings, labels: Sequence[str], progress: Progress, announce: Announce
    ) -> Findings:
        """What the sources before it found, and what it has for these labels."""


def gather(
    sources: Iterable[Source],
    labels: Sequence[str],
    settings: Settings,
    progress: Progress = ignore,
    announce: Announce = ignore,
) -> Findings:
    found = Findings(settings)
    for source in sources:
        found = source.added_to(found, labels, progress, announce)
    if not found.entries:
        raise LexiconError(
            f"no term of the {len(labels)} labels has a translation in "
            f"{' or '.join(found.sources)}; check --from and --to, or add a source"
        )
    if (best := found.entries[0].score) < settings.min_score:
        raise LexiconError(
            f"no entry reaches --min-score {settings.min_score}: the best has {best}"
        )
    return replace(found, entries=tuple(e for e in found.entries if e.score >= settings.min_score))
