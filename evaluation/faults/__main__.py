"""Kill each long command, fill its disk, damage its cache, and run two of it on one cache.

python -m evaluation.faults [COMMAND...] [--kills N] [--trials N] [--seed N]

After the fault each output must be as it was, or finished. A rerun must then give the files of an
undisturbed run, and no others. The exit status is 1 if any trial fails. It needs Linux.
Half of the kills go by the clock, and so fall elsewhere each time, whatever the seed.
"""

import argparse
import contextlib
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evaluation.faults.commands import COMMANDS, Command, Inputs
from evaluation.faults.wiki import Server, Wiki, serving

_VICTIM = Path(__file__).resolve().with_name("victim.py")
_REFUSED = 2  # the exit status of an error in our own words
_LONGEST_RUN_SECONDS = 900
_BLOCK_BYTES = 4096

Files = dict[str, bytes]


class Disk:
    """All that a run may write to: its outputs, its cache and its temporary files."""

    def __init__(self, root: Path) -> None:
        self.root, self.out, self.cache, self.tmp = root, root / "out", root / "cache", root / "tmp"

    def reset(self, outputs: Files, cache: Path | None = None) -> None:
        for folder in (self.out, self.cache, self.tmp):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
        for name, data in outputs.items():
            (self.out / name).parent.mkdir(exist_ok=True)
            (self.out / name).write_bytes(data)
        if cache:
            shutil.copytree(cache, self.cache, symlinks=True, dirs_exist_ok=True)

    def names(self) -> set[str]:
        return {
            f"{folder}/{name}".removeprefix(f"{self.root}/")
            for folder, folders, files in os.walk(self.root)
            for name in (*folders, *files)
        }

    def outputs(self) -> Files:
        return {str(path.relative_to(self.out)): path.read_bytes() for path in _files(self.out)}


