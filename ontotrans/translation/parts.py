"""Labels as parts, each of which is either settled at once or a task, and the way back."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from ontotrans.files.text import writable
from ontotrans.terms.matching import Span, TermIndex
from ontotrans.translation.casing import cased_like, is_sentence_case
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.knowledge.memory import Memory, text_key
from ontotrans.translation.numbers import localised
from ontotrans.translation.protection import spaced_like
from ontotrans.translation.rules import forbidden_words, missing_terms, term_not_used
from ontotrans.translation.segments import Segment, list_items, split_label, split_to_fit
from ontotrans.translation.tasks import recited
from ontotrans.translation.types import Flag, Origin, Proposal, Request, Task

# Stock models start to leave clauses out of sentences longer than this.
_LONGEST_SENTENCE = 350
# Each is as long as the label, so a long text must not have one for each of its sentences.
_MOST_ALTERNATIVES = 12
_AMPERSAND = " &amp; "
# A label has the origin of its least certain part.
_ORIGINS: tuple[Origin, ...] = ("model", "glossary", "memory", "copy")


class _Phrase(NamedTuple):
    text: str  # as it was written
    task: Task


class Parts:
    def __init__(self, requests: Sequence[Request], knowledge: Knowledge, memory: Memory) -> None:
        self._requests, self._knowledge, self._memory = requests, knowledge, memory
        self._task_for = cache(knowledge.tasks.task)
        self._labels = [list(self._cut(request)) for request in requests]
        phrases = [part for label in self._labels for part in label if isinstance(part, _Phrase)]
        # Phrases that differ only in their style of casing share the task of the plainest.
        self._tasks: dict[tuple[object, ...], Task] = {}
        for phrase in sorted(phrases, key=lambda p: not is_sentence_case(p.text, p.task.source)):
            self._tasks.setdefault(_identity(phrase.task), phrase.task)

    @property
    def tasks(self) -> list[Task]:
        return list(self._tasks.values())

    def joined(self, chosen: Sequence[Proposal]) -> list[Proposal]:
        """From a proposal for each task, one for each request."""
        solved = dict(zip(self._tasks, chosen, strict=True))

        def done(part: Proposal | _Phrase) -> Proposal:
            if isinstance(part, Proposal):
                return part
            return self._finished(part, solved[_identity(part.task)])

        return [
            self._with_own_terms_checked(request, _joined(list(map(done, parts))))
            for request, parts in zip(self._requests, self._labels, strict=True)
        ]

    def _finished(self, phrase: _Phrase, found: Proposal) -> Proposal:
        """With the phrase's own casing and markup, and the target language's numbers."""
        source, task, flags = phrase.text, phrase.task, found.flags
        texts = [
            cased_like(source, text, task.target, not task.source.has_closed_compounds)
            for text in (found.text, *found.alternatives)
        ]
        if not task.markup:
            texts = [spaced_like(source, self._localised(source, text)) for text in texts]
            own = (target for term in (*task.terms, *task.mined) for target in term.targets)
            kept = " ".join([source, *own])
            texts = [task.target.regional(text, self._knowledge.region, kept) for text in texts]
        if _AMPERSAND in source and _AMPERSAND not in task.text:
            texts = [_with_ampersands(phrase, text) for text in texts]
            if texts[0].count(_AMPERSAND) < source.count(_AMPERSAND):
                flags += (Flag("placeholders", f'"{_AMPERSAND.strip()}" was lost'),)
        best, *others = dict.fromkeys(texts)
        return replace(found, text=best, alternatives=tuple(others), flags=flags)

    def _localised(self, source: str, translation: str) -> str:
        knowledge = self._knowledge
        translation = localised(source, translation, knowledge.source, *knowledge.separators)
        return recited(translation, knowledge.source, knowledge.target)

    def _cut(self, request: Request) -> Iterator[Proposal | _Phrase]:
        knowledge, text = self._knowledge, writable(request.text)
        if request.markup:  # it counts characters, so its text stays whole and as it is written
            task = knowledge.tasks.as_written(request.text, request.terms, request.markup)
            yield _Phrase(request.text, task)
        elif known := self._known(text, request):
            yield known
        elif _is_translated(text, knowledge):
            yield Proposal(text, "copy", (Flag("translated", "already in the target language"),))
        else:
            for segment in split_label(text, knowledge.source):
                if segment.kind == "copy":
                    yield Proposal(segment.text, "copy")
                elif segment.text != text and (known := self._known(segment.text, request)):
                    yield known
                elif segment.kind == "marker":
                    yield self._marker(segment.text)
                else:
                    yield from self._phrases(segment.text, request)

    def _phrases(self, words: str, request: Request) -> Iterator[Proposal | _Phrase]:
        def fits(text: str) -> bool:
            return len(text) <= _LONGEST_SENTENCE and self._knowledge.engine.fits(text)

        items = self._items(words, request)
        is_part = len(items) > 1 or len(words) < len(request.text) / 2
        if is_part and not request.context.definition:  # the parts of a label explain each other
            request = replace(
                request,
                context=replace(request.context, definition=request.text[:_LONGEST_SENTENCE]),
            )
        pieces = (
            its for x in items for its in (split_to_fit(x.text, fits) if x.kind == "words" else [x])
        )
        for piece in pieces:
            if piece.kind != "words":
                yield Proposal(piece.text, "copy")
            elif not _has_words(task := self._task(piece.text, request)):
                yield Proposal(self._localised(piece.text, piece.text), "copy")
            else:
                yield _Phrase(piece.text, self._knowledge.with_context(task, request))

    def _items(self, words: str, request: Request) -> list[Segment]:
        """Models drop items of a list, so it stays whole only if a similar one is approved."""
        knowledge = self._knowledge
        items = list_items(words, knowledge.source, knowledge.engine.usual_spelling)
        if len(items) > 1 and "nesting" in knowledge.uses:
            task = self._task(words, request)
            spans: list[Span] = [*task.terms, *task.protected]
            cuts_a_term = any(re.search("[,;:] ", task.text[x.start : x.end]) for x in spans)
            if not cuts_a_term and not knowledge.usage.labels.find(words):
                return items
        return [Segment(words, "words")]

    def _task(self, text: str, request: Request) -> Task:
        """ "&amp;" becomes "and", because a mask would not separate the words around it."""
        source, target = self._knowledge.source, self._knowledge.target
        task = self._task_for(text, request.terms)
        is_in_term = any(_AMPERSAND in term.source for term in task.terms)
        if _AMPERSAND in text and source.ampersand and target.ampersand and not is_in_term:
            return self._task_for(text.replace(_AMPERSAND, f" {source.ampersand} "), request.terms)
        return task

    def _known(self, text: str, request: Request) -> Proposal | None:
        """The memory's translation, or the glossary's if the text is one of its terms."""
        target = self._knowledge.target
        recalled, text = self._memory.recall(text, request), text.strip()
        terms = self._knowledge.tasks.terms(text, request.terms)
        if recalled:
            unused = missing_terms(terms, target, recalled.text)
            bans = self._knowledge.glossary.forbidden(text)
            used = forbidden_words(bans, terms, target, recalled.text)
            return replace(recalled, flags=(*recalled.flags, *unused, *used))
        # A plural goes to the engine, which may inflect the term.
        if terms and terms[0].end - terms[0].start == len(text) and not terms[0].is_inflected:
            best, *others = [cased_like(text, term, target) for term in terms[0].targets]
            return Proposal(best, "glossary", (), tuple(others))
        return None

    def _marker(self, marker: str) -> Proposal:
        name = marker[1:-1]
        if match := self._knowledge.glossary.whole(name):
            return Proposal(f"[{match.targets[0]}]", "glossary")
        # "[secured]" may be a marker of this taxonomy's own, or a word to translate.
        is_known = name.lower() in self._knowledge.source.marker_words
        if is_known or not re.fullmatch(r"[^\W\d_][a-z-]{2,}", name):
            return Proposal(marker, "copy")
        return Proposal(marker, "copy", (Flag("marker", f'"{marker}" was copied as a marker'),))

    def _with_own_terms_checked(self, request: Request, found: Proposal) -> Proposal:
        """A text's own term may be absent from it, or lie across two of its parts."""
        flags = [
            term_not_used(source, (target,))
            if TermIndex.of_pairs([(source, target)], self._knowledge.source).find(request.text)
            else Flag("absent term", f'the term "{source}" is not in this text')
            for source, target in request.terms
            if not self._knowledge.target.contains_term(found.text, target)
        ]
        return replace(found, flags=tuple(dict.fromkeys([*found.flags, *flags])))


