"""The words that known pairs have on each side, and those that their translations borrow."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from ontotrans.languages.language import Language
from ontotrans.translation.words import words_in

Pairs = tuple[tuple[str, str], ...]

# A word is borrowed if this share of the pairs that have it keep it. "Assets" and "of" are kept
# only in a few fixed phrases.
_LEAST_SHARE_KEPT = 0.1
# With fewer pairs than this, a word that none of them keeps may still be a word of both languages.
_FEWEST_TO_TELL = 15


class Vocabulary:
    def __init__(self, built_in: Pairs, own: Iterable[tuple[str, str]], source: Language) -> None:
        self._source = source
        self._built_in, self._own = _built_in_counts(built_in), _Counts(own)

    @cached_property
    def target_words(self) -> frozenset[str]:
        """In lower case."""
        words = self._built_in.target_words
        return words | self._own.target_words if self._own.target_words else words

    def covers(self, word: str) -> bool:
        forms = (word, *self._source.related_forms(word))
        return any(form in self._built_in.seen or form in self._own.seen for form in forms)

    def is_borrowed(self, word: str) -> bool | None:
        """Whether translations keep this lower-case source word; None if too few pairs tell."""
        forms = (word, *self._source.base_forms(word))
        for counts in (self._own, self._built_in):
            if any(counts.kept[form] > counts.seen[form] * _LEAST_SHARE_KEPT for form in forms):
                return True
        is_frequent = self._built_in.seen[word] + self._own.seen[word] >= _FEWEST_TO_TELL
        return False if is_frequent else None


class _Counts:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        seen: list[str] = []
        kept: list[str] = []
        targets = []
        for source, target in pairs:
            words, target = words_in(source), target.lower()
            seen += words
            kept += [word for word in words if word in target]
            targets.append(target)
        self.seen, self.kept = Counter(seen), Counter(kept)
        self.target_words = frozenset(words_in(" ".join(targets)))


_built_in_counts = lru_cache(4)(_Counts)
