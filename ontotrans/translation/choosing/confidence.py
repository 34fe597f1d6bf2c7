"""The chance that a translation is acceptable as it stands, and the reasons for it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ontotrans.translation.choosing.features import uses
from ontotrans.translation.choosing.weights import weighed
from ontotrans.translation.types import Candidate, Features, Task
from ontotrans.translation.words import content_of, likeness, words_of

_OF_THE_CHOSEN = (
    *("neural score", "lexicon score", "dropped words", "unexplained", "language model"),
    *("unknown words", "whole term", "known label", "own word order", "learned terms"),
    *("lexicon terms", "like neural", "first of neural", "like large", "first of large"),
    *("like nearest approved", "like nearest built-in", "backed by others", "odd length"),
    *("uncovered", "invented", "left in source", "unaccounted", "split compounds"),
    *("repeated words", "copied words", "signs", "retried"),
)
_LEAST_DOUBT = 0.3  # keeps a logarithm finite
# These only decide what is worth saying.
_UNSURE_SCORE = -0.5
_FAR_APART = 0.4
_LONG = 12  # words
_CLOSE_MATCH = 0.7
_CLEAR_LEAD = 0.6


def signs(task: Task, ranked: Sequence[Candidate]) -> Features:
    best, drafts = ranked[0], task.drafts
    words = math.log(1 + len(content_of(task.text, task.source)))
    score = best.features.get("neural score", 0.0)
    long_hints = (hint for hint in task.hints if " " in task.text[hint.start : hint.end])
    small, large = drafts.get("neural"), drafts.get("large")
    return {
        "always": 1.0,
        **{name: best.features.get(name, 0.0) for name in _OF_THE_CHOSEN},
        "lead": _lead(ranked),
        "source words": words,
        "total doubt": _doubt(score, best.text),
        "small model's doubt": _doubt(small.score, small.text) if small else 0.0,
        "large model asked": float(large is not None),
        "models agree": likeness(small.text, large.text) if small and large else 0.0,
        "in long terms": sum(hint.end - hint.start for hint in long_hints) / len(task.text),
        "familiarity": task.familiarity,
        "elliptical": float(task.source.continued("", task.text) is not None),
        "faults": float(any(best.defects)),
    }


def confidence(found: Features, weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-weighed(found, weights)))


def reasons(task: Task, ranked: Sequence[Candidate]) -> tuple[str, ...]:
    """In words for a reviewer: first what speaks for it, and then what speaks against it."""
    is_clear = _lead(ranked) >= _CLEAR_LEAD
    return tuple(_findings(task, ranked[0])) or (
        "no approved label confirms it" if is_clear else "other candidates score almost as well",
    )


def _doubt(score: float, text: str) -> float:
    """One wrong word spoils a label, so the doubt of all its tokens adds up."""
    return math.log(_LEAST_DOUBT - min(score, 0.0) * len(text))


def _lead(ranked: Sequence[Candidate]) -> float:
    """The first one's share, if candidates are drawn by their scores."""
    best = ranked[0]
    rivals = (o.merit for o in ranked if _is_rival(o, best))
    return 1 / sum(math.exp(score - best.merit) for score in rivals)


def _is_rival(other: Candidate, best: Candidate) -> bool:
    return other.defects == best.defects and (other.neural_score is None) == (
        best.neural_score is None
    )


def _findings(task: Task, best: Candidate) -> Iterator[str]:
    features = defaultdict(float, best.features)
    if features["whole term"]:
        yield "the whole label is a known term"
    elif features["known label"]:
        yield "the whole label is a known one"
    elif features["first of neural"] and not features["left in source"]:
        if features["first of large"]:
            yield "both models agree"
        elif features["first of phrase"]:
            yield "both engines agree"
    if task.near and task.near[0].is_approved and task.near[0].similarity > _CLOSE_MATCH:
        yield f'like the approved "{task.near[0].target}"'
    for sense in task.senses:
        if uses(task, sense, best.text):
            yield f'the labels around it make "{sense.source}" mean "{sense.targets[0]}"'

    if features["neural score"] < _UNSURE_SCORE:
        yield "the model is unsure"
    if "large" in task.drafts and min(features["like neural"], features["like large"]) < _FAR_APART:
        yield "the models disagree"
    elif "phrase" in task.drafts and "neural" in task.drafts:
        apart = min(features["like neural"], features["like phrase"]) < _FAR_APART
        if apart and not features["whole term"]:
            yield "the engines disagree"
    if features.get("unknown words"):
        yield "it has a word that no known label has"
    for match in task.learned:
        if not uses(task, match, best.text):
            yield f'approved labels have "{match.targets[0]}" for "{match.source}"'
    for match in task.nested:
        if not uses(task, match, best.text):
            yield f'the label "{match.source}" itself is "{match.targets[0]}"'
    if task.source.continued("", task.text):
        yield "it leans on its parent"
    if len(words_of(task.text)) >= _LONG:
        yield "a long label"
