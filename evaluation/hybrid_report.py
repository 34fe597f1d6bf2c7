"""Run every engine on every set, and write the hybrid's report.

python evaluation/hybrid_report.py [--work FOLDER] [--dev-only] [--sample]

`--dev-only` leaves German GAAP alone. `--sample` prints the dev labels whose errors are classed.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import hybrid_measures as measures
import jinja2
from hybrid_runs import ADAPTED, WITH_LEXICON, WITHOUT, Output, Setting, output_of
from taxonomies import DEV

from ontotrans.files.cache import cache_folder

ENGINES = ("phrase", "neural", "hybrid")
GAAP = Setting("gaap", False), Setting("gaap", True)
FRESH_DEV, HALF_DEV = ([Setting(name, is_half) for name in DEV] for is_half in (False, True))
# The finance model was trained on STW and NACE, and the stock model was not.
HELD_OUT = (
    *(Setting("gcd", is_half) for is_half in (False, True)),
    *(Setting(name, True, finance=False) for name in ("stw", "nace")),
)
OUTSIDE_FINANCE = [Setting("icb", is_half, finance=False) for is_half in (False, True)]
# Each takes minutes of training.
ADAPTED_IN = (*HALF_DEV[:3], HELD_OUT[1], GAAP[1])
# These have nothing to work on without approved labels.
_NEED_APPROVED = ("without learning", "without heads")
HEADED = Setting("headed", True)
_PARTS = {
    "plain": "Neural candidates without hints",
    "phrase": "The phrase engine's candidates",
    "repairs": "Repaired near matches",
    "splices": "Splices",
    "learning": "Learning from the approved labels",
    "heads": "Repeated parents",
    "senses": "Context: senses",
    "ellipses": "Context: elliptical labels",
    "nesting": "Consistency: nested labels and roles",
    "lexicon": "A Wikipedia lexicon, which is not in the default",
}
# The samples of the seeds before it showed what to fix, and so would flatter the result.
SEED = 3


@dataclass(frozen=True)
class Row:
    system: str
    scores: measures.Scores
    gain: measures.Gain | None  # over the better single engine


@dataclass(frozen=True)
class Target:
    name: str
    wanted: float
    reached: float
    is_ceiling: bool = False

    @property
    def is_met(self) -> bool:
        return self.reached <= self.wanted if self.is_ceiling else self.reached >= self.wanted


@dataclass(frozen=True)
class Results:
    work: Path

    def output(self, settings: Sequence[Setting], system: str) -> Output:
        return reduce(add, (output_of(setting, system, self.work) for setting in settings))

    def systems(self, setting: Setting, one_form: bool = False) -> list[Row]:
        names = [*ENGINES, *([ADAPTED] if setting in ADAPTED_IN else [])]
        if setting.name == "icb" and not setting.finance and not setting.is_half:
            names.remove("phrase")  # which has nothing to learn from
        outputs = {name: self.output([setting], name) for name in names}
        if one_form:
            whole = self.output([Setting(setting.name, False)], "neural")
            outputs = {name: measures.with_one_german_form(whole, o) for name, o in outputs.items()}
        scores = {name: measures.scores(output) for name, output in outputs.items()}
        singles = [name for name in names if not name.startswith("hybrid")]
        best = outputs[max(singles, key=lambda name: scores[name].chrf)]
        return [
            Row(name, scores[name], None if name in singles else measures.gain(outputs[name], best))
            for name in names
        ]

    def ablations(
        self, settings: Sequence[Setting], systems: Sequence[str] = (*WITHOUT, WITH_LEXICON)
    ) -> Iterator[dict[str, Any]]:
        """What each part adds: the hybrid with it, less the hybrid without it."""
        default = self.output(settings, "hybrid")
        for system in systems:
            if settings[0].is_half or system not in _NEED_APPROVED:
                other = self.output(settings, system)
                having, lacking = (other, default) if system == WITH_LEXICON else (default, other)
                yield {
                    "part": _PARTS[WITHOUT.get(system, "lexicon")],
                    "changed": sum(a != b for a, b in zip(default.texts, other.texts, strict=True)),
                    "exact": sum(measures.hits(having)) - sum(measures.hits(lacking)),
                    "gain": measures.gain(having, lacking),
                }

    def consistencies(self, setting: Setting) -> dict[str, float]:
        outputs = {s: self.output([setting], s) for s in ("neural", "without nesting", "hybrid")}
        texts = {name: output.texts for name, output in outputs.items()}
        texts["reference"] = outputs["hybrid"].references
        sources = outputs["hybrid"].sources
        return {name: measures.consistency(sources, its) for name, its in texts.items()}

    def calibration(self, settings: Sequence[Setting], system: str) -> measures.Calibration:
        return measures.calibration(self.output(settings, system))


def targets(results: Results) -> Iterator[Target]:
    *singles, fresh = (row.scores for row in results.systems(GAAP[0]))
    half, adapted = (row.scores for row in results.systems(GAAP[1])[-2:])
    confidence = results.calibration(GAAP[1:], "hybrid")
    yield Target("No German seen: exact", 250, fresh.exact)
    yield Target("No German seen: BLEU-4", 28, fresh.bleu)
    yield Target("No German seen: chrF", 55, fresh.chrf)
    yield Target("No German seen: TER", 70, fresh.ter, is_ceiling=True)
    lead = fresh.chrf - max(single.chrf for single in singles)
    yield Target("No German seen: chrF over the better engine", 1.5, lead)
    yield Target("Half translated: % exact", 20, 100 * half.exact / half.count)
    yield Target("Half translated: chrF", 66, half.chrf)
    yield Target("With --adapt: % exact", 30, 100 * adapted.exact / adapted.count)
    yield Target("With --adapt: BLEU-4", 58, adapted.bleu)
    yield Target("With --adapt: chrF", 73, adapted.chrf)
    ratio = confidence.surest_quarter / confidence.least_sure_half
    yield Target("Half translated: exact, most confident quarter to least confident half", 3, ratio)
    yield Target("Half translated: calibration error", 0.1, confidence.error, is_ceiling=True)


def page(results: Results, with_test: bool) -> str:
    groups = {
        "dev": [*FRESH_DEV, *HALF_DEV],
        "held_out": HELD_OUT,
        "outside": [FRESH_DEV[3], OUTSIDE_FINANCE[0], HALF_DEV[3], OUTSIDE_FINANCE[1]],
        "test": GAAP if with_test else (),
    }
    calibrated = {
        "dev sets, no German seen": (FRESH_DEV, "hybrid"),
        "dev sets, half translated": (HALF_DEV, "hybrid"),
        **{str(its): ([its], "hybrid") for its in (*HELD_OUT[1:], *groups["test"])},
        **{f"{its}, --adapt": ([its], ADAPTED) for its in groups["test"][1:]},
    }
    dev = results.output(FRESH_DEV, "hybrid")
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("hybrid.template.html").render(
        systems={name: {s: results.systems(s) for s in its} for name, its in groups.items()},
        targets=list(targets(results)) if with_test else [],
        one_form={s: results.systems(s, one_form=True) for s in groups["test"]},
        ablations={
            "No German seen": list(results.ablations(FRESH_DEV)),
            "Half translated": list(results.ablations(HALF_DEV)),
            f"{HEADED} (constructed)": list(results.ablations([HEADED], ["without heads"])),
        },
        consistency={s: results.consistencies(s) for s in (*FRESH_DEV[:3], *groups["test"][:1])},
        calibration={name: results.calibration(*how) for name, how in calibrated.items()},
        errors=measures.error_classes(dev, SEED),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=cache_folder() / "hybrid-evaluation",
        help="where the outputs are kept between runs; delete it to translate again",
    )
    parser.add_argument("--dev-only", action="store_true")
    parser.add_argument("--sample", action="store_true")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    results = Results(options.work)
    if options.sample:
        rows = measures.sample(results.output(FRESH_DEV, "hybrid"), SEED)
        print(*("\t".join(row) for row in rows), sep="\n")
        return
    path = (options.work if options.dev_only else Path(__file__).parent) / "hybrid.html"
    path.write_text(page(results, not options.dev_only), encoding="utf-8")
    print(path)


if __name__ == "__main__":
    main()
