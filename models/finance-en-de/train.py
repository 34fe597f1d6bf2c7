"""Train a finance model, and write its adapter and shortlist. A stopped run goes on.

python models/finance-en-de/train.py ../shared/data OUTPUT [--size small|base]
python models/finance-en-de/train.py ../shared/data OUTPUT --steps N [--annotation replace]
"""

import argparse
from pathlib import Path

from corpus import Data
from make_shortlist import shortlist
from mixture import Mixture
from pupil import Pupil
from ship import merged, ship
from stage import Stage, Trainer

from ontotrans.engines.neural.annotation import METHODS
from ontotrans.training.neural.workers import joined

PACK = Path(__file__).parents[2] / "ontotrans/packs/en-de"
# Each stage, with the share of the general examples in each of its draws.
STAGES = {
    "small": [(Stage("only", 507, (0.02, 0.0)), [1.0])],
    "base": [
        (Stage("first", 246, (0.012, 0.012)), [1.0]),
        (Stage("second", 323, (0.012, 0.0058), resting_layers=6), [0.6, 0.6]),
        (Stage("strict", 213, (0.0058, 0.0), resting_layers=6), [0.8]),
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", choices=STAGES, default="small")
    parser.add_argument("--annotation", choices=METHODS, default="append")
    parser.add_argument("--steps", type=int, help="a trial this long, as a folder for --model")
    options = parser.parse_args()

    mixture = Mixture(Data(options.data, PACK))
    pupil = Pupil(f"google-t5/t5-{options.size}", options.annotation)
    subwords = shortlist(mixture, pupil.subwords.split)
    stages = STAGES[options.size]
    if options.steps:
        stages = [(Stage("trial", options.steps, (stages[0][0].rates[0], 0.0)), [1.0])]
    with joined("cpu"):
        trainer = Trainer(pupil.network(subwords), Path(f"{options.output}.checkpoint"))
        for stage, draws in stages:
            mixture.is_strict = stage.name == "strict"
            trainer.run(stage, pupil.encoded(e for share in draws for e in mixture.draw(share)))
    ship(pupil, trainer.network, subwords, options.output)
    if options.steps:
        merged(pupil, options.output)


if __name__ == "__main__":
    main()
