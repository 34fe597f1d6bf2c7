"""Translate labels: from the memory where it has them, else segment by segment."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from ontotrans.engines.engine import Engine, MarkupEngine
from ontotrans.files.text import writable
from ontotrans.languages.language import Language
from ontotrans.progress import Progress, ignore_progress
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.casing import cased_like, is_sentence_case
from ontotrans.translation.checks import missing_terms, term_not_used
from ontotrans.translation.memory import Memory, Pair, lessons, text_key
from ontotrans.translation.proposals import Origin, Proposal, Request
from ontotrans.translation.segments import Segment, split_label, split_to_fit
from ontotrans.translation.siblings import separate_siblings
from ontotrans.translation.solving import OneEngine, Solver, Weights
from ontotrans.translation.task_making import TaskMaker
from ontotrans.translation.tasks import Task

# Stock models start to leave clauses out of sentences longer than this.
_LONGEST_SENTENCE = 350
# A label has the origin of its least certain part.
_ORIGINS: tuple[Origin, ...] = ("model", "glossary", "memory", "copy")


class _Phrase(NamedTuple):
    text: str
    request: Request  # of the label that it is a part of


# A part of a label is either done, or a phrase that waits for the engine.
_Part = Proposal | _Phrase


@dataclass(frozen=True)
class Pipeline:
    source: Language
    target: Language
    engine: Engine
    glossary: TermIndex
    lexicon: TermIndex
    memory: tuple[Pair, ...] = ()
    progress: Progress = ignore_progress
    weights: Weights = field(default_factory=Weights)
    built_in: TermIndex | None = None  # more hints, for a model that can drop them

    @property
    def name(self) -> str:
        return self.engine.name

    @property
    def notices(self) -> Sequence[str]:
        return self.engine.notices

    @cached_property
    def tasks(self) -> TaskMaker:
        indexes = self.glossary, self.lexicon, self.built_in
        return TaskMaker(self.source, self.target, self.engine, *indexes)

    def translate(
        self,
        requests: Sequence[Request],
        own_pairs: Iterable[Pair] = (),
        settled: Iterable[tuple[Request, str]] = (),
    ) -> list[Proposal]:
        """`own_pairs` join the memory. `settled` are siblings that keep their translation."""
        if not requests:
            return []
        own, engine = list(own_pairs), self.engine
        if isinstance(engine, MarkupEngine):
            engine = engine.taught(lessons(own, self.source))
        memory = Memory([*own, *self.memory], self.source)
        solver = OneEngine(engine, self.weights, self.progress)
        proposals = replace(self, engine=engine).proposals(requests, memory, solver)
        return separate_siblings(requests, proposals, settled)

    def proposals(
        self, requests: Sequence[Request], memory: Memory, solver: Solver
    ) -> list[Proposal]:
        """Before siblings are told apart."""
        plain = iter(self._plain([r for r in requests if not r.markup], memory, solver))
        marked = iter(self._marked([r for r in requests if r.markup], solver))
        return [self._checked(r, next(marked if r.markup else plain)) for r in requests]

    def _checked(self, request: Request, found: Proposal) -> Proposal:
        """A text's own term may be absent from it, or lie across two of its parts."""
        flags = [
            term_not_used(source, target)
            if TermIndex.of_pairs([(source, target)], self.source).find(request.text)
            else f'the term "{source}" is not in this text'
            for source, target in request.terms
            if not self.target.contains_term(found.text, target)
        ]
        return (
            replace(found, flags=tuple(dict.fromkeys([*found.flags, *flags]))) if flags else found
        )

    def _marked(self, requests: Sequence[Request], solver: Solver) -> list[Proposal]:
        """Markup counts characters, so its text goes to the engine whole and as it is written."""
        tasks = [self.tasks.as_written(r.text, r.terms, r.markup) for r in requests]
        solved = solver.solve(tasks)
        return [self._cased_like(t.text, found) for t, found in zip(tasks, solved, strict=True)]

    def _plain(self, requests: Sequence[Request], memory: Memory, solver: Solver) -> list[Proposal]:
        labels = [self._parts(request, memory) for request in requests]
        phrases = [part for parts in labels for part in parts if isinstance(part, _Phrase)]
        done = iter(self._translate_phrases(phrases, solver))
        return [
            _joined([part if isinstance(part, Proposal) else next(done) for part in parts])
            for parts in labels
        ]

    def _parts(self, request: Request, memory: Memory) -> list[_Part]:
        text = writable(request.text)
        if known := self._known(text, request, memory):
            return [known]
        parts: list[_Part] = []
        for segment in split_label(text, self.source):
            if segment.kind == "copy":
                parts.append(Proposal(segment.text, "copy"))
            elif segment.text != text and (known := self._known(segment.text, request, memory)):
                parts.append(known)
            elif segment.kind == "marker":
                parts.append(self._marker(segment))
            else:
                for piece in split_to_fit(segment.text, self._fits):
                    phrase = _Phrase(piece.text, request)
                    parts.append(phrase if piece.kind == "words" else Proposal(piece.text, "copy"))
        return parts

    def _known(self, text: str, request: Request, memory: Memory) -> Proposal | None:
        """The memory's translation, or the glossary's if the text is one of its terms."""
        recalled, text = memory.recall(text, request), text.strip()
        terms = self.tasks.terms(text, request.terms)
        if recalled:
            task = Task(text, self.source, self.target, terms=tuple(terms))
            return replace(recalled, flags=(*recalled.flags, *missing_terms(task, recalled.text)))
        # A plural goes to the engine, which may inflect the term.
        if terms and terms[0].end - terms[0].start == len(text) and not terms[0].is_inflected:
            best, *others = [cased_like(text, term, self.target) for term in terms[0].targets]
            return Proposal(best, "glossary", (), tuple(others))
        return None

    def _marker(self, segment: Segment) -> Proposal:
        name = segment.text[1:-1]
        if match := self.glossary.whole(name):
            return Proposal(f"[{match.targets[0]}]", "glossary")
        # "[secured]" may be a marker of this taxonomy's own, or a word to translate.
        is_word = (
            re.fullmatch(r"[^\W\d_][a-z-]{2,}", name)
            and name.lower() not in self.source.marker_words
        )
        flags = (f'"{segment.text}" was copied as a marker',) if is_word else ()
        return Proposal(segment.text, "copy", flags)

    def _fits(self, text: str) -> bool:
        return len(text) <= _LONGEST_SENTENCE and self.engine.fits(text)

    def _translate_phrases(self, phrases: list[_Phrase], solver: Solver) -> list[Proposal]:
        """Phrases that differ only in their style of casing are translated once."""
        task_for = cache(self.tasks.task)
        tasks = [solver.placed(task_for(text, its.terms), its) for text, its in phrases]
        identities = list(map(_identity, tasks))
        shared: dict[tuple[object, ...], Task] = {}
        for index in sorted(
            range(len(tasks)), key=lambda i: not is_sentence_case(phrases[i].text, self.source)
        ):
            shared.setdefault(identities[index], tasks[index])
        wordy = {identity: task for identity, task in shared.items() if _has_words(task)}
        solved = dict(zip(wordy, solver.solve(list(wordy.values())), strict=True))
        return [
            self._cased_like(phrase.text, solved[identity])
            if identity in solved
            else Proposal(phrase.text, "copy")
            for phrase, identity in zip(phrases, identities, strict=True)
        ]

    def _cased_like(self, phrase: str, found: Proposal) -> Proposal:
        texts = (found.text, *found.alternatives)
        best, *others = dict.fromkeys(cased_like(phrase, text, self.target) for text in texts)
        return replace(found, text=best, alternatives=tuple(others))


