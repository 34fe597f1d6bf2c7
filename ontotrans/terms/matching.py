"""Find the terms of a glossary or lexicon in a text."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol

from ontotrans.languages.language import Language
from ontotrans.terms.entries import Entry

# Hyphens, like spaces, only part the words: "write-down" is "write down".
_TOKEN = re.compile(r"\w+|[^\w\s\-‐‑]")


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


@dataclass(frozen=True, slots=True)
class Match:
    start: int
    end: int
    source: str  # as the term file has it
    targets: tuple[str, ...]
    is_inflected: bool
    is_kept: bool = False  # its target must stand letter for letter


@dataclass
class _Branch:
    entries: list[Entry] = field(default_factory=list)
    next: dict[str, "_Branch"] = field(default_factory=dict)


class TermIndex:
    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        self.language = language
        self._root = _Branch()
        self._ends: list[_Branch] = []
        self.entries = tuple(entries)
        for entry in filter(lambda entry: entry.targets, self.entries):
            branch = self._root
            for token in _tokens(entry.source):
                branch = branch.next.setdefault(token, _Branch())
            if not branch.entries:
                self._ends.append(branch)
            branch.entries.append(entry)
        # Forbidden words have an index of their own, so that they hide no term that binds.
        bans = [replace(e, targets=e.forbidden, forbidden=()) for e in self.entries if e.forbidden]
        self._bans = TermIndex((ban for ban in bans if ban.source), language) if bans else None
        self._banned = [Match(0, 0, "", ban.targets, False) for ban in bans if not ban.source]

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[str, str]], language: Language) -> "TermIndex":
        """For terms that come from no file."""
        return cls((Entry(source, (target,), "", 0) for source, target in pairs), language)

    def pairs(self) -> list[tuple[str, str]]:
        """Each source with each of its targets."""
        return [(e.source, text) for end in self._ends for e in end.entries for text in e.targets]

    def conflicts(self) -> list[tuple[Entry, Entry]]:
        """Entries for one source that share no target. All their targets are accepted."""
        found = []
        for end in self._ends:
            firsts: dict[tuple[str, ...], Entry] = {}
            for entry in end.entries if len(end.entries) > 1 else ():
                first = firsts.setdefault(_spelling(entry), entry)
                if not _shares_target(first, entry):
                    found.append((first, entry))
        return found

    def contradictions(self) -> list[tuple[Entry, Entry]]:
        """Each entry whose target is forbidden for its own source, with the entry that says so."""
        bans = self._bans.entries if self._bans else ()
        return [
            (entry, ban)
            for ban in bans
            for entry in self.entries_for(ban.source)
            if _shares_target(entry, ban)
        ]

    def entries_for(self, source: str) -> list[Entry]:
        """The entries with targets that apply to exactly this term."""
        branch = self._root
        for token in _tokens(source):
            branch = branch.next.get(token, _Branch())
        words = tuple(_TOKEN.findall(source))
        exact = [entry for entry in branch.entries if _spelling(entry) == words]
        return exact or [entry for entry in branch.entries if not entry.is_case_sensitive]

    def find(
        self, text: str, is_wanted: Callable[[Match], bool] | None = None, written: str = ""
    ) -> list[Match]:
        """Matches that do not overlap, in order. The longest wins, and then the uninflected.

        If the text has been recased, `written` is how it was, for the case-sensitive entries.
        """
        matches: list[Match] = []
        for _, match in sorted(self._all(text, written), key=lambda found: found[0]):
            if not overlaps(match, matches) and (is_wanted is None or is_wanted(match)):
                matches.append(match)
        return sorted(matches, key=lambda match: match.start)

    def forbidden(self, text: str, written: str = "") -> list[Match]:
        """Matches whose targets are what a translation of the text must not have."""
        found = self._bans._all(text, written) if self._bans else ()
        return [*(match for _, match in found), *self._banned]

    def whole(self, text: str) -> Match | None:
        """The match that covers all of the text, if there is one."""
        return next((m for m in self.find(text) if text[m.start : m.end] == text.strip()), None)

    def _all(self, text: str, written: str) -> Iterator[tuple[tuple[int, ...], Match]]:
        """Every match, with its rank."""
        tokens = list(_TOKEN.finditer(text)) if self._ends else []
        words = _TOKEN.findall(written) if tokens else []
        if len(words) != len(tokens):
            words = [token[0] for token in tokens]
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
                start, end = tokens[first].start(), tokens[last].end()
                for branch, inflections in reached:
                    if its := self._fitting(branch, text[start:end], words[first : last + 1]):
                        targets = tuple(dict.fromkeys(t for entry in its for t in entry.targets))
                        is_kept = all(entry.is_kept for entry in its)
                        match = Match(start, end, its[0].source, targets, inflections > 0, is_kept)
                        yield (first - last, inflections, first), match

    def _fitting(self, branch: _Branch, text: str, words: list[str]) -> list[Entry]:
        """A case-sensitive entry that fits stands in place of the others."""
        if exact := [e for e in branch.entries if e.is_case_sensitive and _has_case(words, e)]:
            return exact
        entries = [entry for entry in branch.entries if not entry.is_case_sensitive]
        # An entry for "IT" or "US" says nothing about "it" and "us".
        if text.lower() in self.language.function_words and not text.isupper():
            return [entry for entry in entries if not entry.source.isupper()]
        return entries


def uncovered_words(text: str, terms: Iterable[Span], language: Language) -> list[str]:
    """The words with content that none of the terms reaches."""
    spans = list(terms)
    small = language.function_words | language.determiners | language.light_words
    small |= language.marker_words
    return [
        word[0]
        for word in re.finditer(r"\b[^\W\d_]{3,}\b", text)
        if word[0].lower() not in small
        and not any(span.start < word.end() and word.start() < span.end for span in spans)
    ]


def _spelling(entry: Entry) -> tuple[str, ...]:
    """The words of a case-sensitive entry, and none of any other."""
    return tuple(_TOKEN.findall(entry.source)) if entry.is_case_sensitive else ()


def _has_case(words: list[str], entry: Entry) -> bool:
    """Letters that a plural adds or changes say nothing."""
    letters = (zip(*pair, strict=False) for pair in zip(words, _spelling(entry), strict=False))
    return all(a == b or a.casefold() != b.casefold() for its in letters for a, b in its)


def _shares_target(first: Entry, second: Entry) -> bool:
    return not set(map(str.casefold, first.targets)).isdisjoint(map(str.casefold, second.targets))


def _tokens(text: str) -> list[str]:
    return [token.casefold() for token in _TOKEN.findall(text)]
