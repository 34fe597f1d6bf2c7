"""Remembered labels that are like a new one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from ontotrans.languages.language import Language
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.types import NearMatch
from ontotrans.translation.words import content_of, distinct_stems, stems_of

# The rarest words come first, so this many entries find what is near, however large the memory.
_MOST_VISITED = 400
_MOST_COMPARED = 6
# Below half of the words, a repair is no better than a translation.
_LEAST_SIMILARITY = 0.5
# A label under the same parent counts as this much more alike.
_SIBLING_BONUS = 0.1


class NearMatches:
    def __init__(self, pairs: Iterable[Pair], language: Language, is_approved: bool) -> None:
        self._language, self._is_approved = language, is_approved
        self.pairs = list(pairs)
        self._having: dict[str, list[int]] = defaultdict(list)
        for index, pair in enumerate(self.pairs):
            for stem in distinct_stems(pair.source, language):
                self._having[stem].append(index)

    def with_rarest_word_of(self, text: str) -> Iterable[Pair]:
        lists = (self._having.get(stem, []) for stem in stems_of(text, self._language))
        return (self.pairs[index] for index in min(lists, key=len, default=[])[:_MOST_VISITED])

    def find(self, text: str, parents: Sequence[str] = ()) -> list[NearMatch]:
        """The nearest first."""
        content = dict.fromkeys(content_of(text, self._language))
        shared: Counter[int] = Counter()
        room = _MOST_VISITED
        for having in sorted((self._having.get(stem, []) for stem in content), key=len):
            shared.update(having[:room])
            room = max(room - len(having), 0)

        def overlap(index: int) -> float:
            theirs = content_of(self.pairs[index].source, self._language)
            return sum(stem in content for stem in theirs) / (len(theirs) + len(content))

        likely = [index for index, _ in shared.most_common(10 * _MOST_COMPARED)]
        matcher = SequenceMatcher(None, b=stems_of(text, self._language), autojunk=False)
        found = {}
        for index in sorted(likely, key=overlap, reverse=True)[:_MOST_COMPARED]:
            pair = self.pairs[index]
            matcher.set_seq1(stems_of(pair.source, self._language))
            if (similarity := matcher.ratio()) >= _LEAST_SIMILARITY:
                bonus = _SIBLING_BONUS * any(p in parents for p in pair.context.parents)
                match = NearMatch(pair.source, pair.target, similarity, self._is_approved)
                found[pair.source.lower(), pair.target.lower()] = similarity + bonus, match
        return [match for _, match in sorted(found.values(), key=lambda pair: -pair[0])]
