"""Put tasks to the engine, in batches, until each has a translation that passes the checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ontotrans.engines.engine import Candidate, Engine, MarkedText, MarkupEngine, TermEngine
from ontotrans.progress import Progress
from ontotrans.translation.attempts import ATTEMPTS, TERM_ATTEMPTS, Attempt
from ontotrans.translation.checks import (
    LEFT_UNTRANSLATED,
    copied_function_words,
    copied_share,
    doubts,
    faults,
    gravity,
    missing_terms,
    uninflected_terms,
)
from ontotrans.translation.marking import MARKED_ATTEMPTS
from ontotrans.translation.proposals import Proposal, Request
from ontotrans.translation.tasks import Task
from ontotrans.translation.tidying import without_added_article

Way = Callable[[Task, Engine], Attempt]


@dataclass(frozen=True)
class Weights:
    """Added to a candidate's log probability per token. `evaluation/fit_weights.py` chose them."""

    hint: float = 0.4  # for each lexicon term used
    copy: float = -0.8  # times the share of the source's words that are left untranslated
    function_word: float = 0.0  # for each of those that is one


# An engine that takes markup has weighed the hints and the unknown words in its own search.
_NO_WEIGHTS = Weights(hint=0.0, copy=0.0)


@dataclass(frozen=True, slots=True)
class Judged:
    candidate: Candidate
    faults: tuple[str, ...]
    attempt: Attempt
    stage: int  # how many ways were tried before


class Solver(Protocol):
    def placed(self, task: Task, request: Request) -> Task:
        """The task with what its label's place in the ontology means for it."""

    def solve(self, tasks: Sequence[Task]) -> list[Proposal]: ...


@dataclass(frozen=True)
class OneEngine:
    engine: Engine
    weights: Weights
    progress: Progress

    def placed(self, task: Task, request: Request) -> Task:
        return task

    def solve(self, tasks: Sequence[Task]) -> list[Proposal]:
        if not tasks:
            return []
        weights = self._own_weights()
        found = attempted(tasks, self.engine, ways_of(self.engine), self.progress)
        return [_choose(task, options, weights) for task, options in zip(tasks, found, strict=True)]

    def _own_weights(self) -> Weights:
        if isinstance(self.engine, MarkupEngine):
            return _NO_WEIGHTS
        if isinstance(self.engine, TermEngine) and self.engine.takes_hints():
            # It has weighed the hints itself. Trained to copy terms, it may copy their neighbours.
            return replace(self.weights, hint=0.0, function_word=self.weights.copy)
        return self.weights


def ways_of(engine: Engine) -> Sequence[Way]:
    if isinstance(engine, MarkupEngine):
        return MARKED_ATTEMPTS
    return TERM_ATTEMPTS if isinstance(engine, TermEngine) and engine.takes_terms() else ATTEMPTS


def attempted(
    tasks: Sequence[Task], engine: Engine, ways: Sequence[Way], progress: Progress
) -> list[list[Judged]]:
    """Each task's candidates from one way after another, until one of them has no fault."""
    judged: list[list[Judged]] = [[] for _ in tasks]
    tried: list[set[tuple[str | MarkedText, ...]]] = [set() for _ in tasks]
    unsolved = list(range(len(tasks)))
    for stage, make_attempt in enumerate(ways):
        attempts = {index: make_attempt(tasks[index], engine) for index in unsolved}
        attempts = {i: new for i, new in attempts.items() if new.inputs not in tried[i]}
        inputs = [text for attempt in attempts.values() for text in attempt.inputs]
        report = progress if stage == 0 else _as_retry(progress)
        found = dict(zip(inputs, _ask(engine, inputs, report), strict=True))
        for index, attempt in attempts.items():
            tried[index].add(attempt.inputs)
            for candidate in attempt.assemble([found[text] for text in attempt.inputs]):
                text = without_added_article(tasks[index], candidate.text)
                wrong = tuple(faults(tasks[index], text))
                judged[index].append(Judged(replace(candidate, text=text), wrong, attempt, stage))
        unsolved = [i for i in unsolved if all(option.faults for option in judged[i])]
    return judged


def flags_of(task: Task, chosen: Judged) -> tuple[str, ...]:
    text, unknown = chosen.candidate.text, dict.fromkeys(chosen.candidate.unknown_words)
    return (
        *chosen.faults,
        *filter(None, [chosen.attempt.flag]),
        *doubts(task, text),
        *(() if chosen.attempt.inflects_terms else uninflected_terms(task, text)),
        *(f'the model does not know "{word}"' for word in unknown),
    )


def untranslated(task: Task) -> Proposal:
    return Proposal(task.text, "copy", (LEFT_UNTRANSLATED, *missing_terms(task, task.text)))


def _ask(
    engine: Engine, inputs: Sequence[str | MarkedText], progress: Progress
) -> list[list[Candidate]]:
    marked = [MarkedText(text) if isinstance(text, str) else text for text in inputs]
    if isinstance(engine, MarkupEngine):
        return engine.translate_marked(marked, progress)
    if isinstance(engine, TermEngine):
        return engine.translate_with_terms(marked, progress)
    return engine.translate([text.text for text in marked], progress)


def _as_retry(progress: Progress) -> Progress:
    return lambda _, done, total: progress("Retrying what failed a check", done, total)


def _choose(task: Task, options: list[Judged], weights: Weights) -> Proposal:
    def rank(option: Judged) -> tuple[int, int, int, float]:
        text = option.candidate.text
        score = option.candidate.score + weights.copy * copied_share(task, text)
        score += weights.function_word * copied_function_words(task, text)
        score += weights.hint and weights.hint * sum(task.uses(hint, text) for hint in task.hints)
        return gravity(option.faults), len(option.faults), option.stage, -score

    ranked = sorted((o for o in options if any(map(str.isalnum, o.candidate.text))), key=rank)
    if not ranked:
        return untranslated(task)
    best = ranked[0].candidate.text
    others = dict.fromkeys(o.candidate.text for o in ranked if not o.faults)
    return Proposal(best, "model", flags_of(task, ranked[0]), tuple(o for o in others if o != best))
