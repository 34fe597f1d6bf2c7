"""Choose the weights by which one of a stock model's candidates is picked.

    python evaluation/fit_weights.py

Each weight runs over a grid with the others at their defaults. The measure is chrF without case,
averaged over the dev sets. The hint weight is tried with a noisy lexicon of real finance terms.
"""

from dataclasses import replace

from label_sets import LABELS, LabelSet, tuning_sets
from ontotrans.translation.solving import Weights
from sacrebleu.metrics import CHRF

from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.languages import language_for
from ontotrans.terms.loading import load_terms
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.types import Request

GRID = (0.0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def mean_chrf(pipeline: Pipeline, sets: list[LabelSet]) -> float:
    total = 0.0
    for labels in sets:
        texts = [p.text for p in pipeline.translate([Request(text) for text in labels.sources])]
        total += CHRF(lowercase=True).corpus_score(texts, [labels.references]).score
    return total / len(sets)


def main() -> None:
    sets = tuning_sets()
    no_terms, _ = load_terms([], "en", "de")
    lexicon, _ = load_terms([LABELS / "train/monnet-finance-terms.tsv"], "en", "de")
    engine = NeuralEngine("en", "de", finance=False)
    plain = Pipeline(language_for("en"), language_for("de"), engine, no_terms, no_terms)
    print("| size of the weight |", " | ".join(map(str, GRID)), "|")
    print("| --- |" + " ---: |" * len(GRID))
    for name, sign, pipeline in (
        ("copy", -1, plain),
        ("hint", 1, replace(plain, lexicon=lexicon)),
    ):
        trials = (replace(pipeline, weights=Weights(**{name: sign * size})) for size in GRID)
        print(
            f"| {name} |", " | ".join(f"{mean_chrf(t, sets):.2f}" for t in trials), "|", flush=True
        )


if __name__ == "__main__":
    main()
