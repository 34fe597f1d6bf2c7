"""Train the transformer of Dinu et al. from nothing, and translate with it.

python from_scratch.py train CORPUS... --terms TERMS --dev DEV -o FOLDER [--leave-out TEST_TERMS]
python from_scratch.py translate FOLDER TEXT [--line-terms FILE]
"""

import argparse
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from factored_transformer import END, FactoredTransformer, Shape
from safetensors.torch import load_file, save_file
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from ontotrans.cli.reporting import progress_bars
from ontotrans.engines.neural.annotation import METHODS, Method, Term, factored
from ontotrans.files.reading import read_input, split_lines
from ontotrans.languages import language_for
from ontotrans.progress import Progress, ignore_progress
from ontotrans.terms.line_terms import read_line_terms, source_terms
from ontotrans.terms.loading import load_terms
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.neural import examples as annotating
from ontotrans.training.neural.batches import Encoded, collated
from ontotrans.training.neural.examples import Example
from ontotrans.training.neural.loop import Training
from ontotrans.training.neural.plot import loss_plot
from ontotrans.training.neural.schedule import Schedule
from ontotrans.training.neural.workers import Worker, joined

SCHEDULE = Schedule(epochs=50, learning_rate=0.01, batch_tokens=8000, check_every=4000, patience=8)
ANNOTATED_SHARE = 0.1
_LONGEST = 101


@dataclass(frozen=True)
class System:
    network: FactoredTransformer
    pieces: Any
    method: Method

    def encoded(self, example: Example) -> Encoded:
        tokens = factored(example.source, example.terms, self.method, self.pieces.encode_as_pieces)
        source = [self.pieces.piece_to_id(token) for token, _ in tokens]
        factors = [int(factor) for _, factor in tokens]
        return Encoded([*source, END], [*self.pieces.encode(example.target), END], [*factors, 0])

    def translate(self, text: str, terms: Iterable[tuple[str, str]] = ()) -> str:
        placed: list[Term] = []
        for source, target in terms:
            found = re.search(rf"(?<!\w){re.escape(source)}(?!\w)", text, re.IGNORECASE)
            if found and all(found.end() <= t.start or found.start() >= t.end for t in placed):
                placed.append(Term(*found.span(), target))
        batch = collated([self.encoded(Example(text, "", tuple(placed)))], torch.device("cpu"))
        with torch.no_grad():
            return str(self.pieces.decode(self.network.eval().translated(batch)))


def load(folder: Path) -> System:
    settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    network = FactoredTransformer(Shape(**settings["shape"]))
    network.load_state_dict(load_file(folder / "model.safetensors"))
    pieces = SentencePieceProcessor(model_proto=(folder / "bpe.model").read_bytes())
    return System(network, pieces, settings["annotation"])


def train(
    examples: Sequence[Example],
    dev: Sequence[Example],
    method: Method,
    shape: Shape,
    schedule: Schedule,
    folder: Path,
    worker: Worker,
    progress: Progress = ignore_progress,
) -> None:
    bpe = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(text for e in examples for text in (e.source, e.target)),
        model_writer=bpe,
        model_type="bpe",
        vocab_size=shape.vocabulary,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    pieces = SentencePieceProcessor(model_proto=bpe.getvalue())
    torch.manual_seed(schedule.seed)
    shape = replace(shape, vocabulary=len(pieces))
    system = System(FactoredTransformer(shape), pieces, method)
    encoded, dev_encoded = (
        [e for e in map(system.encoded, its) if max(len(e.source), len(e.target)) <= _LONGEST]
        for its in (examples, dev)
    )
    checkpoint = folder / "training.checkpoint"
    training = Training(system.network, encoded, dev_encoded, schedule, worker, checkpoint)
    training.run(progress)
    if worker.is_first:
        save_file(system.network.cpu().state_dict(), folder / "model.safetensors")
        (folder / "bpe.model").write_bytes(bpe.getvalue())
        (folder / "loss.svg").write_text(loss_plot(training.history), encoding="utf-8")
        settings = {"format_version": 1, "annotation": method, "shape": asdict(shape)}
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        checkpoint.unlink()


def _train(options: argparse.Namespace) -> None:
    pairs = list(read_pairs(options.corpus, "en", "de"))
    left_out = source_terms(options.leave_out, "en", "de")
    left_out |= annotating.commonest_words(source for source, _ in pairs)
    terms, _ = load_terms(options.terms, "en", "de")
    annotator = annotating.Annotator(terms, language_for("de"), left_out)
    examples, dev = (
        annotating.with_annotated_copies(its, annotator, ANNOTATED_SHARE, 0, SCHEDULE.seed)
        for its in (pairs, list(read_pairs(options.dev, "en", "de")))
    )
    schedule = replace(SCHEDULE, steps=options.steps)
    with joined("auto") as worker, progress_bars(quiet=not worker.is_first) as bar:
        train(examples, dev, options.annotation, Shape(), schedule, options.output, worker, bar)


def _translate(options: argparse.Namespace) -> None:
    system, lines = load(options.folder), split_lines(read_input(options.text))
    terms = read_line_terms(options.line_terms, len(lines)) if options.line_terms else None
    for number, line in enumerate(lines):
        print(system.translate(line, terms[number] if terms else ()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training, translating = commands.add_parser("train"), commands.add_parser("translate")
    training.add_argument("corpus", nargs="+", type=Path)
    for flag in ("--terms", "--dev", "--leave-out"):
        training.add_argument(flag, type=Path, action="append", default=[])
    training.add_argument("--annotation", choices=METHODS, default="append")
    training.add_argument("--steps", type=int)
    training.add_argument("-o", "--output", type=Path, required=True)
    training.set_defaults(run=_train)
    translating.add_argument("folder", type=Path)
    translating.add_argument("text", type=Path)
    translating.add_argument("--line-terms", type=Path)
    translating.set_defaults(run=_translate)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
