"""From a first translation to the next release, through the real commands and a real browser."""

import contextlib
import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib
from playwright.sync_api import expect

from ontotrans.cli.main import main
from tests.page.keys import correct, listed, press, saved, search
from tests.review.files import row, rows, states

EXAMPLE = Path(__file__).parents[2] / "examples/labels.rdf"
PHRASE_MODEL = Path(__file__).parents[1] / "engines/phrase/format-1/model"
# No engine would choose it by itself.
TERM = "Vorsorgeposten"


@contextlib.contextmanager
def server(*options):
    command = [sys.executable, "-m", "ontotrans", "review", "review.tsv", "--no-browser"]
    with subprocess.Popen(
        [*command, *options],
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(params=["example", "xEBR"])
def ontology(request, tmp_path, monkeypatch):
    source = EXAMPLE
    if request.param == "xEBR":
        source = request.getfixturevalue("shared_data") / "ontologies/monnet/xEBRv7.0.owl"
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copyfile(source, "labels.rdf"))


def next_release(ontology, reworded):
    """One label is reworded, one is dropped, and one concept is new."""
    text = ontology.read_text("utf-8").replace(f'"en">{reworded}<', '"en">Real estate<')
    pensions = r'<rdfs:label xml:lang="en">Provisions for pensions[^<]*</rdfs:label>'
    text, dropped = re.subn(pensions, "", text)
    assert dropped == 1
    label = '<rdfs:label xml:lang="en">Warranty provisions</rdfs:label>'
    new = f'<owl:Class rdf:about="https://example.org/new">{label}</owl:Class></rdf:RDF>'
    ontology.write_text(text.replace("</rdf:RDF>", new), "utf-8")


def test_no_decision_is_lost_and_only_changed_labels_come_back(ontology, visit, capsys):
    def run(line):
        status = main([*line.split(), "--json"])
        return status, json.loads(capsys.readouterr().out)

    review = Path("review.tsv")
    Path("terms.tsv").write_text("en\tde\nloan\tDarlehen\n", "utf-8")
    translate = "translate-ontology labels.rdf --engine phrase --glossary terms.tsv --in-place"
    translate += " --phrase-model model --review review.tsv"
    shutil.copytree(PHRASE_MODEL, "model")
    assert run(translate)[0] == 0
    with_term = [source for source in states(review) if "provisions" in source.lower()]

    with server("--no-learning") as (process, url):
        page = visit(url)
        assert search(page, '"other provisions"') == ["Other provisions"]
        correct(page, f"Sonstige {TERM}")
        press(page, "g")
        expect(page.locator("#teach-apply")).to_be_enabled()
        page.locator("#term").fill("provisions")
        page.locator("#term-translation").fill(TERM)
        expect(page.locator("#teach-status")).to_contain_text(f"{len(with_term) - 1} unreviewed")
        expect(page.locator(".preview")).to_have_count(len(with_term) - 1)
        press(page, "Enter")
        expect(page.locator("#teach")).to_be_hidden()
        saved(page)
        process.kill()
    assert all(TERM.lower() in states(review)[source][0].lower() for source in with_term)
    assert f"provisions\t{TERM}" in Path("terms.tsv").read_text("utf-8")

    with server() as (process, url):
        page = visit(url)
        total = len(rows(review))
        expect(page.locator("#progress-text")).to_have_text(f"1 of {total} approved")
        press(page, "*", "a")
        if page.locator("#question").is_visible():
            press(page, "Enter")
        expect(page.locator("#progress-text")).to_have_text(f"{total} of {total} approved")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 0
    decided = states(review)

    reworded = "Land and buildings"
    next_release(ontology, reworded)
    _, summary = run(translate)
    assert summary["review_rows"] == {"new": 1, "changed": 1, "removed": 1, "open": 2}
    old_translation, _ = decided.pop(reworded)
    assert decided.items() <= states(review).items()

    with server() as (_, url):
        page = visit(url)
        assert listed(page) == ["Real estate", "Warranty provisions"]
        for old_text in (f"was {reworded}", f"was approved as {old_translation}"):
            expect(page.locator(".row.current")).to_contain_text(old_text)
        assert TERM.lower() in row(review, "Warranty provisions")["translation_value"].lower()
        correct(page, "Immobilien")
        saved(page)

    check = "check labels.rdf --glossary terms.tsv --only missing,glossary"
    run(f"{translate} --only-approved")
    status, report = run(check)
    assert (status, [f["source"] for f in report["findings"]]) == (1, ["Warranty provisions"])
    run(translate)
    assert run(check)[0] == 0
    labels = rdflib.Graph().parse(ontology).objects(None, rdflib.RDFS.label)
    german = {str(label) for label in labels if label.language == "de"}
    in_use = {text for source, (text, _) in decided.items() if "for pensions" not in source}
    assert {f"Sonstige {TERM}", "Immobilien", *in_use} <= german
