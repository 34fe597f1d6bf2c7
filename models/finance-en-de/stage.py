"""One stage of training. A stopped one goes on from its checkpoint."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from low_rank import LowRankT5
from rows import Row, as_tensors, packed

from ontotrans.training.neural.batches import Encoded

_BATCHES_PER_STEP = 2
_WARM_UP_STEPS = 25
_STEPS_PER_CHECKPOINT = 50


@dataclass(frozen=True)
class Stage:
    name: str
    steps: int
    rates: tuple[float, float]  # the learning rate at its start and at its end
    resting_layers: int = 0
    seconds: float = float("inf")  # if the steps take longer, the rate goes by the clock


class Trainer:
    def __init__(self, network: LowRankT5, checkpoint: Path) -> None:
        self.network, self._checkpoint = network, checkpoint
        self._optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
        self.steps: list[dict[str, Any]] = []  # the stage, loss, tokens and seconds of each
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            network.load_state_dict(saved["weights"])
            self._optimiser.load_state_dict(saved["adam"])
            self.steps = saved["steps"]

    def run(self, stage: Stage, examples: Sequence[Encoded]) -> None:
        self.network.rest(stage.resting_layers)
        batches = packed(examples, seed=0)
        print(f"{stage.name}: examples for {len(batches) // _BATCHES_PER_STEP} steps", flush=True)
        while (share := self.share_done(stage)) < 1:
            first = len(self._steps_of(stage)) * _BATCHES_PER_STEP
            its = [batches[(first + i) % len(batches)] for i in range(_BATCHES_PER_STEP)]
            rate = stage.rates[0] + share * (stage.rates[1] - stage.rates[0])
            step = self._step(its, rate * min((len(self.steps) + 1) / _WARM_UP_STEPS, 1))
            self.steps.append({"stage": stage.name, **step})
            print(len(self.steps), json.dumps(self.steps[-1]), flush=True)
            if len(self.steps) % _STEPS_PER_CHECKPOINT == 0:
                self.save()
        self.save()

    def share_done(self, stage: Stage) -> float:
        steps = self._steps_of(stage)
        seconds: float = sum(step["seconds"] for step in steps)
        return max(len(steps) / stage.steps, seconds / stage.seconds)

    def save(self) -> None:
        state = {"weights": self.network.state_dict(), "adam": self._optimiser.state_dict()}
        staging = self._checkpoint.with_suffix(".tmp")
        torch.save({**state, "steps": self.steps}, staging)
        staging.replace(self._checkpoint)

    def _steps_of(self, stage: Stage) -> list[dict[str, Any]]:
        return [step for step in self.steps if step["stage"] == stage.name]

    def _step(self, batches: list[list[Row]], rate: float) -> dict[str, float]:
        started = time.monotonic()
        examples = [example for batch in batches for row in batch for example in row]
        targets = sum(len(example.target) for example in examples)
        self._optimiser.zero_grad()
        total = 0.0
        for batch in batches:
            loss = self.network(as_tensors(batch)) / targets
            loss.backward()
            total += float(loss.detach())
        gradients = [w.grad for w in self.network.parameters() if w.grad is not None]
        norm = torch.nn.utils.get_total_norm(gradients)
        if norm.isfinite():
            # Each step counts the same. The fused optimiser divides by this on its way.
            self._optimiser.grad_scale = norm
            self._optimiser.param_groups[0]["lr"] = rate
            self._optimiser.step()
        return {
            "loss": round(total, 3),
            "examples": len(examples),
            "tokens": targets + sum(len(example.source) for example in examples),
            "seconds": round(time.monotonic() - started, 2),
        }
