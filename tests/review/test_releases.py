"""The review file over several runs, on the original and on our own output."""

import json
import shutil
from pathlib import Path

import pytest
import rdflib

from ontotrans import OntotransError
from ontotrans.options import RunOptions, restored_options
from ontotrans.review.details import read_details
from tests.ontology import taxonomies
from tests.ontology.graphs import HEAD
from tests.review.files import candidate, edit, remarks, row, rows, save, states
from tests.scripted import ScriptedEngine, scripted_translator

BODY = """ex:a rdfs:label "Cash" .
ex:b rdfs:label "Tax" ; rdfs:subClassOf ex:c .
ex:c rdfs:label "Debt" .
"""
FIRST = {"Cash": "Kasse", "Tax": "Steuer", "Debt": "Schuld"}
STORED = Path(__file__).with_name("format-1")


class Project:
    def __init__(self, folder, in_place):
        self.source, self.review = folder / "in.ttl", folder / "review.tsv"
        self.details = folder / "review.details.jsonl"
        self.in_place = in_place
        self.source.write_text(HEAD + BODY)

    def run(self, script=FIRST, glossary=(), engine=None, **options):
        self.engine = engine or ScriptedEngine(script)
        self.summary = scripted_translator(engine=self.engine, glossary=glossary).translate_file(
            self.source, in_place=self.in_place, review=self.review, **options
        )
        graph = rdflib.Graph().parse(self.summary.files[0])
        return sorted(str(o) for o in graph.objects() if getattr(o, "language", "") == "de")

    def release(self, old, new):
        text = self.source.read_text()
        assert old in text
        self.source.write_text(text.replace(old, new))

    def add(self, statements):
        self.source.write_text(self.source.read_text() + statements)

    @property
    def asked(self):
        return {text.removesuffix(".") for text in self.engine.asked}


@pytest.fixture(params=[False, True], ids=["beside", "in place"])
def project(request, tmp_path):
    project = Project(tmp_path, request.param)
    project.run()
    return project


@pytest.fixture
def in_place(tmp_path):
    project = Project(tmp_path, True)
    project.run()
    return project


def test_a_rerun_translates_nothing_and_changes_no_file(project):
    before = project.review.read_bytes(), project.details.read_bytes()
    assert project.run({"Cash": "Geld"}) == ["Kasse", "Schuld", "Steuer"]
    assert project.asked == set()
    assert (project.review.read_bytes(), project.details.read_bytes()) == before
    summary = project.summary
    assert (summary.kept, summary.from_review) == ((3, 0) if project.in_place else (0, 3))


@pytest.mark.parametrize("status", ["CANDIDATE", "UNDER_REVIEW", "OFFICIAL"])
@pytest.mark.parametrize("retranslate", [False, True])
def test_an_edited_row_replaces_the_label_that_we_wrote(project, status, retranslate):
    edit(project.review, "Cash", "Bargeld", status)
    assert project.run(retranslate=retranslate) == ["Bargeld", "Schuld", "Steuer"]
    assert states(project.review)["Cash"] == ("Bargeld", status)


@pytest.mark.parametrize("status", ["UNDER_REVIEW", "OFFICIAL"])
@pytest.mark.parametrize("damage", [None, "{", '{"format": "x", "version": 9}'])
def test_no_decision_depends_on_the_details(project, status, damage):
    edit(project.review, "Cash", "Bargeld", status)
    project.details.write_text(damage) if damage else project.details.unlink()
    assert project.run() == ["Bargeld", "Schuld", "Steuer"]
    assert any("ignored" in notice for notice in project.summary.notices) == bool(damage)
    assert read_details(project.review).rows


