import os
import sqlite3

import pytest

from ontotrans.files.cache import ResultCache, cached_folder


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path))
    return lambda: list((tmp_path / "translations").iterdir())


def test_a_result_comes_back_only_under_its_own_setting(files):
    ResultCache("model", 4).put({"Cash": ["Kasse", -0.5]})
    assert ResultCache("model", 4).get(["Cash", "Loans"]) == {"Cash": ["Kasse", -0.5]}
    assert ResultCache("model", 2).get(["Cash"]) == {}
    assert ResultCache("model", 4, is_on=False).get(["Cash"]) == {}


def test_a_changed_byte_loses_that_result_alone(files):
    ResultCache().put({"Cash": "Kasse", "Loans": "Darlehen"})
    [path] = files()
    path.write_bytes(path.read_bytes().replace(b"Kasse", b"Tasse"))
    assert ResultCache().get(["Cash", "Loans"]) == {"Loans": "Darlehen"}


def test_a_ruined_file_is_replaced(files):
    ResultCache().put({"Cash": "Kasse"})
    files()[0].write_bytes(b"no database" * 100)
    assert ResultCache().get(["Cash"]) == {}
    ResultCache().put({"Cash": "Kasse"})
    assert sqlite3.connect(files()[0]).execute("SELECT key FROM results").fetchall() == [("Cash",)]


def test_old_settings_make_room(files):
    for setting in range(70):
        ResultCache(setting).put({"Cash": "Kasse"})
    assert len(files()) == 60
    assert ResultCache(69).get(["Cash"])


def built(folder, kept=2):
    builds = []
    cached_folder(folder, kept, lambda new: builds.append((new / "data").write_bytes(b"whole")))
    return bool(builds)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"wh0le"), os.remove])
def test_a_folder_is_built_once_and_again_when_it_is_damaged(tmp_path, damage):
    assert [built(tmp_path / "v1-a"), built(tmp_path / "v1-a")] == [True, False]
    damage(tmp_path / "v1-a/data")
    assert built(tmp_path / "v1-a")
    assert (tmp_path / "v1-a/data").read_bytes() == b"whole"


def test_older_formats_and_the_folders_longest_unused_make_room(tmp_path):
    for age, name in enumerate(["v2-idle", "v2-used", "v1-old"]):
        built(tmp_path / name, kept=9)
        os.utime(tmp_path / name, (0, 1000 - age))
    (tmp_path / "v1-old.lock").touch()
    assert not built(tmp_path / "v2-used")
    assert built(tmp_path / "v2-new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["v2-new", "v2-used"]
