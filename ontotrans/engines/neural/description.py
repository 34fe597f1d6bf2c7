"""What kind of model one is, which pairs it translates, and how it is told the pair."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import ModelError
from ontotrans.languages.tags import english_name, language_codes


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


def check_pair(info: ModelInfo, source: str, target: str) -> None:
    # A Marian model for a group of languages has a name such as "ROMANCE" in place of a code.
    def covers(code: str, tag: str) -> bool:
        return len(code) != 2 or code in language_codes(tag)

    if info.pairs and not any(covers(s, source) and covers(t, target) for s, t in info.pairs):
        known = ", ".join(f"{s} to {t}" for s, t in info.pairs)
        raise ModelError(f"{info.name} does not translate {source} to {target}, only {known}")


def t5_prompt(source: str, target: str) -> str:
    return f"translate {english_name(source)} to {english_name(target)}: "


def marian_language_token(name: str, vocabulary: Collection[str], target: str) -> list[str]:
    """The `>>deu<<` with which a model for several target languages is told one of them."""
    if not any(token.startswith(">>") and token.endswith("<<") for token in vocabulary):
        return []
    for code in sorted(language_codes(target)):
        if f">>{code}<<" in vocabulary:
            return [f">>{code}<<"]
    raise ModelError(f"{name} does not translate into {target}")
