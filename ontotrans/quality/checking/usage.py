"""How often translations render each source word, and how often they keep it."""

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ontotrans.pack import pack_for
from ontotrans.quality.checking.pairs import words_of
from ontotrans.terms.built_in import built_in_pairs

# Both were chosen on STW and NACE; docs/check.md has what they give.
_FEWEST_TRANSLATIONS = 2
_MOST_KEPT_PER_TRANSLATION = 0.1


@dataclass(frozen=True)
class Usage:
    translated: Counter[str]
    kept: Counter[str]

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.translated + other.translated, self.kept + other.kept)

    def is_foreign(self, word: str, own_uses: int = 0) -> bool:
        """`own_uses` are those of the label in question, which cannot vouch for itself."""
        translated, kept = self.translated[word.casefold()], self.kept[word.casefold()] - own_uses
        return (
            translated >= _FEWEST_TRANSLATIONS and kept <= translated * _MOST_KEPT_PER_TRANSLATION
        )

    def is_kept_once(self, word: str) -> bool:
        return self.kept[word.casefold()] == 1


def usage_in(pairs: Iterable[tuple[str, str]]) -> Usage:
    translated: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for source, target in {(tuple(words_of(s)), tuple(words_of(t))) for s, t in pairs}:
        if source != target:  # a copy is what is in question, and no evidence
            text = " ".join(target)
            kept.update({*target, *(word for word in source if word in text)})
            translated.update({word for word in source if word not in text})
    return Usage(translated, kept)


@functools.cache
def built_in_usage(source: str, target: str) -> Usage:
    """It tells what a small file cannot."""
    return usage_in(built_in_pairs(pack_for(source, target)))
