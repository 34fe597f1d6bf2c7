"""Choose the phrase engine's defaults on the dev labels.

python evaluation/phrase_choices.py (weights | hints)

`weights` gives the model of a fresh install Moses' weights, `LABEL_WEIGHTS`, and a new fit.
`hints` compares values of `HINT_PROBABILITY` on the labels that the Wikipedia lexicon touches.
"""

import time
from dataclasses import asdict, replace
from pathlib import Path

from phrase_systems import (
    HEADER,
    argument_parser,
    cells,
    dev_halves,
    jobs,
    label_set,
    pairs_of,
    scores_of,
    trained,
    wikipedia_lexicon,
)

from ontotrans import Translator
from ontotrans.engines.phrase.learning.building import build_model
from ontotrans.engines.phrase.model import load_model, write_description
from ontotrans.engines.phrase.weights import LABEL_WEIGHTS, Weights
from ontotrans.pack import pack_for
from ontotrans.progress import ignore_progress
from ontotrans.terms.built_in import built_in_pairs
from ontotrans.terms.loading import load_terms
from ontotrans.training.phrase_tuning import tune
from ontotrans.translation.sources import phrase as marking

HINT_PROBABILITIES = (1.0, 0.1, 0.01, 0.001)


def print_row(name: str, translator: Translator, pairs: list[tuple[str, str]]) -> None:
    labels = label_set(name, pairs)
    texts = [translation.text for translation in translator.translate_labels(labels.sources)]
    print(f"| {name} | {cells(scores_of(texts, labels.references))} |", flush=True)


def compare_weights(work: Path) -> None:
    to_tune_on, to_choose_by = map(pairs_of, dev_halves())
    folder, pairs, start = (
        work / "starter",
        built_in_pairs(pack_for("en", "de")),
        time.process_time(),
    )
    folder.mkdir(parents=True, exist_ok=True)
    build_model(folder, pairs, "en", "de", (), ignore_progress)
    print(f"{len(pairs):,} built-in pairs, learned in {time.process_time() - start:.1f} s\n")
    model = replace(load_model(folder, "en", "de"), weights=Weights())
    fitted = tune(model, to_tune_on, ignore_progress).weights
    print(HEADER)
    for name, weights in {"Moses": Weights(), "default": LABEL_WEIGHTS, "fitted": fitted}.items():
        write_description(folder, "en", "de", weights)
        print_row(name, Translator(engine="phrase", phrase_model=folder), to_choose_by)
    print("", *(f"{name}={value:.2f}," for name, value in asdict(fitted).items()), sep="\n")


def compare_hints(work: Path) -> None:
    model, lexicon = trained(jobs(work)["finance"]), wikipedia_lexicon(work)
    terms, _ = load_terms([lexicon], "en", "de")
    touched = [pair for pair in pairs_of(dev_halves()[1]) if terms.find(pair[0])]
    print(f"{len(touched):,} labels\n\n{HEADER}")
    print_row("no lexicon", Translator(engine="phrase", phrase_model=model), touched)
    translator = Translator(engine="phrase", phrase_model=model, lexicon=lexicon)
    for probability in HINT_PROBABILITIES:
        marking.HINT_PROBABILITY = probability
        print_row(str(probability), translator, touched)


def main() -> None:
    choices = {"weights": compare_weights, "hints": compare_hints}
    parser = argument_parser(__doc__)
    parser.add_argument("choice", choices=choices)
    options = parser.parse_args()
    choices[options.choice](options.work)


if __name__ == "__main__":
    main()
