"""Fit the weights of the chooser and of the confidence, and write them into the pack.

python -m models.chooser rows WORK       # translate, and write the rows for a rater
python -m models.chooser fit WORK        # once the rater's answer lies beside them
python -m models.chooser held-out WORK   # score each set with weights from the others
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from models.chooser.examples import Example, Run, chrf, gathered, read_ratings, row_id, write_rows
from models.chooser.fitting import fitted_confidence, fitted_ranking
from ontotrans.pack import pack_for
from ontotrans.translation.choosing.confidence import confidence, signs
from ontotrans.translation.choosing.weights import Ranking, Weights, weighed
from ontotrans.translation.types import Candidate

_FRESH = {"uk": 200, "fibo": 200, "fibo-definitions": 50, "dutch": 100, "eurostat": 150}
_FRESH |= {"banks": 60, "industries": 60, "cpv": 60}
_HALF = {"banks": 120, "industries": 120, "dutch": 120, "eurostat": 80}
RUNS = (
    *(Run(name, n, quality) for quality in ("fast", "best") for name, n in _FRESH.items()),
    *(Run(name, n, quality, True) for quality in ("fast", "best") for name, n in _HALF.items()),
    *(Run(name, 150, is_half=True, finance=False) for name in ("icb", "cpv")),
)
# The flag for low confidence may fall on this share of the acceptable labels, other flags included.
_FALSE_ALARMS = 0.135


def ranked(example: Example, ranking: Ranking) -> list[Candidate]:
    weights = ranking.given(example.task)
    rivals = [replace(its, merit=weighed(its.features, weights)) for its in example.rivals]
    return sorted(rivals, key=lambda its: -its.merit)


def fitted(examples: Sequence[Example], ratings: Mapping[str, str]) -> Weights:
    ranking = fitted_ranking(examples, ratings)
    chosen = [(e, ranked(e, ranking)) for e in examples]
    chosen = [(e, its) for e, its in chosen if row_id(e.task, its[0]) in ratings]
    hits = [ratings[row_id(e.task, its[0])] == "A" for e, its in chosen]
    weights = fitted_confidence([signs(e.task, its) for e, its in chosen], hits)
    acceptable = sorted(
        0.0 if its[0].faults or its[0].doubts else confidence(signs(e.task, its), weights)
        for (e, its), hit in zip(chosen, hits, strict=True)
        if hit and e.run.quality == "best" and not e.run.is_half
    )
    return Weights(ranking, weights, round(acceptable[int(_FALSE_ALARMS * len(acceptable))], 2))


def held_out(examples: Sequence[Example], ratings: Mapping[str, str]) -> Iterator[str]:
    """A choice that has no rating is left out of the shares."""
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name in dict.fromkeys(run.name for run in RUNS):
        weights = fitted([e for e in examples if e.run.name != name], ratings)
        for example in (e for e in examples if e.run.name == name and e.run.finance):
            task, best = example.task, ranked(example, weights.choosing)
            chance = confidence(signs(task, best), weights.confidence)
            is_flagged = bool(best[0].faults or best[0].doubts) or chance < weights.doubtful
            setting = example.run.quality + (", half approved" if example.run.is_half else "")
            first = task.drafts.get("large") or task.drafts["neural"]
            for system, candidate in (("the model's first", first), ("chosen", best[0])):
                tally, rating = tallies[setting, system], ratings.get(row_id(task, candidate), "")
                tally.update([rating, *([f"flagged {rating}"] if is_flagged else [])])
                if example.reference:
                    tally.update(
                        labels=1, chrf=round(100 * chrf(candidate.text, example.reference))
                    )
    yield "| setting | candidate | rated | A | C | N | mean chrF | N flagged | A flagged |"
    yield "| --- | --- |" + " ---: |" * 7
    for (setting, system), its in tallies.items():
        rated = its["A"] + its["C"] + its["N"]
        cells = [f"{rated}", *(f"{its[r] / max(rated, 1):.0%}" for r in "ACN")]
        cells.append(f"{its['chrf'] / its['labels']:.1f}")
        flagged = (f"{its[f'flagged {r}'] / max(its[r], 1):.0%}" for r in "NA")
        cells += flagged if system == "chosen" else ["", ""]
        yield f"| {setting} | {system} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["rows", "fit", "held-out"])
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=["fast", "best"], help="one quality")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    runs = [run for run in RUNS if options.only in (None, run.quality)]
    examples = [example for run in runs for example in gathered(run, options.work)]
    ratings = read_ratings(options.work)
    if options.step == "rows":
        print(write_rows([example for example in examples if example.run.finance], options.work))
    elif options.step == "held-out":
        print("\n".join(held_out(examples, ratings)))
    else:
        weights = json.dumps(asdict(fitted(examples, ratings)), indent=1)
        pack_for("en", "de").weights.write_text(weights + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
