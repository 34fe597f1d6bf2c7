"""What decisions teach the labels that nobody has reviewed."""

import threading
import time

import pytest
from playwright.sync_api import expect

from ontotrans.page.options import Overrides
from ontotrans.page.review_session import ReviewSession
from ontotrans.page.teaching import Retranslator
from ontotrans.page.workspace import Workspace
from ontotrans.review.details import details_path
from tests.ontology.graphs import HEAD
from tests.page.keys import correct, listed, press, saved
from tests.page.test_review_session import Client
from tests.review.files import edit, make, row, states
from tests.scripted import HintedEngine, scripted_translator

KINDS = ["Tax", "Loan", "Fee", "Rent", "Wage", "Fuel"]
WITH_TERM = [f"{kind} provisions" for kind in KINDS]
LABELS = ["Provisions", *WITH_TERM, "Cash"]
RIGHT = "Rückstellungen"


@pytest.fixture
def review(tmp_path):
    return tmp_path / "review.tsv"


@pytest.fixture
def translate(write, review):
    def translate(labels=LABELS, more=""):
        body = "".join(f'ex:c{n} rdfs:label "{label}" .' for n, label in enumerate(labels))
        path = write("in.ttl", HEAD + body + more)
        return scripted_translator(engine=HintedEngine()).translate_file(path, review=review)

    return translate


def session_for(review, model=None):
    space = Workspace(review, None, Overrides())
    return ReviewSession(space, "tester", Retranslator(space.pair, model=model or HintedEngine()))


class Reviewer(Client):
    """Learning takes place when the test says so."""

    def __init__(self, review, model=None):
        session = session_for(review, model)
        self.calls, self.learn = session.calls, session.learner.learn


def corrected(review):
    return [source for source, (text, _) in states(review).items() if RIGHT.lower() in text.lower()]


def test_a_correction_reaches_the_untouched_labels_that_it_bears_on(translate, review):
    translate()
    edit(review, "Tax provisions", "Von Hand")
    client = Reviewer(review)
    client.decide("Loan provisions", "hold")
    client.decide("Fee provisions", "note", "ask")
    assert client.learn() == 0
    client.decide("Provisions", "edit", RIGHT)
    assert (client.learn(), client.learn()) == (3, 0)
    assert corrected(review) == ["Provisions", *WITH_TERM[3:]]
    state = client("state")["state"]
    assert state["learning"]["effect"] == {"cause": "correction of “Provisions”", "labels": 3}
    assert state["overwritten"] == 0
    assert list(client.cards("learned")) == WITH_TERM[3:]
    # Neither another server nor the next run takes them for someone's edits, or for outdated.
    learned = states(review)
    assert Reviewer(review).learn() == 0
    assert (translate().notices, states(review)) == ((), learned)


def test_the_rows_next_in_line_come_first_and_the_pinned_ones_wait(translate, review):
    translate()
    client = Reviewer(review)
    ids = {source: card["id"] for source, card in client.cards().items()}
    client.decide("Provisions", "edit", RIGHT)
    client("state", pinned=[ids["Tax provisions"]], ahead=[ids["Wage provisions"]])
    client.learn(1)
    assert corrected(review) == ["Provisions", "Wage provisions"]
    client.learn()
    assert corrected(review) == ["Provisions", *WITH_TERM[1:]]
    client("state")
    client.learn()
    assert corrected(review) == LABELS[:-1]


def test_a_decision_that_learning_has_overtaken_signs_what_was_seen(translate, review):
    translate()
    client, before = Reviewer(review), states(review)
    seen, unshown = (client.cards()[source] for source in WITH_TERM[:2])
    client.decide("Provisions", "edit", RIGHT)
    client.learn()
    rows = {card["id"]: card["revision"] for card in (seen, unshown)}
    client("decide", action="accept", rows=rows, unshown=[unshown["id"]])
    assert states(review)["Tax provisions"] == (before["Tax provisions"][0], "OFFICIAL")
    assert "Loan provisions" in corrected(review)


