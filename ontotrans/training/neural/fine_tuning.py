"""Fine-tune a pretrained model on examples, and write it as a Hugging Face folder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontotrans.engines.neural import original
from ontotrans.engines.neural.annotation import TAGS, Method, factored, tagged
from ontotrans.engines.neural.description import ModelInfo
from ontotrans.engines.neural.shortlist import read_shortlist, write_shortlist
from ontotrans.engines.neural.subwords import END, Subwords, load_subwords
from ontotrans.engines.neural.vocabulary import add_tokens
from ontotrans.errors import ModelError
from ontotrans.languages.tags import primary_subtag
from ontotrans.progress import Progress, ignore_progress
from ontotrans.training.neural.batches import Encoded
from ontotrans.training.neural.checkpoints import History
from ontotrans.training.neural.examples import Example
from ontotrans.training.neural.loop import Training
from ontotrans.training.neural.schedule import Schedule
from ontotrans.training.neural.student import Student
from ontotrans.training.neural.workers import Worker

LONGEST = 200  # tokens on a side
# A rarer character would be in the vocabulary without being learned. Unknown ones are masked.
_FEWEST_USES_OF_A_CHARACTER = 20


@dataclass(frozen=True)
class Tuned:
    history: History
    planned_steps: int
    resumed_at: int
    too_long: int
    new_characters: str


@dataclass(frozen=True, kw_only=True)
class FineTuning:
    name: str
    base: Path
    source: str
    target: str
    method: Method | None  # None for a model that takes no terms
    schedule: Schedule
    checkpoint: Path
    last_step: int | None = None
    dropout: float = 0.0

    def run(
        self,
        examples: Sequence[Example],
        dev: Sequence[Example],
        output: Path,
        worker: Worker,
        progress: Progress = ignore_progress,
    ) -> Tuned:
        info = original.describe(self.name, self.base)
        dropout = {"dropout_rate" if info.family == "t5" else "dropout": self.dropout}
        model, tokenizer = original.load(self.name, self.base, **dropout)
        characters = self._missing_characters(tokenizer, info, examples, output)
        with original.explained(f"{self.name} cannot be given new tokens"):
            add_tokens(model, tokenizer, [*TAGS.values(), *characters], output)
            tokenizer = type(tokenizer).from_pretrained(output)
        subwords = load_subwords(output, info, self.source, self.target)
        encoded, dev_encoded = (
            self._encoded(its, tokenizer, subwords, min(LONGEST, info.window))
            for its in (examples, dev)
        )
        if not encoded:
            raise ModelError(f"every pair is too long for {self.name}")
        new_ids = tokenizer.convert_tokens_to_ids([*TAGS.values(), *characters])
        # Source subwords compete too, or nothing would tell the model not to copy them.
        used = {i for example in encoded for i in (*example.source, *example.target)}
        student = Student(model, new_ids, {tokenizer.unk_token_id, *used})
        training = Training(student, encoded, dev_encoded, self.schedule, worker, self.checkpoint)
        training.run(progress, self.last_step)
        if worker.is_first:
            self._save(student.finished(), output)
            if shortlist := read_shortlist(self.base):
                taught = sorted({i for example in encoded for i in example.target})
                write_shortlist(output, [*shortlist, *tokenizer.convert_ids_to_tokens(taught)])
        too_long = len(examples) - len(encoded)
        return Tuned(
            training.history, training.steps, training.resumed_at, too_long, "".join(characters)
        )

    def _missing_characters(
        self, tokenizer: Any, info: ModelInfo, examples: Iterable[Example], output: Path
    ) -> list[str]:
        tokenizer.save_pretrained(output)
        known = tokenizer.get_vocab()
        subwords = load_subwords(output, info, self.source, self.target)
        uses = Counter(character for example in examples for character in example.target)
        return sorted(
            character
            for character, count in uses.items()
            if count >= _FEWEST_USES_OF_A_CHARACTER
            and character not in known
            and tokenizer.unk_token in subwords.split(character)
        )

    def _encoded(
        self, examples: Sequence[Example], tokenizer: Any, subwords: Subwords, longest: int
    ) -> list[Encoded]:
        ids = tokenizer.get_vocab()
        texts = [example.target for example in examples]
        targets = tokenizer(text_target=texts, verbose=False)["input_ids"] if texts else []
        encoded = []
        for example, target in zip(examples, targets, strict=True):
            method = self.method or "append"
            words = tagged(factored(example.source, example.terms, method, subwords.split))
            source = [ids[token] for token in (*subwords.prompt, *words, END)]
            if max(len(source), len(target)) <= longest:
                encoded.append(Encoded(source, target))
        return encoded

    def _save(self, model: Any, output: Path) -> None:
        ours = {
            "format_version": original.FORMAT_VERSION,
            "annotation": self.method,
            "pair": [primary_subtag(self.source), primary_subtag(self.target)],
        }
        setattr(model.config, original.CONFIG_KEY, ours)
        with original.explained(f"{self.name} cannot be saved"):
            model.save_pretrained(output)
