"""The candidates for labels of the dev sets, with their references and their ratings."""

import csv
import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sacrebleu.metrics import CHRF

from evaluation.sets import case
from ontotrans.assembly import assemble
from ontotrans.options import RunOptions
from ontotrans.translation.segments import wording
from ontotrans.translation.types import Candidate, Task

# What a rating is worth to a reviewer, who must retype a wrong label and only mend the others.
WORTH = {"A": 1.0, "C": 0.45, "N": 0.0}
# Of a task's candidates, so many of the best by the present weights are rated, and
# the first of each source.
_RATED = 3
_CHRF = CHRF(lowercase=True)


@dataclass(frozen=True)
class Run:
    name: str
    labels: int
    quality: str = "fast"
    is_half: bool = False
    finance: bool = True


@dataclass(frozen=True)
class Example:
    run: Run
    task: Task
    candidates: list[Candidate]  # as the run ranked them
    reference: str  # empty in a set that has none

    @property
    def rivals(self) -> list[Candidate]:
        """Those among which the weights decide."""
        scored = [its for its in self.candidates if its.neural_score is not None]
        return [its for its in scored if its.defects == scored[0].defects]


def gathered(run: Run, work: Path) -> list[Example]:
    """Kept in `work`, so that a fit can be repeated without translating."""
    path = work / f"{run.name}-{run.quality}-{run.is_half:d}{run.finance:d}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(list(_translated(run))))
    return list(pickle.loads(path.read_bytes()))


def _translated(run: Run) -> Iterator[Example]:
    labels = case(run.name, run.is_half).drawn(run.labels)
    pipeline, _ = assemble("en", "de", RunOptions(quality=run.quality, finance=run.finance))
    proposals = labels.translated(replace(pipeline, keeps_choices=True))
    for proposal, reference in zip(proposals, labels.references.values(), strict=True):
        for task, ranked in proposal.choices:
            whole = wording(reference, task.target) if len(proposal.choices) == 1 else ""
            if ranked:
                yield Example(run, task, ranked, whole)


@cache
def chrf(text: str, reference: str) -> float:
    return float(_CHRF.sentence_score(text, [reference]).score) / 100


def row_id(task: Task, candidate: Candidate) -> str:
    return f"{zlib.crc32(f'{task.text}={candidate.text}'.encode()):08x}"


def read_ratings(work: Path) -> dict[str, str]:
    """The answer to `rows-N.tsv` is `ratings-N.tsv`, with a number and a class in each line."""
    ratings = {}
    for path in sorted(work.glob("ratings-*.tsv")):
        ids = path.with_name(f"{path.stem.replace('ratings', 'rows')}.ids").read_text().split()
        for number, rating in map(str.split, path.read_text().splitlines()):
            ratings[ids[int(number) - 1]] = rating
    return ratings


def write_rows(examples: Sequence[Example], work: Path) -> Path:
    """The best candidates that lack a rating, grouped by source and in no order of ours."""
    rated, rows = read_ratings(work), dict[str, tuple[str, str, str]]()
    for example in examples:
        task = example.task
        firsts = [its for its in example.rivals if 0 in its.sources.values()]
        for candidate in (*example.rivals[:_RATED], *firsts):
            if (key := row_id(task, candidate)) not in rated:
                rows.setdefault(key, (task.text, "".join(task.context.parents[:1]), candidate.text))
    ids = sorted(rows, key=lambda key: (zlib.crc32(rows[key][0].encode()), key))
    path = work / f"rows-{len(list(work.glob('rows-*.ids'))) + 1}.tsv"
    path.with_suffix(".ids").write_text("\n".join(ids))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None)
        writer.writerows((number, *rows[key]) for number, key in enumerate(ids, 1))
    return path
