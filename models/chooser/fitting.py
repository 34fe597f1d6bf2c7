"""Fit the linear models to examples."""

import itertools
from collections.abc import Callable, Mapping, Sequence

import torch

from models.chooser.examples import WORTH, Example, chrf, row_id
from ontotrans.translation.choosing.weights import Ranking, circumstances
from ontotrans.translation.types import Candidate, Features

# What likeness to the reference is worth beside a rating. Once labels are approved, a file's own
# wording counts, which only the reference shows.
_REFERENCE, _REFERENCE_WHEN_APPROVED = 0.7, 1.2
_EXACT_BONUS = 0.15
# Penalties on the squared weights. They are the best of a few when one set is left out.
_PENALTY, _PENALTY_OF_CHANGES, _PENALTY_OF_CONFIDENCE = 2e-3, 6e-3, 1e-2
# What these mean is known. A fit that turns their sign has only found a quirk of the dev sets.
_GOOD = (
    *("neural score", "language model", "lexicon score", "phrase score", "own words"),
    *("lexicon terms", "learned terms", "nested labels", "whole term", "known label"),
)
_BAD = (
    *("copied words", "copied function words", "repeated words", "retried", "signs", "faults"),
    *("dropped words", "unknown words", "unexplained", "other endings", "another's label"),
    *("uncovered", "invented", "left in source", "unaccounted", "split compounds"),
    *("seams", "leftovers"),
)


def fitted_ranking(examples: Sequence[Example], ratings: Mapping[str, str]) -> Ranking:
    """For the most gain that is to be expected if candidates are drawn by their merit."""
    groups = [(e, its) for e in examples if len(its := _gains(e, ratings)) > 1]
    names = sorted({name for _, its in groups for rival, _ in its for name in rival.features})
    rows = [(n, example, *its) for n, (example, rivals) in enumerate(groups) for its in rivals]
    group = torch.tensor([row[0] for row in rows])
    values = _matrix([rival.features for _, _, rival, _ in rows], names)
    gains = torch.tensor([row[3] for row in rows])

    def by_group(numbers: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(groups), *numbers.shape[1:]).index_add(0, group, numbers)

    values = values - (by_group(values) / by_group(torch.ones(len(rows), 1)))[group]
    scales = values.std(dim=0).clamp(min=0.03)
    factors = torch.tensor([[1, *circumstances(example.task)] for _, example, _, _ in rows])
    penalties = torch.tensor([_PENALTY, _PENALTY, _PENALTY_OF_CHANGES, _PENALTY_OF_CHANGES])
    corners = torch.tensor([[1.0, *its] for its in itertools.product((0, 1), repeat=3)])
    values = values / scales

    def loss(fitted: torch.Tensor) -> torch.Tensor:
        odds = (values @ fitted * factors).sum(dim=1).clamp(-40, 40).exp()
        expected = by_group(odds * gains) / by_group(odds)
        penalty = (penalties * fitted.square()).sum() + _wrong_signs(names, corners @ fitted.T)
        return penalty - expected.mean()

    found = _minimum(loss, len(names), len(penalties)) / scales[:, None]
    return Ranking(*(_named(names, column) for column in found.T))


def fitted_confidence(signs: Sequence[Features], hits: Sequence[bool]) -> Features:
    """A logistic regression on whether the chosen candidate was rated acceptable."""
    names = list(signs[0])
    values = _matrix(signs, names)
    means, scales = values.mean(dim=0), values.std(dim=0).clamp(min=0.05)
    always = names.index("always")
    means[always], scales[always] = 0, 0.05  # so that the penalty hardly touches it
    values = (values - means) / scales

    def loss(fitted: torch.Tensor) -> torch.Tensor:
        error = torch.nn.functional.binary_cross_entropy_with_logits(
            values @ fitted, torch.tensor(hits).float()
        )
        return error + _PENALTY_OF_CONFIDENCE * fitted.square().sum() + _wrong_signs(names, fitted)

    fitted = _minimum(loss, len(names)) / scales
    fitted[always] -= fitted @ means
    return _named(names, fitted)


def _gains(example: Example, ratings: Mapping[str, str]) -> list[tuple[Candidate, float]]:
    """Where some rivals are rated, only those count."""
    share = _REFERENCE_WHEN_APPROVED if example.run.is_half else _REFERENCE
    reference = example.reference.lower()
    rated = [its for its in example.rivals if row_id(example.task, its) in ratings]

    def gain(rival: Candidate) -> float:
        text = rival.text.lower()
        like = chrf(text, reference) + _EXACT_BONUS * (text == reference) if reference else 0.0
        return share * like + (WORTH[ratings[row_id(example.task, rival)]] if len(rated) > 1 else 0)

    return [(its, gain(its)) for its in (rated if len(rated) > 1 else example.rivals)]


def _wrong_signs(names: Sequence[str], fitted: torch.Tensor) -> torch.Tensor:
    wanted = torch.tensor([(name in _GOOD) - (name in _BAD) for name in names])
    return (fitted * wanted).clamp(max=0).square().sum()


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> torch.Tensor:
    return torch.tensor([[float(row.get(name, 0.0)) for name in names] for row in rows])


def _minimum(loss: Callable[[torch.Tensor], torch.Tensor], *shape: int) -> torch.Tensor:
    fitted = torch.zeros(*shape, requires_grad=True)
    optimiser = torch.optim.LBFGS([fitted], max_iter=150, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        value = loss(fitted)
        value.backward()
        return value

    optimiser.step(step)
    return fitted.detach()


def _named(names: Sequence[str], values: torch.Tensor) -> Features:
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}
