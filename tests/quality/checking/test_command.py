import argparse
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ontotrans import OntotransError
from ontotrans.cli import check as command
from ontotrans.files.writing import write_files
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.opening import open_document
from tests.ontology.taxonomies import labelled, linkbase, resource, schema

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:cash skos:prefLabel "Cash"@en, "Kasse"@de ; skos:definition "Notes and coins."@en .
:due skos:prefLabel "Due in 30 days"@en, "Fällig in 60 Tagen"@de .
:stocks skos:prefLabel "Stocks"@en .
"""


@pytest.fixture
def run(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        status = command.run(parser.parse_args(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def found(run):
    def found(*arguments):
        status, out, _ = run(*arguments, "--json")
        findings = json.loads(out)["findings"]
        assert status == bool(findings)
        return [(f["check"], f["concept"].removeprefix("http://example.org/")) for f in findings]

    return found


@pytest.fixture
def thesaurus(write):
    return write("t.ttl", THESAURUS)


def test_each_line_names_the_concept_the_label_and_the_cause(run, thesaurus):
    status, out, err = run(thesaurus)
    assert status == 1
    assert out.splitlines() == [
        'http://example.org/due skos:prefLabel "Due in 30 days" -> "Fällig in 60 Tagen"@de: '
        "the source has 30 and the translation 60 [numbers]",
        "http://example.org/stocks skos:prefLabel \"Stocks\": no 'de' label [missing]",
    ]
    assert err == "2 translation(s) checked: 2 finding(s) (1 missing, 1 numbers)\n"


def test_a_console_without_umlauts_still_shows_the_finding(run, thesaurus, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(console := io.BytesIO(), "ascii"))
    run(thesaurus)
    sys.stdout.flush()
    assert rb"F\xe4llig in 60 Tagen" in console.getvalue()


def test_options_choose_the_checks_and_the_texts(found, thesaurus, write):
    assert found(thesaurus, "--skip", "missing") == [("numbers", "due")]
    assert found(thesaurus, "--skip", "missing,numbers") == []
    assert found(thesaurus, "--only", "missing", "--definitions") == [
        ("missing", "cash"),
        ("missing", "stocks"),
    ]
    glossary = write("g.tsv", "en\tde\ncash\tBargeld\n")
    assert found(thesaurus, "--only", "glossary", "--glossary", glossary) == [("glossary", "cash")]


def test_a_label_list_is_read_by_its_column_and_parents(found, write):
    rows = "a;;Income;Produits\nb;a;Sales;Ventes\nc;a;Net sales;Ventes\nd;a;Fees;\n"
    text = "id;parent;Posten;fr\n" + rows
    arguments = write("l.csv", text), "--column", "Posten", "--to", "fr"
    assert found(*arguments) == [("siblings", "c"), ("missing", "d")]


@pytest.fixture
def taxonomy(write):
    english = [
        labelled("Assets", resource("Assets", "l")),
        labelled("Cash", resource("Cash 1", "l")),
    ]
    write("tax/labels/t.xml", linkbase(*english))
    return write("tax/t.xsd", schema("labels/t.xml"))


def test_a_taxonomy_is_read_in_every_shape_whoever_wrote_its_files(
    found, taxonomy, write, tmp_path, monkeypatch
):
    german = linkbase(
        labelled("Assets", resource("Aktiva", "l", language="de")),
        labelled("Cash", resource("Kasse 2", "l", language="de")),
    )
    # The name that translate-ontology would refuse to overwrite.
    lone = write("tax/labels/t.de.xml", german)
    write("tax/t.xsd", schema("labels/t.xml", "labels/t.de.xml"))
    package = Path(shutil.make_archive(tmp_path / "package", "zip", taxonomy.parent))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(package.read_bytes())))
    before = set(tmp_path.rglob("*"))
    for shape in (taxonomy, taxonomy.parent, package, "-", lone, lone.with_name("t.xml")):
        assert found(shape, "--skip", "missing") == [("numbers", "t_Cash")], shape
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("shape", ["t.xsd", "labels/t.xml", "."])
def test_the_output_of_translate_ontology_is_checked_against_its_taxonomy(found, taxonomy, shape):
    document = open_document(taxonomy.parent / shape, Reading(), Destination())
    texts = {"Assets": "Aktiva", "Cash 1": "Kasse 2", "11 - Balance Sheet": "11 - Bilanz"}
    write_files(document.render([Change(x, texts[x.text]) for x in document.ontology.labels]))
    assert found(document.output) == [("numbers", "t_Cash")]


def test_accepted_findings_pass_until_their_label_changes(run, found, thesaurus, tmp_path, write):
    accepted = "--accepted", tmp_path / "accepted.tsv"
    assert found(thesaurus, *accepted, "--accept-all") == []
    assert run(thesaurus, *accepted) == (
        0,
        "",
        "2 translation(s) checked: no findings, 2 accepted\n",
    )
    write("t.ttl", THESAURUS.replace("60", "90"))
    assert found(thesaurus, *accepted) == [("numbers", "due")]
    assert "1 row(s) match no finding" in run(thesaurus, *accepted)[2]


def test_accepting_again_keeps_notes_and_other_runs_rows_and_drops_the_mended(
    found, thesaurus, write
):
    accepted = write(
        "accepted.tsv",
        "Check;Concept;Language;Ticket\n"
        "missing;http://example.org/stocks;;T-1\n"
        "missing;http://example.org/cash;de;T-2\n"
        "missing;http://example.org/cash;fr;T-3\n"
        "siblings;http://example.org/cash;de;T-4\n",
    )
    assert found(thesaurus, "--accepted", accepted) == [("numbers", "due")]
    arguments = thesaurus, "--accepted", accepted, "--accept-all", "--skip", "siblings"
    assert found(*arguments) == []
    text = accepted.read_text("utf-8")
    assert [line.split("\t")[3] for line in text.splitlines()] == [
        "Ticket",
        "T-1",
        "T-3",
        "T-4",
        "",
    ]
    found(*arguments)
    assert accepted.read_text("utf-8") == text


def test_labels_with_quotes_and_line_breaks_can_be_accepted(found, write, tmp_path):
    labels = write("l.csv", 'en,de\n"""A"" shares,\n 30 days","""A""\tAktien"\n')
    accepted = "--accepted", tmp_path / "accepted.tsv"
    assert len(found(labels)) == 1
    found(labels, *accepted, "--accept-all")
    assert found(labels, *accepted) == []


