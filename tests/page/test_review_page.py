import pytest
from playwright.sync_api import expect

from tests.ontology.graphs import HEAD
from tests.page.keys import correct, listed, press, saved, search, second_click
from tests.review.files import edit, make, row, rows, states
from tests.scripted import scripted_translator


@pytest.fixture
def review(tmp_path):
    return make(tmp_path / "review.tsv", {"Cash": "Kasse", "Tax": "Steuer", "Debt": "Schuld"})


def test_every_decision_has_a_key_and_can_be_undone(tmp_path, write, serve_review, visit):
    names = ["Cash", "Tax", "Debt", "Loan"]
    body = "".join(f'ex:{x} rdfs:label "{x}" ; rdfs:subClassOf ex:top .' for x in names)
    path = write("in.ttl", HEAD + body + 'ex:top rdfs:label "Items", "Posten"@de .')
    review = tmp_path / "review.tsv"
    script = {"Cash": "Kasse", "Tax": ["Steuer", "Abgabe"], "Debt": "Schuld"}
    memory = write("memory.tsv", "en\tde\nLoan\tKredit\nLoan\tAnleihe\n")
    scripted_translator(script, memory=memory).translate_file(path, review=review)
    for number, name in enumerate(["Loan", *names[:3]], 1):
        edit(review, name, translation_confidence=f"0.{number}")
    before = rows(review)
    page = visit(serve_review(review).url)
    assert listed(page) == ["Loan", "Cash", "Tax", "Debt"]
    for text in ("in Items", 'the memory also has "Anleihe"'):
        expect(page.locator(".row.current")).to_contain_text(text)
    expect(page.locator(".origin").first).to_contain_text("memory")
    expect(page.locator(".row").nth(2)).to_contain_text("1 Abgabe")

    correct(page, "Darlehen")
    press(page, "a", "1", "c")
    page.keyboard.type("ask again")
    press(page, "Enter", "r")
    saved(page)
    assert states(review) == {
        "Cash": ("Kasse", "OFFICIAL"),
        "Tax": ("Abgabe", "OFFICIAL"),
        "Debt": ("Schuld", "UNDER_REVIEW"),
        "Loan": ("Darlehen", "OFFICIAL"),
    }
    assert row(review, "Debt")["comment"].endswith("ask again")
    assert row(review, "Loan")["translator"] == "tester"
    expect(page.locator("#progress-text")).to_have_text("3 of 4 approved")
    press(page, "f")
    assert listed(page) == ["Debt"]
    press(page, *"uuuuu")
    expect(page.locator("#progress-text")).to_have_text("0 of 4 approved")
    saved(page)
    assert rows(review) == before


def test_a_confidence_is_shown_with_its_reasons_until_the_text_changes(review, serve_review, visit):
    comment = "[ontotrans: why: the model is unsure; why: the engines disagree]"
    edit(review, "Tax", translation_confidence="0.07", comment=comment)
    page = visit(serve_review(review).url)
    expect(page.locator(".row.current .origin")).to_contain_text("confidence 7%")
    expect(page.locator(".reason")).to_have_text(["the model is unsure", "the engines disagree"])
    correct(page, "Abgabe")
    saved(page)
    assert row(review, "Tax")["translation_confidence"] == ""
    assert "why:" not in row(review, "Tax")["comment"]


def test_a_long_list_is_paged_searched_and_accepted_in_bulk(review, serve_review, visit):
    make(review, {f"{'Even' if n % 2 == 0 else 'Odd'} {n}": "x" for n in range(1000)})
    page = visit(serve_review(review).url)
    assert len(listed(page)) < 100
    press(page, "End")
    expect(page.locator(".row.current .source")).to_have_text("Odd 999")
    expect(page.locator(".row.current")).to_be_in_viewport()
    press(page, "K", "a")
    expect(page.locator("#progress-text")).to_have_text("2 of 1,000 approved")
    search(page, "odd")
    press(page, "*", "a")
    expect(page.locator("#question")).to_contain_text("Accept 499 labels")
    press(page, "Enter")
    expect(page.locator("#progress-text")).to_have_text("501 of 1,000 approved")
    open_ = [source for source, (_, status) in states(review).items() if status != "OFFICIAL"]
    assert open_ == [f"Even {n}" for n in range(0, 998, 2)]


