"""Guess which term a correction was about. The reviewer has the last word."""

import re
from collections import Counter
from collections.abc import Sequence

from ontotrans.languages.language import Language
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.influence import MARKER

_LONGEST_TERM = 4
_AROUND_WORDS = ',;:!?()[]{}"„“”»«'


def guess_term(
    row: ReviewRow, old: str, rows: Sequence[ReviewRow], language: Language
) -> tuple[str, str]:
    """The source words that go with the replaced words in other rows; else the whole label."""
    source = row.key[2]
    marker, old_marker, new_marker = (MARKER.findall(x) for x in (source, old, row.translation))
    if marker and new_marker and new_marker != old_marker:
        return marker[0], new_marker[0]
    removed, added = _difference(old.split(), row.translation.split())
    if not removed or not added or added == row.translation:
        return source, row.translation
    terms = _phrases(source, language)
    words = set(_words(source))
    together: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for other in rows:
        if other.key[2] != source and not words.isdisjoint(found := _words(other.key[2])):
            text = f" {' '.join(found)} "
            has_removed = removed.casefold() in other.translation.casefold()
            (together if has_removed else alone).update(t for t in terms if f" {t} " in text)
    if not together:
        return source, row.translation

    def fit(term: str) -> tuple[float, int]:
        return together[term] ** 2 / (together[term] + alone[term]), len(term)

    best = max(together, key=fit)
    return (source, row.translation) if best == " ".join(_words(source)) else (best, added)


def _difference(old: list[str], new: list[str]) -> tuple[str, str]:
    """What is left of each without the words that both start and end with."""
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return " ".join(old).strip(_AROUND_WORDS), " ".join(new).strip(_AROUND_WORDS)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'-]+", text.lower())


def _phrases(text: str, language: Language) -> set[str]:
    words = _words(text)
    spans = (words[i : i + n] for i in range(len(words)) for n in range(1, _LONGEST_TERM + 1))
    return {" ".join(s) for s in spans if language.function_words.isdisjoint((s[0], s[-1]))}
