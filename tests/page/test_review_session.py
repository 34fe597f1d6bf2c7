from pathlib import Path

import pytest

from ontotrans.page.messages import Message
from ontotrans.page.options import Overrides
from ontotrans.page.review_session import ReviewSession
from ontotrans.page.workspace import Workspace
from ontotrans.review.store import ConflictError
from tests.ontology.graphs import HEAD
from tests.review.files import candidate, edit, make, rows, save, states
from tests.scripted import scripted_translator

BODY = """ex:a rdfs:label "Tax provisions" ; rdfs:subClassOf ex:d .
ex:b rdfs:label "Other provisions" ; rdfs:subClassOf ex:d .
ex:c rdfs:label "Provisions for loans" ; rdfs:subClassOf ex:d .
ex:d rdfs:label "Liabilities" . ex:e rdfs:label "Loan provision" ."""
SCRIPT = {
    "Tax provisions": "Steuerliche Bestimmungen",
    "Other provisions": "Sonstige Bestimmungen",
    "Provisions for loans": "Bestimmungen für Kredite",
    "Loan provision": "Kreditbestimmung",
}
PHRASE_MODEL = Path(__file__).parents[1] / "engines/phrase/format-1/model"
TINY_ENGINE = {"engine": "phrase", "phrase_model": PHRASE_MODEL}
ENTRY = {"source": "provision", "target": "Rückstellung"}


class Client:
    def __init__(self, path, **options):
        self.calls = ReviewSession(Workspace(path, None, Overrides(**options)), "tester").calls

    def __call__(self, name, **fields):
        return self.calls[name](Message(fields))

    def cards(self, view="all", search="", order="file"):
        ids = self("list", view=view, search=search, order=order)["ids"]
        cards = self("rows", ids=ids)["cards"]
        return {"".join(piece[0] for piece in card["source"]): card for card in cards}

    def decide(self, source, action, text=""):
        card = self.cards()[source]
        return self("decide", action=action, text=text, rows={card["id"]: card["revision"]})

    def teach(self, **entry):
        previews = self("preview", ids=self("lesson", **entry)["ids"], **entry)["previews"]
        return self("teach", rows={p["id"]: p["revision"] for p in previews}, **entry)


@pytest.fixture
def review(tmp_path):
    return tmp_path / "review.tsv"


@pytest.fixture
def translate(write, review):
    def translate(glossary=()):
        translator = scripted_translator(SCRIPT, glossary=glossary)
        return translator.translate_file(write("in.ttl", HEAD + BODY), review=review)

    return translate


def test_doubtful_labels_come_first(review):
    changed = '[ontotrans: source changed from "Old"]'
    records = [
        candidate("approved", "x", translation_status="OFFICIAL", translation_confidence="0.01"),
        candidate("remembered", "x", translator="ontotrans (memory)"),
        candidate("plain", "x"),
        candidate("flagged", "x", comment="[ontotrans: a word is repeated]"),
        candidate("sure", "x", translation_confidence="0,99"),
        candidate("unsure", "x", translation_confidence="0.05"),
        candidate("changed", "x", comment=changed),
        candidate("empty", "NOT_TRANSLATED", translation_status="NOT_TRANSLATED"),
    ]
    order = ["changed", "empty", "unsure", "flagged", "plain", "remembered", "sure", "approved"]
    assert list(Client(save(review, records)).cards(order="doubt")) == order


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("KREDIT loan", ["Provisions for loans", "Loan provision"]),
        ('"loan prov"', ["Loan provision"]),
        ("liabilities", ["Liabilities"]),
        ("in:liabilities tax", ["Tax provisions"]),
        ("id:org/e", ["Loan provision"]),
        ("from:memory", []),
    ],
)
def test_search(translate, review, search, expected):
    translate()
    assert list(Client(review).cards(search=search)) == expected


def test_a_card_has_its_place_its_siblings_and_its_terms_marked(translate, review, write):
    translate()
    edit(review, "Other provisions", "Maßgebliche Rückstellungen")
    glossary = write("terms.tsv", "en\tde\nprovision\tRückstellung\nother\tsonstige\n")
    card = Client(review, glossary=(glossary,)).cards()["Other provisions"]
    assert [piece[:2] for piece in card["source"] if piece[1]] == [
        ("Other", "missing"),
        ("provisions", "glossary"),
    ]
    assert [piece[0] for piece in card["translation"]] == ["Maßgebliche ", "Rückstellungen"]
    assert (card["path"], card["origin"]) == (("Liabilities",), "edited in the file")
    assert [sibling[0] for sibling in card["siblings"]] == [
        "Tax provisions",
        "Provisions for loans",
    ]


