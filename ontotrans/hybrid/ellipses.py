"""Labels that lean on their parent, such as "of which secured"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontotrans.engines.engine import Candidate
from ontotrans.hybrid.pool import Pool
from ontotrans.hybrid.words import likeness, words_of
from ontotrans.translation.casing import capitalised
from ontotrans.translation.segments import wording
from ontotrans.translation.tasks import Task

# After a longer parent the model loses sight of the label itself.
_LONGEST_PARENT = 10  # words


def parent_to_continue(task: Task, ancestors: Sequence[str]) -> str:
    language = task.source
    if not language.continued("", task.text):
        return ""
    texts = (wording(ancestor, language) for ancestor in ancestors)
    parent = next((text for text in texts if not language.continued("", text)), "")
    return parent if len(words_of(parent)) <= _LONGEST_PARENT else ""


def own_part(pool: Pool, whole: Candidate) -> Candidate:
    """Of a translation of parent and label, the end that is most like the label's own."""
    words, alone = whole.text.split(), pool.firsts["neural"]
    functions = pool.question.task.target.function_words
    starts = [i for i, word in enumerate(words) if word.lower().strip(":") in functions]
    ends = (" ".join(words[start:]) for start in starts if start)
    return replace(whole, text=capitalised(max(ends, key=lambda e: likeness(e, alone), default="")))


def governed_preposition(pool: Pool) -> str | None:
    """Only the parent tells that "of which to banks" is "davon gegenüber" and not "davon an"."""
    task = pool.question.task
    if not task.source.parent_governs(task.text):
        return None
    opening = pool.firsts.get("in context", "").lower().replace(":", "").split()[:2]
    is_plain = len(opening) == 2 and set(opening) <= task.target.function_words
    return opening[1] if is_plain and not task.target.articles.intersection(opening) else None


def has_preposition(text: str, preposition: str) -> bool:
    return text.lower().split()[1:2] == [preposition]


def with_other_openings(pool: Pool) -> Iterator[Candidate]:
    """The preposition must not cost the file's own word for "of which"."""
    if governed_preposition(pool):
        rest = pool.firsts["in context"].partition(" ")[2]
        openings = dict.fromkeys(text.partition(" ")[0] for text in pool.firsts.values())
        functions = pool.question.task.target.function_words
        yield from (Candidate(f"{o} {rest}") for o in openings if o.lower().strip(":") in functions)
