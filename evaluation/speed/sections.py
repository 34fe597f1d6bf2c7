"""The speed benchmark: ontotrans and its peers in turn, each run in a process of its own.

python -m evaluation.speed [PART...] [--labels N] [--rounds N] [--model FOLDER]

With no part named it runs them all, in about an hour on two cores. It needs Linux.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sacrebleu.metrics import CHRF

from evaluation.running import in_new_process, peak_megabytes
from evaluation.sets import case, tuning_sets
from evaluation.speed import thesauri
from evaluation.speed.commands import Run, against_release, growth, peak, spread
from evaluation.speed.engines import SYSTEMS
from evaluation.speed.folders import folders
from evaluation.speed.formats import file_speed
from evaluation.systems import RELEASE, SYSTEM_HELP, System
from ontotrans.translation.types import Request


def engines(labels: int, rounds: int) -> Iterator[str]:
    requests = case("uk").drawn(labels).requests
    runs: dict[str, list[Run]] = {name: [] for name in SYSTEMS}
    for _ in range(rounds):
        for name, its in runs.items():
            its.append(in_new_process(_system_run, name, requests))
    yield f"| {len(requests):,} labels | seconds | labels/s | times the first | peak MB |"
    yield "| --- | ---: | ---: | ---: | ---: |"
    medians = [statistics.median(run.seconds for run in its) for its in runs.values()]
    for (name, its), median in zip(runs.items(), medians, strict=True):
        speeds = f"{len(requests) / median:.1f} | {medians[0] / median:.2f}"
        yield f"| {name} | {spread(its)} | {speeds} | {peak(its)} |"


def quality(labels: int, _rounds: int) -> Iterator[str]:
    pairs = [pair for s in tuning_sets() for pair in zip(s.sources, s.references, strict=True)]
    sources, references = zip(*random.Random(0).sample(pairs, min(labels, len(pairs))), strict=True)
    yield f"| {len(sources):,} dev labels | chrF |\n| --- | ---: |"
    for name in list(SYSTEMS)[:3]:
        texts = in_new_process(_system_run, name, [Request(source) for source in sources]).texts
        yield f"| {name} | {CHRF(lowercase=True).corpus_score(texts, [references]).score:.2f} |"


def rerun(_labels: int, rounds: int) -> Iterator[str]:
    """Each release changes other labels. None has a review file, so only the cache helps."""
    with tempfile.TemporaryDirectory() as name:
        folder = _with_models(Path(name))
        steps = [None, *(100 - number for number in range(rounds))]
        releases = [thesauri.release(step) for step in steps]
        first, *later = (_file_run(folder, rows, _translate_fast) for rows in releases)
    ratio = first.seconds / statistics.median(run.seconds for run in later)
    yield f"| UK GAAP, {len(releases[0]):,} labels | seconds | times as fast | peak MB |"
    yield "| --- | ---: | ---: | ---: |"
    yield f"| first run | {first.seconds:.1f} | | {peak([first])} |"
    yield f"| 1% of the labels changed | {spread(later)} | {ratio:.1f} | {peak(later)} |"


def scale(_labels: int, _rounds: int) -> Iterator[str]:
    yield "| labels | CPU seconds | peak MB |\n| ---: | ---: | ---: |"
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as name:
            rows = thesauri.copies(count)
            run = _file_run(_with_models(Path(name)), rows, thesauri.translate_without_search)
        yield f"| {len(rows):,} | {run.cpu_seconds:.1f} | {peak([run])} |"


def files(_labels: int, rounds: int) -> Iterator[str]:
    yield file_speed(repeats=rounds)


def _translate_fast(path: Path) -> None:
    thesauri.translate(path, "--quality", "fast")


def _with_models(folder: Path) -> Path:
    """A cache in it gets the converted model and the phrase model, and no label of ours."""
    _file_run(folder, [("Warm the models up", "")], thesauri.translate)
    return folder


def _file_run(folder: Path, rows: list[tuple[str, str]], job: Callable[[Path], None]) -> Run:
    path = Path(tempfile.mkdtemp(dir=folder), "labels.ttl")
    return in_new_process(_job_run, job, thesauri.write_thesaurus(path, rows), folder / "cache")


def _job_run(job: Callable[[Path], None], path: Path, cache: Path) -> Run:
    os.environ["ONTOTRANS_CACHE"] = str(cache)
    return _timed(lambda: job(path))


def _system_run(name: str, requests: Sequence[Request]) -> Run:
    system = SYSTEMS[name]()
    system([Request("Warm the models up")])
    return _timed(lambda: system(requests))


def _timed(work: Callable[[], list[str] | None]) -> Run:
    started, cpu = time.perf_counter(), time.process_time()
    texts = work()
    return Run(time.perf_counter() - started, time.process_time() - cpu, peak_megabytes(), texts)


def main() -> None:
    parts = {part.__name__: part for part in (engines, quality, rerun, scale, files, folders)}
    names = ["release", "growth", *parts]
    parser = argparse.ArgumentParser("python -m evaluation.speed", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=", ".join(names))
    add("--labels", type=int, default=600, help="for release, engines, quality and folders")
    add("--rounds", type=int, default=3)
    add = parser.add_argument_group("release and growth").add_argument
    add("--system", action="append", type=System.parse, help=SYSTEM_HELP)
    add("--model", help="give every system this model")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(names):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    model = ("--model", options.model) if options.model else ()
    systems = options.system or [System("default"), System(RELEASE)]
    systems = [System(its.name, (*its.options, *model)) for its in systems]
    for name in options.parts or names:
        if name == "release":
            against_release(systems, options.labels, options.rounds)
        elif name == "growth":
            growth(systems, options.rounds)
        else:
            print(*parts[name](options.labels, options.rounds), "", sep="\n", flush=True)