class Run:
    def __init__(
        self, command: Command, disk: Disk, largest_file: int | None = None, fatal_change: int = 0
    ) -> None:
        places = {"ONTOTRANS_CACHE": str(disk.cache), "TMPDIR": str(disk.tmp)}
        arguments = sys.executable, "-B", _VICTIM, disk.root, fatal_change, *command.arguments
        self._started = time.monotonic()
        self._process = subprocess.Popen(
            list(map(str, arguments)),
            cwd=disk.out,
            env=os.environ | places | {"no_proxy": "127.0.0.1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        if largest_file is not None:
            resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (largest_file,) * 2)
        self.seconds, self.status, self.said = 0.0, 0, ""

    def wait(self, seconds: float = _LONGEST_RUN_SECONDS) -> "Run":
        """After this time it is killed, with all the processes that it started."""
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.communicate(timeout=seconds)
        finally:
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
        self.said = self._process.communicate()[0].decode(errors="replace").strip()
        self.seconds, self.status = time.monotonic() - self._started, self._process.returncode
        return self

    @property
    def changes(self) -> int:
        """How many a finished run made to the disk."""
        return int(re.findall(r"^(\d+) changes$", self.said, re.MULTILINE)[-1])

    @property
    def ending(self) -> str:
        return f"status {self.status}: {self.said.rpartition(chr(10))[2][:300]}"


@dataclass
class Outcome:
    fault: str = ""  # what exactly was done
    was_stopped: bool = False
    went_on: bool | None = None  # None where a run gives no sign of it
    refusals: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Trials:
    """Each fault takes the trial's number, and leaves the disk as the fault left it."""

    def __init__(self, command: Command, folder: Path, server: Server, seed: int) -> None:
        self._command, self._server, self._chance = command, server, random.Random(seed)
        self._disk, self._whole_cache = Disk(folder / "disk"), folder / "whole-cache"
        self._earlier = dict(command.earlier)
        if command.earlier_arguments:
            self._undisturbed(Command(command.earlier_arguments))
            self._earlier = self._disk.outputs()
        server.bytes_sent = 0
        self._whole = self._undisturbed(command)
        self._bytes_fetched = server.bytes_sent
        self._wanted, self._names = self._disk.outputs(), self._disk.names()
        self._size = sum(path.stat().st_size for path in _files(self._disk.root))
        shutil.copytree(self._disk.cache, self._whole_cache, symlinks=True)
        self.has_cache = bool(_files(self._whole_cache))

    def kill(self, number: int) -> Outcome:
        return self._rerun(self._killed(number))

    def fill_disk(self, number: int) -> Outcome:
        # Every other share is cubed, since a command's first files are its smallest.
        room = int(self._size * self._chance.random() ** (1 + 2 * (number % 2)))
        with _small_disk(self._disk.root, 8 * self._size + (16 << 20)) as is_mounted:
            self._disk.reset(self._earlier)
            ballast = self._disk.root / "ballast"
            if is_mounted:
                ballast.write_bytes(bytes(shutil.disk_usage(self._disk.root).free - room))
            run = Run(self._command, self._disk, None if is_mounted else room).wait()
            ballast.unlink(missing_ok=True)
            fault = f"{room:,} bytes {'free' if is_mounted else 'at most in a file'}"
            return self._rerun(self._judged(fault, [run]))

    def damage_cache(self, number: int) -> Outcome:
        """The cache of a finished run, or every other time that of a killed one."""
        self._disk.reset(self._earlier, self._whole_cache)
        outcome = self._killed(1) if number % 2 else Outcome()
        files = [path for path in _files(self._disk.cache) if path.stat().st_size]
        for path in self._chance.sample(files, (len(files) + 1) // 2):
            outcome.fault += f" {_damage(path, self._chance)} {path.relative_to(self._disk.cache)};"
        return self._rerun(outcome)

    def run_two(self, number: int) -> Outcome:
        self._disk.reset(self._earlier)
        first = Run(self._command, self._disk)
        delay = self._chance.random() * self._whole.seconds / 2 if number else 0
        time.sleep(delay)
        runs = [Run(self._command, self._disk).wait(), first.wait()]
        outcome = self._judged(f"the second {delay:.1f} s later", runs)
        if all(run.status for run in runs):
            outcome.problems.append(f"neither finished: {first.ending}")
        self._compare(outcome)
        return outcome

    def _undisturbed(self, command: Command) -> Run:
        self._disk.reset(self._earlier)
        if (run := Run(command, self._disk).wait()).status:
            sys.exit(f"{command.arguments} fails even undisturbed:\n{run.said}")
        return run

    def _killed(self, number: int) -> Outcome:
        """At a random time, or every other time before a random change to the disk."""
        self._disk.reset(self._earlier)
        if number % 2:
            change = self._chance.randint(1, self._whole.changes)
            run = Run(self._command, self._disk, fatal_change=change).wait()
            fault = f"killed before change {change} of {self._whole.changes};"
        else:
            run = Run(self._command, self._disk).wait(self._chance.random() * self._whole.seconds)
            fault = f"killed after {run.seconds:.2f} s;"
        return self._judged(fault, [run], (0, -signal.SIGKILL))

    def _judged(
        self, fault: str, runs: Sequence[Run], statuses: Sequence[int] = (0, _REFUSED)
    ) -> Outcome:
        outcome = Outcome(fault, any(run.status for run in runs))
        for run in runs:
            if run.status not in statuses or "Traceback" in run.said:
                outcome.problems.append(f"no clear error: {run.ending}")
            elif run.status == _REFUSED:
                outcome.refusals.append(run.ending)
        found = self._disk.outputs()
        for output in {name.partition("/")[0] for name in self._wanted}:
            now, *sound = (self._part(its, output) for its in (found, self._earlier, self._wanted))
            if now not in sound:
                outcome.problems.append(f"{output} is {'half-written' if now else 'lost'}")
        return outcome

    def _rerun(self, outcome: Outcome) -> Outcome:
        self._server.bytes_sent = 0
        run = Run(self._command, self._disk).wait()
        if run.status:
            outcome.problems.append(f"the rerun fails: {run.ending}")
            return outcome
        if sign := self._command.went_on:
            outcome.went_on = sign in run.said or self._server.bytes_sent < self._bytes_fetched
        self._compare(outcome)
        return outcome

    def _compare(self, outcome: Outcome) -> None:
        found = self._disk.outputs()
        for output in sorted({name.partition("/")[0] for name in self._wanted}):
            if self._part(found, output) != self._part(self._wanted, output):
                outcome.problems.append(f"{output} differs")
        if left := sorted(self._disk.names() - self._names):
            outcome.problems.append(f"left over: {', '.join(left[:3])}")

    def _part(self, files: Files, output: str) -> Files:
        """One output, which may be a folder."""
        return {
            name: b"" if name in self._command.unsteady else data
            for name, data in files.items()
            if name.partition("/")[0] == output
        }


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def _damage(path: Path, chance: random.Random) -> str:
    data = path.read_bytes()
    at = chance.randrange(len(data))
    block = at - at % _BLOCK_BYTES
    noise = chance.randbytes(len(data[block : block + _BLOCK_BYTES]))
    ways = {
        "emptied": b"",
        f"cut at {at}": data[:at],
        f"garbled at {block}": data[:block] + noise + data[block + _BLOCK_BYTES :],
    }
    way = chance.choice(list(ways))
    path.write_bytes(ways[way])
    return way


@contextlib.contextmanager
def _small_disk(folder: Path, size: int) -> Iterator[bool]:
    """Whether a disk could be mounted on the folder, which takes the rights of root."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", str(folder)]
    is_mounted = not subprocess.run(mount, capture_output=True).returncode
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", str(folder)], check=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("commands", nargs="*", metavar="COMMAND", help=f"default: all of {', '.join(COMMANDS)}")
    add("--kills", type=int, default=10, metavar="N", help="for each command; default: 10")
    add("--trials", type=int, default=4, metavar="N", help="of each other fault; default: 4")
    add("--seed", type=int, default=0, metavar="N")
    add(
        "--translate-options",
        default="",
        metavar="OPTIONS",
        help="for translate-ontology, in place of a tiny --model: ='--engine phrase'",
    )
    options = parser.parse_args()
    if unknown := set(options.commands) - set(COMMANDS):
        parser.error(f"there is no command {min(unknown)}; choose from {', '.join(COMMANDS)}")
    return options


def _results(trials: Trials, kills: int, others: int) -> Iterator[tuple[str, list[Outcome]]]:
    faults: list[tuple[str, Callable[[int], Outcome], int]] = [
        ("kill", trials.kill, kills),
        ("full disk", trials.fill_disk, others),
        ("damaged cache", trials.damage_cache, others if trials.has_cache else 0),
        ("two at once", trials.run_two, others),
    ]
    for fault, trial, count in faults:
        if count:
            yield fault, [trial(number) for number in range(count)]


def _row(name: str, fault: str, outcomes: Sequence[Outcome]) -> str:
    stopped = sum(outcome.was_stopped for outcome in outcomes)
    signs = [outcome.went_on for outcome in outcomes if outcome.went_on is not None]
    went_on = sum(signs) if signs else ""
    failed = sum(bool(outcome.problems) for outcome in outcomes)
    return f"| {name} | {fault} | {len(outcomes)} | {stopped} | {went_on} | {failed} |"


def main() -> int:
    options = _options()
    done: list[tuple[str, Outcome]] = []
    print("| command | fault | trials | stopped it | rerun went on | failed |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    with serving(Wiki()) as server:
        for name in options.commands or COMMANDS:
            with tempfile.TemporaryDirectory() as folder:
                command = COMMANDS[name](Inputs(Path(folder), server, options.translate_options))
                trials = Trials(command, Path(folder), server, options.seed)
                for fault, outcomes in _results(trials, options.kills, options.trials):
                    print(_row(name, fault, outcomes), flush=True)
                    done += [(name, outcome) for outcome in outcomes]
    print()
    for name, outcome in done:
        for line in (*outcome.refusals, *(f"FAILED: {text}" for text in outcome.problems)):
            print(f"- {name}, {outcome.fault.strip()} -> {line}")
    return int(any(outcome.problems for _, outcome in done))


if __name__ == "__main__":
    sys.exit(main())
