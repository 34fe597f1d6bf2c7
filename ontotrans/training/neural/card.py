"""What a training run reports: its summary, and the model card beside the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.engines.neural import shortlist
from ontotrans.training.neural.checkpoints import History
from ontotrans.training.neural.plot import loss_plot
from ontotrans.training.neural.schedule import Schedule

PLOT = "loss.svg"
# All that a trained T5 or Marian folder may hold.
FILES = (
    PLOT,
    "README.md",
    "config.json",
    "generation_config.json",
    "model.safetensors",
    shortlist.FILE,
    "source.spm",
    "target.spm",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.json",
)


@dataclass(frozen=True, kw_only=True)
class NeuralSummary:
    base: str
    source: str
    target: str
    pairs: int
    selected: int  # of the pairs, those that were mined
    annotated: int  # copies with terms, besides the pairs
    annotation: str | None
    new_characters: str
    steps: int
    planned_steps: int
    resumed_at: int
    kept_step: int
    dev_loss: float | None
    device: str
    processes: int
    notices: tuple[str, ...]


def write_card(
    folder: Path, summary: NeuralSummary, schedule: Schedule, data: Sequence[Path], history: History
) -> None:
    facts = {
        "Base model": summary.base,
        # Names only, because a card travels and a path tells of the user's machine.
        "Data": ", ".join(f"`{path.resolve().name}`" for path in data),
        "Examples": f"{summary.pairs:,} pairs and {summary.annotated:,} copies with terms",
        "Terms": summary.annotation or "it takes none",
        "New characters": " ".join(summary.new_characters) or "none",
        "Steps": f"{summary.steps:,} of {summary.planned_steps:,}; these are the weights of step "
        f"{summary.kept_step:,}",
        "Dev loss per token": "no dev set"
        if summary.dev_loss is None
        else f"{summary.dev_loss:.3f}",
        "Settings": f"learning rate {schedule.learning_rate:g}, batches of "
        f"{schedule.batch_tokens:,} tokens, seed {schedule.seed}",
        "Hardware": f"{summary.processes} × {summary.device.upper()}, "
        f"{history.seconds / 60:.1f} minutes",
    }
    lines = [
        "---",
        f'language: ["{summary.source}", "{summary.target}"]',
        "pipeline_tag: translation",
        "---",
        f"# A model for {summary.source} to {summary.target}, trained with ontotrans",
        "",
        "Use it with `ontotrans translate-ontology FILE --model THIS_FOLDER`. The licences of the",
        "base model and of the data apply to it.",
        "",
        *(f"- **{name}:** {value}" for name, value in facts.items()),
        "",
        f"![The loss during training]({PLOT})",
        "",
    ]
    (folder / "README.md").write_text("\n".join(lines), "utf-8", "backslashreplace")
    (folder / PLOT).write_text(loss_plot(history), encoding="utf-8")
