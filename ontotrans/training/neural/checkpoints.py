"""All that a training run needs to go on exactly where it stopped, in one safetensors file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from ontotrans.errors import InputError, OutputError
from ontotrans.files.writing import staged_file

FORMAT_VERSION = 1
Tensors = dict[str, torch.Tensor]


@dataclass
class History:
    training: list[float] = field(default_factory=list)  # the loss per token of each step
    dev: list[tuple[int, float]] = field(default_factory=list)  # step and loss
    seconds: float = 0.0

    @property
    def best(self) -> tuple[int, float] | None:
        return min(self.dev, key=lambda check: check[1], default=None)

    @property
    def checks_since_best(self) -> int:
        return len(self.dev) - 1 - self.dev.index(self.best) if self.best else 0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str  # the fingerprint of the data and the settings

    def save(self, history: History, groups: dict[str, Tensors]) -> None:
        flat = {
            f"{group}/{name}": tensor.detach().cpu().contiguous()
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        about = {"format_version": FORMAT_VERSION, "run": self.run, "history": asdict(history)}
        try:
            with staged_file(self.path) as staged:
                save_file(flat, staged, {"ontotrans": json.dumps(about)})
        except SafetensorError as error:
            raise OutputError(f"{self.path}: cannot be written: {error}") from error

    def load(self) -> tuple[History, dict[str, Tensors]] | None:
        if not self.path.exists():
            return None
        groups: dict[str, Tensors] = {}
        advice = "delete it to start again"
        try:
            with safe_open(self.path, "pt") as file:
                about = json.loads(file.metadata()["ontotrans"])
                if (about["format_version"], about["run"]) != (FORMAT_VERSION, self.run):
                    cause = f"this is the checkpoint of a run with other data or options; {advice}"
                    raise InputError(self.path, cause)
                for key in file.keys():  # noqa: SIM118 (it is no dictionary)
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key)
                history = History(**about["history"])
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(self.path, f"this checkpoint is damaged; {advice}") from error
        history.dev = [(step, loss) for step, loss in history.dev]
        return history, groups
