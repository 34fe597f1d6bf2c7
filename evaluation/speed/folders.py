"""Whether a folder takes longer than its labels in one file, and how its time grows."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from evaluation.running import in_new_process, peak_megabytes
from evaluation.speed import thesauri
from evaluation.speed.commands import Run, peak, spread

_LABELS_IN_A_FILE = 20


def folders(labels: int, rounds: int) -> Iterator[str]:
    """The small folder has `labels`, and the large one ten times as many."""
    rows = thesauri.copies(10_000)
    files = labels // _LABELS_IN_A_FILE
    # Taken evenly, so that both sizes have labels of the same lengths.
    many = rows[:: len(rows) // (10 * labels)][: 10 * labels]
    shapes = [(many[::10], files), (many, 10 * files), (many, 1)]
    runs: list[list[tuple[Run, Run]]] = [[] for _ in shapes]
    with tempfile.TemporaryDirectory() as name:
        in_new_process(_two_runs, Path(name), [("Warm the models up", "")], 1)
        for _ in range(rounds):
            for its, shape in zip(runs, shapes, strict=True):
                its.append(in_new_process(_two_runs, Path(name), *shape))
    yield "| files | labels | seconds | CPU seconds | peak MB | second run, CPU seconds |"
    yield "| ---: | ---: | ---: | ---: | ---: | ---: |"
    for (some, count), its in zip(shapes, runs, strict=True):
        first, second = zip(*its, strict=True)
        cpu, again = (statistics.median(run.cpu_seconds for run in x) for x in (first, second))
        figures = f"{spread(first)} | {cpu:.1f} | {peak(first)} | {again:.2f}"
        yield f"| {count:,} | {len(some):,} | {figures} |"


def _two_runs(top: Path, rows: list[tuple[str, str]], files: int) -> tuple[Run, Run]:
    """The second finds all in the review file, and so only reads, places and proves."""
    work = Path(tempfile.mkdtemp(dir=top))
    path = thesauri.write_thesaurus(work / "labels.ttl", rows)
    if files > 1:
        path = _split(path, len(rows) // files)
    return _timed(path), _timed(path)


def _split(path: Path, labels_in_a_file: int) -> Path:
    """Ten files make a subfolder. A concept's parent is mostly in another file."""
    prefix, *lines = path.read_text("utf-8").splitlines(keepends=True)
    texts: dict[int, str] = {}
    labels = 0
    for line in lines:
        labels += "skos:prefLabel" in line
        number = (labels - 1) // labels_in_a_file
        texts[number] = texts.get(number, prefix) + line
    folder = path.with_suffix("")
    for number, text in texts.items():
        file = folder / f"{number // 10:03}" / f"{number:04}.ttl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
    return folder


def _timed(path: Path) -> Run:
    started, cpu = time.perf_counter(), time.process_time()
    thesauri.translate_without_search(path, "--no-cache", "--quality", "fast")
    return Run(time.perf_counter() - started, time.process_time() - cpu, peak_megabytes())