def _identity(task: Task) -> tuple[object, ...]:
    spans = (task.text[span.start : span.end] for span in task.protected)
    terms = ((term.source, term.targets) for term in (*task.terms, *task.forbidden))
    text = (task.text, task.markup) if task.markup else text_key(task.text)
    return text, task.senses, task.continues, task.roles, *spans, *terms


def _with_ampersands(phrase: _Phrase, translation: str) -> str:
    """Puts "&amp;" back, if the translation has as many "and" as the source."""
    task = phrase.task
    theirs = re.findall(rf"{_AMPERSAND}| {task.source.ampersand} | & ", phrase.text, re.IGNORECASE)
    ours = re.compile(rf" {task.target.ampersand} | & ")
    if len(ours.findall(translation)) != len(theirs):
        return translation
    signs = iter(theirs)
    return ours.sub(lambda word: _AMPERSAND if next(signs) == _AMPERSAND else word[0], translation)


def _is_translated(label: str, knowledge: Knowledge) -> bool:
    """Whether all its words are the target language's, and most are not the source language's."""
    source, target = knowledge.source, knowledge.target
    words = [word for word in re.findall(r"\b[^\W\d_]{3,}\b(?!\.)-?", label) if word[1:].islower()]
    return (
        bool(target.telltale and target.telltale.search(label))
        and 2 * sum(bool(source.is_word(word.rstrip("-"))) for word in words) < len(words)
        and all(target.is_word(word) for word in words)
    )


def _has_words(task: Task) -> bool:
    """Whether anything is left to translate besides codes, numbers and single letters."""
    rest = task.without(task.protected)
    return bool(task.terms or task.hints) or re.search(r"[^\W\d_]{2}", rest) is not None


def _joined(parts: list[Proposal]) -> Proposal:
    if len(parts) == 1:
        return parts[0]
    texts = [part.text for part in parts]
    origin = next((o for o in _ORIGINS if any(part.origin == o for part in parts)), _ORIGINS[-1])
    alternatives = (
        "".join([*texts[:index], other, *texts[index + 1 :]])
        for index, part in enumerate(parts)
        for other in part.alternatives
    )
    chances = [part.confidence for part in parts if part.confidence is not None]
    return Proposal(
        "".join(texts),
        origin,
        tuple(flag for part in parts for flag in part.flags),
        tuple(islice(alternatives, _MOST_ALTERNATIVES)),
        math.prod(chances) if chances else None,
        tuple(dict.fromkeys(reason for part in parts for reason in part.reasons)),
        choices=tuple(choice for part in parts for choice in part.choices),
    )
