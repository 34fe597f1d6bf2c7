"""New candidates from two that differ in several places, each of which may be right in some."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ontotrans.translation.casing import capitalised

_MOST_PLACES = 5


class _Place(NamedTuple):
    start: int
    end: int
    words: list[str]  # the other's


class Splicer:
    def __init__(self, ours: str, theirs: str) -> None:
        self._words = ours.split()
        self._places = list(_differences(self._words, theirs.split()))

    def single(self) -> Iterator[str]:
        """Ours with one place from theirs, and theirs with one place from ours."""
        for place in self._places[:_MOST_PLACES] if len(self._places) > 1 else ():
            yield self._with([place])
            yield self._with([other for other in self._places if other != place])

    def combined(self, score: Callable[[str], float]) -> str:
        """Ours with every place that made it better alone."""
        base = score(self._with([]))
        return self._with([p for p in self._places[:_MOST_PLACES] if score(self._with([p])) > base])

    def _with(self, places: list[_Place]) -> str:
        words = list(self._words)
        for start, end, others in reversed(places):
            words[start:end] = others
        return capitalised(" ".join(words))


def _differences(ours: list[str], theirs: list[str]) -> Iterator[_Place]:
    lower = [[word.lower() for word in words] for words in (ours, theirs)]
    steps = SequenceMatcher(None, lower[0], lower[1], autojunk=False).get_opcodes()
    for kind, start, end, first, last in steps:
        if kind == "equal":
            continue
        if end - start == last - first:
            yield from (
                _Place(start + n, start + n + 1, [theirs[first + n]]) for n in range(end - start)
            )
        elif start == 0 and min(end, last) > 1:  # the opening word is often a matter of style
            yield _Place(0, 1, theirs[:1])
            yield _Place(1, end, theirs[1:last])
        else:
            yield _Place(start, end, theirs[first:last])