@pytest.mark.parametrize("way", ["correction", "entry", "previewed entry"])
def test_undo_takes_back_all_that_was_learned(translate, review, way):
    translate()
    client = Reviewer(review)
    before, cards = review.read_bytes(), client.cards()
    entry = {"source": "provisions", "target": RIGHT}
    step = {
        "correction": lambda: client.decide("Provisions", "edit", RIGHT),
        "entry": lambda: client("teach", rows={}, **entry),
        "previewed entry": lambda: client.teach(**entry),
    }[way]()["step"]
    client.learn()
    later = client.decide("Tax provisions", "accept")["step"]
    client.learn()
    assert corrected(review) == LABELS[:-1]
    client("undo", step=later)
    client("undo", step=step)
    assert client.learn() == 0
    assert review.read_bytes() == before
    assert client.cards() == Reviewer(review).cards() == cards


def test_undo_spares_another_tabs_row_until_that_tab_moves_on(translate, review):
    translate()
    client = Reviewer(review)
    step = client("teach", rows={}, source="provisions", target=RIGHT)["step"]
    client.learn()
    client("state", tab="other", pinned=[client.cards()["Tax provisions"]["id"]])
    client("undo", step=step)
    assert corrected(review) == ["Tax provisions"]
    client("state", tab="other")
    client.learn()
    assert corrected(review) == []


def test_a_decision_does_not_wait_for_a_round_and_an_undo_voids_it(translate, review):
    began, may_end = threading.Event(), threading.Event()

    class SlowEngine(HintedEngine):
        def translate(self, texts, progress):
            began.set()
            assert may_end.wait(60)
            return super().translate(texts, progress)

    translate()
    client, before = Reviewer(review, SlowEngine()), review.read_bytes()
    step = client.decide("Provisions", "edit", RIGHT)["step"]
    (round_ := threading.Thread(target=client.learn)).start()
    assert began.wait(60)
    client("undo", step=step)
    may_end.set()
    round_.join()
    assert review.read_bytes() == before


def test_the_ontologys_own_translations_teach_the_page_as_they_did_the_run(translate, review):
    translate(["Tax provisions", "Tax"], f'ex:own rdfs:label "Provisions", "{RIGHT}"@de .')
    client = Reviewer(review)
    client.decide("Tax", "edit", "Abgabe")
    client.learn()
    assert "Abgabe" in row(review, "Tax provisions")["translation_value"]
    assert corrected(review) == ["Tax provisions"]


def test_learning_in_the_last_releases_file_leaves_the_other_rows_decidable(translate, review):
    translate()
    for source in LABELS:
        edit(review, source, translator="ontotrans (hybrid with t5)", translation_confidence="0.1")
    client = Reviewer(review)
    cash = client.cards()["Cash"]
    client.decide("Provisions", "edit", RIGHT)
    assert (client.learn(3), client.learn(), client.learn()) == (3, 3, 0)
    client("decide", action="accept", rows={cash["id"]: cash["revision"]})
    assert states(review)["Cash"][1] == "OFFICIAL"


def test_the_details_do_not_grow_with_every_round(translate, review):
    translate()
    client = Reviewer(review)
    for number in range(5):
        client.decide("Provisions", "edit", RIGHT + "x" * number)
        client.learn()
    assert len(details_path(review).read_bytes().splitlines()) <= 2 * len(LABELS)


def test_an_unticked_label_stands_in_the_next_run(translate, review):
    translate()
    client, before = Reviewer(review), states(review)
    card = client.cards()["Tax provisions"]
    client(
        "teach", rows={}, unticked={card["id"]: card["revision"]}, source="provisions", target=RIGHT
    )
    translate()
    assert states(review)["Tax provisions"] == (before["Tax provisions"][0], "UNDER_REVIEW")
    assert corrected(review) == ["Provisions", *WITH_TERM[1:]]


@pytest.mark.parametrize(
    "typed",
    [{}, {"source": "total"}, {"target": "Summe"}, {"source": "total", "target": "(Summe)"}],
)
def test_a_corrected_marker_gets_one_pair_of_brackets(translate, review, typed):
    translate(["Cash [Total]", "Tax [Total]"])
    client = Reviewer(review)
    client.decide("Cash [Total]", "edit", "Cashung [Summe]")
    guess = client("guess", id=client.cards()["Cash [Total]"]["id"])
    assert (guess["source"], guess["target"]) == ("[Total]", "[Summe]")
    client.teach(**{"source": "[Total]", "target": "[Summe]"} | typed)
    assert states(review)["Tax [Total]"][0] == "Taxung [Summe]"


