"""Train the finance model. A stopped run goes on from its checkpoint.

python models/finance-en-de/train.py ../shared/data OUTPUT [--annotation replace] [--steps N]
"""

import argparse
import json
import random
from dataclasses import asdict, replace
from pathlib import Path

import torch
from corpus import Data, some
from mixture import Mixture

from ontotrans.cli.reporting import progress_bars
from ontotrans.engines.neural.annotation import METHODS
from ontotrans.engines.neural.hub import original_folder
from ontotrans.progress import ignore_progress
from ontotrans.training.neural.examples import Example
from ontotrans.training.neural.fine_tuning import FineTuning
from ontotrans.training.neural.schedule import Schedule
from ontotrans.training.neural.workers import Worker, joined

# Each draw has other sentences and other annotations.
DRAWS = 2
# No patience: the dev sets word things their own way, so their loss says little of the best step.
FIRST = Schedule(epochs=1, check_every=200, patience=0)
FIRST_STEPS = 1200
SECOND = Schedule(epochs=1, learning_rate=0.0012, check_every=100, patience=0)
_DEV_LABELS = "german-banks-2012", "german-industries-2012", "dutch-gaap-2016"
_DEV_SENTENCES = "parallel/general/wmt-2021-2022.tsv.xz"


def dev_examples(data: Data, mixture: Mixture) -> list[Example]:
    chance = random.Random(0)
    in_test = {pair[0].lower() for pair in data.pairs("labels/test/german-gaap-2007.tsv")}
    examples = [mixture.sentence(p) for p in some(data.sentences(_DEV_SENTENCES), 100, chance)]
    for name in _DEV_LABELS:
        pairs = [p for p in data.pairs(f"labels/dev/{name}.tsv") if p[0].lower() not in in_test]
        examples += map(mixture.dev_label, some(pairs, 100, chance))
    return examples


def train(
    stage: FineTuning, examples: list[Example], dev: list[Example], output: Path, worker: Worker
) -> None:
    output.mkdir(parents=True, exist_ok=True)
    with progress_bars(quiet=not worker.is_first) as progress:
        tuned = stage.run(examples, dev, output, worker, progress)
    if worker.is_first:
        record = {"examples": len(examples), **asdict(tuned)}
        (output / "training.json").write_text(json.dumps(record), encoding="utf-8")
    worker.add_up([torch.zeros(1, device=worker.device)])  # the others wait for the files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--base", default="google-t5/t5-small")
    parser.add_argument("--annotation", choices=METHODS, default="append")
    parser.add_argument("--steps", type=int, help="a trial: only the first stage, this long")
    options = parser.parse_args()

    data = Data(options.data)
    mixture = Mixture(data)
    dev = dev_examples(data, mixture)
    first_folder = options.output if options.steps else Path(f"{options.output}-first")
    first = FineTuning(
        name=options.base,
        base=original_folder(options.base, ignore_progress),
        source="en",
        target="de",
        method=options.annotation,
        schedule=replace(FIRST, steps=options.steps),
        checkpoint=Path(f"{first_folder}.checkpoint"),
        last_step=options.steps or FIRST_STEPS,
    )
    with joined("auto") as worker:
        examples = [example for _ in range(DRAWS) for example in mixture.examples()]
        train(first, examples, dev, first_folder, worker)
        if not options.steps:
            checkpoint = Path(f"{options.output}.checkpoint")
            second = replace(first, base=first_folder, schedule=SECOND, checkpoint=checkpoint)
            train(second, mixture.strict_examples(), dev, options.output, worker)


if __name__ == "__main__":
    main()
