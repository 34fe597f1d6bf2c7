"""Texts as words, and how alike two texts are."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ontotrans.languages.language import Language

_WORD = re.compile(r"\w+")
_TEXTS_CACHED = 20_000
_GRAM = 4


class Run(NamedTuple):
    """Words that follow each other in a text."""

    start: int
    end: int
    words: tuple[str, ...]


def words_in(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


# For the texts of a run, which are asked about again and again.
words_of = lru_cache(_TEXTS_CACHED)(words_in)


@lru_cache(_TEXTS_CACHED)
def stems_of(text: str, language: Language) -> tuple[str, ...]:
    return tuple(_stem(word, language) for word in words_of(text))


@lru_cache(_TEXTS_CACHED)
def content_of(text: str, language: Language) -> tuple[str, ...]:
    """The stems of all but the function words."""
    return tuple(_stem(w, language) for w in words_of(text) if w not in language.function_words)


def distinct_stems(text: str, language: Language) -> set[str]:
    """For an index of many texts, each of which is read only once and so is not cached."""
    return {_stem(word, language) for word in _WORD.findall(text.lower())}


def contains(text: str, part: str, language: Language) -> bool:
    """In any inflection, and also inside a compound."""
    return " ".join(stems_of(part, language)) in " ".join(stems_of(text, language))


def bigrams(words: tuple[str, ...]) -> list[tuple[str, str]]:
    """With the start and the end."""
    return list(zip(("", *words), (*words, ""), strict=True))


def runs(text: str, longest: int) -> Iterator[Run]:
    """The longest first. None cuts a bracket or a hyphenated word."""
    found = list(_WORD.finditer(text))
    words = tuple(word[0].lower() for word in found)
    for length in range(min(longest, len(words)), 0, -1):
        for first in range(len(words) - length + 1):
            start, end = found[first].start(), found[first + length - 1].end()
            if text[end : end + 1] == ")" and "(" in text[start:end]:
                end += 1
            is_cut = "-" in (text[start - 1 : start], text[end : end + 1])
            if not is_cut and text.count("(", start, end) == text.count(")", start, end):
                yield Run(start, end, words[first : first + length])


def is_term_like(words: tuple[str, ...], language: Language) -> bool:
    return bool(words) and language.function_words.isdisjoint((words[0], words[-1]))


@lru_cache(_TEXTS_CACHED // 10)
def grams(text: str) -> frozenset[str]:
    padded = f" {text.lower()} "
    return frozenset(padded[i : i + _GRAM] for i in range(max(len(padded) - _GRAM + 1, 1)))


def likeness(text: str, other: str) -> float:
    """From 0 to 1, by the runs of characters that they share."""
    ours, theirs = grams(text), grams(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


@lru_cache(5 * _TEXTS_CACHED)
def _stem(word: str, language: Language) -> str:
    return language.stem(word)
