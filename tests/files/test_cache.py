import sqlite3

import pytest

from ontotrans.files.cache import ResultCache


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
