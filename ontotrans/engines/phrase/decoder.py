"""Translate one text with a phrase model."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush, merge
from itertools import count, islice, pairwise
from operator import attrgetter

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.phrase.fluency import Fluency
from ontotrans.engines.phrase.model import PhraseModel
from ontotrans.engines.phrase.options import Options
from ontotrans.engines.phrase.search import Hypothesis, Limits, Option, Search
from ontotrans.engines.phrase.vocabulary import Token
from ontotrans.engines.phrase.weights import LN_10
from ontotrans.languages.tokens import JOIN

# Nothing is reordered across these, like Moses with `-monotone-at-punctuation`.
_WALLS = frozenset([*",;:.!?()[]-–/", "&#91;", "&#93;"])
# Many derivations give the same text. So many are looked at for each text that is wanted.
_DERIVATIONS_PER_TEXT = 10
# Far beyond any sentence. The table of future costs grows with the square of this.
_MOST_TOKENS = 400
# The source's own order must score this much better to stay, as it does with a known phrase.
_GAIN_OF_REORDERING = 5.0
_WORD_OR_SIGN = re.compile(r"\w+(?:[-.,]\w+)*[-.]?|\S")


@dataclass(frozen=True, slots=True)
class Derivation:
    score: float
    steps: tuple[Hypothesis, ...]  # in the order of the translation

    @property
    def options(self) -> list[Option]:
        return [step.option for step in self.steps if step.option]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple([word for step in self.steps if step.option for word in step.option.words])

    @property
    def features(self) -> list[float]:
        """The features stand in the order of the fields of `PhraseWeights`."""
        options = self.options
        ends = [0, *(step.end for step in self.steps)]
        closers = [*(option.closes_compound for option in options[1:]), False]
        return [
            *map(sum, zip(*(option.features for option in options), strict=True)),
            LN_10 * sum(step.log_probability for step in self.steps),
            sum(abs(step.start - end) for step, end in zip(self.steps, ends, strict=False)),
            sum(
                o.opens_compound and not closes for o, closes in zip(options, closers, strict=True)
            ),
        ]


def derivations(complete: Sequence[Hypothesis]) -> Iterator[Derivation]:
    """Each path is an earlier one in which a hypothesis gave way to a rival, nearer the start."""
    by_score = attrgetter("score")
    last = sorted(
        (h for best in complete for h in (best, *best.rivals)), key=by_score, reverse=True
    )
    serial = count()
    # The negated score, a tie-breaker, alternatives for one place, the one taken, and what follows.
    queue: list[tuple[float, int, list[Hypothesis], int, tuple[Hypothesis, ...]]] = []
    if last:
        queue.append((-last[0].score, next(serial), last, 0, ()))
    while queue:
        cost, _, choices, taken, steps = heappop(queue)
        step = choices[taken]
        if taken + 1 < len(choices):
            loss = step.score - choices[taken + 1].score
            heappush(queue, (cost + loss, next(serial), choices, taken + 1, steps))
        while step.previous is not None:
            steps, step = (step, *steps), step.previous
            if step.rivals:
                rivals = sorted(step.rivals, key=by_score, reverse=True)
                loss = step.score - rivals[0].score
                heappush(queue, (cost + loss, next(serial), rivals, 0, steps))
        yield Derivation(-cost, steps)


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    derivation: Derivation


class Decoder:
    def __init__(self, model: PhraseModel, limits: Limits | None = None) -> None:
        self._model, self._limits = model, limits or model.limits
        self._options, self._fluency = Options(model), Fluency(model.language_model)

    def decode(self, text: MarkedText, count: int = 1) -> list[Decoded]:
        """Up to `count` different translations, best first. An overlong text gets none."""
        model = self._model
        tokens = model.source.read(text.text)
        if not 0 < len(tokens) <= _MOST_TOKENS:
            return []
        orders = [(tokens, 0.0)]
        if reordered := self._reordered(text, tokens):
            orders.append((reordered, _GAIN_OF_REORDERING))
        streams = (self._derivations(text, *order) for order in orders)
        ranked = merge(*streams, key=lambda derivation: -derivation.score)
        seen: set[tuple[str, ...]] = set()
        found: dict[str, Derivation] = {}
        for derivation in islice(ranked, count * _DERIVATIONS_PER_TEXT):
            if (words := derivation.words) not in seen:
                seen.add(words)
                found.setdefault(model.target.write(words), derivation)
                if len(found) == count:
                    break
        return [Decoded(*pair) for pair in found.items()]

    def _derivations(
        self, text: MarkedText, tokens: list[Token], gain: float
    ) -> Iterator[Derivation]:
        walls = [n for n, token in enumerate(tokens) if token.word.strip(JOIN) in _WALLS]
        options, weights = self._options.of(text, tokens), self._model.weights
        search = Search(options, len(tokens), self._fluency, weights, self._limits, walls)
        return (Derivation(its.score + gain, its.steps) for its in derivations(search.run()))

    def _reordered(self, text: MarkedText, tokens: list[Token]) -> list[Token] | None:
        """In the target language's order, if that is another and tears no markup apart."""
        if not self._model.target.language.puts_heads_first:
            return None
        words = list(_WORD_OR_SIGN.finditer(text.text))
        order = self._model.source.language.heads_first([word[0] for word in words])
        ranks = {place: rank for rank, place in enumerate(order)}
        starts = [word.start() for word in words]
        moved = sorted(tokens, key=lambda token: ranks[bisect(starts, token.start) - 1])
        for before, after in pairwise(tokens):
            is_marked = any(m.start < before.end and after.start < m.end for m in text.markup)
            if is_marked and moved.index(after) != moved.index(before) + 1:
                return None
        return moved if moved != tokens else None
