"""Tell which of two columns is in which language, from the letter sequences of their words."""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from babel import Locale, UnknownLocaleError

from ontotrans.languages import language_for
from ontotrans.languages.tags import english_name, primary_subtag
from ontotrans.options import DEFAULT_SOURCE, DEFAULT_TARGET

_WORD = re.compile(r"[^\W\d_]+")
# Function words are a large part of any text, and a small part of the locale data.
_FUNCTION_WORD_WEIGHT = 20
_LETTERS_IN_AN_ALPHABET = 40
# A row votes for "swapped" only by this many nats a letter, and for "in order" by any. The user is
# contradicted by three votes to none, or by a majority of three standard deviations. With these
# values no sample of 3 to 40 rows of the training and dev labels was wrongly taken for swapped.
_CLEAR_MARGIN = 0.2
_FEWEST_VOTES = 3
_DEVIATIONS = 3
_PAIRS_IN_A_SAMPLE = 60
_CHARACTERS_SHOWN = 40


class _Spelling:
    """Letter trigrams of the words that CLDR has for a language: units, months, currencies."""

    def __init__(self, words: Counter[str]) -> None:
        self._counts: Counter[str] = Counter()
        self._contexts: Counter[str] = Counter()
        for word, weight in words.items():
            for trigram in _trigrams(word):
                for start in range(3):
                    self._counts[trigram[start:]] += weight
                    self._contexts[trigram[start:2]] += weight
        self._log_probability = functools.cache(self._estimate)

    def fit(self, text: str) -> float:
        """The mean log probability of its letters."""
        trigrams = [t for word in _WORD.findall(text.lower()) for t in _trigrams(word)]
        return sum(map(self._log_probability, trigrams)) / max(len(trigrams), 1)

    def _estimate(self, trigram: str) -> float:
        probability = 1 / _LETTERS_IN_AN_ALPHABET
        for start in (2, 1, 0):
            seen = self._counts[trigram[start:]] + _LETTERS_IN_AN_ALPHABET * probability
            probability = seen / (self._contexts[trigram[start:2]] + _LETTERS_IN_AN_ALPHABET)
        return math.log(probability)


def first_swapped(pairs: Sequence[tuple[str, str]], source: str, target: str) -> int | None:
    """The first pair that is the wrong way round, if the pairs as a whole are."""
    first, second = _spelling(primary_subtag(source)), _spelling(primary_subtag(target))
    if first is None or second is None:
        return None

    def leaning(text: str) -> float:
        return first.fit(text) - second.fit(text)

    margins = [leaning(right) - leaning(left) for left, right in pairs]
    swapped = [place for place, margin in enumerate(margins) if margin > _CLEAR_MARGIN]
    in_order = sum(margin < 0 for margin in margins)
    is_unanimous = len(swapped) >= _FEWEST_VOTES and not in_order
    is_majority = len(swapped) - in_order > _DEVIATIONS * math.sqrt(len(swapped) + in_order)
    return swapped[0] if is_unanimous or is_majority else None


def swap_in(pairs: Sequence[tuple[str, str]], source: str, target: str) -> tuple[int, str] | None:
    """If a sample is the wrong way round, the place of such a pair, and what to tell the user."""
    step = max(1, len(pairs) // _PAIRS_IN_A_SAMPLE)
    if (swapped := first_swapped(pairs[::step], source, target)) is None:
        return None
    return swapped * step, (
        f'the languages are swapped: "{pairs[swapped * step][0][:_CHARACTERS_SHOWN]}" stands as '
        f"{english_name(source)}, but reads as {english_name(target)}"
    )


def column_in(pairs: Sequence[tuple[str, str]], language: str) -> int:
    """The default source language is column 0 and any other is 1, unless the words object."""
    is_source = primary_subtag(language) == DEFAULT_SOURCE
    is_swapped = (
        first_swapped(pairs, DEFAULT_SOURCE, DEFAULT_TARGET if is_source else language) is not None
    )
    return 0 if is_source != is_swapped else 1


@functools.cache
def _spelling(code: str) -> _Spelling | None:
    try:
        locale = Locale(code)
    except UnknownLocaleError:
        return None
    names = [locale.unit_display_names, locale.currencies, locale.scripts, locale.variants]
    texts = _strings(dict(enumerate([*names, locale.months, locale.days, locale.quarters])))
    words = Counter({word for text in texts for word in _WORD.findall(text.lower())})
    language = language_for(code)
    for word in language.function_words | language.sentence_openers | language.determiners:
        words[word] += _FUNCTION_WORD_WEIGHT
    return _Spelling(words)


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping):
        for value in data.values():
            yield from _strings(value)


def _trigrams(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[start : start + 3] for start in range(len(padded) - 2)]
