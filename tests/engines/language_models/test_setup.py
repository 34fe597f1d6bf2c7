import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[3] / "scripts/setup"


@pytest.mark.parametrize("status", [0, 1])
def test_the_setup_installs_kenlm_and_goes_on_where_it_fails(tmp_path, write, status):
    write("pyproject.toml", "")
    write("constraints.txt", "")
    script = shutil.copy(SETUP, write("scripts/setup", ""))
    python = f'#!/bin/sh\necho "$*" >> calls\ncase "$*" in *kenlm) exit {status};; esac\n'
    write(".venv/bin/python", python).chmod(0o755)
    runs = [subprocess.run([script], capture_output=True, text=True, check=True) for _ in range(2)]
    assert ["going on without it" in run.stderr for run in runs] == [bool(status), False]
    assert (tmp_path / "calls").read_text().count(" kenlm") == 1
