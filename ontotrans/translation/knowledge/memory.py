"""Whole labels that a person approved."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ontotrans.context import Context
from ontotrans.files.text import writable
from ontotrans.languages.language import Language
from ontotrans.translation.segments import split_label, without_shared_code
from ontotrans.translation.types import Flag, Proposal, Request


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
        self._language = language
        self._whole: dict[str, list[Pair]] = defaultdict(list)
        self._parts: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self._whole[text_key(pair.source)].append(pair)
            for part in _parts(pair, language):
                self._parts[text_key(part.source)].append(part)

    def recall(self, text: str, request: Request) -> Proposal | None:
        """`text` is the request's label, or a part of it."""
        key = text_key(text)
        pairs = self._whole.get(key) or self._parts.get(key)
        if pairs and key in self._language.function_words:  # "IT" says nothing about "it"
            pairs = [pair for pair in pairs if pair.source.isupper() == text.isupper()]
        if not pairs:
            return None
        request = replace(request, text=text)
        by_target: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            by_target[text_key(pair.target)].append(pair)

        def support(same: list[Pair]) -> tuple[tuple[int, ...], int]:
            return max(_closeness(pair, request) for pair in same), len(same)

        ranked = sorted(by_target.values(), key=support, reverse=True)
        best, *others = [max(same, key=lambda p: _closeness(p, request)).target for same in ranked]
        flags = [Flag("memory", f'the memory also has "{other}"') for other in others[:2]]
        return Proposal(best.strip(), "memory", tuple(flags), tuple(others))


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
