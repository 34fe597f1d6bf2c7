"""Outputs from the phrase engine, which gets the terms as markup, as in section 3.5 of Arcan et al.

The lexicon's terms compete with the engine's own phrases. Glossary terms and protected spans bind:
at first the engine may take a longer or an inflected phrase that contains them, and then not.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from ontotrans.engines.engine import Engine, MarkedText, Markup, Output
from ontotrans.progress import Progress
from ontotrans.terms.matching import Match
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.rules import keeps_span
from ontotrans.translation.sources.attempts import Attempt, attempted, fewest_faults, in_pieces
from ontotrans.translation.sources.tidying import tidy
from ontotrans.translation.types import Candidate, Task
from ontotrans.translation.words import content_of

# The dev sets score alike from 1 to 0.001.
HINT_PROBABILITY = 0.1
# A term's further translations, and one in the wrong number, have this share of its probability.
_SECOND_CHOICE = 0.1
_LEAST_FAMILIARITY, _MOST_WORDS = 0.1, 18


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    engine = knowledge.phrase_engine
    # With no other source, asking it is the way to the error that says what it lacks.
    if engine.is_empty and knowledge.model:
        return [[] for _ in tasks]
    ways = with_constraints, with_fixed_parts, in_unmarked_pieces
    is_asked = [bool(knowledge.own_phrase_model) or _may_win(task) for task in tasks]
    asked = [without_hints_in_table(task) for task in compress(tasks, is_asked)]
    found = iter(attempted(asked, engine, ways, progress))
    return [sorted(next(found), key=fewest_faults) if wanted else [] for wanted in is_asked]


def _may_win(task: Task) -> bool:
    """The search is slow, and beats a sound neural draft only with a file's own phrases."""
    if not any(not draft.faults for draft in task.drafts.values()):
        return True
    words = len(content_of(task.text, task.source))
    return task.familiarity >= _LEAST_FAMILIARITY and 0 < words <= _MOST_WORDS


def without_hints_in_table(task: Task) -> Task:
    """Without the built-in and the learned terms, which the phrase table has already."""
    news = {*task.mined, *task.senses, *task.nested}
    return replace(task, hints=tuple(hint for hint in task.hints if hint in news))


def with_constraints(task: Task, engine: Engine) -> Attempt:
    return _attempt(task, list(_binding(task)))


def with_fixed_parts(task: Task, engine: Engine) -> Attempt:
    fixed = [replace(markup, mode="exclusive") for markup in _binding(task)]
    taken = [(m.start, m.end) for m in (*fixed, *task.markup, *map(_offered, task.hints))]
    for sign in re.finditer(r"[()\[\]]", task.text):
        if not any(start <= sign.start() < end for start, end in taken):
            fixed.append(Markup(*sign.span(), (sign[0],), (1.0,), "exclusive"))
    return _attempt(task, fixed)


def in_unmarked_pieces(task: Task, engine: Engine) -> Attempt:
    """Not where another source has a candidate, or where the user's markup would be lost."""
    return (with_fixed_parts if task.drafts or task.markup else in_pieces)(task, engine)


def _binding(task: Task) -> Iterator[Markup]:
    for span in task.protected:
        copy = Markup(
            span.start, span.end, (task.text[span.start : span.end],), (1.0,), "exclusive"
        )
        is_met_by = partial(keeps_span, task, span)
        yield (
            copy if span.kind == "hidden" else replace(copy, mode="constraint", is_met_by=is_met_by)
        )
    for term in task.terms:
        yield replace(_offered(term), mode="constraint", is_met_by=partial(task.uses, term))


def _offered(term: Match) -> Markup:
    first = HINT_PROBABILITY * (_SECOND_CHOICE if term.is_inflected else 1)
    probabilities = (first, *[first * _SECOND_CHOICE] * (len(term.targets) - 1))
    return Markup(term.start, term.end, term.targets, probabilities, "inclusive")


def _attempt(task: Task, binding: list[Markup]) -> Attempt:
    markup = (*task.markup, *binding, *map(_offered, task.hints))
    given = [text for its in markup for text in its.translations]

    def tidied(candidate: Output) -> Output:
        # A term keeps its own quotation marks and its full stop.
        text = tidy(task.text, candidate.text, task.target)
        is_intact = all(term in text for term in given if term in candidate.text)
        return replace(candidate, text=text) if is_intact else candidate

    def assemble(found: Sequence[list[Output]]) -> list[Output]:
        return list(map(tidied, found[0]))

    return Attempt((MarkedText(task.text, markup),), assemble)
