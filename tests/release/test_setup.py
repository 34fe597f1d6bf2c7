"""`scripts/setup`, with stand-ins for Python, pip and the machine. Nothing is installed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "scripts/setup"
OWN_INDEX = "--index-url https://download.pytorch.org/whl/cpu"
PYTHON = """#!/bin/sh
case "$*" in
    *find_spec*) exit {lacks_torch};;
    *"(3, 11)"*) exit 1;;
    *"pip install"*) echo "$PIP_COMPILE $*" >> calls;;
esac
case "$*" in {failing}) exit 1;; esac
"""


@pytest.fixture
def set_up(tmp_path, write):
    def run(*arguments, failing="nothing", system="Linux", has_gpu=False, has_torch=False):
        """The finished script, and the end of each call of pip so far."""
        write("pyproject.toml", "")
        write("constraints.txt", "")
        script = shutil.copy(SETUP, write("scripts/setup", ""))
        python = PYTHON.format(failing=failing, lacks_torch=int(not has_torch))
        write(".venv/bin/python", python).chmod(0o755)
        write("tools/uname", f"#!/bin/sh\necho {system}\n").chmod(0o755)
        write("tools/nvidia-smi", f"#!/bin/sh\nexit {int(not has_gpu)}\n").chmod(0o755)
        env = {"PATH": f"{tmp_path / 'tools'}:{os.environ['PATH']}"}
        done = subprocess.run([script, *arguments], capture_output=True, text=True, env=env)
        calls = (tmp_path / "calls").read_text().splitlines()
        assert all(call.startswith("0 ") for call in calls), "pip would compile bytecode"
        ends = (call.split("version-check ")[1] for call in calls)
        return done, [end.removeprefix("--constraint constraints.txt ") for end in ends]

    return run


@pytest.mark.parametrize(
    ("machine", "torch"),
    [
        ({}, ["torch==2.13.0+cpu"]),
        ({"failing": '*"deps torch"*'}, ["torch==2.13.0+cpu", f"{OWN_INDEX} torch==2.13.0+cpu"]),
        ({"has_gpu": True}, ["torch==2.13.0"]),
        ({"system": "Darwin"}, ["torch==2.13.0"]),
        ({"has_torch": True}, []),
    ],
)
def test_the_first_command_takes_no_cuda_without_a_gpu_and_no_kenlm(set_up, machine, torch):
    done, calls = set_up("", **machine)
    assert (done.returncode, done.stdout) == (0, "")
    assert calls == [*(f"--no-deps {its}" for its in torch), "--editable ."]


def test_without_any_cpu_build_it_stops_and_says_how_to_go_on(set_up):
    done, calls = set_up(failing="*+cpu")
    assert (done.returncode, len(calls)) == (1, 2)
    assert "pip install torch==2.13.0'" in done.stderr


@pytest.mark.parametrize(("extra", "package"), [("dev", ".[dev]"), ("kenlm", ".")])
@pytest.mark.parametrize("fails", [False, True])
def test_kenlm_is_tried_once_and_may_fail(set_up, extra, package, fails):
    failing = "*kenlm" if fails else "nothing"
    (first, _), (second, calls) = (set_up(extra, failing=failing, has_torch=True) for _ in "12")
    assert (first.returncode, second.stderr) == (0, "")
    assert ("going on without it" in first.stderr) == fails
    assert calls == [f"--editable {package}", "kenlm"]