def test_only_new_and_changed_labels_are_translated_and_the_diff_is_small(project):
    for source in FIRST:
        edit(project.review, source, status="OFFICIAL")
    before = project.review.read_text().splitlines()
    project.release('"Tax"', '"Income tax"')
    project.release("ex:a ", 'ex:new rdfs:label "Loan" .\nex:a ')
    written = project.run({"Income tax": "Ertragsteuer", "Loan": "Darlehen"})
    assert written == ["Darlehen", "Ertragsteuer", "Kasse", "Schuld"]
    assert project.asked == {"Income tax", "Loan"}
    after = project.review.read_text().splitlines()
    assert [index for index, line in enumerate(after) if line not in before] == [2, 4]
    assert states(project.review)["Income tax"] == ("Ertragsteuer", "CANDIDATE")
    comment = remarks(row(project.review, "Income tax"))
    assert comment.startswith('[ontotrans: source changed from "Tax", approved as "Steuer"')
    assert project.summary.review_rows == {"new": 1, "changed": 1, "removed": 0, "open": 2}


def test_an_approval_outlasts_two_changes_of_the_source_and_is_offered_again(project):
    edit(project.review, "Tax", "Abgabe", "OFFICIAL", comment="asked")
    for old, new in [("Tax", "Duty"), ("Duty", "Levy"), ("Levy", "Tax")]:
        project.release(f'"{old}"', f'"{new}"')
        written = project.run()
        comment = remarks(row(project.review, new))
        assert '"Tax", approved as "Abgabe"' in comment
        assert comment.endswith("] asked")
    assert written == ["Abgabe", "Kasse", "Schuld"]


def test_the_row_of_a_removed_concept_is_kept_and_marked_until_it_returns(project):
    edit(project.review, "Cash", "Bargeld", "OFFICIAL")
    project.release("ex:a ", "ex:gone ")
    project.run()
    assert remarks(rows(project.review)[0]) == "[ontotrans: removed from the ontology]"
    assert rows(project.review)[0]["translation_status"] == "OFFICIAL"
    assert project.summary.review_rows["removed"] == 1
    project.release("ex:gone ", "ex:a ")
    assert "Bargeld" in project.run()
    assert remarks(rows(project.review)[0]) == ""


def test_rows_that_this_run_does_not_look_at_are_not_marked(project):
    project.add('ex:a rdfs:comment "Money at hand" . ex:all rdfs:comment "The whole" .')
    project.run(definitions=True)
    french = candidate("Old", "Vieux", translation_language="fr")
    save(project.review, [*rows(project.review), french])
    before = project.review.read_bytes()
    project.run()
    assert project.review.read_bytes() == before


def test_only_approved_writes_no_other_label_of_ours(project):
    edit(project.review, "Cash", "Bargeld", "OFFICIAL")
    edit(project.review, "Tax", status="UNDER_REVIEW")
    project.add('ex:d rdfs:label "Land", "Grund"@de . ex:e rdfs:label "Loan" .')
    assert project.run({"Loan": "Darlehen"}, only_approved=True) == ["Bargeld", "Grund"]
    summary = project.summary
    assert summary.skipped_by_reason == {"not approved": 3}
    assert summary.found == summary.kept + summary.translated + summary.skipped
    assert states(project.review)["Loan"] == ("Darlehen", "CANDIDATE")


def test_a_published_label_stays_until_its_successor_is_approved(in_place):
    in_place.add('ex:d rdfs:label "Land", "Grund"@de . ex:e rdfs:label "Loan", "Kredit"@de .')
    script = {"Land": "Boden", "Loan": "Kredit"}
    assert in_place.run(script, only_approved=True, retranslate=True) == ["Grund", "Kredit"]
    assert in_place.run(only_approved=True) == ["Grund", "Kredit"]
    edit(in_place.review, "Land", status="OFFICIAL")
    assert in_place.run(only_approved=True) == ["Boden", "Kredit"]


def test_the_last_label_of_a_property_is_marked_as_removed_too(project):
    project.add('ex:a skos:altLabel "Money" .')
    project.run()
    project.release('skos:altLabel "Money"', "a skos:Concept")
    assert project.run() == ["Kasse", "Schuld", "Steuer"]
    assert "removed" in remarks(row(project.review, "Money"))


