"""What the hybrid's report measures of a system's output."""

import hashlib
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from hybrid_runs import Output

from ontotrans.languages import language_for
from ontotrans.quality.scoring.bootstrap import compare
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.sacre import sacre_metrics
from ontotrans.translation.segments import wording
from ontotrans.translation.words import contains, content_of, is_term_like, runs, words_of

ENGLISH, GERMAN = language_for("en"), language_for("de")
# A class for each translation of the sample, under a hash, so that no label of the sets is here.
ERROR_LABELS = Path(__file__).with_name("hybrid_errors.txt")
SAMPLE, BINS = 100, 10


@dataclass(frozen=True)
class Scores:
    count: int
    exact: int
    bleu: float
    chrf: float
    ter: float


@dataclass(frozen=True)
class Gain:
    chrf: float
    interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True)
class Calibration:
    surest_quarter: float  # the share that is exact
    least_sure_half: float
    error: float  # the mean gap between confidence and that share, over ten bins of equal width
    bins: list[tuple[float, float, int]]  # confidence, share and count


def hits(output: Output) -> list[bool]:
    return [a.lower() == b.lower() for a, b in zip(output.texts, output.references, strict=True)]


def scores(output: Output) -> Scores:
    metrics = {metric.name: metric for metric in sacre_metrics(_corpus(output))}
    wanted = (metrics[name] for name in ("BLEU-4", "chrF", "TER"))
    values = (metric.score(metric.statistics(output.texts).sum(axis=0)) for metric in wanted)
    return Scores(len(output.texts), sum(hits(output)), *values)


def gain(output: Output, other: Output) -> Gain:
    chrf = next(metric for metric in sacre_metrics(_corpus(output)) if metric.name == "chrF")
    rows = chrf.statistics(output.texts)
    found = compare(chrf, rows, chrf.statistics(other.texts))
    return Gain(chrf.score(rows.sum(axis=0)) - found.score, found.interval, found.p_value)


def with_one_german_form(whole: Output, output: Output) -> Output:
    forms = defaultdict(set)
    for source, reference in zip(whole.sources, whole.references, strict=True):
        forms[source.lower()].add(reference.lower())
    return output.only([len(forms[source.lower()]) == 1 for source in output.sources])


def consistency(sources: list[str], texts: list[str]) -> float:
    """Of the labels that stand inside longer ones, how often their translation does too."""
    pairs = {wording(s, ENGLISH): wording(t, GERMAN) for s, t in zip(sources, texts, strict=True)}
    known = {
        words_of(source): text
        for source, text in pairs.items()
        if len(content_of(source, ENGLISH)) > 1 and is_term_like(words_of(source), ENGLISH)
    }
    return fmean(
        contains(text, known[run.words], GERMAN)
        for source, text in pairs.items()
        for run in runs(source, len(words_of(source)) - 1)
        if run.words in known
    )


def calibration(output: Output) -> Calibration:
    # Equal confidences stay in the file's order, whatever the outcome.
    rows = sorted(zip(output.confidences, hits(output), strict=True), key=lambda row: row[0])
    groups = defaultdict(list)
    for confidence, hit in rows:
        groups[min(int(confidence * BINS), BINS - 1)].append((confidence, hit))
    bins = [
        (fmean(c for c, _ in its), fmean(hit for _, hit in its), len(its))
        for its in groups.values()
    ]
    return Calibration(
        fmean(hit for _, hit in rows[-(len(rows) // 4) :]),
        fmean(hit for _, hit in rows[: len(rows) // 2]),
        sum(abs(confidence - share) * count for confidence, share, count in bins) / len(rows),
        bins,
    )


def sample(output: Output, seed: int) -> list[tuple[str, str, str, str]]:
    """Each with its key, its source, its reference and its translation."""
    rows = list(zip(output.sources, output.references, output.texts, strict=True))
    return [
        (hashlib.sha256(repr(row).encode()).hexdigest()[:8], *row)
        for row in random.Random(seed).sample(rows, SAMPLE)
    ]


def error_classes(output: Output, seed: int) -> Counter[str]:
    lines = ERROR_LABELS.read_text(encoding="utf-8").splitlines()
    rows = (line.split(": ") for line in lines if not line.startswith("#"))
    classes = {key: name for name, keys in rows for key in keys.split()}
    return Counter(
        "exact" if text.lower() == reference.lower() else classes.get(key, "not labelled")
        for key, _, reference, text in sample(output, seed)
    )


def _corpus(output: Output) -> Corpus:
    return Corpus([[reference] for reference in output.references], lowercase=True)
