"""Whole labels that a person approved."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ontotrans.context import Context
from ontotrans.files.text import writable
from ontotrans.languages.language import Language
from ontotrans.translation.segments import split_label, without_shared_code
from ontotrans.translation.types import Flag, Proposal, Request

_MOST_COMPARED = 8


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    target: str
    context: Context = field(default_factory=Context)
    kind: str = ""


def text_key(text: str) -> str:
    """The same for texts that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def as_lessons(pairs: Iterable[Pair], language: Language) -> list[Pair]:
    """The pairs as an engine learns from them."""
    texts = ((writable(p.source).strip(), writable(p.target).strip(), p) for p in pairs)
    return [
        Pair(*without_shared_code(source, target, language), pair.context, pair.kind)
        for source, target, pair in texts
        if source and target
    ]


class Memory:
    def __init__(self, pairs: Iterable[Pair], language: Language) -> None:
        self._whole: dict[tuple[str, bool], _Remembered] = defaultdict(_Remembered)
        self._parts: dict[tuple[str, bool], _Remembered] = defaultdict(_Remembered)
        self._language = language
        for pair in pairs:
            self._whole[self._key(pair.source)].add(pair)
            for part in _parts(pair, language):
                self._parts[self._key(part.source)].add(part)

    def recall(self, text: str, request: Request) -> Proposal | None:
        """`text` is the request's label, or a part of it."""
        found = self._whole.get(self._key(text)) or self._parts.get(self._key(text))
        if not found:
            return None
        best, *others = found.ranked(replace(request, text=text))
        flags = [Flag("memory", f'the memory also has "{other}"') for other in others[:2]]
        return Proposal(best.strip(), "memory", tuple(flags), tuple(others))

    def _key(self, text: str) -> tuple[str, bool]:
        key = text_key(text)
        return key, key in self._language.function_words and text.isupper()  # "IT" is not "it"


class _Remembered:
    """The pairs of one source. "Other" may have thousands, so a label is compared with few."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, Pair] = {}  # of each translation
        # One pair for each translation at each place, such as under a certain parent.
        self._at: dict[tuple[str, str], dict[str, Pair]] = defaultdict(dict)

    def add(self, pair: Pair) -> None:
        target = text_key(pair.target)
        self._counts[target] += 1
        self._first.setdefault(target, pair)
        for place in _places(pair.source, pair.context, pair.kind):
            if len(self._at[place]) < _MOST_COMPARED:
                self._at[place].setdefault(target, pair)

    @cached_property
    def _commonest(self) -> list[Pair]:
        return [self._first[target] for target, _ in self._counts.most_common(_MOST_COMPARED)]

    def ranked(self, request: Request) -> list[str]:
        """The translations, first that from the most similar place, and then the commonest."""
        places = _places(request.text, request.context, request.kind)
        near = (pair for place in places for pair in self._at.get(place, {}).values())
        pairs = {id(pair): pair for pair in (*self._commonest, *near)}.values()

        def support(pair: Pair) -> tuple[tuple[int, ...], int]:
            return _closeness(pair, request), self._counts[text_key(pair.target)]

        best: dict[str, str] = {}
        for pair in sorted(pairs, key=support, reverse=True):
            best.setdefault(text_key(pair.target), pair.target)
        return list(best.values())[:_MOST_COMPARED]


def _places(text: str, context: Context, kind: str) -> Iterator[tuple[str, str]]:
    yield from (("source", text), ("kind", kind))
    yield from (("parent", parent) for parent in context.parents)
    yield from (("ancestor", ancestor) for ancestor in context.ancestors)
    yield from (("sibling", sibling) for sibling in context.siblings)


def _closeness(pair: Pair, request: Request) -> tuple[int, ...]:
    ours, theirs = request.context, pair.context
    return (
        len(set(ours.parents) & set(theirs.parents)),
        len(set(ours.ancestors) & set(theirs.ancestors)),
        len(set(ours.siblings) & set(theirs.siblings)),
        pair.kind == request.kind,
        pair.source == request.text,
    )


def _parts(pair: Pair, language: Language) -> list[Pair]:
    """From "1. Stocks [heading]" and "1. Vorräte [Titel]", pairs for the words and the marker."""
    source, target = split_label(pair.source, language), split_label(pair.target, language)
    if [part.kind for part in source] != [part.kind for part in target]:
        return []
    if sum(part.kind == "words" for part in source) != 1:
        return []
    parts = [(s, t) for s, t in zip(source, target, strict=True) if s.kind != "copy"]
    return [replace(pair, source=s.text, target=t.text) for s, t in parts]
