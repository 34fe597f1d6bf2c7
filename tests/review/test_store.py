import multiprocessing
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans import InputError
from ontotrans.review import decisions
from ontotrans.review.remarks import EarlierSource, Remarks, parse_remarks
from ontotrans.review.store import ConflictError, Edit, ReviewStore
from tests.review.files import edit, make, states

TEXTS = st.text('ab "[];,\\\n\tä', min_size=1)


@pytest.fixture
def path(tmp_path):
    return make(tmp_path / "review.tsv", {"Cash": "Kasse", "Tax": "Steuer"})


def approval(store, position):
    id_, row = list(store.rows.items())[position]
    return Edit(id_, row.revision, lambda row: decisions.approved(row, "tester"))


@given(TEXTS, TEXTS, TEXTS, st.booleans())
def test_any_text_comes_back_out_of_a_comment(source, translation, was, is_approved):
    earlier = EarlierSource(source, translation, is_approved)
    remarks = Remarks("ask [x]", ('"a; b" was lost', "[c] stays"), earlier, was, was, "empty", True)
    assert parse_remarks(remarks.render()) == remarks


def test_a_flag_with_half_a_bracket_does_not_swallow_the_note():
    assert parse_remarks(Remarks("mine", ('"[" was lost',)).render()).note == "mine"


def test_a_decision_changes_one_line(path):
    before = path.read_text().splitlines()
    store = ReviewStore(path)
    store.change([approval(store, 1)])
    after = path.read_text().splitlines()
    assert after[:2] == before[:2]
    assert after[2].endswith(
        'OFFICIAL\t\tontotrans (tiny)\tALGORITHM\t[ontotrans: approved by "tester"].'
    )


def test_an_edit_by_hand_is_kept_even_if_size_and_time_are_the_same(path):
    store, status = ReviewStore(path), path.stat()
    edit(path, "Cash", "Kassa")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    stale, other = approval(store, 0), approval(store, 1)
    with pytest.raises(ConflictError):
        store.change([other, stale])
    assert states(path)["Tax"] == ("Steuer", "CANDIDATE")
    store.change([other])
    assert states(path) == {"Cash": ("Kassa", "CANDIDATE"), "Tax": ("Steuer", "OFFICIAL")}


def test_an_editor_that_saves_its_older_copy_is_noticed(path):
    older, store = path.read_text(), ReviewStore(path)
    store.change([approval(store, 0)])
    assert store.overwritten() == []
    path.write_text(older.replace("Steuer", "Abgabe"))
    store.refresh()
    assert [done.after.translation for done in store.overwritten()] == ["Kasse"]


def approve_each(path, positions):
    store = ReviewStore(path)
    for position in positions:
        store.change([approval(store, position)])


def test_two_processes_lose_none_of_each_others_decisions(tmp_path):
    path = make(tmp_path / "review.tsv", {f"Label {n}": f"Text {n}" for n in range(40)})
    other = multiprocessing.get_context("fork").Process(
        target=approve_each, args=(path, range(0, 40, 2))
    )
    other.start()
    approve_each(path, range(1, 40, 2))
    other.join()
    assert {status for _, status in states(path).values()} == {"OFFICIAL"}


def test_an_unresolved_merge_is_an_error_with_its_line(path):
    header, first, second = path.read_text().splitlines()
    path.write_text("\n".join([header, "<<<<<<< HEAD", first, "=======", second, ">>>>>>> b"]))
    with pytest.raises(InputError, match=r"review\.tsv:2: a merge conflict"):
        ReviewStore(path)