def test_undo_restores_the_bytes_but_never_over_a_later_change(translate, review):
    translate()
    before, client = review.read_bytes(), Client(review)
    first = client.decide("Liabilities", "edit", "Schulden")["step"]
    second = client.decide("Liabilities", "note", "see § 266")["step"]
    with pytest.raises(ConflictError):
        client("undo", step=first)
    client("undo", step=second)
    client("undo", step=first)
    assert review.read_bytes() == before


def test_a_correction_suggests_its_term(translate, review):
    translate()
    client = Client(review)
    client.decide("Other provisions", "edit", "Sonstige Rückstellungen")
    client.decide("Liabilities", "edit", "Schulden")
    guesses = [client("guess", id=card["id"]) for card in client.cards("approved").values()]
    assert [(guess["source"], guess["target"]) for guess in guesses] == [
        ("provisions", "Rückstellungen"),
        ("Liabilities", "Schulden"),
    ]


def test_an_entry_changes_only_unreviewed_labels_and_undo_takes_all_back(translate, review):
    translate()
    edit(review, "Tax provisions", status="OFFICIAL")
    edit(review, "Other provisions", "Von Hand")
    before, client = states(review), Client(review, **TINY_ENGINE)
    assert client("lesson", **ENTRY)["reviewed"] == 2
    step = client.teach(**ENTRY)["step"]
    changed = {source: state for source, state in states(review).items() if state != before[source]}
    assert list(changed) == ["Provisions for loans", "Loan provision"]
    assert all("ückstellung" in text and status == "CANDIDATE" for text, status in changed.values())
    assert client.cards()["Loan provision"]["origin"] == "machine: model"
    assert Client(review).cards()["Loan provision"]["origin"] == "machine: model"
    own = review.with_name("review.glossary.de.tsv")
    assert own.read_text("utf-8") == "en\tde\nprovision\tRückstellung\n"
    client("undo", step=step)
    assert states(review) == before
    assert not own.exists()


def test_a_row_that_was_decided_since_the_preview_stops_the_entry(translate, review):
    translate()
    client = Client(review, **TINY_ENGINE)
    previews = client("preview", ids=client("lesson", **ENTRY)["ids"], **ENTRY)["previews"]
    client.decide("Tax provisions", "accept")
    with pytest.raises(ConflictError):
        client("teach", rows={p["id"]: p["revision"] for p in previews}, **ENTRY)
    assert not review.with_name("review.glossary.de.tsv").exists()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("g.tsv", "en\tde\nloan\tKredit", "en\tde\nloan\tKredit\nprovision\tRückstellung\n"),
        ("g.csv", "Deutsch;by;English\r\n", "Deutsch;by;English\r\nRückstellung;;provision\r\n"),
        ("g.csv", "'en','de'\n'a','b'\n", "'en','de'\n'a','b'\n'provision','Rückstellung'\n"),
        ("g.csv", 'en,de,by\n"Provision",Regel,x\n', 'en,de,by\n"Provision",Rückstellung,x\n'),
    ],
)
def test_an_entry_goes_into_the_runs_glossary_in_its_layout(
    translate, review, write, name, old, new
):
    glossary = write(name, old)
    translate(glossary)
    Client(review)("teach", rows={}, **ENTRY)
    assert glossary.read_bytes() == new.encode()


def test_an_entry_overrides_a_glossary_that_cannot_take_it(translate, review, write):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    pair = variant("en", "provision") + variant("de", "Bestimmung")
    glossary = write("g.tmx", f"<tmx><body><tu>{pair}</tu></body></tmx>")
    translate(glossary)
    client = Client(review)
    assert client("lesson", **ENTRY)["replaced"] == ("Bestimmung",)
    client("teach", rows={}, **ENTRY)
    translate(glossary)
    assert "ückstellung" in states(review)["Loan provision"][0]


def test_a_glossary_that_is_gone_is_a_notice(translate, review, write):
    translate(glossary := write("g.tsv", "en\tde\nloan\tKredit\n"))
    glossary.unlink()
    assert "g.tsv: the run used this file" in Client(review)("state")["state"]["notices"][0]


def test_another_projects_file_opens_and_keeps_its_columns(write):
    head = "source_version\tsubject_id\tpredicate_id\tsource_language\tsource_value"
    review = write("theirs.tsv", f"{head}\nv1\tXO:1\trdfs:label\ten\tCash\nv2\tXO:2\tp\ten\tTax\n")
    Client(review).decide("Cash", "edit", "Kasse")
    assert [row["source_version"] for row in rows(review)] == ["v1", "v2"]
    assert states(review) == {"Cash": ("Kasse", "OFFICIAL"), "Tax": ("", "")}


def test_fifty_thousand_rows_are_listed_searched_and_decided(review):
    client = Client(make(review, {f"Label {n}": f"Text {n}" for n in range(50_000)}))
    [card] = client.cards(search='"label 49999"').values()
    answer = client("decide", action="accept", rows={card["id"]: card["revision"]})
    assert answer["state"]["counts"]["open"] == 49_999