def test_recurring_terms_come_with_their_translations_the_doubtful_ones_first(review):
    labels = {
        "Other provisions": "Sonstige Bestimmungen",
        "Provisions for taxes": "Bestimmungen für Steuern",
        "Provision for loans": "Rückstellung für Kredite",
        "Release of provisions": "Auflösung von Rückstellungen",
        "Use of provisions": "Verbrauch von Rückstellungen",
        "Other fixed assets": "Sonstiges Anlagevermögen",
        "Sale of fixed assets [Total]": "Verkauf von Anlagevermögen [Total]",
        "Other cash [Total]": "Sonstige Kasse [Total]",
    }
    first, second = Client(make(review, labels))("terms")["terms"]
    assert (first["source"], first["labels"]) == ("provisions", 5)
    assert (first["suggestion"], second["suggestion"]) == ("", "Anlagevermögen")
    assert first["translations"] == [(RIGHT, 3), ("Bestimmungen", 2)]
    assert ("Other provisions", "Sonstige Bestimmungen", False) in first["examples"]
    assert (second["source"], second["translations"]) == ("fixed assets", [("Anlagevermögen", 2)])


@pytest.fixture
def page(translate, review, serve, visit):
    translate()
    session = session_for(review)
    with session.learner.running():
        page = visit(serve(session.calls).url)
        page.get_by_label("Order").select_option("file")
        assert listed(page) == LABELS
        yield page


def test_the_page_says_what_a_correction_changed_and_spares_focus_and_selection(page, review):
    before = review.read_bytes()
    page.get_by_role("checkbox").nth(3).click()
    press(page, "Home")
    correct(page, RIGHT)
    expect(page.locator("#effect")).to_have_text(
        "Your correction of “Provisions” changed 4 labels."
    )
    expect(page.locator(".row:has(.learned) .source")).to_have_text([WITH_TERM[1], *WITH_TERM[3:]])
    expect(page.locator(".learned del").first).to_have_text("provisionsung")
    press(page, "Escape", "End")
    expect(page.locator(".learned")).to_have_count(6)
    page.get_by_role("button", name="Show").click()
    assert sorted(listed(page)) == sorted(WITH_TERM)
    press(page, "u")
    expect(page.locator("#message")).to_contain_text("Undone")
    assert review.read_bytes() == before


def test_a_row_that_is_reached_as_it_is_relearned_stays_as_it_was_shown(page, review, monkeypatch):
    may_learn, answer = threading.Event(), HintedEngine.answer
    monkeypatch.setattr(HintedEngine, "answer", lambda *its: may_learn.wait(60) and answer(*its))
    shown = states(review)["Loan provisions"][0]
    polls = []
    page.route("**/state", lambda route: polls.append(route))
    with page.expect_request("**/state"):
        correct(page, RIGHT)
    page.wait_for_timeout(1000)  # until the page has drawn what the decision itself changed
    may_learn.set()
    deadline = time.monotonic() + 60
    while "Loan provisions" not in corrected(review):
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)
    press(page, "j")
    page.unroute("**/state")
    expect(page.locator(".learned").first).to_be_visible()
    expect(page.locator(".current .translation")).to_have_text(shown)
    press(page, "a")
    expect(page.locator("#progress-text")).to_contain_text("2 of")
    assert states(review)["Loan provisions"] == (shown, "OFFICIAL")


def test_one_decision_on_a_term_makes_an_entry_and_updates_its_labels(page, review):
    page.get_by_role("button", name="Terms").click()
    page.get_by_label("Translation of provisions").fill(RIGHT)
    page.get_by_role("button", name="Use", exact=True).click()
    saved(page)
    expect(page.locator("#effect")).to_have_text("Your entry for “provisions” changed 7 labels.")
    assert RIGHT in review.with_name("review.glossary.de.tsv").read_text("utf-8")
    assert corrected(review) == LABELS[:-1]
