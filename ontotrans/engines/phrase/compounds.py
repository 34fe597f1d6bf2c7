"""Split compound nouns by frequency (Koehn and Knight 2003), and join them again.

"Umsatzsteuerschulden" gives `Umsatz￭ Steuer￭ Schulden`. The last part is then the same token as
the noun alone, and the others keep their linking letters, so that joining needs no guess.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ontotrans.languages.language import Language
from ontotrans.languages.tokens import JOIN

# Shorter parts turn up by chance: "Vor-rat", "Ges-amt".
_SHORTEST_PART = 4
_MOST_PARTS = 4
_LONGEST_WORD = 60
_PARTS_KEPT = 30_000


def is_first_part(token: str) -> bool:
    return token.endswith(JOIN) and token[:1].isalpha()


class Compounds:
    def __init__(self, counts: Mapping[str, int], language: Language) -> None:
        """`counts` has each word in its usual spelling, which for a noun has a capital."""
        self._counts, self._language = counts, language
        # Compounds share their beginnings.
        self._count_as_part = lru_cache(_PARTS_KEPT)(self._count_of_bases)

    def split(self, word: str) -> list[str]:
        """The parts whose counts have the highest geometric mean, which may be the word itself."""
        if not self._language.has_closed_compounds or not _is_noun(word):
            return [word]
        if not 2 * _SHORTEST_PART <= len(word) <= _LONGEST_WORD:
            return [word]
        splits = self._splits(word, _MOST_PARTS) or [([word], 0.0)]
        return max(splits, key=lambda split: split[1] / len(split[0]))[0]

    def may_follow(self, token: str) -> bool:
        """Whether the token can stand after the first part of a compound."""
        return token[:1].isupper() or token in self._language.coordinators

    def join(self, tokens: Sequence[str]) -> list[str]:
        joined: list[str] = []
        for token in tokens:
            if not joined or not is_first_part(joined[-1]):
                joined.append(token)
                continue
            part = joined.pop().removesuffix(JOIN)
            if _is_noun(token.removesuffix(JOIN)):
                joined.append(part + token.lower())
            elif token[:1].isupper():
                joined += [part, f"{JOIN}-{JOIN}", token]
            elif token in self._language.coordinators:
                joined += [part, f"{JOIN}-", token]
            else:
                joined += [self._alone(part), token]
        if joined and is_first_part(joined[-1]):
            joined[-1] = self._alone(joined[-1].removesuffix(JOIN))
        return joined

    def _alone(self, part: str) -> str:
        """The first part of a compound as a word of its own."""
        return next((b for b in self._language.compound_bases(part) if b in self._counts), part)

    def _splits(self, word: str, most: int) -> list[tuple[list[str], float]]:
        """Each way to split it into known parts, with the sum of their counts' logarithms."""
        splits = [([word], math.log(self._counts[word]))] if word in self._counts else []
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if most > 1 else ():
            if not (count := self._count_as_part(part := word[:cut])):
                continue
            # "ß" has no capital that turns back into it.
            if (rest := word[cut:].capitalize()).lower() == word[cut:]:
                splits += [
                    ([part + JOIN, *parts], total + math.log(count))
                    for parts, total in self._splits(rest, most - 1)
                ]
        return splits

    def _count_of_bases(self, part: str) -> int:
        bases = (b for b in self._language.compound_bases(part) if len(b) >= _SHORTEST_PART)
        return max((self._counts.get(base, 0) for base in bases), default=0)


def _is_noun(word: str) -> bool:
    return word.isalpha() and word[0].isupper() and word[1:].islower()
