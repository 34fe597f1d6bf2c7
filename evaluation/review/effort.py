"""Sign each taxonomy with its references, and count the words that had to be changed."""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from evaluation.review.reviewer import Reviewer
from evaluation.running import print_table
from evaluation.sets import TITLES, Case
from evaluation.systems import RELEASE, System, input_for, iri_of
from ontotrans.files.writing import write_files
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.sacre import SacreMetric, sacre_metrics

# Decisions between two rounds of learning. The page learns after each, which takes far more CPU.
_ROUND = 25
_SIGNED, _SCORED = 150, 200
_COLOURS = {RELEASE: "#8a93a3", "without learning": "#d98a00", "with learning": "#1760b8"}
_WIDTH, _HEIGHT, _MARGIN = 250, 220, 56  # of one plot


@dataclass(frozen=True)
class Effort:
    title: str
    words: int  # in the references
    edits: Mapping[str, list[float]]  # by system, for each label in the order of signing
    chrf: Mapping[str, float]


def report(cases: Sequence[Case], work: Path, chart: Path) -> None:
    efforts = [_kept(with_one_role(its), work) for its in cases]
    chart.write_text("\n".join(_chart(efforts)) + "\n", encoding="utf-8")
    print("Word edits in 100 words\n")
    rates = [[100 * sum(its) / e.words for its in e.edits.values()] for e in efforts]
    _print(efforts, [*_COLOURS, "fewer, %"], [[*x, 100 - 100 * x[-1] / x[0]] for x in rates])
    print("Labels signed unchanged, %\n")
    shares = [[100 * its.count(0) / len(its) for its in e.edits.values()] for e in efforts]
    _print(efforts, list(_COLOURS), shares)
    print(f"chrF of {_SCORED} other labels after signing {_SIGNED}\n")
    _print(efforts, list(efforts[0].chrf), [list(e.chrf.values()) for e in efforts])


def _print(efforts: Sequence[Effort], heads: list[str], figures: list[list[float]]) -> None:
    rows = [*figures, [fmean(column) for column in zip(*figures, strict=True)]]
    names = [*(effort.title for effort in efforts), "Mean"]
    lines = ([name, *(f"{x:.1f}" for x in row)] for name, row in zip(names, rows, strict=True))
    print_table(["set"], heads, lines)


def with_one_role(labels: Case) -> Case:
    """Only the labels with a reference can be signed, so the file gets no other roles."""
    kinds = {label.property for label in labels.references}
    main = tuple(label for label in labels.ontology.labels if label.property in kinds)
    return replace(labels, ontology=replace(labels.ontology, labels=main, surrounding_labels=()))


def _kept(labels: Case, work: Path) -> Effort:
    path = work / f"{labels.name}-{len(labels.references)}.json"
    if path.exists():
        print(f"{path} is from an earlier run; delete it to renew it", file=sys.stderr)
    else:
        write_files({path: json.dumps(asdict(_simulated(labels, work))).encode()})
    return Effort(**json.loads(path.read_bytes()))


