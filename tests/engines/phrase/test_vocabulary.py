import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans.engines.phrase.compounds import Compounds
from ontotrans.engines.phrase.vocabulary import LearnedVocabulary
from ontotrans.languages import language_for
from ontotrans.languages.tokens import tokenise

GERMAN, ENGLISH = language_for("de"), language_for("en")
COUNTS = {"Umsatz": 9, "Steuer": 30, "Schulden": 8, "Rückstellung": 7, "Spiegel": 2, "Gewinn": 5}
COUNTS |= {"Grundstück": 50, "Grund": 9, "Stück": 9, "Rat": 99, "Vor": 99, "Umsatzsteuer": 6}
COMPOUNDS = Compounds(COUNTS, GERMAN)


def learned(language, *texts):
    return LearnedVocabulary.learn([tokenise(text) for text in texts], language)


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Umsatzsteuerschulden", "Umsatz￭ Steuer￭ Schulden"),
        ("Rückstellungsspiegel", "Rückstellungs￭ Spiegel"),
        ("Grundstück", "Grundstück"),
        ("Vorratsteuer", "Vorratsteuer"),
        ("umsatzsteuer", "umsatzsteuer"),
    ],
)
def test_a_compound_is_split_where_its_parts_are_more_frequent(word, parts):
    assert COMPOUNDS.split(word) == parts.split()


def test_other_languages_are_not_split():
    assert Compounds(COUNTS, ENGLISH).split("Umsatzsteuer") == ["Umsatzsteuer"]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Gewinn￭ Steuer￭ Spiegel", "Gewinnsteuerspiegel"),
        ("Gewinn￭ und Umsatz￭ Steuer", "Gewinn- und Umsatzsteuer"),
        ("Umsatz￭ EU", "Umsatz-EU"),
        ("Rückstellungs￭ für Steuer￭", "Rückstellung für Steuer"),
    ],
)
def test_parts_are_joined_as_german_writes_them(words, text):
    assert LearnedVocabulary(COUNTS, GERMAN).write(words.split()) == text


pieces = st.sampled_from([*COUNTS, *map(str.lower, COUNTS), *" -&|<>'\"[]ßİ5,.s", "&amp;", "￭"])


@given(st.lists(pieces).map("".join))
def test_splitting_and_escaping_are_undone(text):
    vocabulary = LearnedVocabulary(COUNTS, GERMAN)
    words = vocabulary.words("5 " + text)
    assert vocabulary.write(words) == " ".join(f"5 {text}".split())
    assert not set("|<>[]") & set("".join(words))


@given(st.lists(pieces).map("".join))
def test_copying_every_token_gives_the_text(text):
    vocabulary = LearnedVocabulary(COUNTS, ENGLISH)
    copies = [word for token in vocabulary.read(text) for word in token.copy]
    assert vocabulary.write(copies) == " ".join(text.split())


def test_case_and_inner_hyphens_do_not_change_the_source_words():
    vocabulary = learned(ENGLISH, "Other long-term loans", "it has other IT costs")
    texts = ("Long-Term Loans", "long term Loans", "LONG-TERM LOANS")
    assert {" ".join(t.word for t in vocabulary.read(text)) for text in texts} == {
        "long term loans"
    }
    assert [token.word for token in vocabulary.read("it has IT")] == ["it", "has", "IT"]


def test_a_list_of_labels_teaches_no_false_capitals():
    german = learned(GERMAN, "Sonstige Erträge", "Erlöse Inland", "LATENTE STEUERN")
    assert list(map(german.usual_spelling, ["Sonstige", "Erlöse", "STEUERN"])) == [
        "sonstige",
        "Erlöse",
        "Steuern",
    ]


def test_a_reduced_vocabulary_has_one_form_of_a_phrase_and_splits_rare_compounds():
    counts = {"sonstige": 9, "Erträge": 9, "Nettoerträge": 1}
    texts = "sonstige Nettoerträge", "sonstigen Nettoerträgen"
    reduced = LearnedVocabulary(counts | {"Erträgen": 9}, GERMAN, is_reduced=True)
    assert {" ".join(t.word for t in reduced.read(text)) for text in texts} == {
        "sonstig netto￭ erträge"
    }
    # A model that was stored has its table in the words as they are written.
    assert [t.word for t in LearnedVocabulary(counts, GERMAN).read(texts[0])] == [
        "sonstige",
        "nettoerträge",
    ]
