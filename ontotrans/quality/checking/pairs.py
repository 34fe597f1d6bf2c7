"""Say which label is the translation of which."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ontotrans.files.text import writable
from ontotrans.ontology.document import Label
from ontotrans.ontology.properties import is_synonym
from ontotrans.ontology.slots import Slot, filled
from ontotrans.quality.checking.findings import Finding, finding
from ontotrans.translation.protection import plain_punctuation
from ontotrans.translation.types import Flag


@dataclass(frozen=True, slots=True)
class LabelPair:
    sources: tuple[Label, ...]  # the target translates one of these
    target: Label

    def finding(self, check: str, cause: str) -> Finding:
        return finding(check, self.target, cause, self.sources[0].text)


def find_pairs(slots: Iterable[Slot]) -> list[LabelPair]:
    """Synonyms give none: each language has its own."""
    return [
        LabelPair(sources, target)
        for slot in slots
        if not is_synonym(slot.property) and (sources := filled(slot.sources))
        for target in filled(slot.targets)
    ]


def plain(text: str) -> str:
    """Without the differences of spacing and typography that mean nothing."""
    return " ".join(plain_punctuation(writable(text)).split())


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text).casefold())


def compare(
    check: str, pairs: Iterable[LabelPair], faults: Callable[[str, str], Iterable[Flag]]
) -> Iterator[Finding]:
    """A finding for each target that `faults(source, target)` objects to, whichever the source."""
    for pair in pairs:
        target = plain(pair.target.text)
        causes = [list(faults(plain(source.text), target)) for source in pair.sources]
        if all(causes):
            yield pair.finding(check, "; ".join(flag.message for flag in causes[0]))
