"""The shipped model, through the command line."""

import csv
import json

import pytest

from ontotrans import Translator
from ontotrans.cli.main import main

pytestmark = pytest.mark.usefixtures("finance")

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:current skos:prefLabel "Current assets"@en .
:securities skos:prefLabel "Securities"@en, "Wertpapiere"@de .
:goods skos:prefLabel "Stocks"@en ; skos:broader :current .
:shares skos:prefLabel "Stocks"@en ; skos:broader :securities .
:other skos:prefLabel "Other provisions"@en .
:long skos:prefLabel "Unwinding of haircuts on tranches warehoused for onward syndication"@en .
"""


def test_the_review_file_has_senses_confidence_and_reasons(write, tmp_path):
    review = tmp_path / "review.tsv"
    path = write("labels.ttl", THESAURUS)
    assert main(["translate-ontology", str(path), "--review", str(review), "-q"]) == 0
    lines = (line for line in review.read_text("utf-8").splitlines() if not line.startswith("#"))
    rows = {
        row["subject_id"].rpartition("/")[2]: row for row in csv.DictReader(lines, delimiter="\t")
    }
    assert rows["goods"]["translation_value"] == "Vorräte"
    assert rows["shares"]["translation_value"] == "Aktien"
    assert 'make "stocks" mean "Vorräte"' in rows["goods"]["comment"]
    sure, unsure = (float(rows[name]["translation_confidence"]) for name in ("other", "long"))
    assert sure > 0.9 > 0.5 > unsure


@pytest.mark.parametrize(
    ("label", "approved", "right"),
    [
        ("Bread", "Bread museum\tBrotmuseum", "Brot"),
        ("Glass industry", "Glass\tGlas\nPaper industry\tPapierindustrie", "Glasindustrie"),
    ],
)
def test_a_short_term_is_not_pieced_together_from_other_concepts(write, label, approved, right):
    memory = write("memory.tsv", f"en\tde\n{approved}\n")
    assert Translator(memory=memory, device="cpu").translate_labels([label])[0].text == right


def test_explain_shows_what_each_engine_got_and_gave(write, capsys):
    glossary = write("glossary.tsv", "en\tde\nemployee\tMitarbeiter\n")
    arguments = ["explain", "Receivables from employees", "--glossary", str(glossary)]
    assert main([*arguments, "--json"]) == 0
    [place] = json.loads(capsys.readouterr().out)["places"]
    [phrase] = place["phrases"]
    assert {"kind": "glossary", "source": "employees", "target": "Mitarbeiter"} in phrase["terms"]
    assert "⟦term⟧ Mitarbeiter" in phrase["annotated_source"]
    assert '<constraint translation="Mitarbeiter"' in phrase["markup"]
    assert phrase["candidates"][0]["text"] == place["translation"]
    sources = {source for candidate in phrase["candidates"] for source in candidate["sources"]}
    assert "neural" in sources

    assert main(arguments) == 0
    printed = capsys.readouterr().out
    assert all(candidate["text"] in printed for candidate in phrase["candidates"])


def test_explain_in_a_file_gives_each_place_the_translation_of_a_run(write, capsys):
    assert main(["explain", "stocks", "--in", str(write("a.ttl", THESAURUS)), "--json"]) == 0
    places = json.loads(capsys.readouterr().out)["places"]
    assert {its["ancestors"][0]: its["translation"] for its in places} == {
        "Current assets": "Vorräte",
        "Securities": "Aktien",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Securities"], '"Securities" has a translation already; see --retranslate'),
        (["Bonds"], 'no label or concept that is translated is "Bonds"'),
        (["Stocks", "--engine", "neural"], "it needs --engine hybrid"),
    ],
)
def test_explain_says_why_it_has_nothing_to_show(arguments, message, write, capsys):
    assert main(["explain", *arguments, "--in", str(write("a.ttl", THESAURUS))]) == 2
    assert message in capsys.readouterr().err