def _simulated(labels: Case, work: Path) -> Effort:
    with tempfile.TemporaryDirectory() as name:
        start = Path(name, "start/review.tsv")
        ours = System("fast", ("--quality", "fast"))
        if ours.start(*input_for(labels, Path(name)), "--review", start).wait():
            raise RuntimeError(f"{labels.name} could not be translated")

        def fresh(folder: str) -> Reviewer:
            print(f"{labels.name}: {folder}", file=sys.stderr)
            return Reviewer(shutil.copytree(start.parent, Path(name, folder)) / start.name)

        reviewer = fresh("everything")
        by_concept = {entry.row.key[0]: id_ for id_, entry in reviewer.space.entries.items()}
        ids = [by_concept[iri_of(label.subject)] for label in labels.references]
        references = dict(zip(ids, labels.references.values(), strict=True))
        found = System(RELEASE).translated(labels, work)
        released = {id_: its.text for id_, its in zip(ids, found, strict=True)}
        unlearned = dict(zip(ids, reviewer.read(ids), strict=True))
        order = [id_ for id_ in reviewer.most_useful_first() if id_ in references]
        learned = {}
        for id_, text in _as_shown(reviewer, order):
            learned[id_] = text
            reviewer.sign(id_, references[id_])

        chance = random.Random(1)
        signed = {"at random": chance.sample(ids, _SIGNED), "most useful": order[:_SIGNED]}
        others = [id_ for id_ in ids if all(id_ not in its for its in signed.values())]
        scored = chance.sample(others, min(_SCORED, len(others)))
        rest = {f"{RELEASE}, none signed": released, "none signed": unlearned}
        for way, its in signed.items():
            reviewer = fresh(way)
            for id_ in its:
                reviewer.sign(id_, references[id_])
            rest[way] = dict(_as_shown(reviewer, scored))

    chrf = _metric("chrF", [references[id_] for id_ in scored])
    sums = {way: chrf.statistics([its[x] for x in scored]).sum(axis=0) for way, its in rest.items()}
    ter = _metric("TER", [references[id_] for id_ in order])
    counts = [ter.statistics([its[id_] for id_ in order]) for its in (released, unlearned, learned)]
    return Effort(
        f"{TITLES[labels.name]} ({len(ids):,})",
        int(counts[0][:, 1].sum()),
        {name: its[:, 0].tolist() for name, its in zip(_COLOURS, counts, strict=True)},
        {way: float(chrf.score(its)) for way, its in sums.items()},
    )


def _as_shown(reviewer: Reviewer, order: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each label as it stands when its turn comes, after a round that took those next in line."""
    for start in range(0, len(order), _ROUND):
        ids = order[start : start + _ROUND]
        reviewer.look_ahead(ids)
        reviewer.learner.learn(len(ids))
        yield from zip(ids, reviewer.read(ids), strict=True)


def _metric(name: str, references: Sequence[str]) -> SacreMetric:
    corpus = Corpus([[reference] for reference in references], lowercase=True)
    return next(metric for metric in sacre_metrics(corpus) if metric.name == name)


def _chart(efforts: Sequence[Effort]) -> Iterator[str]:
    width, height = len(efforts) * (_WIDTH + _MARGIN) + _MARGIN // 2, _HEIGHT + 2 * _MARGIN + 16
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    yield ' font-family="sans-serif" font-size="11" fill="#1c2330">'
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    yield '<text x="12" y="18" font-size="13">Word edits so far, most useful labels first</text>'
    for number, (name, colour) in enumerate(_COLOURS.items()):
        x = 12 + sum(35 + 6 * len(other) for other in list(_COLOURS)[:number])
        yield f'<path d="M{x} 30h18" stroke="{colour}" stroke-width="3"/>'
        yield f'<text x="{x + 23}" y="34">{name}</text>'
    for number, effort in enumerate(efforts):
        yield f'<g transform="translate({_MARGIN + number * (_WIDTH + _MARGIN)} {_MARGIN + 16})">'
        yield from _plot(effort)
        yield "</g>"
    yield "</svg>"


def _plot(effort: Effort) -> Iterator[str]:
    labels, most = len(effort.edits[RELEASE]), max(map(sum, effort.edits.values()))
    yield f'<text y="-12" font-weight="bold">{effort.title}</text>'
    for edits in _ticks(most):
        y = _HEIGHT * (1 - edits / most)
        yield f'<path d="M0 {y:.1f}H{_WIDTH}" stroke="#e0e3ea"/>'
        yield f'<text x="-6" y="{y + 4:.1f}" text-anchor="end">{edits:,}</text>'
    centred = '<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>'.format
    for signed in _ticks(labels):
        yield centred(_WIDTH * signed / labels, _HEIGHT + 16, f"{signed:,}")
    yield centred(_WIDTH / 2, _HEIGHT + 34, "labels signed")
    for name, its in effort.edits.items():
        sums = [0.0, *accumulate(its)]
        points = " ".join(
            f"{_WIDTH * signed / labels:.1f},{_HEIGHT * (1 - sums[signed] / most):.1f}"
            for signed in [*range(0, labels, 10), labels]
        )
        line = f'fill="none" stroke="{_COLOURS[name]}" stroke-width="2"'
        yield f'<polyline points="{points}" {line}/>'


def _ticks(most: float) -> range:
    steps = (factor * 10**power for power in range(9) for factor in (1, 2, 5))
    return range(0, int(most) + 1, next(step for step in steps if most / step <= 6))
