import openpyxl
import pytest

from ontotrans.cli.main import main
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.influence import Lessons, Reach, most_useful
from tests.ontology.graphs import HEAD
from tests.review.files import candidate, edit, states
from tests.scripted import ENGLISH, scripted_translator

KINDS = ["Tax", "Loan", "Fee", "Rent", "Wage", "Fuel", "Food"]
LABELS = ["Cash", *(f"{kind} provisions" for kind in KINDS)]


def signed(source, text="x"):
    return ReviewRow(candidate(source, text, translation_status="OFFICIAL"))


@pytest.mark.parametrize(
    ("source", "path", "expected"),
    [
        ("Provision for taxes", (), True),
        ("of which secured", ("Provisions for loans",), True),
        ("Reserves for risks", ("Liabilities",), False),
    ],
)
def test_a_label_bears_on_its_children_and_on_those_with_its_words(source, path, expected):
    assert Reach(["Provisions for loans"], ENGLISH).includes(source, path) is expected
    assert bool(Lessons([signed("Provisions for loans")], ENGLISH).digest(source, path)) is expected


def test_a_marker_teaches_once_for_each_translation():
    rows = [signed("Tax [Total]", "a [Summe]"), signed("Fees [Total]", "b [Summe]")]
    rows.append(signed("Rent [Total]", "c [Gesamt]"))
    none, one, two, three = (
        Lessons(rows[:n], ENGLISH).digest("Cash [Total]", ()) for n in range(4)
    )
    assert none != one == two != three


def test_the_most_useful_label_has_frequent_phrases_that_nothing_has_taught():
    sources = ["Cash", "Net debt", "Gross debt", "Tax assets", "Deferred tax assets"]
    sources += ["Deferred tax rate", "Debt ratio"]
    rows = {source: ReviewRow(candidate(source, "x")) for source in sources}
    order = list(most_useful(rows, ENGLISH))
    assert (order[:2], order[-1]) == (["Deferred tax assets", "Net debt"], "Cash")
    rows["other"] = signed("All deferred tax assets")
    assert next(most_useful(rows, ENGLISH)) == "Net debt"


@pytest.fixture
def translate(write, tmp_path):
    body = "".join(f'ex:c{n} rdfs:label "{label}" .' for n, label in enumerate(LABELS))
    body += 'ex:c1 <http://www.w3.org/2004/02/skos/core#definition> "What is owed"@en .'
    path, review = write("in.ttl", HEAD + body), tmp_path / "review.tsv"
    return lambda script=None, **options: scripted_translator(script).translate_file(
        path, review=review, **options
    )


def test_candidates_stand_until_refresh_and_the_summary_says_when_it_pays(translate, tmp_path):
    review = tmp_path / "review.tsv"
    assert translate().notices == ()
    edit(review, "Tax provisions", "Steuerrückstellungen", "OFFICIAL")
    edit(review, "Loan provisions", "Von Hand")
    before = states(review)
    script = {f"{kind} provisions": f"{kind}rückstellungen" for kind in KINDS}
    [notice] = translate(script).notices
    assert notice.startswith("5 candidates are older") and states(review) == before
    assert translate(script, refresh=True).notices == ()
    assert [source for source in LABELS if states(review)[source] != before[source]] == LABELS[3:]


def test_the_most_useful_rows_go_out_with_definition_and_confidence(translate, tmp_path):
    translate()
    review, job = tmp_path / "review.tsv", tmp_path / "job.xlsx"
    edit(review, "Tax provisions", translation_confidence="0.62")
    assert main(["export", str(review), "-o", str(job), "--most-useful", "2"]) == 0
    header, *lines = openpyxl.load_workbook(job).active.values
    first, second = (dict(zip(header, line, strict=True)) for line in lines)
    assert (first["Definition"], first["Confidence"]) == ("What is owed", "62%")
    assert second["Source (en)"] == "Loan provisions"
