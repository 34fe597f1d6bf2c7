"""Examples side by side in rows of a fixed size, so that hardly any work goes into padding."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from ontotrans.training.neural.batches import IGNORED, Encoded

# In a batch. oneDNN builds a kernel for each shape, so there are few.
SOURCE_TOKENS, TARGET_TOKENS = 1024, 512
_ROWS, _ROWS_OF_LONG_EXAMPLES = 8, 4
_EXAMPLES_IN_VIEW = 200
Row = list[Encoded]


@dataclass(frozen=True)
class Rows:
    source: torch.Tensor  # (rows, source tokens)
    source_owner: torch.Tensor  # the number of each token's example in its row; -1 for padding
    previous: torch.Tensor  # (rows, target tokens), as are the next two
    target: torch.Tensor
    target_owner: torch.Tensor


def fits(example: Encoded, rows: int = _ROWS_OF_LONG_EXAMPLES) -> bool:
    source, target = len(example.source), len(example.target)
    return source <= SOURCE_TOKENS // rows and target <= TARGET_TOKENS // rows


def packed(examples: Sequence[Encoded], seed: int) -> list[list[Row]]:
    """Batches in a random order. Attention costs more in long rows, so few examples get them."""
    chance = random.Random(seed)
    shuffled = chance.sample(examples, len(examples))
    short = [example for example in shuffled if fits(example, _ROWS)]
    long = [example for example in shuffled if fits(example) and not fits(example, _ROWS)]
    fillers = min(2 * len(long), len(short))
    long = chance.sample([*long, *short[:fillers]], len(long) + fillers)
    batches = [*_batches(short[fillers:], _ROWS), *_batches(long, _ROWS_OF_LONG_EXAMPLES)]
    return chance.sample(batches, len(batches))


def as_tensors(batch: list[Row]) -> Rows:
    def padded(rows: list[list[int]], tokens: int, value: int) -> torch.Tensor:
        return torch.tensor([row + [value] * (tokens // len(batch) - len(row)) for row in rows])

    sources = [[example.source for example in row] for row in batch]
    targets = [[example.target for example in row] for row in batch]
    return Rows(
        padded([[t for its in row for t in its] for row in sources], SOURCE_TOKENS, 0),
        padded([_owners(row) for row in sources], SOURCE_TOKENS, -1),
        padded([[t for its in row for t in (0, *its[:-1])] for row in targets], TARGET_TOKENS, 0),
        padded([[t for its in row for t in its] for row in targets], TARGET_TOKENS, IGNORED),
        padded([_owners(row) for row in targets], TARGET_TOKENS, -1),
    )


def _owners(row: list[Sequence[int]]) -> list[int]:
    return [number for number, tokens in enumerate(row) for _ in tokens]


def _batches(examples: list[Encoded], size: int) -> Iterator[list[Row]]:
    rows = _rows(examples, SOURCE_TOKENS // size, TARGET_TOKENS // size)
    while batch := list(itertools.islice(rows, size)):
        yield batch + [[] for _ in range(size - len(batch))]


def _rows(examples: list[Encoded], source: int, target: int) -> Iterator[Row]:
    """Each starts with the example that has waited longest, and goes on with the best fit."""
    waiting, view = iter(examples), list[Encoded]()
    while view := [*view, *itertools.islice(waiting, _EXAMPLES_IN_VIEW - len(view))]:
        row: Row = []
        place: int | None = 0
        room = source, target
        while place is not None:
            row.append(view.pop(place))
            room = room[0] - len(row[-1].source), room[1] - len(row[-1].target)
            left = ((room[0] - len(e.source), room[1] - len(e.target)) for e in view)
            costs = [(_waste(*its), i) for i, its in enumerate(left) if min(its) >= 0]
            place = min(costs)[1] if costs else None
        yield row


def _waste(source: int, target: int) -> int:
    """The room that is likely to stay empty: all if it is small, or what one side has too much."""
    return source + target if source < 16 or target < 6 else 6 + abs(source - 2 * target) // 4
