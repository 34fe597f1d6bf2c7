import pytest

from ontotrans import InputError
from tests.ontology.graphs import HEAD
from tests.review.files import edit, remarks, rows
from tests.scripted import scripted_translator

BODY = """ex:a rdfs:label "Cash" . ex:b rdfs:label "Tax", "Steuer"@de .
ex:c rdfs:label " Old " ; owl:deprecated true . ex:d rdfs:label "\\"Net\\"\\n\\tCash" ."""
KNOWN = 'ex:x rdfs:label "Cash", "Bargeld"@de . ex:y rdfs:label "Cash", "Geld"@de .'


@pytest.fixture
def review(tmp_path):
    return tmp_path / "review.tsv"


@pytest.fixture
def run(write, review):
    def run(body=BODY, script=None, **options):
        translator = scripted_translator(script or {"Cash": "Kasse"})
        summary = translator.translate_file(write("in.ttl", HEAD + body), review=review, **options)
        return summary.files[0].read_text()

    return run


def test_translated_and_skipped_labels_get_babelon_rows(run, review):
    run()
    cash, old, quoted = rows(review)
    assert 0 < float(cash.pop("translation_confidence")) < 1
    assert cash.pop("comment").startswith("[ontotrans: why: ")
    assert cash == {
        "subject_id": "http://example.org/a",
        "predicate_id": "rdfs:label",
        "source_language": "en",
        "source_value": "Cash",
        "translation_language": "de",
        "translation_value": "Kasse",
        "translation_status": "CANDIDATE",
        "translator": "ontotrans (hybrid 2 with scripted)",
        "translator_expertise": "ALGORITHM",
    }
    assert old["translation_status"] == "NOT_TRANSLATED"
    assert old["comment"] == "[ontotrans: skipped: deprecated]."
    assert quoted["source_value"] == '"Net"\n\tCash'


def test_a_flag_is_explained_in_the_comment(run, review):
    run(BODY + KNOWN)
    assert remarks(rows(review)[0]) == '[ontotrans: the memory also has "Geld"]'


def test_a_rerun_leaves_the_file_as_it_is(run, review):
    output = run()
    before = review.read_bytes()
    run()
    run(output.removeprefix(HEAD))
    assert review.read_bytes() == before


@pytest.mark.parametrize("status", ["OFFICIAL", "UNDER_REVIEW"])
def test_a_persons_row_is_used_and_never_overwritten(run, review, status):
    run()
    edit(review, "Cash", translation_value="Bargeld\x01", translation_status=status, initials="x")
    before = rows(review)[0]
    assert 'ex:a rdfs:label "Bargeld"@de' in run()
    assert rows(review)[0] == before


def test_a_new_candidate_keeps_the_earlier_text_and_the_reviewers_note(run, review):
    run(BODY + KNOWN)
    edit(review, "Cash", comment=rows(review)[0]["comment"] + " ask [x]")
    run(retranslate=True)
    assert rows(review)[0]["translation_value"] == "Kasse"
    assert remarks(rows(review)[0]) == 'ask [x] [ontotrans: was "Bargeld"]'


@pytest.mark.parametrize(("status", "expected"), [("CANDIDATE", "Geld"), ("OFFICIAL", "Kasse")])
def test_our_own_candidate_is_no_memory_until_it_is_approved(run, review, status, expected):
    output = run().removeprefix(HEAD)
    edit(review, "Cash", translation_status=status)
    text = run(output + '\nex:new rdfs:label "Cash" .', {"Cash": "Geld"})
    assert f'ex:new rdfs:label "{expected}"@de' in text
    found = scripted_translator({"Cash": "Geld"}, memory=review).translate_labels(["Cash"])
    assert found[0].text == expected


def test_a_blank_node_keeps_its_id_when_the_file_changes(run, review):
    run('ex:a ex:p [ rdfs:label "Cash" ] .')
    run('[] rdfs:label "Tax" . ex:a ex:p [ rdfs:label "Cash" ] .')
    assert [row["source_value"] for row in rows(review)] == ["Cash", "Tax"]
    assert rows(review)[0]["subject_id"].startswith("_:")


def test_another_kind_of_file_is_not_overwritten(run, review):
    review.write_text("en\tde\n")
    with pytest.raises(InputError, match="no review file"):
        run()
    assert review.read_text() == "en\tde\n"


def test_a_label_that_the_reviewer_overruled_is_no_memory(run, review, write):
    output = run()
    edit(review, "Cash", translation_value="Bargeld", translation_status="OFFICIAL")
    path = write("next.ttl", output + '\nex:new rdfs:label "Cash" .')
    summary = scripted_translator().translate_file(path, review=review)
    assert 'ex:new rdfs:label "Bargeld"@de' in summary.files[0].read_text()
    assert "Kasse" not in summary.files[0].read_text()


def test_a_file_does_not_mix_two_kinds_of_confidence(run, review):
    run()
    old = {"translator": "ontotrans (hybrid with finance-en-de)", "translation_confidence": "0.04"}
    edit(review, "Cash", **old)
    run()
    assert rows(review)[0]["translation_confidence"] == "0.04"
    run(BODY + '\nex:new rdfs:label "Loans" .')
    cash, *_, loans = rows(review)
    assert (cash["translation_value"], cash["translation_confidence"]) == ("Kasse", "")
    assert float(loans["translation_confidence"]) > 0
