"""The speed benchmark: ontotrans and its peers in turn, each run in a process of its own.

python evaluation/speed.py [engines] [quality] [rerun] [scale] [files] [--labels N] [--rounds N]

With no part named it runs them all, in about an hour on two cores. It needs Linux.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import speed_files
from label_sets import tuning_sets
from sacrebleu.metrics import CHRF
from speed_systems import SYSTEMS

from ontotrans.translation.types import Request

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    texts: list[str] | None


def engines(labels: int, rounds: int) -> Iterator[str]:
    distinct = {request.text: request for request in speed_files.uk_gaap().requests.values()}
    requests = random.Random(0).sample(list(distinct.values()), min(labels, len(distinct)))
    runs: dict[str, list[Run]] = {name: [] for name in SYSTEMS}
    for _ in range(rounds):
        for name, its in runs.items():
            its.append(_apart(_system_run, name, requests))
    yield f"| {len(requests):,} labels | seconds | labels/s | times the first | peak MB |"
    yield "| --- | ---: | ---: | ---: | ---: |"
    medians = [statistics.median(run.seconds for run in its) for its in runs.values()]
    for (name, its), median in zip(runs.items(), medians, strict=True):
        speeds = f"{len(requests) / median:.1f} | {medians[0] / median:.2f}"
        yield f"| {name} | {_spread(its)} | {speeds} | {_peak(its)} |"


def quality(labels: int, _rounds: int) -> Iterator[str]:
    pairs = [pair for s in tuning_sets() for pair in zip(s.sources, s.references, strict=True)]
    sources, references = zip(*random.Random(0).sample(pairs, min(labels, len(pairs))), strict=True)
    yield f"| {len(sources):,} dev labels | chrF |\n| --- | ---: |"
    for name in list(SYSTEMS)[:3]:
        texts = _apart(_system_run, name, [Request(source) for source in sources]).texts
        yield f"| {name} | {CHRF(lowercase=True).corpus_score(texts, [references]).score:.2f} |"


def rerun(_labels: int, rounds: int) -> Iterator[str]:
    """Each release changes other labels. None has a review file, so only the cache helps."""
    with tempfile.TemporaryDirectory() as name:
        folder = _with_models(Path(name))
        steps = [None, *(100 - number for number in range(rounds))]
        releases = [speed_files.release(step) for step in steps]
        first, *later = (_file_run(folder, rows, speed_files.translate) for rows in releases)
    ratio = first.seconds / statistics.median(run.seconds for run in later)
    yield f"| UK GAAP, {len(releases[0]):,} labels | seconds | times as fast | peak MB |"
    yield "| --- | ---: | ---: | ---: |"
    yield f"| first run | {first.seconds:.1f} | | {_peak([first])} |"
    yield f"| 1% of the labels changed | {_spread(later)} | {ratio:.1f} | {_peak(later)} |"


def scale(_labels: int, _rounds: int) -> Iterator[str]:
    yield "| labels | CPU seconds | peak MB |\n| ---: | ---: | ---: |"
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as name:
            rows = speed_files.copies(count)
            run = _file_run(_with_models(Path(name)), rows, speed_files.translate_without_search)
        yield f"| {len(rows):,} | {run.cpu_seconds:.1f} | {_peak([run])} |"


def files(_labels: int, rounds: int) -> Iterator[str]:
    from file_speed import file_speed

    yield file_speed(repeats=rounds)


def _with_models(folder: Path) -> Path:
    """A cache in it gets the converted model and the phrase model, and no label of ours."""
    _file_run(folder, [("Warm the models up", "")], speed_files.translate)
    return folder


def _file_run(folder: Path, rows: list[tuple[str, str]], job: Callable[[Path], None]) -> Run:
    path = Path(tempfile.mkdtemp(dir=folder), "labels.ttl")
    return _apart(_job_run, job, speed_files.write_thesaurus(path, rows), folder / "cache")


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
    # Linux keeps `ru_maxrss` across `exec`, so it would count the parent.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return Run(time.perf_counter() - started, time.process_time() - cpu, peak, texts)


def _apart(job: Callable[..., _Result], *arguments: object) -> _Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def _spread(runs: Sequence[Run]) -> str:
    times = [run.seconds for run in runs]
    return f"{statistics.median(times):.1f} ({min(times):.1f}–{max(times):.1f})"


def _peak(runs: Sequence[Run]) -> str:
    return f"{max(run.megabytes for run in runs):,.0f}"


def main() -> None:
    parts = {part.__name__: part for part in (engines, quality, rerun, scale, files)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--labels", type=int, default=600, help="for engines and quality")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    for name in options.parts or parts:
        print(*parts[name](options.labels, options.rounds), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
