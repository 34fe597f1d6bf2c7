"""Candidates from the neural model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontotrans.engines.engine import Engine, MarkedText
from ontotrans.progress import Progress
from ontotrans.terms.matching import Match
from ontotrans.translation.doubts import invented_words
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.rules import copied_function_words, copied_share
from ontotrans.translation.sources.attempts import Attempt, attempted, fewest_faults, ways_for
from ontotrans.translation.types import Candidate, Task
from ontotrans.translation.words import words_of


@dataclass(frozen=True)
class Bonuses:
    """Added to the log probability per token, to order the model's own outputs."""

    hint: float  # for each lexicon term used
    copy: float  # times the share of the source's words that are left untranslated
    function_word: float  # for each of those that is one


# Both were chosen by chrF on the dev sets.
_FOR_A_STOCK_MODEL = Bonuses(hint=0.4, copy=-0.8, function_word=0.0)
# It has weighed the hints itself. Trained to copy terms, it may copy their neighbours.
_FOR_A_MODEL_WITH_HINTS = Bonuses(hint=0.0, copy=-0.8, function_word=-0.8)


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    # A model may take too much from a near match. Of two, one therefore goes without it.
    if knowledge.large_model:
        tasks = [replace(task, near=()) for task in tasks]
    return translated(tasks, knowledge.model, progress) if knowledge.model else [[] for _ in tasks]


def translated(tasks: Sequence[Task], model: Engine, progress: Progress) -> list[list[Candidate]]:
    found = attempted(tasks, model, ways_for(model), progress)
    bonuses = _FOR_A_MODEL_WITH_HINTS if model.takes_hints() else _FOR_A_STOCK_MODEL
    for task, candidates in zip(tasks, found, strict=True):
        for candidate in candidates:
            if not candidate.retries:
                candidate.neural_score = candidate.score
            candidate.score += _bonus(task, candidate.text, bonuses)
        candidates.sort(key=fewest_faults)
    _add_lexicon_terms(tasks, found, model, progress)
    return found


def _add_lexicon_terms(
    tasks: Sequence[Task], found: list[list[Candidate]], model: Engine, progress: Progress
) -> None:
    """Where the model invents a word in place of a term of the user's lexicon, the term binds."""
    bound = {
        index: replace(
            task, terms=(*task.terms, *terms), hints=tuple(h for h in task.hints if h not in terms)
        )
        for index, task in enumerate(tasks)
        if found[index] and (terms := replaced_terms(task, found[index][0].text))
    }
    again = attempted(list(bound.values()), model, ways_for(model)[:1], progress)
    for index, candidates in zip(bound, again, strict=True):
        task, score = tasks[index], found[index][0].score
        sound = (its for its in candidates if not its.faults and not replaced_terms(task, its.text))
        found[index][:0] = [replace(its, score=score) for its in sound][:1]


def replaced_terms(task: Task, text: str) -> list[Match]:
    """The terms of the user's lexicon that the text lacks, if it has an invented word."""
    lacking = [hint for hint in task.mined if hint in task.hints and not task.uses(hint, text)]
    if not lacking:
        return []
    given = [task.text, *(its for match in (*task.terms, *task.hints) for its in match.targets)]
    known = frozenset(words_of(" ".join(given)))
    return lacking if invented_words(text, task.target, known, known) else []


def first_input(task: Task, model: Engine) -> tuple[MarkedText, Attempt]:
    """What the model got first, and so what every candidate is scored against."""
    attempt = ways_for(model)[0](task, model)
    return attempt.inputs[0], attempt


def _bonus(task: Task, text: str, bonuses: Bonuses) -> float:
    return (
        bonuses.copy * copied_share(task, text)
        + bonuses.function_word * copied_function_words(task, text)
        + (bonuses.hint and bonuses.hint * sum(task.uses(hint, text) for hint in task.hints))
    )
