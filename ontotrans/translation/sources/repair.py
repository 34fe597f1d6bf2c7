"""Candidates from a similar known label, with the words changed in which the two differ."""

from collections.abc import Sequence

from ontotrans.progress import Progress
from ontotrans.translation.casing import capitalised
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.rules import faults
from ontotrans.translation.sources.attempts import fewest_faults
from ontotrans.translation.types import Candidate, Task

_REPAIRED_MATCHES = 2
# The neural models have learned the built-in labels, and mend a distant one better than we can.
_LEAST_SIMILARITY_OF_BUILT_IN = 0.8


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    return [sorted(_repairs(task, knowledge), key=fewest_faults) for task in tasks]


def _repairs(task: Task, knowledge: Knowledge) -> list[Candidate]:
    if not (consultant := knowledge.consultant):
        return []
    return [
        Candidate(text, match.similarity - rank / 10, faults(task, text))
        for match in task.near[:_REPAIRED_MATCHES]
        if match.is_approved or match.similarity >= _LEAST_SIMILARITY_OF_BUILT_IN
        for repairs in [consultant.repairs(task.text, match.source, match.target)]
        for rank, text in enumerate(map(capitalised, repairs))
    ]
