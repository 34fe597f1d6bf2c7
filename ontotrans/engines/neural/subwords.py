"""Text to subword tokens and back, without transformers."""

import json
import re
from pathlib import Path
from typing import Protocol

from ontotrans.engines.engine import UNKNOWN
from ontotrans.engines.neural.description import ModelInfo
from ontotrans.engines.neural.pairs import marian_language_token, t5_prompt

END = "</s>"
WORD_START = "▁"
_UNKNOWN_TOKEN = "<unk>"
_SPECIAL = re.compile(r"<(unk|pad|extra_id_\d+|⟦\w+⟧)>")


class Subwords(Protocol):
    @property
    def prompt(self) -> list[str]:
        """The tokens that go before every source."""

    def split(self, text: str) -> list[str]: ...

    def split_target(self, text: str) -> list[str]: ...

    def log_probability(self, token: str) -> float | None:
        """How common the token is; None if the vocabulary lacks it."""


def load_subwords(folder: Path, info: ModelInfo, source: str, target: str) -> Subwords:
    """Loads the tokenizer from a converted model's folder, or from a Hugging Face one."""
    if info.family == "t5":
        return _T5Subwords(folder, source, target)
    return _MarianSubwords(folder, info.name, target)


def join(tokens: list[str]) -> str:
    pieces = (UNKNOWN if _SPECIAL.fullmatch(token) else token for token in tokens if token != END)
    return " ".join("".join(pieces).replace(WORD_START, " ").split())


class _T5Subwords:
    def __init__(self, folder: Path, source: str, target: str) -> None:
        from tokenizers import Tokenizer

        description = (folder / "tokenizer.json").read_text(encoding="utf-8")
        self._tokenizer = Tokenizer.from_str(description)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        vocabulary = json.loads(description)["model"]["vocab"]
        self._scores: dict[str, float] = dict(vocabulary) if isinstance(vocabulary, list) else {}
        self.prompt = self.split(t5_prompt(source, target).strip())

    def split(self, text: str) -> list[str]:
        # By id, because `tokens` shows an unknown character as itself.
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [str(self._tokenizer.id_to_token(token_id)) for token_id in ids]

    def split_target(self, text: str) -> list[str]:
        return self.split(text)

    def log_probability(self, token: str) -> float | None:
        return self._scores.get(token)


class _MarianSubwords:
    def __init__(self, folder: Path, name: str, target: str) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=(folder / "source.spm").read_bytes())
        self._targets = SentencePieceProcessor(model_proto=(folder / "target.spm").read_bytes())
        self._vocabulary = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
        self.prompt = marian_language_token(name, self._vocabulary, target)

    def split(self, text: str) -> list[str]:
        return self._known(self._pieces.encode(text, out_type=str))

    def split_target(self, text: str) -> list[str]:
        return self._known(self._targets.encode(text, out_type=str))

    def _known(self, pieces: list[str]) -> list[str]:
        return [piece if piece in self._vocabulary else _UNKNOWN_TOKEN for piece in pieces]

    def log_probability(self, token: str) -> float | None:
        token_id = self._pieces.piece_to_id(token)
        return (
            None if self._pieces.is_unknown(token_id) else float(self._pieces.get_score(token_id))
        )
