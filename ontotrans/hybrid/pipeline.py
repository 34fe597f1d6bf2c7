"""The hybrid as a pipeline: it learns from the approved labels, and then translates the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from ontotrans.engines.engine import ScoringEngine
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.files.cache import ResultCache, digest
from ontotrans.hybrid.gathering import Gatherer
from ontotrans.hybrid.heads import Head, Heads
from ontotrans.hybrid.knowledge import Knowledge
from ontotrans.hybrid.parts import Parts
from ontotrans.hybrid.ranking import FINALISTS, Ranker
from ontotrans.hybrid.senses import Senses
from ontotrans.hybrid.solver import HybridSolver
from ontotrans.hybrid.trace import Trace
from ontotrans.hybrid.weights import Weights
from ontotrans.progress import ignore_progress
from ontotrans.translation.casing import cased_as_piece
from ontotrans.translation.memory import Memory, Pair, as_lessons, text_key
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.proposals import Proposal, Request
from ontotrans.translation.segments import wording
from ontotrans.translation.siblings import CHOSEN_TO_DIFFER, separate_siblings

_REASONS = {
    "memory": "an approved label has the same source",
    "glossary": "the whole label is in the glossary",
}


class Adapter(Protocol):
    @property
    def notices(self) -> Sequence[str]: ...

    def adapted(self, knowledge: Knowledge, to_translate: int) -> ScoringEngine | None:
        """A neural engine that has learned the approved labels, if one is wanted."""


@dataclass(frozen=True, kw_only=True)
class HybridPipeline(Pipeline):
    engine: ScoringEngine
    learner: PhraseEngine  # learns from the approved labels
    phrase: PhraseEngine | None = None  # the user's own model, which then gives the candidates
    built_in_pairs: Sequence[tuple[str, str]] = ()
    senses: Senses | None = None
    adapter: Adapter | None = None
    use_cache: bool = True
    # For experiments and explanations.
    parts: Parts = field(default_factory=Parts)
    fitted: Weights
    finalists: int = FINALISTS
    trace: Trace | None = None

    @property
    def name(self) -> str:
        return f"hybrid with {self.engine.name}"

    @property
    def notices(self) -> Sequence[str]:
        return (*self.engine.notices, *(self.adapter.notices if self.adapter else ()))

    def translate(
        self,
        requests: Sequence[Request],
        own_pairs: Iterable[Pair] = (),
        settled: Iterable[tuple[Request, str]] = (),
    ) -> list[Proposal]:
        if not requests:
            return []
        pairs = [*own_pairs, *self.memory]
        heads = Heads(pairs if self.parts.heads else [], self.source, self.target, self._rough)
        pairs = heads.bare_pairs if self.parts.heads else pairs
        solver = self._solver(pairs if self.parts.learning else [], len(requests))
        found = self.proposals(requests, Memory(pairs, self.source), solver)
        found = _with_heads(self, requests, list(map(self._rated, found)), heads)
        separated = separate_siblings(requests, found, settled)
        second = self.fitted.rates["second choice"]
        return [
            new if new.text == old.text else replace(new, confidence=second, reasons=())
            for old, new in zip(found, separated, strict=True)
        ]

    def _solver(self, pairs: Sequence[Pair], to_translate: int) -> HybridSolver:
        approved = [
            replace(pair, source=self.tasks.plain(pair.source))
            for pair in as_lessons(pairs, self.source)
        ]
        learner = self.learner.taught([(pair.source, pair.target) for pair in approved])
        knowledge = Knowledge(self.tasks, approved, self.built_in_pairs, learner)
        adapted = self.adapter.adapted(knowledge, to_translate) if self.adapter else None
        neural, phrase = adapted or self.engine, self.phrase or learner

        def result_cache() -> ResultCache:
            lessons = [(pair.source, pair.target, pair.context.parents) for pair in approved]
            engines = neural.fingerprint, learner.fingerprint, phrase.fingerprint
            languages = type(self.source).__name__, type(self.target).__name__
            choice = self.parts, self.fitted, self.finalists, _code_digest()
            return ResultCache(languages, engines, lessons, choice, is_on=self.use_cache)

        return HybridSolver(
            knowledge,
            Gatherer(neural, phrase, self.parts),
            Ranker(neural, knowledge, self.fitted, adapted is not None, self.finalists),
            self.senses,
            result_cache,
            self.progress,
            self.trace,
        )

    def _rough(self, text: str) -> str:
        engine = self.engine if self.learner.is_empty else self.learner
        return next((found.text for found in engine.translate([text], ignore_progress)[0]), "")

    def _rated(self, found: Proposal) -> Proposal:
        """What no choice made is as sure as its kind was on the dev sets."""
        if found.confidence is not None:
            return found
        rate = self.fitted.rates[kind_of(found)]
        reasons = (_REASONS[found.origin],) if found.origin in _REASONS else ()
        return replace(found, confidence=rate, reasons=reasons)


def kind_of(proposal: Proposal) -> str:
    """The kinds that have a rate in place of a confidence of their own, and "model"."""
    if any(CHOSEN_TO_DIFFER in flag for flag in proposal.flags):
        return "second choice"
    return "disputed memory" if proposal.origin == "memory" and proposal.flags else proposal.origin


def _with_heads(
    pipeline: Pipeline, requests: Sequence[Request], found: list[Proposal], heads: Heads
) -> list[Proposal]:
    """Parents come first, so that a head can be the translation that this run gave its parent."""
    result = list(found)
    given: dict[tuple[str, ...], Proposal] = {}
    for index in sorted(range(len(requests)), key=lambda i: len(requests[i].context.ancestors)):
        request, proposal = requests[index], found[index]
        ancestors = tuple(map(text_key, request.context.ancestors[:2]))
        if head := heads.head_for(request.text, request.context, request.kind):
            sure = max(head.probability, 1 - head.probability)
            if head.probability > 0.5 and not head.text and (parent := given.get(ancestors)):
                head = replace(head, text=wording(parent.text, pipeline.target))
                sure *= parent.confidence or 0.0
            if head.probability > 0.5 and head.text:
                proposal = _headed(pipeline, proposal, head)
            result[index] = replace(proposal, confidence=(proposal.confidence or 0.0) * sure)
        given.setdefault((text_key(request.text), *ancestors[:1]), result[index])
    return result


def _headed(pipeline: Pipeline, proposal: Proposal, head: Head) -> Proposal:
    texts = (proposal.text, *proposal.alternatives)
    best, *others = (
        head.text + head.separator + cased_as_piece("a", text, pipeline.target) for text in texts
    )
    return replace(
        proposal,
        text=best,
        alternatives=(proposal.text, *others),
        reasons=(*proposal.reasons, "it repeats its parent, as approved labels like it do"),
    )


@cache
def _code_digest() -> str:
    """A choice depends on much of the code, so no other version's choice is reused."""
    package = Path(__file__).parents[1]
    folders = ("hybrid", "translation", "languages", "terms", "engines")
    files = sorted(file for name in folders for file in (package / name).rglob("*.py"))
    return digest(*(file.read_bytes() for file in files))
