"""Time and memory of language models, on growing parts of the German side of the corpora.

python -m evaluation.language_models speed
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from evaluation.running import in_new_process, peak_megabytes
from evaluation.sets import LABELS
from ontotrans.cli.main import main as command
from ontotrans.engines.language_models.loading import load_language_model
from ontotrans.engines.language_models.model import word_scores
from ontotrans.languages.tokens import tokenise
from ontotrans.training.corpora.monolingual import read_texts

CORPORA = (
    "parallel/general",
    "parallel/domain",
    "parallel/terms",
    "german-text/laws",
    "labels/train",
)


def train(text: Path, model: Path) -> str:
    start = time.process_time()
    if command(["train", "lm", str(text), "-o", str(model), "--quiet"]):
        raise RuntimeError("training failed")
    return f"{time.process_time() - start:.1f} | {peak_megabytes():,.0f}"


def query(path: Path, has_kenlm: bool) -> str:
    if not has_kenlm:
        sys.modules["kenlm"] = None  # type: ignore[assignment]
    sentences = [tokenise(text) for text in read_texts([LABELS / "dev"], "de")]
    start = time.process_time()
    model = load_language_model(path)
    loaded = time.process_time()
    scores = [score for words in sentences for score in word_scores(model, words)]
    speed = len(scores) / (time.process_time() - loaded)
    figures = f"{loaded - start:.1f} | {speed:,.0f} | {peak_megabytes():,.0f} | {sum(scores):,.2f}"
    return f"{type(model).__name__} | {figures}"


def main() -> None:
    lines = list(read_texts([LABELS.parent / name for name in CORPORA], "de"))
    random.Random(0).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        text, model = Path(folder, "text.txt"), Path(folder, "model.arpa")
        print("| lines | tokens | ARPA, MB | seconds | peak MB |\n|" + " ---: |" * 5)
        for divisor in (4, 2, 1):
            part = lines[: len(lines) // divisor]
            text.write_text("\n".join(part), encoding="utf-8")
            cost = in_new_process(train, text, model)
            tokens, size = sum(len(tokenise(line)) for line in part), model.stat().st_size / 2**20
            print(f"| {len(part):,} | {tokens:,} | {size:.0f} | {cost} |", flush=True)
        print(
            "\n| reader | seconds to load | words/s | peak MB | logprob |\n| --- |" + " ---: |" * 4
        )
        for has_kenlm in (True, False):
            print(f"| {in_new_process(query, model, has_kenlm)} |", flush=True)
