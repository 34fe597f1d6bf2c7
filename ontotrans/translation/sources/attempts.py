"""Ways to put a task to an engine, from the most fluent to the most certain.

An engine that takes terms gets them as annotations. Any model copies a token such as "X1" and
mostly copies a German word, so terms and protected spans that are still missing are put in the
source, then masked, and at last the text between them is translated piece by piece.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ontotrans.engines.engine import Engine, MarkedText, Markup, Output
from ontotrans.progress import Progress
from ontotrans.terms.matching import Match, overlaps
from ontotrans.translation.casing import capitalised, cased_as_piece
from ontotrans.translation.rules import faults, gravity, uninflected_terms
from ontotrans.translation.segments import CLAUSE_BREAKS
from ontotrans.translation.sources.tidying import tidy, without_added_article
from ontotrans.translation.types import Candidate, Flag, Task

# t5-small copied "X1" in all of 150 dev labels, "Q7" in 117 and "#1" in 70.
_MASK_LETTERS = ("X", "ZX", "XQ", "XZQ")
# A log probability per token, chosen on the dev labels that are entries of a dictionary.
WHOLE_HINT_SCORE = -0.6
_BRACKET = re.compile(r"[()\[\]]")


@dataclass(frozen=True)
class Attempt:
    inputs: tuple[MarkedText, ...]
    # From the engine's outputs for each input to translations of the task.
    assemble: Callable[[Sequence[list[Output]]], list[Output]]
    flag: Flag | None = None
    inflects_terms: bool = False
    masks: tuple[tuple[str, str], ...] = ()  # of the first input, each with the text that it hides

    def masked(self, translation: str) -> str:
        """Another engine's translation as this one would have written it."""
        for mask, text in self.masks:
            translation = translation.replace(text, mask, 1)
        return translation


Way = Callable[[Task, Engine], Attempt]


def attempted(
    tasks: Sequence[Task], engine: Engine, ways: Sequence[Way], progress: Progress
) -> list[list[Candidate]]:
    """Each task's candidates from one way after another, until one of them has no fault."""
    found: list[list[Candidate]] = [[] for _ in tasks]
    tried: list[set[tuple[MarkedText, ...]]] = [set() for _ in tasks]
    unsolved = list(range(len(tasks)))
    for retries, way in enumerate(ways):
        attempts = {index: way(tasks[index], engine) for index in unsolved}
        attempts = {i: new for i, new in attempts.items() if new.inputs not in tried[i]}
        inputs = [text for attempt in attempts.values() for text in attempt.inputs]
        outputs = iter(engine.translate(inputs, progress) if inputs else ())
        for index, attempt in attempts.items():
            tried[index].add(attempt.inputs)
            for output in attempt.assemble([next(outputs) for _ in attempt.inputs]):
                found[index].append(_candidate(tasks[index], output, attempt, retries))
        unsolved = [i for i in unsolved if all(candidate.faults for candidate in found[i])]
    return found


def fewest_faults(candidate: Candidate) -> tuple[int, int, int, float]:
    """A key for sorting the candidates of one source."""
    found = candidate.faults or ()
    return gravity(found), len(found), candidate.retries, -candidate.score


def _candidate(task: Task, output: Output, attempt: Attempt, retries: int) -> Candidate:
    text = without_added_article(task, output.text)
    doubts = (
        *filter(None, [attempt.flag]),
        *(() if attempt.inflects_terms else uninflected_terms(task, text)),
        *(Flag("unknown word", f'the model does not know "{w}"') for w in output.unknown_words),
    )
    return Candidate(text, output.score, faults(task, text), doubts, retries)


@dataclass(frozen=True, slots=True)
class _Swap:
    start: int
    end: int
    text: str
    is_masked: bool
    markup: Markup | None = None  # for the text, wherever it comes to stand


