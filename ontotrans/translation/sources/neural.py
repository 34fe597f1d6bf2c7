"""Candidates from the neural model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontotrans.engines.engine import Engine, MarkedText
from ontotrans.progress import Progress
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.rules import copied_function_words, copied_share
from ontotrans.translation.sources.attempts import Attempt, attempted, fewest_faults, ways_for
from ontotrans.translation.types import Candidate, Task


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
    return found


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
