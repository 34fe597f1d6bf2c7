"""Text left in the source language.

A copy is often right: German says "Leasing" and "Private Equity". So a copied word counts only if
other translations, or its spelling, show that the target language has not borrowed it.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontotrans.languages.language import Language
from ontotrans.pack import pack_for
from ontotrans.quality.checking.findings import Finding
from ontotrans.quality.checking.pairs import LabelPair, compare, plain, words_of
from ontotrans.terms.built_in import built_in_pairs
from ontotrans.translation.protection import without_placeholders
from ontotrans.translation.types import Flag

# Both were chosen on STW and NACE; docs/check.md has what they give.
_FEWEST_TRANSLATIONS = 2
_MOST_KEPT_PER_TRANSLATION = 0.1
# For a word that the target language's dictionary has too: "Hyperinflation", but also "Assets".
_FEWEST_TRANSLATIONS_OF_A_SHARED_WORD = 15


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


# Fewer copies than this may all be loan words, however small the file.
_FEWEST_COPIES_OF_A_COPIED_FILE = 5
_LONGEST_ACRONYM = 5
_WORD = re.compile(r"(?<![\w.&])[^\W\d_]{3,}(?!\w)")
# A quotation or a bracket may give the original on purpose.
_CITED = re.compile(r'["„»«][^"„»«]*["»«]|\([^()]*\)|\[[^\[\]]*\]')


def untranslated_text(
    pairs: Sequence[LabelPair],
    elsewhere: Usage,
    source_language: Language,
    language: Language,
) -> Iterator[Finding]:
    texts = [(plain(pair.sources[0].text), plain(pair.target.text)) for pair in pairs]
    usage = usage_in(texts) + elsewhere
    copies = [source == target for source, target in texts if _ordinary_words(source)]
    is_copied_file = sum(copies) >= max(_FEWEST_COPIES_OF_A_COPIED_FILE, len(copies) / 2)
    grammar = source_language.function_words | language.function_words
    # Where nouns have a capital, a borrowed word has one too, and a forgotten word often none.
    case_tells = language.has_closed_compounds

    def is_foreign(word: str, own_uses: int = 0) -> bool:
        is_frequent = usage.translated[word.casefold()] >= _FEWEST_TRANSLATIONS_OF_A_SHARED_WORD
        return usage.is_foreign(word, own_uses) and (is_frequent or not language.is_word(word))

    def faults(source: str, target: str) -> Iterator[Flag]:
        words = _ordinary_words(source)
        noun = _small_last_word(target) if case_tells else None
        # Whoever borrows "Profit center" writes "Profit Center", so only an exact copy counts.
        if source == target:
            if words and (is_copied_file or noun or any(map(is_foreign, words))):
                yield Flag("untranslated", "it is a copy of the source")
        elif case_tells:
            copied = {word.lower() for word in words} - grammar
            left = [
                word
                for word in dict.fromkeys(_ordinary_words(_CITED.sub(" ", target)))
                if word in copied
                and (is_foreign(word, 1) or (word == noun and usage.is_kept_once(word)))
            ]
            if left:
                yield Flag("untranslated", f'left in the source language: "{", ".join(left)}"')

    return compare("untranslated", pairs, faults)


def _ordinary_words(text: str) -> list[str]:
    """Without acronyms, codes and placeholders."""
    words = _WORD.findall(without_placeholders(text))
    is_shouted = text.isupper() and len(words) > 1
    return [w for w in words if w[1:].islower() or (is_shouted and len(w) > _LONGEST_ACRONYM)]


def _small_last_word(text: str) -> str | None:
    """A label of several words mostly ends in a noun."""
    text = _CITED.sub(" ", text).strip()
    words = _ordinary_words(text)
    is_small = len(words) > 1 and text.endswith(f" {words[-1]}") and words[-1].islower()
    return words[-1] if is_small else None