def annotated(task: Task, engine: Engine) -> Attempt:
    hints = [_annotation(task, hint, engine, "inclusive") for hint in task.hints]
    hinted = _annotated(task, engine, _hidden(task) + [h for h in hints if not h.is_masked])
    if engine.takes_examples() and (example := _example(task, engine)):
        hinted = replace(hinted, inputs=(replace(hinted.inputs[0], example=example),))
    is_whole = hints and (hints[0].start, hints[0].end) == (0, len(task.text))
    if not is_whole or not hinted.inflects_terms:
        return hinted
    # With no other word to judge it by, the model drops a hint too readily. So the hint is a
    # candidate itself, and a built-in one wins. For a plural, the model inflects it.
    [hint] = task.hints
    bound = Attempt((), lambda _: [Output(hint.targets[0])])
    if hint.is_inflected:
        bound = _annotated(replace(task, terms=task.hints), engine, [])
    score = WHOLE_HINT_SCORE if task.mined else 0.0

    def assemble(found: Sequence[list[Output]]) -> list[Output]:
        using = [c for c in bound.assemble(found[1:]) if task.uses(hint, c.text)]
        return [replace(c, score=score) for c in using[:1]] + hinted.assemble(found[:1])

    return replace(hinted, inputs=hinted.inputs + bound.inputs, assemble=assemble)


def annotated_without_hints(task: Task, engine: Engine) -> Attempt:
    return _annotated(task, engine, _hidden(task))


def annotated_with_spans_masked(task: Task, engine: Engine) -> Attempt:
    return _annotated(task, engine, _protected(task))


def as_it_stands(task: Task, engine: Engine) -> Attempt:
    """With a second input that has the lexicon's terms in it, so that they compete."""
    plain = _whole(task, _hidden(task))
    # A single word out of context is too often the wrong sense to be put into the source.
    hints = [h for h in task.hints if " " in h.source or h.end - h.start == len(task.text)]
    if not hints:
        return plain
    hinted = _whole(task, _overlaid(_hidden(task), [_term(hint, engine) for hint in hints]))
    return replace(
        plain,
        inputs=plain.inputs + hinted.inputs,
        assemble=lambda found: plain.assemble(found[:1]) + hinted.assemble(found[1:]),
    )


def with_terms_inside(task: Task, engine: Engine) -> Attempt:
    return _whole(task, _hidden(task) + [_term(term, engine) for term in task.terms])


def with_spans_masked(task: Task, engine: Engine) -> Attempt:
    return _whole(task, _protected(task) + [_term(term, engine) for term in task.terms])


def with_all_masked(task: Task, engine: Engine) -> Attempt:
    return _whole(task, _protected(task) + [_term(term, None) for term in task.terms])


def as_a_sentence(task: Task, engine: Engine) -> Attempt:
    """A full stop often makes a model translate what it would copy as a heading.

    Negations are spelled out too, since it drops the "non" of "non-current".
    """
    ending = "" if task.text.endswith((".", "!", "?", ":")) else "."
    swaps = _hidden(task) + [_term(term, engine) for term in task.terms]
    plainer = [_Swap(*span, text, False) for span, text in task.source.plain_negations(task.text)]
    return _whole(task, _overlaid(plainer, swaps), ending)


def in_pieces(task: Task, engine: Engine) -> Attempt:
    fixed = _protected(task) + [_term(term, None) for term in task.terms]
    cuts = [m for p in (_BRACKET, *CLAUSE_BREAKS[:2]) for m in p.finditer(task.text)]
    for cut in cuts:
        fixed = _overlaid([_Swap(*cut.span(), cut[0], True)], fixed)
    parts: list[str | int] = []  # text to copy, or the number of an input
    inputs: list[str] = []
    position = 0
    for swap in [*sorted(fixed, key=lambda s: s.start), _Swap(len(task.text), 0, "", True)]:
        between = task.text[position : swap.start]
        if words := re.search(r"[^\W\d_]{2}(.*[^\W\d_])?", between):
            parts += [between[: words.start()], len(inputs), between[words.end() :]]
            inputs.append(words[0])
        else:
            parts.append(between)
        parts.append(swap.text)
        position = swap.end

    def assemble(found: Sequence[list[Output]]) -> list[Output]:
        options = [_piece_options(task, *pair) for pair in zip(inputs, found, strict=True)]
        best = [its[0] for its in options]
        choices = [best] + [
            [*best[:index], other, *best[index + 1 :]]
            for index, its in enumerate(options)
            for other in its[1:]
        ]
        return [
            Output(
                "".join(part if isinstance(part, str) else choice[part].text for part in parts),
                sum(piece.score for piece in choice),
                tuple(word for piece in choice for word in piece.unknown_words),
            )
            for choice in choices
        ]

    flag = Flag("pieces", "translated in pieces; check the word order")
    return Attempt(tuple(map(MarkedText, inputs)), assemble, flag)


