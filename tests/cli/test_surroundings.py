"""Commands where the streams, the names of files, the memory or the temporary folder are amiss."""

import os
import subprocess
import sys
import tempfile

import pytest

from ontotrans.cli import check
from ontotrans.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and raw names")

LATIN_1 = os.fsdecode(b"pr\xfcfung")
TURTLE = '<http://e/a> <http://www.w3.org/2000/01/rdf-schema#label> "Cash"@en .\n'
SCHEMA = """<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://e/x">
<element id="a" name="A"/></schema>"""
LINKBASE = """<linkbase xmlns="http://www.xbrl.org/2003/linkbase"
xmlns:x="http://www.w3.org/1999/xlink">
<labelLink x:type="extended" x:role="http://www.xbrl.org/2003/role/link">
<loc x:type="locator" x:href="s.xsd#a" x:label="a"/>
<label x:type="resource" x:label="l" xml:lang="en">Cash</label>
<labelArc x:type="arc" x:from="a" x:to="l"
x:arcrole="http://www.xbrl.org/2003/arcrole/concept-label"/></labelLink></linkbase>"""
TRANSLATE = "translate-ontology labels.ttl --engine phrase --no-finance --glossary terms.tsv"


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    write("labels.ttl", TURTLE)
    write("terms.tsv", "en\tde\ncash\tKasse\n")
    write("labels.tsv", "en\tde\n2 → 3 €\t2 → 4 €\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, sys.path)))
    monkeypatch.chdir(tmp_path)


def shell(command, **variables):
    line = f'"{sys.executable}" -m ontotrans {command}'
    return subprocess.run(line, shell=True, capture_output=True, env=os.environ | variables)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check labels.tsv --json >/dev/full", "standard output cannot be written: No space"),
        ("--version >/dev/full", "standard output cannot be written: No space"),
        (f"{TRANSLATE} -o - >&-", "standard output cannot be written"),
        ("check - <&-", "<stdin>: cannot be read"),
    ],
)
def test_a_stream_that_is_needed_and_fails_gives_one_line(command, cause):
    done = shell(command)
    [line] = done.stderr.decode().splitlines()
    assert done.returncode == 2
    assert line.startswith(f"ontotrans: error: {cause}")


@pytest.mark.parametrize("redirection", ["2>&- <&-", "2>/dev/full"])
def test_messages_that_have_nowhere_to_go_stay_out_of_the_output(redirection):
    done = shell(f"{TRANSLATE} -o - {redirection}")
    german = TURTLE.replace('"Cash"@en', '"Kasse"@de')
    assert done.returncode == 0
    assert done.stdout.decode() in (TURTLE + german, TURTLE.replace("@en", '@en, "Kasse"@de'))


def test_a_letter_that_the_terminal_lacks_is_escaped():
    done = shell("check labels.tsv", PYTHONIOENCODING="cp1252")
    assert done.returncode == 1
    assert r'"2 \u2192 4 €"' in done.stdout.decode("cp1252")


def test_names_that_are_not_utf_8(tmp_path, capsys):
    review, job = f"{LATIN_1}/{LATIN_1}.tsv", f"{LATIN_1}.xlf"
    assert main([*TRANSLATE.split(), "--review", review]) == 0
    assert main(["export", review, "-o", job]) == 0
    assert main(["import", review, job, "--approve"]) == 0
    assert "OFFICIAL" in (tmp_path / review).read_text(encoding="utf-8")
    assert r"pr\udcfcfung" in capsys.readouterr().err


def test_a_taxonomy_that_no_address_can_name(write, capsys):
    write(f"{LATIN_1}/s.xsd", SCHEMA)
    write(f"{LATIN_1}/labels.xml", LINKBASE)
    assert main(TRANSLATE.replace("labels.ttl", LATIN_1).split()) == 2
    assert "not UTF-8, so no XBRL file can refer to it" in capsys.readouterr().err


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        RuntimeError("can't start new thread"),
        ImportError("libtorch_cpu.so: failed to map segment from shared object"),
    ],
)
def test_no_memory(monkeypatch, capsys, error):
    def fail(options):
        raise error

    monkeypatch.setattr(check, "run", fail)
    assert main(["check", "labels.tsv"]) == 2
    assert capsys.readouterr().err == "ontotrans: error: there is not enough memory\n"


def test_a_run_needs_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", lambda: [str(tmp_path / "none")])
    assert main([*TRANSLATE.split(), "--review", "review.tsv"]) == 0
    assert "@de" in (tmp_path / "labels.de.ttl").read_text("utf-8")