def _identity(task: Task) -> tuple[object, ...]:
    spans = (task.text[span.start : span.end] for span in task.protected)
    terms = ((term.source, term.targets) for term in task.terms)
    return text_key(task.text), task.setting, *spans, *terms


def _has_words(task: Task) -> bool:
    """Whether anything is left to translate besides codes, numbers and single letters."""
    rest = task.without(task.protected)
    return bool(task.terms or task.hints) or re.search(r"[^\W\d_]{2}", rest) is not None


def _joined(parts: list[Proposal]) -> Proposal:
    if len(parts) == 1:
        return replace(parts[0], flags=tuple(dict.fromkeys(parts[0].flags)))
    texts = [part.text for part in parts]
    origin = next((o for o in _ORIGINS if any(part.origin == o for part in parts)), _ORIGINS[-1])
    flags = dict.fromkeys(flag for part in parts for flag in part.flags)
    alternatives = [
        "".join([*texts[:index], other, *texts[index + 1 :]])
        for index, part in enumerate(parts)
        for other in part.alternatives
    ]
    chances = [part.confidence for part in parts if part.confidence is not None]
    return Proposal(
        "".join(texts),
        origin,
        tuple(flags),
        tuple(alternatives),
        math.prod(chances) if chances else None,
        tuple(dict.fromkeys(reason for part in parts for reason in part.reasons)),
    )
