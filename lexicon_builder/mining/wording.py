"""The words of labels, their n-grams, and the titles that an n-gram may have."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_WORD = re.compile(r"\w+(?:[-'’&.]\w+)*")
# No term reaches over these.
_BREAK = re.compile(r"[,;:()\[\]/|\n]|\s[-–—]\s")
# Longer terms are rare, and would cost most of the API's requests.
_MOST_WORDS = 6
# The paper has no limit. This one only keeps a whole paragraph from taking quadratic time.
_MOST_LITERAL_WORDS = 30
_SHORTEST_CONTENT_WORD = 3  # in ASCII; other scripts have shorter ones
_LONGEST_ACRONYM = 5
# XBRL's markers, such as "[heading]", say what kind of concept it is and not what it is about.
_MARKER = re.compile(r"(?<=\S)(?:\s*\[[^\[\]]*\])+$")


def _no_base_forms(word: str) -> tuple[str, ...]:
    return ()


@dataclass(frozen=True)
class Wording:
    """What is known of the labels' language. Without it, matching is by exact words."""

    stop_words: frozenset[str] = frozenset()
    # The dictionary forms of which a lower-case word may be an inflection.
    base_forms: Callable[[str], tuple[str, ...]] = _no_base_forms

    def is_content(self, word: str) -> bool:
        is_short = len(word) < _SHORTEST_CONTENT_WORD and word.isascii()
        return not is_short and word.lower() not in self.stop_words and not word[0].isdigit()

    def term_ngrams(self, label: str) -> Iterator[str]:
        """The label, and those of its n-grams that start and end with a word that has content."""
        label = _MARKER.sub("", label)
        if any(map(self.is_content, words(label))):
            yield label
        for part in _BREAK.split(label):
            own = words(part)
            for start, first in enumerate(own):
                for end in range(start + 1, min(len(own), start + _MOST_WORDS) + 1):
                    if self.is_content(first) and self.is_content(own[end - 1]):
                        yield " ".join(own[start:end])

    def spellings(self, ngram: str) -> list[str]:
        """In the order in which they are tried. Titles are singular and in sentence case."""
        is_acronym = ngram.isupper() and " " not in ngram and len(ngram) <= _LONGEST_ACRONYM
        cased = [ngram] if is_acronym else [ngram.lower(), ngram]
        start, space, last = cased[0].rpartition(" ")
        singulars = [] if is_acronym else [start + space + base for base in self.base_forms(last)]
        return list(dict.fromkeys([*cased, *singulars]))

    def stems(self, text: str) -> frozenset[str]:
        """Its content words, each in its shortest form."""
        lowered = (word.lower() for word in words(text) if self.is_content(word))
        return frozenset((self.base_forms(word) or (word,))[0] for word in lowered)


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def all_ngrams(label: str) -> Iterator[str]:
    """The paper's n-grams: the label, and every run of its words."""
    yield label
    own = words(label)
    for start in range(len(own)):
        for end in range(start + 1, min(len(own), start + _MOST_LITERAL_WORDS) + 1):
            yield " ".join(own[start:end])
