"""Fit the weights with which German goes into English where no neural model can be had.

python -m models.chooser.without_model

There are no ratings for this pair, so likeness to the reference stands in for them.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace

from evaluation.sets import REVERSED, load, reversed_pairs
from models.chooser.__main__ import ranked
from models.chooser.examples import Example, Run, chrf
from models.chooser.fitting import fitted_confidence, fitted_ranking
from ontotrans.assembly import assemble
from ontotrans.context import Context
from ontotrans.engines.phrase.starter import Starter
from ontotrans.options import RunOptions
from ontotrans.pack import pack_for
from ontotrans.progress import ignore_progress
from ontotrans.training.phrase_tuning import tune
from ontotrans.translation.choosing.confidence import confidence, signs
from ontotrans.translation.choosing.weights import Weights
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.segments import wording
from ontotrans.translation.types import Request

_LABELS = 250  # of each set
_MOST_WORDS = 24
# A label whose chrF is at least this counts as acceptable.
_CLOSE = 0.7
_FALSE_ALARMS = 0.1


def examples(
    name: str, pairs: list[tuple[str, str]], approved: list[tuple[str, str]]
) -> Iterator[Example]:
    pipeline, _ = assemble("de", "en", RunOptions())
    if pipeline.knowledge.model:
        raise SystemExit("a neural model is at hand: set HF_HUB_OFFLINE=1 and an empty cache")
    memory = [Pair(*pair, Context()) for pair in approved]
    requests = [Request(german) for german, _ in pairs]
    proposals = replace(pipeline, keeps_choices=True).translate(requests, memory)
    for proposal, (_, english) in zip(proposals, pairs, strict=True):
        for task, candidates in proposal.choices:
            if candidates and len(proposal.choices) == 1:
                rivals = [replace(its, neural_score=0.0) for its in candidates]
                run = Run(name, len(pairs), is_half=bool(approved))
                yield Example(run, task, rivals, wording(english, task.target))


def tune_phrase_model() -> None:
    """The chooser is then fitted on the candidates that these weights give."""
    path = pack_for("de", "en").phrase_weights
    assert path
    knowledge = assemble("de", "en", RunOptions())[0].knowledge
    source, target = knowledge.source, knowledge.target
    pairs = [pair for name in REVERSED for pair in reversed_pairs(name, scored=False)]
    pairs = [
        (knowledge.tasks.plain(wording(german, source)), wording(english, target))
        for german, english in (*pairs, *_charts())
        if len(german.split()) <= _MOST_WORDS
    ]
    model = Starter(knowledge.built_in_pairs).model("de", "en")
    tuned = tune(model, list(filter(all, pairs)), ignore_progress)
    weights = {name: round(weight, 2) for name, weight in asdict(tuned.weights).items()}
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    print(f"{path}: BLEU {tuned.bleu_before:.1f} before, and {tuned.bleu_after:.1f} after")


def _charts() -> list[tuple[str, str]]:
    charts = load("train", "charts-of-accounts")
    pairs = list(zip(charts.references, charts.sources, strict=True))
    return pairs[:: len(pairs) // _LABELS]


def main() -> None:
    tune_phrase_model()
    found: list[Example] = []
    for name in REVERSED:
        pairs = reversed_pairs(name, scored=False)
        found += examples(name, pairs[:_LABELS], [])
        if approved := pairs[_LABELS:]:
            found += examples(name, pairs[: _LABELS // 2], approved)
    found += examples("charts", _charts(), [])
    ranking = fitted_ranking(found, {})
    chosen = [ranked(example, ranking) for example in found]
    seen = [signs(e.task, its) for e, its in zip(found, chosen, strict=True)]
    hits = [chrf(its[0].text, e.reference) >= _CLOSE for e, its in zip(found, chosen, strict=True)]
    weights = fitted_confidence(seen, hits)
    close = sorted(confidence(its, weights) for its, hit in zip(seen, hits, strict=True) if hit)
    fitted = Weights(ranking, weights, round(close[int(_FALSE_ALARMS * len(close))], 2))
    path = pack_for("de", "en").weights_without_model
    assert path
    path.write_text(json.dumps(asdict(fitted), indent=1) + "\n", encoding="utf-8")
    print(f"{path}: fitted on {len(found):,} labels")


if __name__ == "__main__":
    main()
