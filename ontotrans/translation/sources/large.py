"""Candidates from the large neural model, for the labels that the small one leaves in doubt."""

from collections.abc import Sequence

from ontotrans.progress import Progress
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.sources.neural import translated
from ontotrans.translation.types import Candidate, Task

# The small model's log probability per token, from which on the large one seldom does better.
_SURE_SCORE = -0.03


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    if not knowledge.large_model:
        return [[] for _ in tasks]
    doubtful = [task for task in tasks if _is_in_doubt(task)]
    found = iter(translated(doubtful, knowledge.large_model, progress))
    return [next(found) if _is_in_doubt(task) else [] for task in tasks]


def _is_in_doubt(task: Task) -> bool:
    draft = task.drafts.get("neural")
    if task.near and task.near[0].is_approved:
        return True
    return not draft or bool(draft.faults or draft.retries) or draft.score < _SURE_SCORE
