import pytest

from ontotrans.languages import language_for
from ontotrans.translation.doubts import WordFindings, flags, word_findings
from ontotrans.translation.types import Request
from tests.scripted import GERMAN, hybrid

KNOWN = [
    ("credit risk", "Kreditrisiko"),
    ("credit", "Kredit"),
    ("risk", "Risiko"),
    ("secured", "besichert"),
    ("hedging costs", "Hedging-Kosten"),
    ("costs", "Kosten"),
    ("chest", "Brust"),
]


@pytest.fixture(scope="module")
def knowledge():
    return hybrid(built_in=KNOWN).knowledge


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Secured credit risks", "Besicherte Kreditrisiken", {}),
        ("Hedging risk", "Hedging-Risiko", {}),
        ("Secured costs of Acme, IFRS 9", "Besicherte Kosten von Acme, IFRS 9", {}),
        ("Costs of example.org", "Kosten von example.org", {}),
        ("Kidney costs", "Nierenkosten", {"uncovered": ("Kidney",)}),
        ("Credit risk", "Kreditrisiko der Verfildung", {"invented": ("Verfildung",)}),
        ("Chest", "Chest", {"left_in_source": ("Chest",)}),
        ("Chest costs", "Chestkosten", {"invented": ("Chestkosten",)}),
        ("Secured credit", "Kredit", {"unaccounted": ("Secured",)}),
        ("Credit risk", "Kredit Risiko", {"split_compounds": ("Kredit Risiko",)}),
    ],
)
def test_each_kind_of_doubtful_word_is_named(knowledge, source, translation, expected):
    found = word_findings(knowledge.tasks.task(source), translation, knowledge)
    assert found == WordFindings(**expected)
    assert len(flags(found)) == len(expected)


def test_two_terms_side_by_side_do_not_excuse_a_split_compound():
    knowledge = hybrid(lexicon=[("credit", "Kredit"), ("risk", "Risiko")]).knowledge
    found = word_findings(knowledge.tasks.task("Credit risk"), "Kredit Risiko", knowledge)
    assert found.split_compounds == ("Kredit Risiko",)


def test_each_kind_has_a_code_of_its_own():
    assert len({flag.code for flag in flags(WordFindings(*[("word",)] * 5))}) == 5


@pytest.mark.parametrize(
    "word",
    [
        "Zinsswapbewertungsverfahren",
        "Mietausfallwagnis",
        "Kapitalerhöhungs-",
        "Rückdeckungs-Ansprüche",
        "immaterielle",
        "Umgliederbarkeit",
        "Strassenverkehr",
    ],
)
def test_compounds_and_derivations_are_words(word):
    assert GERMAN.is_word(word)


@pytest.mark.parametrize("word", ["Verfildung", "Planfte", "Startministre", "Worksheet", "x" * 500])
def test_what_a_model_made_up_is_no_word(word):
    assert GERMAN.is_word(word) is False


def test_a_language_without_a_dictionary_cannot_tell():
    assert language_for("ro").is_word("Verfildung") is None


def test_only_nouns_that_belong_together_are_a_split_compound():
    assert GERMAN.split_compounds("Wert des Zins Swap") == ["Zins Swap"]
    assert GERMAN.split_compounds("Rückstellungs Betrag") == ["Rückstellungs Betrag"]
    assert GERMAN.split_compounds("CO2 Emissionen") == ["CO2 Emissionen"]
    for right in ("Summe Aktiva", "Gezahlte Zinsen", "Zehn Millionen Euro", "Deutsche Bank"):
        assert GERMAN.split_compounds(right) == []


@pytest.mark.parametrize(
    ("label", "answers", "expected", "is_flagged"),
    [
        ("Chest size", ["Tittengröße", "Brustumfang"], "Brustumfang", False),
        ("Chest size", ["Körpermessarsch"], "Chest size", True),
        ("Fuck", ["Scheiße"], "Scheiße", False),
    ],
)
def test_an_offensive_word_is_written_only_for_one(label, answers, expected, is_flagged):
    [found] = hybrid({label: answers}).translate([Request(label)])
    assert (found.text, found.alternatives) == (expected, ())
    assert ("offensive" in {flag.code for flag in found.flags}) == is_flagged


def test_harmless_words_that_hold_an_offensive_one_pass():
    harmless = "Nachbarschaft Marsch Warschau Barsch Tischlampe Broschüre Scheitel Honorarschuld"
    assert not GERMAN.offensive.search(f"{harmless} Januarschluss Exemplarschutz Schuren")
