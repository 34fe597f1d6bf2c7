import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontotrans.errors import OutputError
from ontotrans.files.locking import locked

HOLDER = """
import sys
from pathlib import Path
from ontotrans.files.locking import locked

with locked(Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def test_a_run_with_another_home_and_temporary_folder_holds_it_until_it_is_killed(tmp_path):
    path, elsewhere = tmp_path / "work/review.tsv", str(tmp_path)
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, path],
        env={**os.environ, "TMPDIR": elsewhere, "HOME": elsewhere},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as other:
        other.stdout.readline()
        with pytest.raises(OutputError, match="still writing"), locked(path, seconds=0):
            pass
        other.kill()
    with locked(path, seconds=0):
        pass
    assert not list(path.parent.iterdir())


def test_no_change_is_lost_and_no_file_is_left(tmp_path):
    path = tmp_path / "count"
    path.write_text("0")

    def count(_):
        with locked(path):
            path.write_text(str(int(path.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(400)))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("400", [path])


def test_folders_that_were_made_only_for_the_lock_go_with_it(tmp_path):
    with locked(tmp_path / "new/folders/review.tsv"):
        pass
    assert not list(tmp_path.iterdir())
