"""What kind of model one is."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ModelInfo:
    name: str
    family: str  # "t5" or "marian"
    window: int  # in tokens
    pairs: list[list[str]]  # empty if the model does not say
    annotation: str | None = None  # how it was trained to take terms, if it was
    takes_examples: bool = False  # a similar text with its translation


def short_name(name: str) -> str:
    """Not a folder's whole path, which would end up in review files and model cards."""
    return Path(name).resolve().name if Path(name).is_dir() else name
