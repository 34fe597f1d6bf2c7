import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontotrans import OutputError
from ontotrans.files.writing import check_writable, staged_file, write_files

# It stops before its first rename, until its input ends.
WRITER = """import pathlib, sys
from ontotrans.files.writing import write_files
def replace(temporary, target, replace=pathlib.Path.replace):
    print(flush=True), sys.stdin.read(), replace(temporary, target)
pathlib.Path.replace = replace
write_files({pathlib.Path(name): b"theirs" for name in sys.argv[1:]})
"""


@pytest.fixture
def other_run(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "a", tmp_path / "b"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), OutputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_fault_in_the_last_file_leaves_all_as_they_were(
    write, tmp_path, monkeypatch, fault, raised
):
    earlier = write("earlier.txt", "old")
    faults = [None, fault]

    def fsync(descriptor):
        if error := faults.pop(0):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(raised):
        write_files({earlier: b"new", tmp_path / "a/b/other.txt": b"new"})
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "old"


def test_a_staged_file_replaces_the_old_one_only_when_it_is_whole(other_run, write, tmp_path):
    other_run.kill()
    other_run.wait()
    path = write("large", "old")
    with pytest.raises(OutputError, match=r"large: .* No space left"), staged_file(path) as staged:
        staged.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left")
    assert contents(tmp_path) == {"large": b"old"}
    with staged_file(path) as staged:
        staged.write_text("new")
    assert contents(tmp_path) == {"large": b"new"}


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(write, tmp_path):
    target = write("target.txt", "old")
    target.chmod(0o640)
    (tmp_path / "link.txt").symlink_to(target)
    write_files({tmp_path / "link.txt": b"new"})
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize("again", [check_writable, lambda path: write_files({path: b"same"})])
def test_the_next_run_removes_what_a_killed_one_left(other_run, write, tmp_path, again):
    other_run.kill()
    other_run.wait()
    assert len(contents(tmp_path)) == 3
    write(".ontotrans-notes.tmp", "the user's")
    again(write("a", "same"))
    assert contents(tmp_path) == {"a": b"same", ".ontotrans-notes.tmp": b"the user's"}


def test_the_files_of_a_living_run_stay(other_run, tmp_path):
    write_files({tmp_path / "c": b"ours"})
    other_run.communicate()
    assert contents(tmp_path) == {"a": b"theirs", "b": b"theirs", "c": b"ours"}


def test_many_writers_share_a_folder(tmp_path):
    def keep_writing(name):
        for number in range(100):
            write_files({tmp_path / name: b"%d" % number})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keep_writing, "abcd"))
    assert contents(tmp_path) == dict.fromkeys("abcd", b"99")


def test_a_file_system_without_locks_is_written_and_not_cleared(other_run, tmp_path, monkeypatch):
    def flock(file, operation):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    write_files({tmp_path / "c": b"ours"})
    other_run.communicate()
    assert contents(tmp_path) == {"a": b"theirs", "b": b"theirs", "c": b"ours"}
