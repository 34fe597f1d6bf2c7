"""No text is left out in silence, and no edit is overwritten."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from ontotrans import OutputError
from ontotrans.project import run
from tests.ontology import taxonomies
from tests.project.modules import REVIEW, SCRIPT, german, module, project, translate
from tests.review.files import candidate, edit, rows, save, states
from tests.scripted import ScriptedEngine, scripted_translator

PREFIXES = """@prefix dct: <http://purl.org/dc/terms/> . @prefix s: <http://www.w3.org/ns/shacl#> .
@prefix o: <http://www.geneontology.org/formats/oboInOwl#> .
"""
LATER_LABELS = [
    ('ex:s a skos:ConceptScheme ; dct:title "Invoice"@en .', "dct:title"),
    ('ex:a s:property [ s:name "Invoice"@en ] .', "sh:name"),
    ('ex:a o:hasExactSynonym "Invoice", "Cash" .', "oboInOwl:hasExactSynonym"),
]


@dataclass
class InterruptedEngine(ScriptedEngine):
    """Something else happens while it translates for the first time."""

    meanwhile: object = None

    def translate(self, texts, progress):
        action, self.meanwhile = self.meanwhile, None
        if action:
            action()
        return super().translate(texts, progress)


@pytest.mark.parametrize(("body", "name"), LATER_LABELS)
def test_scheme_titles_shape_names_and_exact_synonyms_are_labels(body, name):
    source = module("in.ttl", PREFIXES + 'ex:a rdfs:label "Cash" .' + body)
    assert translate(source).left_out == ()
    assert german("in.de.ttl") == ["Kasse", "Rechnung"]
    assert translate(source, properties=[name]).notices == ()


@pytest.mark.parametrize(("body", "name"), LATER_LABELS[:2])
def test_check_asks_for_those_only_on_request(command, body, name):
    module("in.ttl", PREFIXES + 'ex:a rdfs:label "Cash", "Kasse"@de .' + body)
    assert command("check in.ttl")[0] == 0
    assert "[missing]" in command(f"check in.ttl --property {name}")[1]


def test_the_summary_counts_other_text_and_its_options_take_it(command):
    body = """ex:a rdfs:label "Cash" ; skos:definition "Notes and coins." ; ex:note "Tax"@en ;
    dct:title "Loan" ; dct:creator "Ann Smith" ; ex:code "X-12" ; ex:hint "Money"@en, "Geld"@de ."""
    found = translate(module("in.ttl", PREFIXES + body)).left_out
    assert [tuple(each.values()) for each in found] == [
        ("skos:definition", 1, "--definitions"),
        ("ex:note", 1, "--property ex:note"),
        ("dcterms:title", 1, "--property dcterms:title"),
    ]
    summary = translate("in.ttl", definitions=True, properties=["ex:note", "dcterms:title"])
    assert (summary.translated, summary.left_out) == (4, ())
    module("in.ttl", 'ex:a rdfs:label "Cash", "Kasse"@de ; rdfs:comment "Notes and coins." .')
    told = command("translate-ontology in.ttl")[2]
    assert "Not translated: 1 rdfs:comment (add --definitions)" in told


@pytest.mark.parametrize("language", ["deu", "ger", "German", "de_DE", "DE"])
def test_an_approved_row_counts_however_it_spells_its_language(language):
    languages = {"translation_language": language, "source_language": "eng"}
    save(REVIEW, [candidate("Cash", "Barmittel", translation_status="OFFICIAL", **languages)])
    translate(module("in.ttl", 'ex:Cash rdfs:label "Cash" .'), review=REVIEW, only_approved=True)
    assert german("in.de.ttl") == ["Barmittel"]
    assert [each["translation_language"] for each in rows(REVIEW)] == [language]


@pytest.fixture
def schema(write):
    texts = [taxonomies.resource("Cash", "l"), taxonomies.resource("Coins.", "l", "documentation")]
    write("lab/en.xml", taxonomies.linkbase(taxonomies.labelled("Cash", *texts)))
    return write("t.xsd", taxonomies.schema("lab/en.xml"))


def test_an_xbrl_rerun_says_that_a_new_glossary_is_not_applied(schema, write):
    assert translate(schema).left_out[0]["option"] == "--definitions"
    translator = scripted_translator(SCRIPT, glossary=write("g.tsv", "en\tde\ncash\tBarmittel\n"))
    [notice] = translator.translate_file(schema).notices
    assert 'not applied to 1 label(s) that were translated before, such as "Kasse"' in notice
    assert translator.translate_file(schema, retranslate=True).notices == ()


@pytest.mark.parametrize("source", ["onto", "onto/core.ttl"])
def test_an_edit_that_is_saved_during_a_run_in_place_stays(source):
    core = project() / "core.ttl"
    added = 'ex:loan rdfs:label "Loan" .\n'
    engine = InterruptedEngine(SCRIPT, meanwhile=lambda: core.write_text(core.read_text() + added))
    summary = translate(source, in_place=True, review=REVIEW, engine=engine)
    assert german(core) == ["Darlehen", "Kasse", "Schuld"]
    assert "was changed during the run" in summary.notices[0]
    assert "Loan" in states(REVIEW)


def test_two_runs_for_different_languages_both_keep_their_labels():
    source = module("in.ttl", 'ex:a rdfs:label "Cash" .')
    french = scripted_translator({"Cash": "Caisse"}, target="fr")
    engine = InterruptedEngine(
        SCRIPT, meanwhile=lambda: french.translate_file(source, in_place=True)
    )
    translate(source, in_place=True, engine=engine)
    assert (german(source), german(source, "fr")) == (["Kasse"], ["Caisse"])


def test_a_correction_in_an_earlier_linkbase_stays(schema):
    translate(schema)
    ours = Path("en.de.xml")

    def correct():
        ours.write_text(ours.read_text().replace("Kasse", "Bargeld"))

    translate(schema, definitions=True, engine=InterruptedEngine(SCRIPT, meanwhile=correct))
    assert ">Bargeld<" in ours.read_text()


def test_a_file_that_changes_at_the_last_moment_is_not_replaced(monkeypatch):
    source = module("in.ttl", 'ex:a rdfs:label "Cash" .')
    translate(source, review=REVIEW)
    write_files, edits = run.write_files, iter(["Bargeld"])

    def write_after_an_editor(contents, reads):
        if text := next(edits, None):
            edit(REVIEW, "Cash", text, "OFFICIAL")
        write_files(contents, reads)

    monkeypatch.setattr(run, "write_files", write_after_an_editor)
    translate(source, review=REVIEW)
    assert german("in.de.ttl") == ["Bargeld"]


def test_a_file_that_never_stops_changing_ends_the_run(monkeypatch):
    source, write_files = module("in.ttl", 'ex:a rdfs:label "Cash" .'), run.write_files

    def write_after_an_editor(contents, reads):
        source.write_text(source.read_text() + "# more\n")
        write_files(contents, reads)

    monkeypatch.setattr(run, "write_files", write_after_an_editor)
    with pytest.raises(OutputError, match=r"in\.ttl: another program changed it"):
        translate(source, in_place=True, review=REVIEW)
    assert (german(source), REVIEW.exists()) == ([], False)