def test_an_approval_settles_wording_but_not_numbers(found, write):
    texts = {"a": "Liabilities\tLiabilities", "b": "Expenses\tExpenses", "c": "Level 1\tStufe 2"}
    labels = write("l.tsv", "id\ten\tde\n" + "".join(f"{k}\t{v}\n" for k, v in texts.items()))
    header = (
        "subject_id\tpredicate_id\tsource_language\ttranslation_language\tsource_value\t"
        "translation_value\ttranslation_status\n"
    )
    rows = [
        f"{name}\trdfs:label\ten\tde\t{pair}\t{'CANDIDATE' if name == 'b' else 'OFFICIAL'}\n"
        for name, pair in texts.items()
    ]
    review = write("review.tsv", header + "".join(rows))
    assert found(labels, "--review", review) == [("untranslated", "b"), ("numbers", "c")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--from fr", r"t.ttl: no labels in 'fr'.*skos:prefLabel \(en 3, de 2\)"),
        ("--only glossary", "needs a glossary"),
        ("--only missing --skip missing", "no check to run"),
        ("--accept-all", "needs a file"),
        ("--accepted none.tsv", "none.tsv: no such file; --accept-all"),
        ("--review none.tsv", "none.tsv: no such file"),
        ("--accepted t.ttl --accept-all", "t.ttl:1: this is no file of accepted findings"),
        ("--accepted typo.tsv", "typo.tsv:2: the check 'mising' is none of missing,"),
        ("--accepted wide.tsv", "wide.tsv:2: no concept"),
        ("--accepted new.xlsx --accept-all", "name it FILE.tsv"),
    ],
)
def test_bad_input_names_its_cause(run, thesaurus, write, monkeypatch, arguments, message):
    write("typo.tsv", "check\tconcept\nmising\tx\n")
    write("wide.tsv", "check\tconcept\nmissing\t\n")
    monkeypatch.chdir(thesaurus.parent)
    with pytest.raises(OntotransError, match=message):
        run("t.ttl", *arguments.split())
    assert thesaurus.read_text("utf-8") == THESAURUS


def test_it_loads_no_model_library(thesaurus):
    script = """import argparse, sys
from ontotrans.cli import check
check.add_arguments(parser := argparse.ArgumentParser())
print(check.run(parser.parse_args()), {"torch", "transformers", "ctranslate2"} & set(sys.modules))
"""
    result = subprocess.run([sys.executable, "-c", script, thesaurus], capture_output=True)
    assert result.stdout.splitlines()[-1] == b"1 set()"


def test_the_published_german_of_nace_passes(found, shared_data):
    assert found(shared_data / "ontologies/monnet/nace.owl") == []


def test_the_terms_beside_a_review_file_are_checked(found, run, thesaurus, write):
    review = write("r.tsv", "subject_id\tpredicate_id\tsource_language\tsource_value\nTotal\n")
    write("r.glossary.de.tsv", "en\tde\ncash\tBargeld\n")
    older = write("terms.tsv", "en\tde\ncash\tKasse\n")
    for more in ([], ["--glossary", older]):
        arguments = thesaurus, "--review", review, "--only", "glossary", *more
        assert found(*arguments) == [("glossary", "cash")]
    assert 'such as "Total"' in run(*arguments)[2]


def test_invented_and_offensive_words_count_only_on_request(run, found, tmp_path):
    path = tmp_path / "words.ttl"
    path.write_text(
        THESAURUS.split(":cash")[0]
        + ':a skos:prefLabel "Affiliation"@en, "Verfildung"@de .\n'
        + ':b skos:prefLabel "Seat"@en, "Arsch"@de .\n'
        + ':c skos:prefLabel "Acme swaps"@en, "Zinsswapgeschäfte von Acme"@de .\n',
        encoding="utf-8",
    )
    assert found(path) == []
    assert found(path, "--also", "invented,offensive") == [("invented", "a"), ("offensive", "b")]
    assert found(path, "--only", "offensive") == [("offensive", "b")]
    with pytest.raises(OntotransError, match="no word list for 'fr'"):
        run(path, "--to", "fr", "--also", "invented")
