"""Score the stock model, alone and inside `ontotrans translate`.

python evaluation/baseline.py [--model NAME] [--dev-only]
"""

import argparse
import time

from label_sets import DEV_SETS, TEST_SET, LabelSet, load

from ontotrans import Translator
from ontotrans.engines.engine import UNKNOWN
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.progress import ignore_progress
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.scores import Score, score


def model_alone(labels: LabelSet, model: str | None) -> list[str]:
    """The best candidate for each label as it is written, less what the model could not write."""
    engine = NeuralEngine("en", "de", model, "cpu", use_cache=False, finance=False)
    found = engine.translate(labels.sources, ignore_progress)
    return [candidates[0].text.replace(UNKNOWN, "") if candidates else "" for candidates in found]


def product(labels: LabelSet, model: str | None) -> list[str]:
    translator = Translator(engine="neural", model=model, finance=False, device="cpu", cache=False)
    return [translation.text for translation in translator.translate_labels(labels.sources)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: t5-small")
    parser.add_argument("--dev-only", action="store_true", help="leave the test set alone")
    options = parser.parse_args()
    sets = [load("dev", name) for name in DEV_SETS]
    sets += [] if options.dev_only else [load("test", TEST_SET)]
    Translator(engine="neural", model=options.model, finance=False).translate_labels(
        ["Assets"]
    )  # converts it, untimed

    print("| set | system | exact | BLEU-2 | BLEU-4 | chrF | TER | NIST | METEOR | labels/s |")
    print("| --- | --- |" + " ---: |" * 8)
    scores: list[Score] = []
    for labels in sets:
        corpus = Corpus([[reference] for reference in labels.references], lowercase=True)
        for name, system in (("model alone", model_alone), ("ontotrans", product)):
            start = time.perf_counter()
            texts = system(labels, options.model)
            speed = len(texts) / (time.perf_counter() - start)
            scores = score(texts, corpus)
            digits = {"exact": 0, "NIST": 2}
            cells = " | ".join(f"{s.value:.{digits.get(s.name, 1)}f}" for s in scores)
            print(
                f"| {labels.name} ({len(texts):,}) | {name} | {cells} | {speed:.0f} |", flush=True
            )
    print("\n```", *(f"{s.name:<7} {s.signature}" for s in scores), "```", sep="\n")


if __name__ == "__main__":
    main()
