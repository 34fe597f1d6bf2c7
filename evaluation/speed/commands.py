"""The whole command of this checkout against the last release's, in turns in the same run."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluation.running import print_table
from evaluation.sets import Case, case
from evaluation.systems import System, input_for
from ontotrans.ontology.document import Label, Ontology
from ontotrans.ontology.properties import SKOS

_FIGURES = ("seconds", "CPU seconds", "peak MB")
_CHILDREN = (500, 5000)
_CHARACTERS = (3000, 10_000, 30_000)


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    texts: list[str] | None = None


def against_release(systems: Sequence[System], labels: int, rounds: int) -> None:
    """Only the drawn labels are in the file, with their parents and siblings among themselves."""
    drawn = case("uk").drawn(labels)
    kept = tuple(label for label in drawn.ontology.labels if label in drawn.references)
    alone = Case("uk", False, Ontology(kept, drawn.ontology.parents), drawn.references)
    runs = _in_turns(systems, alone, rounds)
    speeds = {name: len(kept) / median(its) for name, its in runs.items()}
    last = speeds[systems[-1].name]
    print_table(
        [f"UK GAAP, {len(kept):,} labels"],
        [*_FIGURES, "labels/s", "times the last"],
        ([n, *_cells(runs[n]), f"{its:.1f}", f"{its / last:.2f}"] for n, its in speeds.items()),
    )


def growth(systems: Sequence[System], rounds: int) -> None:
    inputs = {f'{count:,} children named "Other"': _others(count) for count in _CHILDREN}
    inputs |= {f"a definition of {count:,} characters": _definition(count) for count in _CHARACTERS}

    def rows() -> Iterator[list[str]]:
        for title, labels in inputs.items():
            for name, runs in _in_turns(systems, labels, rounds).items():
                yield [title, name, *_cells(runs)]

    print_table(["input", "system"], _FIGURES, rows())


def median(runs: Sequence[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def spread(runs: Sequence[Run]) -> str:
    times = [run.seconds for run in runs]
    return f"{median(runs):.1f} ({min(times):.1f}–{max(times):.1f})"


def peak(runs: Sequence[Run]) -> str:
    return f"{max(run.megabytes for run in runs):,.0f}"


def _cells(runs: Sequence[Run]) -> list[str]:
    return [spread(runs), f"{statistics.median(run.cpu_seconds for run in runs):.1f}", peak(runs)]


def _in_turns(systems: Sequence[System], labels: Case, rounds: int) -> dict[str, list[Run]]:
    """An untimed run first converts each system's model. No translation is cached."""
    runs: dict[str, list[Run]] = {system.name: [] for system in systems}
    for system in systems:
        _run(system, _made([Label("0", SKOS + "prefLabel", "Warm the models up", "en")]))
    for _ in range(rounds):
        for system in systems:
            runs[system.name].append(_run(system, labels, "--no-cache"))
    return runs


def _run(system: System, labels: Case, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        arguments = input_for(labels, Path(folder))
        process = system.start(*arguments, "--device", "cpu", *options)
        started = time.perf_counter()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if process.returncode:
        raise RuntimeError(f"{system.name} failed")
    # Linux counts this process too, which has no model and so is the smaller one.
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _others(count: int) -> Case:
    """Each has a parent of its own, and every second one is approved."""
    labels = []
    for number in range(count):
        labels += [
            Label(f"parent {number}", SKOS + "prefLabel", f"Group {number}", "en"),
            Label(str(number), SKOS + "prefLabel", "Other", "en"),
        ]
        if number % 2:
            text = ("Sonstige", "Andere", "Übrige")[number % 3]
            labels.append(Label(str(number), SKOS + "prefLabel", text, "de"))
    parents = {str(number): [f"parent {number}"] for number in range(count)}
    asked = {x: "" for x in labels if x.text == "Other" and int(x.subject) % 2 == 0}
    return Case("others", True, Ontology(tuple(labels), parents), asked)


def _definition(characters: int) -> Case:
    """Different sentences, so that none is translated only once for many."""
    texts = (label.text for label in case("fibo-definitions").drawn(characters).references)
    text = " ".join(f"{its[0].upper()}{its[1:].rstrip('.')}." for its in texts)
    return _made([Label("0", SKOS + "definition", text[:characters], "en")])


def _made(labels: Sequence[Label]) -> Case:
    return Case("made", False, Ontology(tuple(labels)), dict.fromkeys(labels, ""))
