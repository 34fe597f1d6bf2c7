"""A stock T5 with the tags and the missing characters, and its examples as token ids."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch
from low_rank import LowRankT5

from ontotrans.engines.neural import original
from ontotrans.engines.neural.annotation import (
    LIKE,
    MEANS,
    TAGS,
    Method,
    factored,
    tagged,
    with_example,
)
from ontotrans.engines.neural.hub import original_folder
from ontotrans.engines.neural.subwords import END, load_subwords
from ontotrans.engines.neural.vocabulary import add_tokens
from ontotrans.progress import ignore_progress
from ontotrans.training.neural.batches import Encoded
from ontotrans.training.neural.examples import Example

NEW_TOKENS = [*TAGS.values(), LIKE, MEANS, *"<\\^`{}~§ÄÖ≤≥"]
RANK = 64
# These tags start as words that mean something like them.
_LIKE = {LIKE: "▁English", MEANS: "▁German"}


class Pupil:
    def __init__(self, name: str, method: Method = "append") -> None:
        self.method = method
        self.name, self.folder = name, original_folder(name, ignore_progress)
        self._model, tokenizer = original.load(name, self.folder)
        with tempfile.TemporaryDirectory() as folder:
            tokenizer.save_pretrained(folder)
            add_tokens(self._model, tokenizer, NEW_TOKENS, Path(folder))
            self.ids: dict[str, int] = type(tokenizer).from_pretrained(folder).get_vocab()
            info = original.describe(name, self.folder)
            self.subwords = load_subwords(Path(folder), info, "en", "de")
        table = self._model.get_input_embeddings().weight.detach()
        for tag, word in _LIKE.items():
            table[self.ids[tag]] = 0.6 * (table[self.ids[word]] + table[self.ids[":"]])

    def network(self, shortlist: Iterable[str]) -> LowRankT5:
        torch.manual_seed(0)
        new_ids = [self.ids[token] for token in NEW_TOKENS]
        # <unk> competes too, because the stock model writes it for each of the new characters.
        outputs = [self.ids[token] for token in (END, "<unk>", *shortlist)]
        return LowRankT5(self._model, new_ids, outputs, RANK)

    def encoded(self, examples: Iterable[Example]) -> list[Encoded]:
        """Without those that have a character which the model lacks: the engine masks these."""
        split, encoded = self.subwords.split, []
        for example in examples:
            source = tagged(factored(example.source, example.terms, self.method, split))
            if example.near_match:
                source = with_example(source, example.near_match, split)
            sides = [*self.subwords.prompt, *source, END], [*split(example.target), END]
            if not any("<unk>" in side for side in sides):
                encoded.append(Encoded(*([self.ids[token] for token in side] for side in sides)))
        return encoded
