"""A model's folder is whole or as it was, however its run ends."""

import errno
import subprocess
import sys

import pytest

from ontotrans.errors import OutputError
from ontotrans.files.folders import clear_leftovers, staged_folder

# It dies before this many renames: the first moves the earlier model aside.
KILLED_RUN = """
import os, sys
from pathlib import Path
from ontotrans.files.folders import staged_folder

renames, rename = iter(range(int(sys.argv[2]))), Path.rename
Path.rename = lambda *paths: os._exit(9) if next(renames, None) is None else rename(*paths)
with staged_folder(Path(sys.argv[1]), "weights", ["weights"]) as new:
    (new / "weights").write_text("new")
"""


def staged(tmp_path, name="model"):
    return staged_folder(tmp_path / name, "weights", ["weights"])


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.glob("*/*")}


@pytest.mark.parametrize("renames", [0, 1])
def test_the_next_run_clears_what_a_killed_one_left(renames, write, tmp_path):
    write("model/weights", "old")
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, tmp_path / "model", str(renames)])
    assert killed.returncode == 9
    with staged(tmp_path) as new:
        assert (tmp_path / "model/weights").read_text() == "old"
        (new / "weights").write_text("newer")
    assert contents(tmp_path) == {"model/weights": "newer"}


def test_a_work_folder_that_was_only_begun_is_cleared(tmp_path):
    (tmp_path / ".ontotrans-0.staging").mkdir()
    clear_leftovers(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_work_of_a_living_run_is_left_alone(tmp_path):
    with staged(tmp_path) as new:
        (new / "weights").write_text("mine")
        clear_leftovers(tmp_path)
    assert contents(tmp_path) == {"model/weights": "mine"}


@pytest.mark.parametrize("name", ["model", "new/folders/model"])
def test_a_full_disk_leaves_all_as_it_was(name, write, tmp_path):
    write("model/weights", "old")
    with pytest.raises(OutputError, match="written: No space"), staged(tmp_path, name) as new:
        (new / "weights").write_text("ha")
        raise OSError(errno.ENOSPC, "No space left")
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "weights"]
    assert contents(tmp_path) == {"model/weights": "old"}
