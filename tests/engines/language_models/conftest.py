import os
import sys

import pytest


@pytest.fixture
def kenlm():
    if os.environ.get("CI"):
        return __import__("kenlm")
    return pytest.importorskip("kenlm", reason="kenlm could not be built here")


@pytest.fixture
def without_kenlm(monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    monkeypatch.delitem(sys.modules, "ontotrans.engines.language_models.kenlm_model", raising=False)


@pytest.fixture(params=["kenlm", "without_kenlm"])
def either_reader(request):
    request.getfixturevalue(request.param)
