"""torch takes seconds to import, and only converting and training need it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
MODEL_LIBRARIES = {"torch", "transformers", "ctranslate2"}


@pytest.fixture(autouse=True)
def among_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    Path("lines.txt").write_text("Old debts of the canteen\n")


def imported(line, status=0):
    """The packages that are loaded when the command ends."""
    program = (
        "import atexit, runpy, sys;"
        "atexit.register(lambda: print(*filter(sys.modules.get, list(sys.modules))));"
        "runpy.run_module('ontotrans', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return {name.partition(".")[0] for name in result.stdout.splitlines()[-1].split()}


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--help", 0),
        ("train neural --help", 0),
        ("check labels.rdf --glossary glossary.tsv", 1),
        ("score lines.txt lines.txt", 0),
    ],
)
def test_a_command_that_needs_no_model_imports_no_model_library(line, status):
    assert imported(line, status) & {"ontotrans", *MODEL_LIBRARIES} == {"ontotrans"}


@pytest.mark.usefixtures("finance")
@pytest.mark.parametrize(
    "line",
    [
        "translate-ontology labels.rdf --glossary glossary.tsv --review review.tsv",
        "translate lines.txt --engine neural",
    ],
)
def test_a_converted_model_translates_without_torch(line):
    assert imported(f"{line} --no-cache") & MODEL_LIBRARIES == {"ctranslate2"}
