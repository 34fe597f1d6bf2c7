import json

import pytest
from playwright.sync_api import expect

from ontotrans.page.messages import Message
from ontotrans.page.rating_session import RatingSession
from ontotrans.quality.rating.campaign import make_campaign
from ontotrans.quality.rating.ratings import read_ratings
from ontotrans.review.store import ConflictError
from tests.page.keys import press, saved, second_click
from tests.review.files import edit, make, rows


@pytest.fixture
def systems(tmp_path):
    return {
        "first-system": make(tmp_path / "a.tsv", {"Cash": "Kasse", "Tax": "Steuer", "Debt": "x"}),
        "second-system": make(tmp_path / "b.tsv", {"Cash": "Kasse", "Tax": "Zoll"}),
    }


@pytest.fixture
def ratings(tmp_path):
    return tmp_path / "ratings.tsv"


def calls_for(systems, ratings, rater="r0"):
    return RatingSession(make_campaign(systems, rater, None, None), ratings, rater, "model").calls


def test_a_rater_rates_by_keyboard_goes_back_and_resumes(systems, ratings, serve, visit):
    def rate(page, done):
        text = page.locator(".translation").text_content()
        press(page, *{"Kasse": "a", "Steuer": "14c", "Zoll": "n"}[text])
        expect(page.locator("#progress-text")).to_have_text(f"{done} of 3 rated")

    page = visit(serve(calls_for(systems, ratings)).url)
    expect(page.locator(".translation")).to_have_count(0)
    press(page, "p")
    rate(page, 1)
    press(page, "u")
    expect(page.locator(".classes [aria-pressed=true]")).to_have_count(1)
    page = visit(serve(calls_for(systems, ratings)).url)
    press(page, "p")
    rate(page, 2)
    rate(page, 3)
    expect(page.locator("#rating")).to_contain_text("All are rated")
    found = {(r["system"], r["translation_value"], r["rating"], r["errors"]) for r in rows(ratings)}
    assert found == {
        ("first-system", "Kasse", "A", ""),
        ("second-system", "Kasse", "A", ""),
        ("first-system", "Steuer", "C", "article|inflection"),
        ("second-system", "Zoll", "N", ""),
    }
    assert all(float(row["seconds"]) > 0 for row in rows(ratings))


def test_the_clock_stands_during_a_pause(systems, ratings, serve, visit):
    page = visit(serve(calls_for(systems, ratings)).url)
    page.evaluate("() => { window.time = 0; performance.now = () => window.time; }")
    for key, passing in [("p", 2000), ("p", 600_000), ("p", 1500)]:
        press(page, key)
        page.evaluate(f"window.time += {passing}")
    press(page, "a")
    expect(page.locator("#progress-text")).to_have_text("1 of 3 rated")
    assert rows(ratings)[0]["seconds"] == "3.500"


def rate(calls, rating, seen=""):
    fields = {"task": 0, "rating": rating, "seen": seen, "milliseconds": 1000, "errors": []}
    calls["rate"](Message(fields))


def test_the_page_learns_no_system_and_nobody_elses_rating(systems, ratings):
    rate(calls_for(systems, ratings, "r1"), "N")
    calls = calls_for(systems, ratings)
    answers = [calls[name](Message({})) for name in ("state", "tasks")]
    assert not any(word in json.dumps(answers) for word in ("system", ".tsv", "tiny", "r1"))
    assert [task["rating"] for task in answers[1]["tasks"]] == ["", "", ""]


def test_a_second_rating_replaces_the_first_only_if_it_has_seen_it(systems, ratings):
    calls = calls_for(systems, ratings)
    rate(calls, "A")
    with pytest.raises(ConflictError):
        rate(calls, "N")
    rate(calls, "N", seen="A")
    assert {(row["rating"], row["seconds"]) for row in rows(ratings)} == {("N", "2.000")}


def test_a_system_that_joins_later_gets_the_ratings_of_equal_translations(systems, ratings):
    rate(calls_for({"one": systems["second-system"]}, ratings), "A")
    calls_for({"one": systems["second-system"], "two": systems["second-system"]}, ratings)
    assert [row["system"] for row in rows(ratings)] == ["one", "two"]


def test_all_raters_get_one_sample_in_orders_of_their_own(tmp_path):
    systems = {"one": make(tmp_path / "a.tsv", {f"Label {n}": "x" for n in range(100)})}
    first, second = ([t.item for t in make_campaign(systems, r, 20, None).tasks] for r in "ab")
    assert len(first) == 20
    assert first != second
    assert sorted(first) == sorted(second)


def test_a_double_click_rates_one_label_and_an_error_ticked_later_is_saved(
    systems, ratings, serve, visit
):
    page = visit(serve(calls_for(systems, ratings)).url)
    page.get_by_text("Start").click()
    page.get_by_role("button", name="Acceptable").click()
    expect(page.locator("#progress-text")).to_have_text("1 of 3 rated")
    second_click(page)
    page.get_by_text("Back").click()
    page.get_by_text("compound").click()
    saved(page)
    assert {(row["rating"], row["errors"]) for row in rows(ratings)} == {("A", "compound")}


def test_a_skipped_label_keeps_its_time_and_back_retraces_the_way(systems, ratings, serve, visit):
    page = visit(serve(calls_for(systems, ratings)).url)
    page.evaluate("() => { window.time = 0; performance.now = () => window.time; }")
    press(page, "p")
    shown = []
    for _ in range(3):
        shown.append(page.locator(".translation").text_content())
        page.evaluate("window.time += 2000")
        page.get_by_text("Skip").click()
    expect(page.locator(".translation")).to_have_text(shown[0])
    page.get_by_text("Back").click()
    page.evaluate("window.time += 500")
    press(page, "a")
    saved(page)
    found = {(row["translation_value"], row["seconds"]) for row in rows(ratings)}
    assert found == {(shown[2], "2.500")}


def test_a_name_in_another_case_resumes_and_new_translations_are_a_new_system(systems, ratings):
    one = {"one": systems["second-system"]}
    rate(calls_for(one, ratings, "Rater1"), "A")
    [earlier] = read_ratings(ratings)
    assert make_campaign(one, "rater1", None, None, [earlier]).rater == "Rater1"
    edit(one["one"], earlier.item[2], "Neu")
    campaign = make_campaign(one, "Rater2", None, None, [earlier])
    assert {system for task in campaign.tasks for system in task.systems} == {"one (2)"}
    assert campaign.notices[0].startswith("Rater2 is a new rater")
