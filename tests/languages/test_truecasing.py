import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans.languages.tokens import detokenise, tokenise
from ontotrans.languages.truecasing import Truecaser

ENGLISH = [
    "The bank holds other assets in Germany.",
    "Other liabilities under IFRS exceed the assets.",
    "Other Assets",
    "Other Assets",
    "Goodwill",
    "Nobody doubted it.",
]


def learnt(lines):
    return Truecaser.learn(map(tokenise, lines))


@pytest.mark.parametrize(
    ("text", "truecased"),
    [
        ("The bank failed. The end", "the bank failed. the end"),
        ("Other Assets in Germany", "other assets in Germany"),
        ("OTHER ASSETS UNDER IFRS", "other assets under IFRS"),
        ("Assets of the Bank holding them", "assets of the Bank holding them"),
        ("Unheard words", "Unheard words"),
        ("Goodwill", "Goodwill"),
        ("IT", "IT"),
        ("IT assets", "IT assets"),
    ],
)
def test_only_capitals_that_say_nothing_are_changed(text, truecased):
    assert detokenise(learnt(ENGLISH).apply(tokenise(text))) == truecased


def test_lower_cased_sentences_get_their_capitals_and_teach_nothing():
    lowered = "die bank bezahlt ihre schulden ."
    truecaser = learnt(["Heute bezahlt die Bank ihre Schulden.", lowered, lowered])
    assert " ".join(truecaser.apply(lowered.split())) == "die Bank bezahlt ihre Schulden ."


def test_undoing_gives_sentences_their_capitals():
    tokens = tokenise('"the end." it came: iPhones.com')
    assert detokenise(Truecaser().undo(tokens)) == '"The end." It came: iPhones.com'


@given(st.lists(st.sampled_from(["the", "The", "ASSETS", "Assets", "germany", "ß", "İ", ".", "1"])))
def test_the_original_can_be_restored_exactly(tokens):
    truecaser = learnt(ENGLISH)
    assert truecaser.undo(truecaser.apply(tokens), tokens) == tokens