_WAYS = (
    as_it_stands,
    with_terms_inside,
    with_spans_masked,
    with_all_masked,
    as_a_sentence,
    in_pieces,
)
_WAYS_WITH_TERMS = (annotated, annotated_without_hints, annotated_with_spans_masked, *_WAYS[1:])


def ways_for(model: Engine) -> Sequence[Way]:
    return _WAYS_WITH_TERMS if model.takes_terms() else _WAYS


def _example(task: Task, engine: Engine) -> tuple[str, str] | None:
    """The nearest approved label, whose wording the model takes over (neural fuzzy repair)."""
    for match in task.near:
        if match.is_approved and all(map(engine.can_copy, match.source + match.target)):
            return capitalised(match.source), capitalised(match.target)
    return None


def _annotated(task: Task, engine: Engine, swaps: list[_Swap]) -> Attempt:
    terms = [_annotation(task, term, engine, "constraint") for term in task.terms]
    inflects = engine.inflects_terms()
    is_readable = not any(term.is_masked for term in terms)
    return replace(_whole(task, swaps + terms), inflects_terms=inflects and is_readable)


def _annotation(
    task: Task, match: Match, engine: Engine, mode: Literal["inclusive", "constraint"]
) -> _Swap:
    if (swap := _term(match, engine)).is_masked:
        return swap
    target = (
        capitalised(swap.text) if mode == "constraint" and _is_forced(engine, match) else swap.text
    )
    markup = Markup(0, 0, (target,), (1.0,), mode)
    return replace(swap, text=task.text[match.start : match.end], markup=markup)


def _is_forced(engine: Engine, match: Match) -> bool:
    """Whether the term opens the text and is written letter for letter, so needs its capital."""
    return match.start == 0 and not engine.inflects_terms()


def _piece_options(task: Task, piece: str, found: list[Output]) -> list[Output]:
    texts = [(tidy(piece, candidate.text, task.target), candidate) for candidate in found]
    options = [
        replace(c, text=cased_as_piece(piece, text, task.target)) for text, c in texts if text
    ]
    return options or [Output(piece)]


def _hidden(task: Task) -> list[_Swap]:
    return _protected(task, only="hidden")


def _protected(task: Task, only: str | None = None) -> list[_Swap]:
    spans = (span for span in task.protected if only in (None, span.kind))
    return [_Swap(s.start, s.end, task.text[s.start : s.end], True) for s in spans]


def _term(match: Match, engine: Engine | None) -> _Swap:
    """The target term in the source's place: readable for the engine if it can be, else masked."""
    term = match.targets[0]
    is_readable = engine is not None and all(map(engine.can_copy, term))
    return _Swap(match.start, match.end, term, not is_readable)


def _overlaid(under: list[_Swap], over: list[_Swap]) -> list[_Swap]:
    return over + [s for s in under if not overlaps(s, over)]


def _whole(task: Task, swaps: list[_Swap], ending: str = "") -> Attempt:
    letters = next((x for x in _MASK_LETTERS if not re.search(rf"{x}\d", task.text)), "XXQZ")
    masks: dict[str, str] = {}
    markup: list[Markup] = []
    text, position = "", 0
    for swap in sorted(swaps, key=lambda swap: swap.start):
        text += task.text[position : swap.start]
        position = swap.end
        if swap.is_masked:
            mask = f"{letters}{len(masks) + 1}"
            masks[mask] = swap.text
            before = " " if text[-1:].isalnum() else ""
            after = " " if task.text[position : position + 1].isalnum() else ""
            text += before + mask + after
        else:
            if swap.markup:
                markup.append(replace(swap.markup, start=len(text), end=len(text + swap.text)))
            text += swap.text
    text += task.text[position:]
    pattern = re.compile(rf"{letters}\d+")

    def assemble(found: Sequence[list[Output]]) -> list[Output]:
        tidied = (Output(tidy(text, c.text, task.target), c.score) for c in found[0])
        return [
            Output(pattern.sub(lambda mask: masks[mask[0]], candidate.text), candidate.score)
            for candidate in tidied
            if sorted(pattern.findall(candidate.text)) == sorted(masks)
        ]

    source = MarkedText(text + ending, tuple(markup))
    return Attempt((source,), assemble, masks=tuple(masks.items()))
