"""Stack decoding (Koehn 2004) with recombination, future costs and a distortion limit.

Stack n holds the hypotheses that have translated n words. It is filled best first, as in cube
pruning (Chiang 2007), so most expansions that the beam would drop are never scored.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush, heapreplace
from itertools import count
from operator import attrgetter

from ontotrans.engines.language_models.model import SENTENCE_END
from ontotrans.engines.phrase.fluency import Fluency
from ontotrans.engines.phrase.weights import LN_10, PhraseWeights

Span = tuple[int, int]
_IMPOSSIBLE = -math.inf


@dataclass(frozen=True)
class Limits:
    distortion: int = 6  # Moses' default
    beam: int = 30  # hypotheses that are expanded from each stack
    expansions: int = 120  # hypotheses that are scored for each stack


@dataclass(frozen=True, slots=True)
class Option:
    """One translation of a source phrase."""

    words: tuple[str, ...]
    features: tuple[float, ...]  # those that do not depend on its place
    score: float  # their weighted sum
    estimate: float  # with the language model's score of the words alone
    opens_compound: bool = False  # it ends in the first part of a compound
    closes_compound: bool = True  # it may follow such a part
    is_unknown: bool = False  # it is a copy of a word that the table lacks


@dataclass(eq=False, slots=True)
class Hypothesis:
    """A partial translation, and the step that made it."""

    score: float
    rank: float  # with the future cost
    coverage: int  # a bit for each source word
    end: int
    state: int  # of the language model, as `Fluency` numbers them
    is_open: bool
    previous: "Hypothesis | None" = None
    option: Option | None = None
    start: int = 0
    log_probability: float = 0.0  # of this step's words, as log10
    # Worse hypotheses that were recombined into this one.
    rivals: tuple["Hypothesis", ...] = ()


# Hypotheses that share their coverage and end, a span's options, the start and end of the span,
# the coverage after it, and the costs of the jump and of what is then left.
_Grid = tuple[list[Hypothesis], Sequence[Option], int, int, int, float, float]
# The negated guess, a tie-breaker, the grid, and the hypothesis and option in it.
_Entry = tuple[float, int, _Grid, int, int]


class Search:
    """The search for one sentence. Each span's options are sorted by their estimate."""

    def __init__(
        self,
        options: Mapping[Span, Sequence[Option]],
        length: int,
        fluency: Fluency,
        weights: PhraseWeights,
        limits: Limits,
        walls: Sequence[int] = (),
    ) -> None:
        """Nothing is reordered across the words at `walls`."""
        self._length, self._fluency = length, fluency
        self._weights, self._limits = weights, limits
        self._by_start: list[list[tuple[int, int, Sequence[Option]]]] = [[] for _ in range(length)]
        for (start, end), its in sorted(options.items()):
            if its:
                self._by_start[start].append((end, (1 << end) - (1 << start), its))
        self._next_wall = [min((w for w in walls if w >= i), default=length) for i in range(length)]
        self._best_of_span = self._span_estimates()
        self._future_costs: dict[int, float] = {}
        self._queues: dict[int, list[_Entry]] = defaultdict(list)  # by the words then covered
        self._serial = count()

    def run(self) -> list[Hypothesis]:
        """The complete hypotheses, best first."""
        self._fluency.trim()
        stack = [Hypothesis(0.0, 0.0, 0, 0, Fluency.START, False)]
        for covered in range(self._length):
            groups: dict[Span, list[Hypothesis]] = defaultdict(list)
            for hypothesis in stack[: self._limits.beam]:
                groups[hypothesis.coverage, hypothesis.end].append(hypothesis)
            for group in groups.values():
                self._queue_expansions(group, covered)
            stack = self._filled(self._queues.pop(covered + 1, []), covered + 1 == self._length)
        return stack

    def _queue_expansions(self, group: list[Hypothesis], covered: int) -> None:
        coverage, last, score = group[0].coverage, group[0].end, group[0].score
        gap = (~coverage & (coverage + 1)).bit_length() - 1
        limit, wall = self._limits.distortion, self._next_wall[gap]
        # A phrase that leaves a gap must end near enough to jump back to it.
        furthest = min(gap + limit, wall)
        queues, futures, serial = self._queues, self._future_costs, self._serial
        for start in range(max(gap, last - limit), min(max(furthest, gap + 1), last + limit + 1)):
            jump = self._weights.distortion * abs(start - last)
            for end, bits, options in self._by_start[start]:
                if coverage & bits or (start > gap and end > furthest):
                    break
                after = coverage | bits
                if (future := futures.get(after)) is None:
                    future = futures[after] = self._future_cost(after)
                if future > _IMPOSSIBLE:
                    guess = score + options[0].estimate + jump + future
                    grid = group, options, start, end, after, jump, future
                    queues[covered + end - start].append((-guess, next(serial), grid, 0, 0))

    def _filled(self, queue: list[_Entry], is_last: bool) -> list[Hypothesis]:
        stack: dict[tuple[int, int, int, bool], Hypothesis] = {}
        known, scored, serial = self._fluency.known.get, self._fluency.score, self._serial
        fluency, broken = self._weights.language_model * LN_10, self._weights.broken_compounds
        heapify(queue)
        for _ in range(self._limits.expansions):
            if not queue:
                break
            _, _, grid, row, column = queue[0]
            group, options, start, end, coverage, jump, future = grid
            old, option = group[row], options[column]
            if column + 1 < len(options):
                guess = old.score + options[column + 1].estimate + jump + future
                heapreplace(queue, (-guess, next(serial), grid, row, column + 1))
            else:
                heappop(queue)
            if column == 0 and row + 1 < len(group):
                guess = group[row + 1].score + option.estimate + jump + future
                heappush(queue, (-guess, next(serial), grid, row + 1, 0))

            words = (*option.words, SENTENCE_END) if is_last else option.words
            log_probability, state = known((old.state, words)) or scored(old.state, words)
            score = old.score + option.score + jump + fluency * log_probability
            is_open = option.opens_compound
            if old.is_open and not option.closes_compound:
                score += broken
            if is_last and is_open:
                score += broken
            new = Hypothesis(
                score, score + future, coverage, end, state, is_open, old, option, start,
                log_probability,
            )  # fmt: skip
            key = coverage, end, state, is_open
            kept = stack.setdefault(key, new)
            if kept is new:
                continue
            if score > kept.score:
                new.rivals, kept.rivals = (*kept.rivals, kept), ()
                stack[key] = new
            else:
                kept.rivals += (new,)
        return sorted(stack.values(), key=attrgetter("rank"), reverse=True)

    def _span_estimates(self) -> list[list[float]]:
        """[start][end]: the best score of any way to translate that span alone."""
        best = [[_IMPOSSIBLE] * (self._length + 1) for _ in range(self._length + 1)]
        best[-1][-1] = 0.0
        for start in reversed(range(self._length)):
            own = best[start]
            own[start] = 0.0
            for middle, _, options in self._by_start[start]:
                first, rest = options[0].estimate, best[middle]
                for end in range(middle, self._length + 1):
                    if (total := first + rest[end]) > own[end]:
                        own[end] = total
        return best

    def _future_cost(self, coverage: int) -> float:
        cost, free = 0.0, ~coverage & ((1 << self._length) - 1)
        while free:
            lowest = free & -free
            after = (free + lowest) & ~free  # the bit that ends this run of free words
            cost += self._best_of_span[lowest.bit_length() - 1][after.bit_length() - 1]
            free &= -after
        return cost
