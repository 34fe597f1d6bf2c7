"""Approved labels teach their own words, and not those that only stand beside them."""

from dataclasses import replace

import pytest

from ontotrans.terms.matching import TermIndex
from ontotrans.translation.knowledge.memory import Pair
from tests.scripted import ENGLISH, choice, hybrid, texts

TERMS = [
    ("liabilities", "Verbindlichkeiten"),
    ("liabilities to banks", "Verbindlichkeiten gegenüber Banken"),
    ("tax liabilities", "Steuerverbindlichkeiten"),
    ("equity and liabilities", "Passiva"),
    ("securities", "Wertpapiere"),
    ("of which", "davon"),
    ("loans", "Darlehen"),
    ("bonds", "Anleihen"),
    ("income", "Erträge"),
    ("losses", "Verluste"),
    ("from", "aus"),
]


def with_terms(script=None, **options):
    pipeline = hybrid(script, built_in=TERMS, **options)
    terms = TermIndex.of_pairs(TERMS, ENGLISH)
    return replace(pipeline, knowledge=replace(pipeline.knowledge, built_in_terms=terms))


def learned(label, *pairs):
    task, _ = choice(with_terms(), label, [Pair(*pair) for pair in pairs])
    return {term.source.lower(): term.targets[0] for term in task.learned}


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Liabilities to banks", "Schulden gegenüber Banken"),
        ("Tax liabilities", "Steuerschulden"),
        ("Equity and liabilities", "Passiva"),
    ],
)
def test_a_corrected_word_reaches_the_built_in_terms_that_hold_it(label, expected):
    assert texts(with_terms(), label, pairs=[Pair("Liabilities", "Schulden")]) == [expected]


def test_a_built_in_term_stays_while_approved_labels_have_both_words():
    pairs = [Pair("Liabilities", "Schulden"), Pair("Old liabilities", "Alte Verbindlichkeiten")]
    assert texts(with_terms(), "Tax liabilities", pairs=pairs) == ["Steuerverbindlichkeiten"]


def test_a_word_does_not_learn_the_translation_of_its_constant_neighbour():
    forward = [
        ("Losses carried forward", "Verluste Vorjahr"),
        ("Income carried forward", "Erträge Vorjahr"),
    ]
    assert "forward" not in learned("Forward loans", *forward)
    assert "carried" not in learned("Carried loans", *forward)
    assert learned("Loans carried forward", *forward)["carried forward"] == "Vorjahr"


def test_a_learned_term_has_not_the_ending_of_the_case_in_which_it_stood():
    dative = [
        ("Income from securities", "Erträge aus Wertpapieren"),
        ("Losses from securities", "Verluste aus Wertpapieren"),
    ]
    assert learned("Old securities", *dative)["securities"] == "Wertpapiere"


def test_a_term_is_learned_in_the_other_number_too():
    special = [
        ("Special reserve from loans", "Sonderposten aus Darlehen"),
        ("Special reserve from bonds", "Sonderposten aus Anleihen"),
        ("Income from special reserve", "Erträge aus Sonderposten"),
        ("Losses from special reserve", "Verluste aus Sonderposten"),
    ]
    assert learned("Old special reserves", *special) == {"special reserves": "Sonderposten"}


def test_the_files_own_opening_replaces_the_usual_one_and_is_no_hint():
    pairs = [
        Pair("of which loans", "darunter Darlehen"),
        Pair("of which bonds", "darunter Anleihen"),
    ]
    pipeline = with_terms({"Of which old tolls": "Davon alte Maut"}, sources=["neural"])
    task, [best] = choice(pipeline, "Of which old tolls", pairs)
    assert best.text == "Darunter alte Maut"
    assert [hint.targets for hint in task.hints] == [("davon",)]


def test_the_model_judges_a_candidate_with_the_capital_that_it_would_write():
    pipeline, judged = with_terms(), []

    def scores(pairs, progress):
        judged.extend(text for _, text in pairs)
        return [-0.3] * len(pairs)

    pipeline.knowledge.model.scores = scores
    pairs = [Pair("old loans", "alte Darlehen"), Pair("old bonds", "alte Anleihen")]
    assert texts(pipeline, "Old securities", pairs=pairs) == ["Alte Wertpapiere"]
    assert judged
    assert all(text[0].isupper() for text in judged)


def test_a_candidate_pays_for_a_word_that_only_the_similar_label_calls_for():
    pairs = [Pair("Income from old loans", "Erträge aus alten Darlehen")]
    script = {"Income from old bonds": ["Erträge aus alten Darlehen Anleihen", "Anleiheerträge"]}
    _, found = choice(with_terms(script, sources=["neural"]), "Income from old bonds", pairs)
    leftovers = {its.text: its.features["leftovers"] for its in found}
    assert leftovers == {"Erträge aus alten Darlehen Anleihen": 1, "Anleiheerträge": 0}


def test_a_splice_has_seams_where_no_model_and_no_person_joined_its_words():
    pairs = [Pair("Income from loans", "Erträge aus Darlehen")]
    pipeline = with_terms({"Income from bonds": "Anleiheerträge"})
    _, found = choice(pipeline, "Income from bonds", pairs)
    seams = {its.text: its.features["seams"] for its in found}
    assert (seams["Anleiheerträge"], seams["Erträge aus Anleihen"]) == (0, 2)
