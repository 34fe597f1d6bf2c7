"""Which hints a training pair gets. One that its reference ignores teaches to ignore hints."""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass

from corpus import ENGLISH, GERMAN, Pair

from ontotrans.engines.neural.annotation import Term
from ontotrans.terms.matching import Match, TermIndex

# Our pairs were written with our terms in mind. Other labels meet the lexicon in smaller pieces.
_LONG_TERMS_LEFT_OUT = 0.35
_ENDING = re.compile(r"(?<=\w{4})(e[mnrs]?|n|s)$")


@dataclass(frozen=True)
class Hinter:
    terms: TermIndex
    left_out: Collection[str]
    chance: random.Random

    def hints(self, pair: Pair, wrong: float, overruled: str = "") -> list[Term]:
        """Those that the reference uses, and the share `wrong` of the other one-word hints.

        A longer one that it lacks is mostly a synonym, and stays only if `overruled` has its words.
        """
        english, german = pair

        def is_wanted(match: Match) -> bool:
            words = english[match.start : match.end].casefold()
            if is_among(words, self.left_out) or match.source.casefold() in self.left_out:
                return False
            if " " in words and self.chance.random() < _LONG_TERMS_LEFT_OUT:
                return False
            if _used(match, german) or words in overruled.casefold():
                return True
            return " " not in words and words != english.casefold() and self.chance.random() < wrong

        return [
            Term(match.start, match.end, _used(match, german) or match.targets[0], is_hint=True)
            for match in self.terms.find(english, is_wanted)
        ]

    def agrees(self, pair: Pair) -> bool:
        """Whether the reference uses at least half of the terms."""
        matches = self.terms.find(pair[0])
        return 2 * sum(bool(_used(match, pair[1])) for match in matches) >= len(matches)


def is_among(words: str, terms: Collection[str]) -> bool:
    return any(form in terms for form in (words.casefold(), *ENGLISH.base_forms(words.casefold())))


def _used(match: Match, reference: str) -> str | None:
    """The first target whose words are all there, inflected or as parts of compounds."""
    folded = GERMAN.fold(reference)
    for target in match.targets:
        if all(_ENDING.sub("", word) in folded for word in re.findall(r"\w+", GERMAN.fold(target))):
            return target
    return None