def test_a_runs_options_hold_in_another_folder(tmp_path, monkeypatch):
    (tmp_path / "old/model").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "old")
    options = RunOptions(glossary=(Path("terms.tsv"),), model="model", finance=False)
    stored = json.loads(json.dumps(options.stored(Path("reviews"))))
    monkeypatch.chdir(tmp_path)
    assert restored_options(stored, Path("new/reviews")) == RunOptions(
        glossary=(Path("new/terms.tsv"),), model=str(tmp_path / "new/model"), finance=False
    )


def test_only_approved_needs_a_review_file(write):
    with pytest.raises(OntotransError, match="needs --review"):
        scripted_translator().translate_file(write("in.ttl", HEAD + BODY), only_approved=True)


def test_a_label_corrected_in_the_ontology_stays_until_its_row_is_approved(in_place):
    in_place.release('"Kasse"', '"Geld"')
    assert "Geld" in in_place.run()
    assert remarks(row(in_place.review, "Cash")) == '[ontotrans: the ontology has "Geld"]'
    assert "1 label(s) in the ontology differ" in in_place.summary.notices[-1]
    edit(in_place.review, "Cash", status="OFFICIAL")
    assert in_place.run() == ["Kasse", "Schuld", "Steuer"]
    assert remarks(row(in_place.review, "Cash")) == ""


def test_a_concept_that_comes_with_both_labels_changed_keeps_them(in_place):
    in_place.release('"Cash"', '"Money"')
    in_place.release('"Kasse"', '"Geld"')
    assert "Geld" in in_place.run()
    assert "removed" in remarks(row(in_place.review, "Cash"))


def test_synonyms_are_followed_one_by_one(project):
    project.add('ex:a skos:altLabel "Money", "Ready funds", "Till" .\n')
    project.run({"Money": "Geld", "Ready funds": "Mittel", "Till": "Lade"})
    edit(project.review, "Money", "Bargeld", "OFFICIAL")
    project.release('"Ready funds"', '"Ready fund"')
    project.release('"Till"', '"Coins"')
    written = project.run({"Ready fund": "Fonds", "Coins": "Münzen"})
    assert written == ["Bargeld", "Fonds", "Kasse", "Münzen", "Schuld", "Steuer"]
    assert project.summary.review_rows == {"new": 1, "changed": 1, "removed": 1, "open": 5}


def test_somebody_elses_synonym_stays_beside_a_corrected_one(in_place):
    in_place.add('ex:a skos:altLabel "Money" .\n')
    in_place.run({"Money": "Geld"})
    in_place.add('ex:a skos:altLabel "Moneten"@de .\n')
    edit(in_place.review, "Money", "Bargeld", "OFFICIAL")
    assert in_place.run() == ["Bargeld", "Kasse", "Moneten", "Schuld", "Steuer"]


def test_a_duplicate_is_not_translated_again_and_returns_when_it_is_none(project):
    project.add('ex:s skos:prefLabel "Stock" ; skos:altLabel "Share" .\n')
    project.run({"Stock": "Aktie", "Share": "Aktie"})
    assert remarks(row(project.review, "Share")) == "[ontotrans: skipped: duplicate]"
    edit(project.review, "Stock", "Vorrat", "OFFICIAL")
    assert {"Aktie", "Vorrat"} <= set(project.run())
    assert project.asked == set()
    assert states(project.review)["Share"] == ("Aktie", "CANDIDATE")


def test_a_new_glossary_term_renews_the_candidates_that_lack_it(project, write):
    edit(project.review, "Debt", status="OFFICIAL")
    glossary = write("terms.tsv", "en\tde\ntax\tAbgabe\ndebt\tKredit\n")
    assert project.run({"Cash": "Geld"}, glossary) == ["Abgabe", "Kasse", "Schuld"]
    assert remarks(row(project.review, "Tax")) == '[ontotrans: was "Steuer"]'


def test_the_reviewers_own_terms_are_read_with_the_review_file_and_win(project, write):
    write("review.glossary.de.tsv", "en\tde\ntax\tAbgabe\n")
    assert "Abgabe" in project.run(glossary=write("terms.tsv", "en\tde\ntax\tSteuer\n"))


