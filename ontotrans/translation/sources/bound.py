"""Candidates for a label whose draft ignores a long hint, which the model must then use.

A term of several words seldom has another sense, so a draft without it has often lost a part.
"""

from collections.abc import Sequence
from dataclasses import replace

from ontotrans.progress import Progress
from ontotrans.terms.matching import Match
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.sources.attempts import annotated, attempted
from ontotrans.translation.types import Candidate, Task
from ontotrans.translation.words import content_of

_BEAM_SIZE = 2


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    found: list[list[Candidate]] = [[] for _ in tasks]
    for name, model in (("neural", knowledge.model), ("large", knowledge.large_model)):
        if not model or not model.inflects_terms():
            continue
        own = (i for i, task in enumerate(tasks) if _best_model(task) == name)
        ignored = {i: its for i in own if (its := _ignored(tasks[i], tasks[i].drafts[name].text))}
        bound = [_binding(tasks[index], hints) for index, hints in ignored.items()]
        outputs = attempted(bound, model.narrowed(_BEAM_SIZE), [annotated], progress)
        for index, candidates in zip(ignored, outputs, strict=True):
            found[index] = [Candidate(its.text, its.score) for its in candidates if not its.faults]
    return found


def _best_model(task: Task) -> str | None:
    return next((name for name in ("large", "neural") if name in task.drafts), None)


def _ignored(task: Task, draft: str) -> list[Match]:
    """The long hints, and those of the user's lexicon, of which the draft lacks a word."""
    folded = task.target.fold(draft)
    return [
        hint
        for hint in task.hints
        if (
            hint in task.mined or len(content_of(task.text[hint.start : hint.end], task.source)) > 1
        )
        and all(
            any(stem not in folded for stem in content_of(target, task.target))
            for target in hint.targets
        )
    ]


def _binding(task: Task, hints: list[Match]) -> Task:
    terms = tuple(sorted([*task.terms, *hints], key=lambda term: term.start))
    return replace(task, terms=terms, hints=tuple(h for h in task.hints if h not in hints))
