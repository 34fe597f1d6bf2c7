"""Candidates for a label that leans on its parent, such as "of which secured".

The model translates parent and label as one text, and the label's share of that is the candidate.
"""

from collections.abc import Iterator, Sequence

from ontotrans.progress import Progress
from ontotrans.translation.casing import capitalised
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.rules import faults
from ontotrans.translation.sources.attempts import attempted, fewest_faults, ways_for
from ontotrans.translation.types import Candidate, Task
from ontotrans.translation.words import likeness

# For a second opinion, a wider search costs more than it finds.
_BEAM_SIZE = 2


def propose(
    tasks: Sequence[Task], knowledge: Knowledge, progress: Progress
) -> list[list[Candidate]]:
    found: list[list[Candidate]] = [[] for _ in tasks]
    leaning = [i for i, task in enumerate(tasks) if task.continues and "neural" in task.drafts]
    if leaning and (model := knowledge.model):
        wholes = [
            knowledge.with_best_hints(knowledge.tasks.task(with_parent(tasks[i]))) for i in leaning
        ]
        outputs = attempted(wholes, model.narrowed(_BEAM_SIZE), ways_for(model)[:1], progress)
        for index, candidates in zip(leaning, outputs, strict=True):
            task = tasks[index]
            own = sorted(filter(None, (_own_part(task, c) for c in candidates)), key=fewest_faults)
            found[index] = [*own, *_with_other_openings(task, own[0])] if own else []
    return found


def with_parent(task: Task) -> str:
    return (task.continues and task.source.continued(task.continues, task.text)) or ""


def governed_preposition(task: Task, in_context: Candidate | None) -> str | None:
    """Only the parent tells that "of which to banks" is "davon gegenüber" and not "davon an"."""
    if not in_context or not task.source.parent_governs(task.text):
        return None
    opening = in_context.text.lower().replace(":", "").split()[:2]
    is_plain = len(opening) == 2 and set(opening) <= task.target.function_words
    return opening[1] if is_plain and not task.target.articles.intersection(opening) else None


def _own_part(task: Task, whole: Candidate) -> Candidate | None:
    """The end of the whole translation that is most like the label's translation on its own."""
    words, alone = whole.text.split(), task.drafts["neural"].text
    functions = task.target.function_words
    starts = [i for i, word in enumerate(words) if word.lower().strip(":") in functions]
    ends = (" ".join(words[start:]) for start in starts if start)
    text = capitalised(max(ends, key=lambda end: likeness(end, alone), default=""))
    return Candidate(text, whole.score, faults(task, text)) if text else None


def _with_other_openings(task: Task, best: Candidate) -> Iterator[Candidate]:
    """The preposition must not cost the file's own word for "of which"."""
    if governed_preposition(task, best):
        rest = best.text.partition(" ")[2]
        for opening in dict.fromkeys(its.text.partition(" ")[0] for its in task.drafts.values()):
            if opening.lower().strip(":") in task.target.function_words:
                yield Candidate(f"{opening} {rest}", best.score)
