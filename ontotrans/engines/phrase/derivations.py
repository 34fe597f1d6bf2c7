"""N-best lists: the paths through a finished search, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter

from ontotrans.engines.phrase.search import Hypothesis, Option
from ontotrans.engines.phrase.weights import LN_10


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
        """In the order of the fields of `PhraseWeights`."""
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
