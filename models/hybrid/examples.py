"""The hybrid's candidates for the dev labels, with how near each is to the reference."""

import math
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ontotrans.hybrid.pipeline import HybridPipeline
from ontotrans.hybrid.pool import Pool
from ontotrans.hybrid.trace import Trace
from sacrebleu.metrics import CHRF

from ontotrans.assembly import assemble
from ontotrans.options import RunOptions
from ontotrans.translation.segments import wording
from ontotrans.translation.types import Proposal

sys.path.append(str(Path(__file__).parents[2] / "evaluation"))
from taxonomies import case

# More than a run scores, so that the fit also sees what the last weights would have passed over.
_FINALISTS = 3
_CHRF = CHRF(lowercase=True)


@dataclass(frozen=True)
class Run:
    name: str
    is_half: bool = False
    adapt: bool = False
    finance: bool = True


@dataclass(frozen=True)
class Example:
    run: Run
    pool: Pool
    reference: str
    weight: float  # a label that its taxonomy repeats counts as the root of its number


@dataclass(frozen=True)
class Gathered:
    examples: list[Example]
    labels: list[tuple[Proposal, str]]  # as the run gave them, each with its reference


@cache
def chrf(text: str, reference: str) -> float:
    return float(_CHRF.sentence_score(text, [reference]).score) / 100


def is_exact(text: str, reference: str) -> bool:
    return text.lower() == reference.lower()


def gathered(run: Run) -> Gathered:
    labels, trace = case(run.name, run.is_half), Trace()
    pipeline, _ = assemble("en", "de", RunOptions(adapt=run.adapt, finance=run.finance))
    assert isinstance(pipeline, HybridPipeline)
    proposals = labels.translated(replace(pipeline, trace=trace, finalists=_FINALISTS))
    pools: dict[tuple[int, str], list[Pool]] = defaultdict(list)
    for request, reference in zip(labels.requests, labels.references.values(), strict=True):
        choices = trace.choices(request)
        if len(choices) == 1 and choices[0].ranked:
            pools[id(choices[0]), wording(reference, pipeline.target)].append(choices[0].pool)
    examples = [
        Example(run, same[0], reference, math.sqrt(len(same)))
        for (_, reference), same in pools.items()
    ]
    return Gathered(examples, list(zip(proposals, labels.references.values(), strict=True)))
