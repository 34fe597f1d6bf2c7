"""Candidates for a label whose draft ignores a long hint, which the model must then use.

A term of several words seldom has another sense, so a draft without it has often lost a part.
"""

from collections.abc import Sequence
from dataclasses import replace

from ontotrans.languages.language import Language
from ontotrans.progress import Progress
from ontotrans.terms.matching import Match
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.sources.attempts import annotated, attempted
from ontotrans.translation.sources.phrase import with_constraints, without_hints_in_table
from ontotrans.translation.types import Candidate, Flag, Task
from ontotrans.translation.words import content_of

_BEAM_SIZE, _PHRASE_CANDIDATES = 2, 4
# A word of this length is a compound, in a language that closes them.
_LONG_WORD = 12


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


def propose_phrases(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    """Without a neural model, the same from the phrase engine, which takes long terms apart."""
    found: list[list[Candidate]] = [[] for _ in tasks]
    drafted = (i for i, task in enumerate(tasks) if "phrase" in task.drafts and not knowledge.model)
    drafts = {index: tasks[index].drafts["phrase"].text for index in drafted}
    ignored = {i: its for i, draft in drafts.items() if (its := _ignored(tasks[i], draft))}
    bound = [without_hints_in_table(_binding(tasks[i], hints)) for i, hints in ignored.items()]
    outputs = attempted(bound, knowledge.phrase_engine, [with_constraints], progress)
    for index, candidates in zip(ignored, outputs, strict=True):
        sound = [its for its in candidates if not its.faults][:_PHRASE_CANDIDATES]
        found[index] = [Candidate(its.text, its.score, doubts=_unknown(its)) for its in sound]
    return found


def _unknown(candidate: Candidate) -> tuple[Flag, ...]:
    return tuple(doubt for doubt in candidate.doubts if doubt.code == "unknown word")


def _best_model(task: Task) -> str | None:
    return next((name for name in ("large", "neural") if name in task.drafts), None)


def _ignored(task: Task, draft: str) -> list[Match]:
    """The long hints of which the draft lacks a word."""
    folded = task.target.fold(draft)
    return [
        hint
        for hint in task.hints
        if _is_long(task.text[hint.start : hint.end], task.source)
        and all(
            any(stem not in folded for stem in content_of(target, task.target))
            for target in hint.targets
        )
    ]


def _is_long(term: str, language: Language) -> bool:
    is_compound = language.has_closed_compounds and len(term) >= _LONG_WORD and term[0].isupper()
    return is_compound or len(content_of(term, language)) > 1


def _binding(task: Task, hints: list[Match]) -> Task:
    terms = tuple(sorted([*task.terms, *hints], key=lambda term: term.start))
    return replace(task, terms=terms, hints=tuple(h for h in task.hints if h not in hints))
