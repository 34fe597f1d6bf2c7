"""The training loop: the same on a CPU, on a GPU and under `torchrun`."""

import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from ontotrans.errors import ModelError
from ontotrans.progress import Progress, ignore_progress
from ontotrans.training.neural.batches import Encoded, batched, collated, endless, fingerprint
from ontotrans.training.neural.checkpoints import Checkpoint, History, Tensors
from ontotrans.training.neural.schedule import Schedule
from ontotrans.training.neural.workers import Worker

# A batch holds examples of one length, and so mostly of one kind. Two of them are a fairer sample.
_BATCHES_PER_STEP = 2
_WARM_UP_SHARE = 0.04
_FULL_RATE_SHARE = 0.3
_LARGEST_GRADIENT = 1.0
# Weights that start at zero must move too.
_SMALLEST_SCALE = 0.02


@dataclass
class Training:
    """`network` maps a `Batch` to the sum of its tokens' losses."""

    network: Any
    examples: Sequence[Encoded]
    dev: Sequence[Encoded]
    schedule: Schedule
    worker: Worker
    checkpoint_path: Path

    def __post_init__(self) -> None:
        self.network.to(self.worker.device)
        self._weights = {n: w for n, w in self.network.named_parameters() if w.requires_grad}
        # T5's matrices differ in size a hundredfold, so each gets a rate in proportion.
        self._scales = [
            max(float(weight.detach().square().mean().sqrt()), _SMALLEST_SCALE)
            for weight in self._weights.values()
        ]
        groups = [{"params": [weight]} for weight in self._weights.values()]
        self._optimiser = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
        self._best: Tensors = {}
        self.history = History()
        self.resumed_at = 0
        settings = [replace(self.schedule, patience=0), self.worker.count]
        sizes = [f"{scale:.3g}" for scale in self._scales]  # tell one base model from another
        run = fingerprint(self.examples, self.dev, settings, sizes)
        self._checkpoint = Checkpoint(self.checkpoint_path, run)

    @property
    def steps(self) -> int:
        if self.schedule.steps:
            return self.schedule.steps
        batches = len(batched(self.examples, self.schedule.batch_tokens, 0))
        return math.ceil(self.schedule.epochs * batches / _BATCHES_PER_STEP / self.worker.count)

    @property
    def _time_used(self) -> float:
        return self.history.seconds / self.schedule.seconds

    def run(self, progress: Progress = ignore_progress, last_step: int | None = None) -> None:
        """Leaves the network with the weights that were best on the dev set, or the last.

        `last_step` ends the run while the learning rate is still up, for another to go on from.
        """
        self._resume()
        steps, per_step = self.steps, _BATCHES_PER_STEP * self.worker.count
        batches = endless(self.examples, self.schedule.batch_tokens, self.schedule.seed)
        batches = itertools.islice(batches, self.resumed_at * per_step, None)
        for step in range(self.resumed_at + 1, min(last_step or steps, steps) + 1):
            is_stuck = 0 < self.schedule.patience <= self.history.checks_since_best
            if is_stuck or self._time_used >= 1:
                break
            progress("Training", max(step - 1, int(self._time_used * steps)), steps)
            started = time.monotonic()
            self._step(step, steps, list(itertools.islice(batches, per_step)))
            self.history.seconds += time.monotonic() - started
            if step % self.schedule.check_every == 0 or step == steps:
                self._check(step)
        progress("Training", steps, steps)
        if self.schedule.patience:
            self._set_weights(self._best)

    def dev_loss(self) -> float:
        self.network.eval()
        with torch.no_grad():
            total = self._loss(self._own(batched(self.dev, self.schedule.batch_tokens, 0)))
        self.worker.add_up([total])
        return float(total) / sum(len(example.target) for example in self.dev)

    def _step(self, step: int, steps: int, batches: list[list[Encoded]]) -> None:
        # Dropout depends on nothing but this, so a checkpoint needs no random state.
        torch.manual_seed(hash((self.schedule.seed, step, self.worker.rank)))
        self.network.train()
        self._optimiser.zero_grad()
        tokens = sum(len(example.target) for batch in batches for example in batch)
        loss = self._loss(self._own(batches)) / tokens
        loss.backward()
        total = loss.detach()
        gradients = [w.grad for w in self._weights.values() if w.grad is not None]
        self.worker.add_up([total, *gradients])
        if not math.isfinite(total):
            raise ModelError(f"the loss is not finite at step {step}; lower --learning-rate")
        torch.nn.utils.clip_grad_norm_(self._weights.values(), _LARGEST_GRADIENT, foreach=True)
        rising = step / max(_WARM_UP_SHARE * steps, 1)
        left = min((steps + 1 - step) / steps, 1 - self._time_used)
        falling = left / (1 - _FULL_RATE_SHARE)
        for group, scale in zip(self._optimiser.param_groups, self._scales, strict=True):
            group["lr"] = self.schedule.learning_rate * scale * min(rising, falling, 1)
        self._optimiser.step()
        self.history.training.append(float(total))

    def _own(self, batches: list[list[Encoded]]) -> list[list[Encoded]]:
        return batches[self.worker.rank :: self.worker.count]

    def _loss(self, batches: list[list[Encoded]]) -> torch.Tensor:
        total = torch.zeros((), device=self.worker.device)
        # One block for all, so that the weights are cast once.
        with self.worker.mixed_precision():
            for batch in batches:
                total = total + self.network(collated(batch, self.worker.device))
        return total

    def _check(self, step: int) -> None:
        if self.dev:
            self.history.dev.append((step, self.dev_loss()))
            if not self.history.checks_since_best:
                self._best = {n: w.detach().to("cpu", copy=True) for n, w in self._weights.items()}
        if self.worker.is_first:
            moments = {
                f"{index}/{name}": tensor
                for index, state in self._optimiser.state_dict()["state"].items()
                for name, tensor in state.items()
            }
            groups = {"weights": self._weights, "best": self._best, "adam": moments}
            self._checkpoint.save(self.history, groups)

    def _resume(self) -> None:
        if saved := self._checkpoint.load():
            self.history, groups = saved
            self._set_weights(groups["weights"])
            self._best = groups.get("best", {})
            state: dict[int, Tensors] = {}
            for key, tensor in groups["adam"].items():
                index, _, name = key.partition("/")
                state.setdefault(int(index), {})[name] = tensor
            self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": state})
        self.resumed_at = len(self.history.training)
        total = torch.tensor([self.resumed_at, self.resumed_at**2], device=self.worker.device)
        self.worker.add_up([total])
        if int(total[0]) ** 2 != self.worker.count * int(total[1]):  # equal only if all agree
            raise ModelError(f"{self.checkpoint_path}: every machine needs the same copy of it")

    def _set_weights(self, values: Tensors) -> None:
        with torch.no_grad():
            for name, value in values.items():
                self._weights[name].copy_(value)
