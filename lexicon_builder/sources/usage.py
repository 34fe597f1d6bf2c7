"""How a dictionary's longer terms translate one of their words.

"Neutral conductor", "outer conductor" and "earth conductor" all end in "-leiter", so that is the
word's usual sense in terms, even if its own entry has only "Dirigent".
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

_WORD = re.compile(r"[^\W\d_]+")
# Shorter parts of a compound turn up by chance.
_SHORTEST_PART = 4
# "Leiter" stands for its end "Eiter" if it accounts for this share of that one's terms.
_SHARE_OF_LONGER = 0.6
_FEWEST_FOR_A_NEW_TARGET, _LEAD_OF_A_NEW_TARGET = 3, 1.25

# The dictionary form of a lower-case word of the target language; None if it is no word.
Headword = Callable[[str], str | None]


@dataclass
class Usage:
    """The longer terms of one word, each with all its targets and a weight."""

    terms: list[tuple[list[str], int]]

    def share(self, target: str) -> float:
        return sum(weight for _, weight in self.having(target)) / sum(w for _, w in self.terms)

    def having(self, target: str) -> list[tuple[str, int]]:
        """The longer terms' targets that contain this one, the weightiest first."""
        part = target.casefold()
        found = (
            (next((its for its in targets if is_part(part, its.casefold())), ""), weight)
            for targets, weight in self.terms
        )
        return sorted((pair for pair in found if pair[0]), key=lambda pair: -pair[1])

    def best(self, listed: Collection[str], new: str | None) -> str | None:
        """The target with the largest share. One that the word's own entry lacks must lead."""
        shares = {target: self.share(target) for target in listed}
        if new and new not in shares:
            shares[new] = self.share(new) / _LEAD_OF_A_NEW_TARGET
        return _whole_winner(shares) if shares else None

    def commonest_ending(self, headword: Headword) -> str | None:
        """The word that most of the terms have, alone or at the end of a compound."""
        weights: dict[str, list[int]] = defaultdict(list)
        for targets, weight in self.terms:
            words = _WORD.findall(" ".join(targets).lower())
            endings = (w[cut:] for w in words for cut in range(len(w) - _SHORTEST_PART + 1))
            for ending in dict.fromkeys(endings):
                weights[ending].append(weight)
        # "Osten" is only a piece of "Kosten" if no other letter ever stands before it.
        pieces = {end[1:] for end, its in weights.items() if its == weights.get(end[1:])}
        frequent = (
            (ending, its)
            for ending, its in weights.items()
            if len(its) >= _FEWEST_FOR_A_NEW_TARGET and ending not in pieces
        )
        found = {word: sum(its) for ending, its in frequent if (word := headword(ending))}
        return _whole_winner(found) if found else None


def _whole_winner(weights: Mapping[str, float]) -> str:
    """The weightiest, or a longer word of which that is only a piece."""
    best = max(weights, key=weights.__getitem__)
    least = _SHARE_OF_LONGER * weights[best]
    return max((w for w in weights if best.lower() in w.lower() and weights[w] >= least), key=len)


def is_part(target: str, longer: str) -> bool:
    if len(target) < _SHORTEST_PART:
        return target in _WORD.findall(longer) or longer.endswith(target)
    return target in longer
