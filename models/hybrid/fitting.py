"""Fit the hybrid's linear models to examples."""

import itertools
from collections.abc import Callable, Sequence

import torch
from ontotrans.hybrid.pool import Features, Option

from examples import Example, chrf, is_exact
from ontotrans.translation.choosing.chooser import in_order
from ontotrans.translation.choosing.confidence import signs
from ontotrans.translation.choosing.weights import Ranking, circumstances

# An exact label needs no editing at all, which is worth more than its last few characters.
_EXACT_BONUS = 0.25
# Penalties on the squared weights. They are the best of a few when one dev set is left out.
_PENALTY, _PENALTY_OF_CHANGES, _PENALTY_OF_CONFIDENCE = 3e-4, 1e-3, 3e-3
# What these mean is known. A fit that turns their sign has only found a quirk of the dev sets.
_GOOD = (
    *("neural score", "language model", "lexicon score", "phrase score", "own words"),
    *("lexicon terms", "learned terms", "nested labels", "whole term"),
)
_BAD = (
    *("copied words", "copied function words", "repeated words", "retried", "signs"),
    *("dropped words", "unknown words", "unexplained", "faults", "other endings"),
    "another's label",
)


def fitted_ranking(examples: Sequence[Example], with_neural_score: bool) -> Ranking:
    """For the most chrF that is to be expected if candidates are drawn by their scores."""
    rivals = [(e, its) for e in examples if len(its := _rivals(e, with_neural_score)) > 1]
    names = sorted({name for _, its in rivals for option in its for name in option.features})
    names = [name for name in names if with_neural_score or name != "neural score"]
    rows = [(n, example, option) for n, (example, its) in enumerate(rivals) for option in its]
    group = torch.tensor([number for number, _, _ in rows])
    values = _matrix([option.features for _, _, option in rows], names)
    gains = torch.tensor([_gain(example, option) for _, example, option in rows])
    weights = _shares([example for example, _ in rivals])

    def by_group(numbers: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(rivals), *numbers.shape[1:]).index_add(0, group, numbers)

    values = values - (by_group(values) / by_group(torch.ones(len(rows), 1)))[group]
    scales = values.std(dim=0).clamp(min=0.02)
    factors = torch.tensor([[1, *circumstances(e.pool.question, e.run.adapt)] for _, e, _ in rows])
    penalties = torch.tensor([_PENALTY, _PENALTY_OF_CHANGES, _PENALTY_OF_CHANGES, _PENALTY])
    corners = torch.tensor([[1.0, *its] for its in itertools.product((0, 1), repeat=3)])
    values = values / scales

    def loss(fitted: torch.Tensor) -> torch.Tensor:
        odds = (values @ fitted * factors).sum(dim=1).clamp(-40, 40).exp()
        expected = by_group(odds * gains) / by_group(odds)
        penalty = (penalties * fitted.square()).sum() + _wrong_signs(names, corners @ fitted.T)
        return penalty - expected @ weights

    found = _minimum(loss, len(names), len(penalties)) / scales[:, None]
    return Ranking(*(_named(names, column) for column in found.T))


def fitted_confidence(examples: Sequence[Example], choosing: Ranking) -> Features:
    """A logistic regression on whether the chosen candidate is the reference."""
    ranked = [in_order(example.pool, choosing, example.run.adapt) for example in examples]
    found = [signs(e.pool, its, e.run.adapt) for e, its in zip(examples, ranked, strict=True)]
    names = list(found[0])
    values, weights = _matrix(found, names), _shares(examples)
    hits = [is_exact(its[0].text, e.reference) for e, its in zip(examples, ranked, strict=True)]
    means, scales = values.mean(dim=0), values.std(dim=0).clamp(min=0.05)
    always = names.index("always")
    means[always], scales[always] = 0, 0.05  # so that the penalty hardly touches it
    values = (values - means) / scales

    def loss(fitted: torch.Tensor) -> torch.Tensor:
        error = torch.nn.functional.binary_cross_entropy_with_logits(
            values @ fitted, torch.tensor(hits).float(), weights, reduction="sum"
        )
        return error + _PENALTY_OF_CONFIDENCE * fitted.square().sum() + _wrong_signs(names, fitted)

    fitted = _minimum(loss, len(names)) / scales
    fitted[always] -= fitted @ means
    return _named(names, fitted)


def _wrong_signs(names: Sequence[str], fitted: torch.Tensor) -> torch.Tensor:
    wanted = torch.tensor([(name in _GOOD) - (name in _BAD) for name in names])
    return (fitted * wanted).clamp(max=0).square().sum()


def _rivals(example: Example, with_neural_score: bool) -> list[Option]:
    options = list(example.pool.options.values())
    fewest = min(option.defects for option in options)
    equals = [option for option in options if option.defects == fewest]
    return [o for o in equals if o.neural_score is not None] if with_neural_score else equals


def _gain(example: Example, option: Option) -> float:
    """A corpus's chrF counts a long label for more than a short one."""
    text, reference = option.text, example.reference
    size = min(len(reference) / 50, 2.0) ** 0.5
    return float(size * chrf(text, reference) + _EXACT_BONUS * is_exact(text, reference))


def _shares(examples: Sequence[Example]) -> torch.Tensor:
    """A run counts as the root of its size, so that the largest set does not decide alone."""
    totals = {e.run: 0.0 for e in examples}
    for example in examples:
        totals[example.run] += example.weight
    shares = torch.tensor([example.weight / totals[example.run] ** 0.5 for example in examples])
    return shares / shares.sum()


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
