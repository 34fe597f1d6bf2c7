"""The chance that a translation is the very one that a person would write, and why."""

import math
from collections.abc import Iterator, Mapping, Sequence

from ontotrans.hybrid.features import uses
from ontotrans.hybrid.pool import Features, Option, Pool
from ontotrans.hybrid.weights import weighed
from ontotrans.hybrid.words import content_of, words_of

_OF_THE_CHOSEN = (
    *("neural score", "lexicon score", "dropped words", "unexplained", "language model"),
    *("unknown words", "whole term", "own word order", "learned terms", "lexicon terms"),
    *("like neural", "like phrase", "first of phrase", "first of neural", "first of repair"),
    *("like nearest approved", "like nearest built-in"),
)
# These only decide what is worth saying.
_UNSURE_SCORE = -0.5
_FAR_APART = 0.4
_LONG = 12  # words
_CLOSE_MATCH = 0.7
_CLEAR_LEAD = 0.6


def signs(pool: Pool, ranked: Sequence[Option], is_adapted: bool) -> Features:
    best, question = ranked[0], pool.question
    task = question.task
    return {
        "always": 1.0,
        **{name: best.features.get(name, 0.0) for name in _OF_THE_CHOSEN},
        "lead": _lead(ranked),
        "source words": math.log(1 + len(content_of(task.text, task.source))),
        "familiarity": question.familiarity,
        "elliptical": float(task.source.continued("", task.text) is not None),
        "faults": float(any(best.defects)),
        "adapted": float(is_adapted),
        "adapted neural score": is_adapted * best.features["neural score"],
    }


def confidence(found: Features, weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-weighed(found, weights)))


def reasons(pool: Pool, ranked: Sequence[Option]) -> list[str]:
    """In words for a reviewer: first what speaks for it, and then what speaks against it."""
    is_clear = _lead(ranked) >= _CLEAR_LEAD
    return list(_findings(pool, ranked[0])) or [
        "no approved label confirms it" if is_clear else "other candidates score almost as well"
    ]


def _lead(ranked: Sequence[Option]) -> float:
    """The first one's share, if candidates are drawn by their scores."""
    best = ranked[0]
    rivals = (o.score for o in ranked if o.neural_score is not None and o.defects == best.defects)
    return 1 / sum(math.exp(score - best.score) for score in rivals)


def _findings(pool: Pool, best: Option) -> Iterator[str]:
    question, features = pool.question, best.features
    task = question.task
    if features["whole term"]:
        yield "the whole label is a known term"
    elif features["first of neural"] and features["first of phrase"]:
        yield "both engines agree"
    if (
        question.near
        and question.near[0].is_approved
        and question.near[0].similarity > _CLOSE_MATCH
    ):
        yield f'like the approved "{question.near[0].target}"'
    for sense in task.setting.senses:
        if uses(task, sense, best.text):
            yield f'the labels around it make "{sense.source}" mean "{sense.targets[0]}"'

    if features["neural score"] < _UNSURE_SCORE:
        yield "the model is unsure"
    if "phrase" in pool.firsts and "neural" in pool.firsts:
        apart = min(features["like neural"], features["like phrase"]) < _FAR_APART
        if apart and not features["whole term"]:
            yield "the engines disagree"
    if features.get("unknown words"):
        yield "it has a word that no known label has"
    for match in question.learned:
        if not uses(task, match, best.text):
            yield f'approved labels have "{match.targets[0]}" for "{match.source}"'
    for match in question.nested:
        if not uses(task, match, best.text):
            yield f'the label "{match.source}" itself is "{match.targets[0]}"'
    if task.source.continued("", task.text):
        yield "it leans on its parent"
    if len(words_of(task.text)) >= _LONG:
        yield "a long label"