def test_labels_are_shown_as_text(review, serve_review, visit):
    label = "<b>Cash</b> &amp;<img src=x> 💶"
    make(review, {label: label})
    edit(review, label, comment=f"[ontotrans: {label}] {label}")
    page = visit(serve_review(review).url)
    for part in (".source", ".translation", ".flag", ".note"):
        expect(page.locator(f".row {part}")).to_have_text(label)
    assert page.locator("img").count() == 0


def test_nothing_shows_as_saved_until_it_is(review, serve_review, visit):
    page = visit((server := serve_review(review)).url)
    held = []
    page.route("**/decide", lambda route: held.append(route))
    with page.expect_request("**/decide"):
        press(page, "a")
    expect(page.locator("#saved")).to_have_text("Saving…")
    expect(page.locator(".row.approved")).to_have_count(0)
    held[0].continue_()
    expect(page.locator(".row.approved")).to_have_count(1)
    assert states(review)["Cash"] == ("Kasse", "OFFICIAL")
    page.unroute("**/decide")
    server.stop()
    correct(page, "Abgabe")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#banners")).to_contain_text("Not saved for “Tax”: “Abgabe”")
    expect(page.locator(".row.approved")).to_have_count(1)


def test_two_tabs_do_not_overwrite_each_other_and_typed_text_is_kept(review, serve_review, visit):
    url = serve_review(review).url
    first, second = visit(url), visit(url)
    press(first, "e")
    correct(second, "Bargeld")
    saved(second)
    first.locator("textarea").fill("Geld")
    press(first, "Enter")
    expect(first.locator("#banners")).to_contain_text("changed in another tab")
    expect(first.locator(".row .translation").first).to_have_text("Bargeld")
    assert states(review)["Cash"] == ("Bargeld", "OFFICIAL")
    press(first, "k", "e")
    expect(first.locator("textarea")).to_have_value("Geld")
    press(first, "Enter")
    expect(first.locator("#banners")).to_be_empty()
    expect(second.locator(".row .translation").first).to_have_text("Geld")
    expect(second.locator("#banners")).to_contain_text("“Bargeld” for “Cash” was replaced")


def test_a_bulk_decision_stops_at_a_row_changed_unseen_and_then_works(review, serve_review, visit):
    make(review, {f"Label {n}": "x" for n in range(200)})
    url = serve_review(review).url
    first, second = visit(url), visit(url)
    search(second, "199")
    correct(second, "y")
    saved(second)
    press(first, "*", "a", "Enter")
    expect(first.locator("#banners")).to_contain_text("1 of these rows were changed")
    press(first, "*", "a", "Enter")
    expect(first.locator("#progress-text")).to_have_text("200 of 200 approved")
    assert states(review)["Label 199"] == ("y", "OFFICIAL")


def test_decisions_that_an_editor_overwrote_are_reported_and_restored(review, serve_review, visit):
    in_the_editor = review.read_text()
    page = visit(serve_review(review).url)
    press(page, "a")
    saved(page)
    review.write_text(in_the_editor.replace("Steuer", "Abgabe"))
    expect(page.locator("#rows")).to_contain_text("Abgabe")
    expect(page.locator("#banners")).to_contain_text("changed 1 decision made here")
    page.get_by_text("Restore mine").click()
    expect(page.locator("#banners")).to_be_empty()
    assert list(states(review).values())[:2] == [("Kasse", "OFFICIAL"), ("Abgabe", "CANDIDATE")]


