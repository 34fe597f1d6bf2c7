import re

import pytest

from ontotrans import Translator
from ontotrans.engines.neural import engine
from ontotrans.errors import ModelNotFoundError
from ontotrans.languages import language_for
from ontotrans.terms.compounds import with_compounds_opened
from ontotrans.terms.matching import TermIndex

GERMAN = language_for("de")


@pytest.fixture
def no_model(monkeypatch):
    def refused(name, progress):
        raise ModelNotFoundError(name)

    monkeypatch.setattr(engine, "converted_model", refused)


def test_without_a_neural_model_the_default_translates_and_says_so(no_model, write):
    glossary = write("glossary.tsv", "de\ten\nRücklage\tnest egg\n")
    translator = Translator("de", "en", glossary=glossary)
    labels = [
        "Forderungen gegen verbundene Unternehmen",
        "Höhe der Urlaubsrücklage",
        "Aufwand für Restitution",
    ]
    receivables, reserve, restitution = translator.translate_labels(labels)
    assert re.match("(Receivables from|Amounts owed by) affiliated ", receivables.text)
    assert "nest egg" in reserve.text
    assert restitution.text == "Expense for Restitution"  # it may be a name
    assert restitution.flags == ('the model does not know "Restitution"',)
    assert any("without a neural model" in notice for notice in translator.notices)


def test_without_the_cache_no_model_keeps_the_users_lexicon(no_model, write, cache_folder):
    lexicon = write("lexicon.tsv", "de\ten\nZauberkonto\twizardry account\n")
    [found] = Translator("de", "en", lexicon=lexicon, cache=False).translate_labels(["Zauberkonto"])
    assert found.text == "Wizardry account"
    assert not any(b"wizardry" in x.read_bytes() for x in cache_folder.rglob("phrase-table"))


@pytest.mark.parametrize(
    ("text", "opened"),
    [
        ("Sonstige Urlaubsrückstellungen", "Sonstige Urlaubs Rückstellungen"),
        ("Rückstellungsspiegel", "Rückstellungs Spiegel"),
        ("Umsatzsteuer und Hundesteuer", "Umsatzsteuer und Hunde Steuer"),
        ("Steuerrücklage", "Steuer Rücklage"),
        ("Kapitalrücklage", "Kapitalrücklage"),
        ("www.Hundesteuer.example", "www.Hundesteuer.example"),
    ],
)
def test_a_compound_opens_only_for_a_term_of_the_users(text, opened):
    own = TermIndex.of_pairs([("Rückstellung", "a"), ("Steuer", "b"), ("Lage", "c")], GERMAN)
    built_in = TermIndex.of_pairs([("Umsatzsteuer", "VAT"), ("Rücklage", "reserve")], GERMAN)
    assert with_compounds_opened(text, [own], built_in) == opened


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (
            "Change in the provision for the life insurance",
            "Change in provision for life insurance",
        ),
        ("Thereof subject to VAT", "Of which subject to VAT"),
        ("Profit for the financial year", "Profit for the financial year"),
        ("Loans to the European Union", "Loans to the European Union"),
    ],
)
def test_english_labels_do_without_needless_articles(text, label):
    assert language_for("en").in_label_style(text) == label


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("An Imker gewährte Darlehen", r"Loans \w+ to (beekeep|Imker)"),
        ("Zinsen nach § 9 Abs. 2 AO", r"Interest .* section 9\(2\) AO$"),
        ("Sonst. Roggenlieferungen", r"Other rye (deliveries|supplies)$"),
        ("darunter: b) Zölle", r"of which: b\) "),
    ],
)
def test_the_phrase_engine_writes_english_and_not_german_in_english_words(
    no_model, label, expected
):
    assert re.match(expected, Translator("de", "en").translate_labels([label])[0].text)


def test_a_hint_takes_the_plural_of_the_german(no_model, write):
    lexicon = write("lexicon.tsv", "de\ten\nKranich\theron\n")
    found = Translator("de", "en", lexicon=lexicon).translate_labels(["Verkauf der Kraniche"])
    assert found[0].text.endswith(" herons")
