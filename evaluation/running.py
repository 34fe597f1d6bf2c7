"""What the experiments share: choosing a part, measuring a process, and printing a table."""

import argparse
import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

_Result = TypeVar("_Result")


def run_part(package: str | None, *parts: str) -> None:
    """Calls `main` of the module that the first argument names, with the other arguments."""
    parser = argparse.ArgumentParser(f"python -m {package}")
    parser.add_argument("part", choices=parts, help="each has a --help of its own")
    part = parser.parse_args(sys.argv[1:2]).part
    sys.argv[:2] = [f"{parser.prog} {part}"]
    importlib.import_module(f"{package}.{part}").main()


def in_new_process(job: Callable[..., _Result], *arguments: object) -> _Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def peak_megabytes() -> float:
    """Of this process. Linux keeps `ru_maxrss` across `exec`, so that would count the parent."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def print_table(
    names: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    """A Markdown table, each row as soon as it is there. The figures are aligned to the right."""
    print("|", " | ".join([*names, *figures]), "|")
    print("|" + " --- |" * len(names) + " ---: |" * len(figures))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
