"""Read numbers that are written in words."""

import re
from collections.abc import Iterator, Mapping

# From here on a numeral is read apart from its count: "two million" is 2 and 1,000,000.
MILLION = 10**6


def counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    """The words with the values `first`, `first + step` and so on. `a|b` share a value."""
    places = enumerate(words.split())
    return {word: first + place * step for place, group in places for word in group.split("|")}


class Numerals:
    """`joint` is a pattern for what may stand between the numerals of one number.

    `allusions` are patterns that may stand for a number without being one: "both", "third".
    """

    def __init__(self, values: Mapping[str, int], joint: str, allusions: Mapping[str, int]) -> None:
        self._values = values
        numeral = "|".join(sorted(values, key=len, reverse=True))
        number = f"(?:{numeral})(?:(?:{joint})(?:{numeral}))*"
        self._numeral = re.compile(numeral)
        self._whole_words = re.compile(rf"\b{number}\b")
        self._anywhere = re.compile(number)
        self._allusions = [(re.compile(pattern), value) for pattern, value in allusions.items()]

    def said(self, text: str) -> list[tuple[str, int]]:
        """The numbers that the text surely has, each with the words in which it stands."""
        found = self._whole_words.findall(text.lower())
        return [(words, value) for words in found for value in self._read(words)]

    def possible(self, text: str) -> set[int]:
        """Also those inside longer words, and those to which it only alludes."""
        text = text.lower()
        found = {value for words in self._anywhere.findall(text) for value in self._read(words)}
        return found | {value for pattern, value in self._allusions if pattern.search(text)}

    def _read(self, words: str) -> Iterator[int]:
        thousands = rest = 0
        for value in map(self._values.__getitem__, self._numeral.findall(words)):
            if value >= MILLION or (value < 100 and _places(value) & _places(rest % 100)):
                yield from filter(None, [thousands + rest])
                thousands = rest = 0
            if value >= MILLION:
                yield value
            elif value == 1000:
                thousands, rest = (rest or 1) * value, 0
            else:
                rest = (rest or 1) * value if value == 100 else rest + value
        yield from filter(None, [thousands + rest])


def _places(value: int) -> set[str]:
    """Numerals that fill the same place are two numbers: "two ten-year bonds"."""
    if 10 <= value < 20:
        return {"tens", "ones"}
    return {place for place, digit in (("tens", value // 10), ("ones", value % 10)) if digit}