def test_a_key_that_waits_its_turn_decides_no_row_that_changed_unseen(review, serve_review, visit):
    page = visit(serve_review(review).url)
    held = []
    page.route("**/decide", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/decide"):
        press(page, "a")
    press(page, "a")
    edit(review, "Tax", "Unseen")
    expect(page.locator("#saved")).to_have_text("Saving…")
    held[0].continue_()
    expect(page.locator("#banners")).to_contain_text("Not saved for “Tax”")
    assert states(review)["Tax"] == ("Unseen", "CANDIDATE")


def test_a_selection_is_of_the_rows_as_they_were_when_selected(review, serve_review, visit):
    url = serve_review(review).url
    first, second = visit(url), visit(url)
    second.locator("#select-all").click()
    first.locator("#panel").get_by_text("Hold").click()
    expect(second.locator(".row.held")).to_have_count(1)
    second.get_by_text("Accept 3 labels").click()
    expect(second.locator("#banners")).to_contain_text("1 of these rows were changed")
    assert [status for _, status in states(review).values()] == ["UNDER_REVIEW", *["CANDIDATE"] * 2]


@pytest.mark.parametrize("button", ["#panel .primary", ".candidate", ".current .other"])
def test_a_double_click_decides_one_label(review, serve_review, visit, button):
    for source in states(review):
        edit(review, source, comment='[ontotrans: was "Anders"]')
    page = visit(serve_review(review).url)
    page.locator(button).click()
    saved(page)
    second_click(page)
    page.locator("#panel").get_by_text("Skip").click()
    expect(page.locator(".current .source")).to_have_text("Debt")
    saved(page)
    text = "Kasse" if "primary" in button else "Anders"
    assert [s for s in states(review).values() if s[1] == "OFFICIAL"] == [(text, "OFFICIAL")]


def test_the_mouse_selects_and_the_panel_decides_the_label_that_it_shows(
    review, serve_review, visit
):
    page = visit(serve_review(review).url)
    page.get_by_role("checkbox").first.click()
    page.locator(".source").last.click(modifiers=["Shift"])
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    page.locator("#panel").get_by_text("Accept").click()
    expect(page.locator(".approved .source")).to_have_text(["Debt"])
    page.get_by_text("Accept 3 labels").click()
    expect(page.locator(".row.approved")).to_have_count(3)

    press(page, "*", "r")
    expect(page.locator("#question")).to_contain_text("Withdraw the approval of 3 labels?")
    page.locator("#question-no").click()
    assert {status for _, status in states(review).values()} == {"OFFICIAL"}
    page.locator("#hold-selected").click()
    page.locator("#question-yes").click()
    expect(page.locator(".row.held")).to_have_count(3)


def test_a_search_sets_an_open_edit_aside_and_approves_nothing(review, serve_review, visit):
    page, before = visit(serve_review(review).url), review.read_bytes()
    page.locator(".translation").first.dblclick()
    page.keyboard.type("nbestand")
    page.get_by_label("Search").click()
    page.keyboard.type("cash", delay=100)
    press(page, "Enter")
    assert listed(page) == ["Cash"]
    assert review.read_bytes() == before
    press(page, "e")
    page.locator("#panel").get_by_text("Accept").click()
    saved(page)
    assert states(review)["Cash"] == ("Kassenbestand", "OFFICIAL")


def test_a_text_that_the_file_could_not_hold_is_refused_and_kept(review, serve_review, visit):
    page, before = visit(serve_review(review).url), review.read_bytes()
    correct(page, "x" * 35_000)
    expect(page.locator("#banners")).to_contain_text("35,000 characters; the limit is 32,767")
    assert review.read_bytes() == before


def test_a_reload_keeps_the_filter_the_order_and_the_place(review, serve_review, visit):
    page = visit(serve_review(review).url)
    page.locator("#views").get_by_text("All").click()
    page.get_by_label("Order").select_option("useful")
    assert search(page, "t") == ["Tax", "Debt"]
    press(page, "j")
    page.reload()
    expect(page.locator(".current .source")).to_have_text("Debt")
    expect(page.locator("#views [aria-pressed=true]")).to_contain_text("All")
    assert [page.input_value(field) for field in ("#search", "#order")] == ["t", "useful"]
