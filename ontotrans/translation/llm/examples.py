"""The few approved labels that together cover most of a label's words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ontotrans.languages.language import Language
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.words import content_of, stems_of

_MOST_EXAMPLES = 5
_LONGEST_EXAMPLE = 400  # characters
# The rarest words come first, so this many entries find the best, however large the memory.
_MOST_VISITED, _MOST_COMPARED = 600, 30
# A word that an example has shown keeps this much of its worth for the next (Biçici and Yuret's
# feature decay). A second sight of it tells a habit from a whim.
_DECAY = 0.2
# What a label under the same parent is worth besides its words, against a word that one label has.
_SIBLING_WORTH = 0.3
# An example of twice the length must show this power of 2 as much.
_LENGTH_PENALTY = 0.3


class Examples:
    def __init__(self, pairs: Iterable[Pair], language: Language) -> None:
        self._language = language
        self._pairs = [pair for pair in pairs if len(pair.source) <= _LONGEST_EXAMPLE]
        self._features = [self._features_of(pair.source) for pair in self._pairs]
        self._having: dict[str, list[int]] = defaultdict(list)
        for index, (pair, features) in enumerate(zip(self._pairs, self._features, strict=True)):
            for feature in features | _under(pair.context.parents):
                self._having[feature].append(index)

    def covering(self, text: str, parents: Sequence[str]) -> list[Pair]:
        """The most telling first."""
        wanted = self._features_of(text) | _under(parents)
        known = sorted((len(self._having[f]), f) for f in wanted if f in self._having)
        worth = {feature: math.log(1 + len(self._pairs) / count) for count, feature in known}
        for feature in _under(parents) & worth.keys():
            worth[feature] *= _SIBLING_WORTH
        shown: dict[int, list[str]] = defaultdict(list)
        room = _MOST_VISITED
        for count, feature in known:
            for index in self._having[feature][:room]:
                shown[index].append(feature)
            room = max(room - count, 0)

        def gain(index: int) -> float:
            length = float(len(self._features[index]) + 1)
            return sum(worth[feature] for feature in shown[index]) / math.pow(
                length, _LENGTH_PENALTY
            )

        # The best for each word stay in, though a long label's other words outweigh it.
        ranked = sorted(shown, key=gain, reverse=True)
        seen: Counter[str] = Counter()
        likely = []
        for place, index in enumerate(ranked):
            if place < _MOST_COMPARED or any(not seen[feature] for feature in shown[index]):
                likely.append(index)
                seen.update(shown[index])
        chosen: dict[str, Pair] = {}
        while likely and len(chosen) < _MOST_EXAMPLES:
            likely.remove(best := max(likely, key=gain))
            if (pair := self._pairs[best]).source not in chosen:
                chosen[pair.source] = pair
                for feature in shown[best]:
                    worth[feature] *= _DECAY
        return list(chosen.values())

    def _features_of(self, text: str) -> set[str]:
        neighbours = map(" ".join, pairwise(stems_of(text, self._language)))
        return {*content_of(text, self._language), *neighbours}


def _under(parents: Sequence[str]) -> set[str]:
    return {f">{parent}" for parent in parents}
