"""Fit the hybrid's weights on the dev sets, and write them into the package.

python models/hybrid/fit.py [--held-out]

The candidates depend a little on the weights, so a first fit from nothing is run twice.
`--held-out` writes nothing, and scores each set with weights from the others.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from fitting import fitted_confidence, fitted_ranking
from ontotrans.hybrid.pipeline import kind_of
from ontotrans.hybrid.pool import Option
from sacrebleu.metrics import CHRF

from examples import Example, Gathered, Run, gathered, is_exact
from ontotrans.translation.choosing.chooser import FINALISTS
from ontotrans.translation.choosing.weights import FILE, Ranking, weighed

SETS = ("banks", "industries", "dutch", "icb")
RUNS = (
    *(Run(name, is_half) for name in SETS for is_half in (False, True)),
    *(Run(name, is_half=True, adapt=True) for name in SETS[:3]),
    *(Run("icb", is_half, finance=False) for is_half in (False, True)),
    Run("stw-dev", is_half=True, finance=False),  # the finance model was trained on it
)
# The dev sets have few or none of these, so each starts from a guess that counts as ten labels.
_GUESSES = {
    "memory": 0.9,
    "disputed memory": 0.5,
    "glossary": 0.9,
    "copy": 0.9,
    "second choice": 0.1,
}
_WEIGHT_OF_A_GUESS = 10


def rates(runs: Sequence[Gathered]) -> dict[str, float]:
    hits = defaultdict(list)
    for proposal, reference in (label for run in runs for label in run.labels):
        hits[kind_of(proposal)].append(is_exact(proposal.text, reference))
    return {
        kind: round((sum(hits[kind]) + prior * _WEIGHT_OF_A_GUESS) / size, 2)
        for kind, prior in _GUESSES.items()
        for size in [len(hits[kind]) + _WEIGHT_OF_A_GUESS]
    }


def chosen(example: Example, sifting: Ranking, choosing: Ranking) -> str:
    """As a run would choose, among the candidates that have a neural score."""

    def best_first(options: Sequence[Option], ranking: Ranking) -> list[Option]:
        weights = ranking.given(example.pool.question, example.run.adapt)
        return sorted(options, key=lambda o: (o.defects, -weighed(o.features, weights)))

    options = list(example.pool.options.values())
    finalists = best_first(options, sifting)[:FINALISTS]
    rivals = [o for o in options if o in finalists or "neural" in o.sources]
    return best_first([o for o in rivals if o.neural_score is not None] or finalists, choosing)[
        0
    ].text


def held_out(examples: Sequence[Example]) -> Iterator[str]:
    yield "| set | setting | distinct labels | chrF of the neural first choice | of the hybrid |"
    yield "| --- | --- | ---: | ---: | ---: |"
    for name in dict.fromkeys(run.name for run in RUNS):
        others = [example for example in examples if example.run.name != name]
        rankings = fitted_ranking(others, False), fitted_ranking(others, True)
        for run in (run for run in RUNS if run.name == name):
            own = [example for example in examples if example.run == run]
            systems = (
                [e.pool.firsts.get("neural", "") for e in own],
                [chosen(e, *rankings) for e in own],
            )
            references = [[example.reference for example in own]]
            cells = (
                f"{CHRF(lowercase=True).corpus_score(s, references).score:.1f}" for s in systems
            )
            setting = "adapted" if run.adapt else "half translated" if run.is_half else "no German"
            setting += "" if run.finance else ", `--no-finance`"
            yield f"| {name} | {setting} | {len(own):,} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    runs = list(map(gathered, RUNS))
    examples = [example for run in runs for example in run.examples]
    if options.held_out:
        print("\n".join(held_out(examples)))
        return
    choosing = fitted_ranking(examples, with_neural_score=True)
    weights = {
        "sifting": asdict(fitted_ranking(examples, with_neural_score=False)),
        "choosing": asdict(choosing),
        "confidence": fitted_confidence(examples, choosing),
        "rates": rates(runs),
    }
    FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