def test_what_is_decided_while_the_engine_runs_counts(project):
    class Slow(ScriptedEngine):
        def translate(self, texts, progress):
            edit(project.review, "Cash", "Bargeld", "OFFICIAL")
            return super().translate(texts, progress)

    project.add('ex:new rdfs:label "Loan" .')
    assert project.run(engine=Slow({"Loan": "Kredit"})) == ["Bargeld", "Kredit", "Schuld", "Steuer"]
    assert states(project.review)["Cash"] == ("Bargeld", "OFFICIAL")


def test_a_mistyped_status_is_reported(project):
    edit(project.review, "Cash", status="OFICIAL")
    project.run()
    assert "unknown status, such as 'OFICIAL'" in project.summary.notices[-1]


def test_another_projects_file_with_curies_is_used_and_keeps_its_columns(tmp_path):
    project = Project(tmp_path, False)
    project.source.write_text(
        HEAD + '<http://purl.obolibrary.org/obo/XO_01> rdfs:label "Cash" ;\n'
        '  <http://purl.obolibrary.org/obo/IAO_0000115> "Money at hand" .\n'
        'ex:b rdfs:label "Tax" .'
    )
    theirs = (
        b"source_language\ttranslation_language\tsubject_id\tpredicate_id\tsource_value\t"
        b"translation_value\ttranslation_status\tsource_version\r\n"
        b'en\tde\tXO:01\trdfs:label\tCash\t"Bargeld"\tOFFICIAL\tv1\r\n'
        b"en\tde\tXO:01\tIAO:0000115\tMoney at hand\tGreifbares Geld\tCANDIDATE\tv1\r\n"
        b"en\tde\tex:b\trdfs:label\tTax\tAbgabe\tOFFICIAL\r\n"
    )
    project.review.write_bytes(theirs)
    assert project.run(definitions=True) == ["Abgabe", "Bargeld", "Greifbares Geld"]
    assert project.review.read_bytes() == theirs.replace(b"OFFICIAL\r", b"OFFICIAL\t\r")
    project.add('ex:c rdfs:label "Debt" .')
    project.run(definitions=True)
    assert [each["source_version"] for each in rows(project.review)] == ["v1", "v1", "", ""]


def test_the_details_have_hierarchy_candidates_and_portable_options(tmp_path, write):
    project = Project(tmp_path, False)
    project.run({"Tax": ["Steuer", "Abgabe"]}, write("terms/g.tsv", "en\tde\nloan\tKredit\n"))
    head, _, tax, _ = map(json.loads, project.details.read_text().splitlines())
    assert head["runs"]["de"]["glossary"] == ["terms/g.tsv"]
    assert (tax["path"], tax["alternatives"]) == (["Debt"], ["Abgabe"])


@pytest.mark.parametrize("renames", [1, 2])
def test_a_run_that_is_killed_between_two_files_loses_no_row(project, monkeypatch, renames):
    project.release('"Tax"', '"Income tax"')
    project.add('ex:new rdfs:label "Loan" .')
    script = {"Cash": "Geld", "Income tax": "Ertragsteuer", "Loan": "Darlehen", "Debt": "Schuld"}
    replace, done = Path.replace, []

    def replace_or_die(temporary, target):
        if len(done) == renames:
            raise SystemExit
        done.append(replace(temporary, target).name)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", replace_or_die)
        project.run(script, retranslate=True)
    assert done == ["review.details.jsonl", "review.tsv"][:renames]
    assert project.run(script, retranslate=True) == sorted(script.values())
    assert states(project.review) == {x: (text, "CANDIDATE") for x, text in script.items()}
    details = read_details(project.review)
    assert sorted(its.proposed[-1] for its in details.rows.values()) == sorted(script.values())


