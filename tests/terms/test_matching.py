import pytest

from ontotrans.languages import language_for
from ontotrans.terms.entries import Entry
from ontotrans.terms.matching import TermIndex

TERMS = [
    "security",
    "securities",
    "asset",
    "fixed asset",
    "net fixed",
    "write-down",
    "liability",
    "tax",
    "IT",
    "R&D",
]
INDEX = TermIndex([Entry(term, ("x",), "f", 1) for term in TERMS], language_for("en"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Other ASSETS", ["asset"]),
        ("Liabilities and taxes", ["liability", "tax"]),
        ("Fixed-asset write downs", ["fixed asset", "write-down"]),
        ("Other securities", ["securities"]),
        ("Social security", ["security"]),
        ("Fixed, assets", ["asset"]),
        ("Taxonomy of assetless firms", []),
        ("IT costs if it pays", ["IT"]),
        ("R & D", ["R&D"]),
    ],
)
def test_terms_match_in_any_form_and_the_longest_wins(text, found):
    assert [match.source for match in INDEX.find(text)] == found


@pytest.mark.parametrize(
    ("term", "text", "is_used"),
    [
        ("Rückstellung", "Sonstige Pensionsrückstellungen", True),
        ("Rückstellung", "Rückstellungsbetrag", True),
        ("immaterieller Vermögensgegenstand", "von immateriellen Vermögensgegenständen", True),
        ("Verzinsliches Wertpapier", "aus verzinslichen Wertpapieren", True),
        ("Vertrag", "aus Verträgen", True),
        ("immaterieller Vermögensgegenstand", "materieller Vermögensgegenstand", False),
        ("Rat", "Vorrat", False),
        ("Rückstellung", "Rücklage", False),
    ],
)
def test_a_german_term_counts_as_used_when_inflected_or_in_a_compound(term, text, is_used):
    assert language_for("de").contains_term(text, term) is is_used
