"""Put another word for a German one, in the input and in the reference alike.

Most real terms are what the model would have written anyway, and teach it nothing about obeying.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ontotrans.training.neural.examples import Example

_WORD = re.compile(r"[^\W\d_]{4,}")


class OtherWords:
    def __init__(self, texts: Iterable[str], chance: random.Random) -> None:
        self._chance = chance
        # Not a text's first word, whose capital says nothing.
        self.known = {word for text in texts for word in _WORD.findall(text.partition(" ")[2])}
        self._words: dict[tuple[bool, str], list[str]] = defaultdict(list)
        for word in sorted(self.known):
            if len(word) < 18:
                self._words[_kind(word)].append(word)

    def in_terms(self, example: Example, share: float, hints: bool = False) -> Example:
        """Only a term that stands in the reference as given, so inflection is still learned.

        A near match keeps the old word, since a binding term overrules it.
        """
        target, terms = example.target, []
        for term in example.terms:
            is_plain = term.is_hint == hints and _WORD.fullmatch(term.target)
            is_alone = sum(term.target in other.target for other in example.terms) == 1
            is_once = len(_whole(term.target).findall(target)) == 1
            if is_plain and is_alone and is_once and self._chance.random() < share:
                word = self._other(term.target)
                target, term = _whole(term.target).sub(word, target), replace(term, target=word)
            terms.append(term)
        return replace(example, target=target, terms=tuple(terms))

    def in_near_match(self, example: Example) -> Example:
        """A noun that both translations have. A hint keeps the old one, and is overruled."""
        if example.near_match is None:
            return example
        source, target = example.near_match
        nouns = [
            word
            for word in _WORD.findall(example.target)
            if word.istitle()
            and word in self.known
            and word.lower() not in self.known
            and word in _WORD.findall(target)
            and word.lower() not in example.source.lower()
        ]
        if not nouns:
            return example
        noun = self._chance.choice(nouns)
        pattern, word = _whole(noun), self._other(noun)
        near_match = source, pattern.sub(word, target)
        return replace(example, target=pattern.sub(word, example.target), near_match=near_match)

    def _other(self, word: str) -> str:
        return self._chance.choice(self._words.get(_kind(word)) or [word])


def _whole(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")


def _kind(word: str) -> tuple[bool, str]:
    """Words that agree in this mostly agree in part of speech, gender and number."""
    return word[0].isupper(), word[-3:]
