"""Find the terms of a glossary or lexicon in a text."""

import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ontotrans.languages.language import Language
from ontotrans.terms.entries import Entry

# Hyphens, like spaces, only part the words: "write-down" is "write down".
_TOKEN = re.compile(r"\w+|[^\w\s\-‐‑]")


@dataclass(frozen=True, slots=True)
class Match:
    start: int
    end: int
    source: str  # as the term file has it
    targets: tuple[str, ...]
    is_inflected: bool


@dataclass
class _Branch:
    entries: list[Entry] = field(default_factory=list)
    next: dict[str, "_Branch"] = field(default_factory=dict)


class TermIndex:
    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        self.language = language
        self._root = _Branch()
        self._ends: list[_Branch] = []
        for entry in entries:
            branch = self._root
            for token in _tokens(entry.source):
                branch = branch.next.setdefault(token, _Branch())
            if not branch.entries:
                self._ends.append(branch)
            branch.entries.append(entry)

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[str, str]], language: Language) -> "TermIndex":
        """For terms that come from no file."""
        return cls((Entry(source, (target,), "", 0) for source, target in pairs), language)

    def pairs(self) -> list[tuple[str, str]]:
        """Each source with each of its targets."""
        return [(e.source, text) for end in self._ends for e in end.entries for text in e.targets]

    def conflicts(self) -> list[tuple[Entry, Entry]]:
        """Entries for one source that share no target. All their targets are accepted."""
        return [
            (end.entries[0], other)
            for end in self._ends
            for other in end.entries[1:]
            if not {t.casefold() for t in other.targets}
            & {t.casefold() for t in end.entries[0].targets}
        ]

    def find(self, text: str, is_wanted: Callable[[Match], bool] | None = None) -> list[Match]:
        """Matches that do not overlap, in order. The longest wins, and then the uninflected."""
        tokens = list(_TOKEN.finditer(text)) if self._ends else []
        found = []
        for first in range(len(tokens)):
            reached = [(self._root, 0)]
            for last in range(first, len(tokens)):
                word = tokens[last][0].casefold()
                forms = [(word, 0), *((base, 1) for base in self.language.base_forms(word))]
                reached = [
                    (branch.next[form], inflections + cost)
                    for (branch, inflections), (form, cost) in itertools.product(reached, forms)
                    if form in branch.next
                ]
                if not reached:
                    break
                span = tokens[first].start(), tokens[last].end()
                for branch, inflections in reached:
                    if entries := self._fitting(branch.entries, text[slice(*span)]):
                        found.append(((first - last, inflections, first), span, entries))
        matches: list[Match] = []
        for (_, inflections, _), (start, end), entries in sorted(found, key=lambda f: f[0]):
            if all(end <= other.start or start >= other.end for other in matches):
                targets = tuple(dict.fromkeys(t for entry in entries for t in entry.targets))
                match = Match(start, end, entries[0].source, targets, inflections > 0)
                if is_wanted is None or is_wanted(match):
                    matches.append(match)
        return sorted(matches, key=lambda match: match.start)

    def whole(self, text: str) -> Match | None:
        """The match that covers all of the text, if there is one."""
        return next((m for m in self.find(text) if text[m.start : m.end] == text.strip()), None)

    def _fitting(self, entries: list[Entry], written: str) -> list[Entry]:
        # An entry for "IT" or "US" says nothing about "it" and "us".
        if written.lower() in self.language.function_words and not written.isupper():
            return [entry for entry in entries if not entry.source.isupper()]
        return entries


def _tokens(text: str) -> list[str]:
    return [token.casefold() for token in _TOKEN.findall(text)]
