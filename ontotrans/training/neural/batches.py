"""Examples as token ids, in batches of like length and in an order that a seed fixes."""

import hashlib
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

IGNORED = -100  # in a batch's targets, for padding


@dataclass(frozen=True, slots=True)
class Encoded:
    source: Sequence[int]
    target: Sequence[int]
    factors: Sequence[int] = ()  # one for each source token, if the model takes factors


@dataclass(frozen=True)
class Batch:
    source: torch.Tensor  # (examples, source tokens), as are the next two
    source_mask: torch.Tensor
    factors: torch.Tensor
    target: torch.Tensor  # (examples, target tokens)


def batched(examples: Sequence[Encoded], tokens: int, seed: int) -> list[list[Encoded]]:
    """`tokens` counts both sides, with their padding."""
    chance = random.Random(seed)

    def lengths(example: Encoded) -> tuple[int, int]:
        # In bands that widen with the length, so that both sides need little padding.
        band = round(4 * len(example.target) ** 0.5) // 2
        return band, len(example.source) * (-1) ** band

    batches: list[list[Encoded]] = [[]]
    source = target = 0
    for example in sorted(chance.sample(examples, len(examples)), key=lengths):
        source, target = max(source, len(example.source)), max(target, len(example.target))
        if batches[-1] and (source + target) * (len(batches[-1]) + 1) > tokens:
            batches.append([])
            source, target = len(example.source), len(example.target)
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches if examples else []


def endless(examples: Sequence[Encoded], tokens: int, seed: int) -> Iterator[list[Encoded]]:
    for epoch in itertools.count():
        yield from batched(examples, tokens, seed + epoch)


def collated(examples: Sequence[Encoded], device: torch.device) -> Batch:
    def padded(rows: list[Sequence[int]], value: int) -> torch.Tensor:
        width = max(map(len, rows))
        filled = [[*row, *[value] * (width - len(row))] for row in rows]
        return torch.tensor(filled, dtype=torch.long, device=device)

    source = padded([example.source for example in examples], IGNORED)
    return Batch(
        source.clamp(min=0),
        source != IGNORED,
        padded([example.factors for example in examples], 0),
        padded([example.target for example in examples], IGNORED),
    )


def fingerprint(*parts: Sequence[object]) -> str:
    digest = hashlib.sha256()
    for item in itertools.chain(*parts):
        digest.update(repr(item).encode())
    return digest.hexdigest()[:16]