def test_files_of_format_1_still_open(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    project = Project(tmp_path, True)
    project.add('ex:a rdfs:label "Kasse"@de .')
    assert project.run() == ["Bargeld", "Schuld", "Steuer"]
    assert not any("ignored" in notice for notice in project.summary.notices)
    assert remarks(row(project.review, "Loan")) == "[ontotrans: removed from the ontology]"


def test_a_correction_reaches_the_linkbase_of_an_earlier_run(write, tmp_path):
    def release(cash):
        texts = {"Assets": "Assets", "Cash": cash}
        links = (taxonomies.labelled(c, taxonomies.resource(t, "l")) for c, t in texts.items())
        write("lab/en.xml", taxonomies.linkbase(*links))
        summary = translator.translate_file(schema, review=review)
        errors, labels = taxonomies.arelle_view(summary.files[0])
        assert errors == []
        return [text for concept, _, text in labels if concept in texts]

    schema, review = write("t.xsd", taxonomies.schema("lab/en.xml")), tmp_path / "review.tsv"
    translator = scripted_translator({"Assets": "Vermögen", "Cash": "Kasse", "Money": "Geld"})
    assert release("Cash") == ["Vermögen", "Kasse"]
    edit(review, "Assets", "Aktiva", "OFFICIAL")
    assert release("Money") == ["Aktiva", "Geld"]


def test_a_correction_reaches_a_label_list(write, tmp_path):
    labels, review = write("labels.csv", "id,en\n1,Cash\n2,Tax\n"), tmp_path / "review.tsv"
    translator = scripted_translator(FIRST)
    translator.translate_file(labels, in_place=True, review=review)
    edit(review, "Cash", "Bargeld", "OFFICIAL")
    translator.translate_file(labels, in_place=True, review=review, only_approved=True)
    assert labels.read_text() == "id,en,de\n1,Cash,Bargeld\n2,Tax,\n"


def test_a_line_that_is_about_no_label_is_reported_and_left_as_it_is(project):
    project.review.write_text(project.review.read_text() + "Total\t\t\t3\n")
    project.run()
    assert 'are ignored, such as "Total 3"' in project.summary.notices[-1]
    assert project.summary.review_rows == {"new": 0, "changed": 0, "removed": 0, "open": 3}
    assert remarks(rows(project.review)[-1]) == ""


def test_two_decisions_on_one_label_are_reported(project):
    edit(project.review, "Cash", "Bargeld", "OFFICIAL")
    again = row(project.review, "Cash") | {"translation_value": "Geld"}
    save(project.review, [*rows(project.review), again])
    project.run()
    assert 'several reviewed rows that differ, such as "Cash"' in project.summary.notices[-1]


@pytest.mark.parametrize("swiss", ["Kassa", "Kasse"])
def test_german_and_swiss_german_leave_each_other_alone(tmp_path, swiss):
    project = Project(tmp_path, True)
    project.source.write_text(HEAD + 'ex:a skos:prefLabel "Cash" .')
    project.run()
    translator = scripted_translator({"Cash": swiss}, target="de-CH")
    translator.translate_file(project.source, in_place=True, review=project.review)
    assert project.run() == ["Kasse"]
    assert project.run(only_approved=True) == []
    german, other = rows(project.review)
    german |= {"translation_value": "Bargeld", "translation_status": "OFFICIAL"}
    save(project.review, [german, other])
    assert project.run() == ["Bargeld"]
    assert f'"{swiss}"@de-CH' in project.source.read_text()


def test_a_run_from_another_language_resets_no_approval(tmp_path):
    project = Project(tmp_path, False)
    project.add('ex:a rdfs:label "Caisse"@fr .')
    project.source.write_text(project.source.read_text().replace('"Cash"', '"Cash"@en'))
    project.run()
    edit(project.review, "Cash", "Bargeld", "OFFICIAL")
    before = rows(project.review)
    scripted_translator(source="fr").translate_file(project.source, review=project.review)
    assert rows(project.review)[:3] == before


def test_rows_with_no_language_get_that_of_the_run_that_fills_them(tmp_path):
    project = Project(tmp_path, False)
    header = "subject_id\tpredicate_id\tsource_language\tsource_value\n"
    project.review.write_text(header + "ex:a\trdfs:label\ten\tCash\n")
    project.run()
    french = scripted_translator({"Cash": "Caisse"}, target="fr")
    [output, _] = french.translate_file(project.source, review=project.review).files
    assert '"Caisse"@fr' in output.read_text()


def test_a_changed_synonym_comes_back_beside_somebody_elses(in_place):
    in_place.add('ex:a skos:altLabel "Ready funds", "Till" .\n')
    in_place.run({"Ready funds": "Mittel", "Till": "Lade"})
    in_place.add('ex:a skos:altLabel "Moneten"@de .\n')
    in_place.release('"Ready funds"', '"Ready fund"')
    assert {"Fonds", "Lade", "Moneten"} <= set(in_place.run({"Ready fund": "Fonds"}))
    assert in_place.summary.review_rows["changed"] == 1


def test_a_blank_node_keeps_its_rows_when_its_statements_change(project):
    project.add('[] skos:prefLabel "Stock" ; skos:altLabel "Goods" .\n')
    project.run({"Stock": "Aktie", "Goods": "Waren"})
    edit(project.review, "Stock", "Vorrat", "OFFICIAL")
    project.release('"Goods"', '"Goods held"')
    assert {"Vorrat", "Bestand"} <= set(written := project.run({"Goods held": "Bestand"}))
    assert not {"Aktie", "Waren"} & set(written)
    assert project.summary.review_rows == {"new": 0, "changed": 1, "removed": 0, "open": 4}
    assert states(project.review)["Stock"] == ("Vorrat", "OFFICIAL")


def test_a_blank_node_is_known_by_the_label_that_we_gave_it(in_place):
    in_place.add('[] rdfs:label "Stock" .\n')
    in_place.run({"Stock": "Aktie"})
    in_place.release('"Stock"', '"Goods"')
    assert in_place.run({"Goods": "Waren"}) == ["Kasse", "Schuld", "Steuer", "Waren"]


def test_no_approval_goes_to_one_of_two_blank_nodes_that_fit(project):
    project.add('ex:a ex:has [ rdfs:label "Other" ] .\n')
    project.run()
    edit(project.review, "Other", "Sonstige", "OFFICIAL")
    project.release("ex:a ex:has", 'ex:b ex:has [ rdfs:label "Other" ] . ex:c ex:has')
    project.run()
    assert project.summary.review_rows["removed"] == 1


def test_an_approved_label_outlasts_the_deprecation_of_its_concept(project):
    edit(project.review, "Cash", "Bargeld", "OFFICIAL")
    project.add("ex:a owl:deprecated true . ex:b owl:deprecated true .")
    assert project.run(only_approved=True) == ["Bargeld"]


def test_approved_rows_that_are_not_written_are_reported(tmp_path):
    project = Project(tmp_path, False)
    project.add('ex:a rdfs:comment "At hand" . ex:d rdfs:label "Color"@en, "Colour"@en-GB .')
    project.run(definitions=True)
    for source in ("At hand", "Colour"):
        edit(project.review, source, "Gut", "OFFICIAL")
    assert project.run(only_approved=True) == []
    unread, variant = project.summary.notices
    assert "such as rdfs:comment; see --definitions" in unread
    assert "regional variant" in variant


def test_a_label_in_the_ontology_is_not_overwritten_in_silence(in_place):
    edit(in_place.review, "Cash", "Bargeld", "OFFICIAL")
    in_place.run()
    assert in_place.summary.notices == ()
    in_place.release('"Bargeld"', '"Geld"')
    assert "Bargeld" in in_place.run()
    assert 'gave way to reviewed rows, such as "Geld"' in in_place.summary.notices[-1]


def test_a_repeated_label_of_a_list_is_known_by_its_parent(write, tmp_path):
    review, translator = tmp_path / "review.tsv", scripted_translator({"Other": "Andere"})
    labels = write("labels.csv", "en,parent\nOther,Tax\nOther,Debt\n")
    translator.translate_file(labels, review=review)
    first, second = rows(review)
    save(review, [first | {"translation_value": "Rest", "translation_status": "OFFICIAL"}, second])
    labels.write_text("en,parent\nOther,Cash\nOther,Tax\nOther,Debt\n")
    output = translator.translate_file(labels, review=review, only_approved=True).files[0]
    assert output.read_text() == "en,parent,de\nOther,Cash,\nOther,Tax,Rest\nOther,Debt,\n"
