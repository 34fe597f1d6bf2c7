"""For a label pair, a similar one to stand in its input as the near match."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from corpus import ENGLISH, GERMAN, Pair

_LEAST_OVERLAP = 0.4
# If the translations share much less than the sources, they word the same thing differently.
_LEAST_SHARE_IN_GERMAN = 0.8
_LOOKED_AT = 30


class Neighbours:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._words = [_words(english) for english, _ in pairs]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, words in enumerate(self._words):
            for word in sorted(words - ENGLISH.function_words):
                self._places[word].append(place)

    def nearest(self, pair: Pair) -> Pair | None:
        words = _words(pair[0])
        shared = Counter(place for word in sorted(words) for place in self._places.get(word, ()))
        likely = sorted(shared, key=lambda p: -shared[p] / (len(words) + len(self._words[p])))
        overlaps = [(_overlap(words, self._words[p]), self._pairs[p]) for p in likely[:_LOOKED_AT]]
        for overlap, other in sorted(overlaps, reverse=True):
            if _LEAST_OVERLAP <= overlap < 1:
                in_german = _overlap(_letter_groups(pair[1]), _letter_groups(other[1]))
                if in_german >= _LEAST_SHARE_IN_GERMAN * overlap:
                    return other
        return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _letter_groups(text: str) -> set[str]:
    folded = GERMAN.fold(text)
    return {folded[start : start + 3] for start in range(len(folded))}


def _overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))
