import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans.languages import language_for
from ontotrans.translation.tasks import recited

GERMAN, ENGLISH = language_for("de"), language_for("en")


@pytest.mark.parametrize(
    ("text", "reordered"),
    [
        ("an Mieter gewährte neue Darlehen", "neue Darlehen gewährte an Mieter"),
        ("Summe der im Lager gezählten Kisten", "Summe der Kisten gezählten im Lager"),
        ("nicht an Dritte zu zahlende Zölle", "Zölle nicht zu zahlende an Dritte"),
        ("im Bau genutzte Hof- und Wegflächen", "Hof- und Wegflächen genutzte im Bau"),
        ("davon durch Bürgen gesichert", "davon gesichert durch Bürgen"),
        ("Waren , die im Hafen gelagert werden", "Waren , die werden gelagert im Hafen"),
        ("Zölle , soweit im Hafen nicht erhoben", "Zölle , soweit nicht erhoben im Hafen"),
        ("Erlös aus Verkauf gebrauchter Möbel", None),
        ("aus gewährten Darlehen", None),
        ("Zinsen für Darlehen", None),
    ],
)
def test_verbs_and_nouns_go_before_what_they_govern(text, reordered):
    words = text.split()
    assert " ".join(words[place] for place in GERMAN.heads_first(words)) == (reordered or text)


PIECES = "an zu die der nicht und , ( Mieter Hof- gewährte zahlende gesichert werden soweit"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_reordering_keeps_every_word_once(words):
    assert sorted(GERMAN.heads_first(words)) == list(range(len(words)))


@pytest.mark.parametrize(
    ("word", "reduced"),
    [
        ("sonstigen", "sonstig"),
        ("sonstiger", "sonstiger"),
        ("erträgen", "erträge"),
        ("ertrages", "ertrag"),
        ("steuern", "steuern"),
        ("swaps", "swaps"),
    ],
)
def test_a_word_loses_its_case_and_keeps_its_number(word, reduced):
    assert GERMAN.without_agreement(word) == reduced


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("under § 5 Abs. 4a Satz 2 Nr. 1 EStG", "under section 5(4a) sentence 2 no. 1 EStG"),
        ("§12 AO, or § 7", "section 12 AO, or section 7"),
        ("§§ 4 and 5", "§§ 4 and 5"),
    ],
)
def test_a_statute_is_cited_the_english_way(text, cited):
    assert recited(text, GERMAN, ENGLISH) == cited


def test_short_forms_are_spelled_out():
    text = "Sonst. Kosten, z. B. lfd.Miete, Gemeinde Ulm u. Bonn"
    found = [(text[slice(*span)], words) for span, words in GERMAN.short_forms(text)]
    assert found[1:] == [("z. B.", "zum Beispiel"), ("lfd.", "laufendes "), ("u.", "und")]
    assert re.match("sonstig", found[0][1])


@pytest.mark.parametrize(
    ("language", "term", "plural"),
    [
        (GERMAN, "elektrischer Kontakt", "elektrische Kontakte"),
        (GERMAN, "Blei-Zelle", "Blei-Zellen"),
        (GERMAN, "Transistor mit Gitter", "Transistoren mit Gitter"),
        (GERMAN, "Dynamo", "Dynamos"),
        (GERMAN, "Medium", "Medien"),
        (GERMAN, "Gebäude", None),
        (GERMAN, "Kabel und Draht", None),
        (ENGLISH, "tax liability", "tax liabilities"),
        (ENGLISH, "equipment", None),
        (ENGLISH, "bill of exchange", None),
    ],
)
def test_the_plural_of_a_term(language, term, plural):
    assert language.plural(term) == plural
