import unicodedata

import pytest

from tests.ontology.graphs import HEAD
from tests.review.files import candidate, rows, save
from tests.scripted import scripted_translator


def approved(subject, text):
    return candidate("Cash", text, subject_id=subject, translation_status="OFFICIAL")


@pytest.mark.parametrize("name", ["http://example.org/Gebühr", "ex:Gebühr"])
@pytest.mark.parametrize(("in_ontology", "in_review"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_row_finds_its_concept_in_any_normal_form(write, tmp_path, name, in_ontology, in_review):
    body = unicodedata.normalize(in_ontology, 'ex:Gebühr rdfs:label "Cash" .')
    review = save(tmp_path / "r.tsv", [approved(unicodedata.normalize(in_review, name), "Geld")])
    summary = scripted_translator().translate_file(write("in.ttl", HEAD + body), review=review)
    assert (summary.from_review, summary.review_rows["removed"], len(rows(review))) == (1, 0, 1)


def test_iris_that_differ_only_in_normal_form_keep_their_own_rows(write, tmp_path):
    texts = {"http://example.org/\u00fc": "Geld", "http://example.org/u\u0308": "Kasse"}
    review = save(tmp_path / "r.tsv", [approved(*entry) for entry in texts.items()])
    source = write("in.ttl", HEAD + "".join(f'<{iri}> rdfs:label "Cash" .\n' for iri in texts))
    [output, _] = scripted_translator().translate_file(source, review=review).files
    for iri, text in texts.items():
        assert f'<{iri}> rdfs:label "{text}"@de' in output.read_text("utf-8")
