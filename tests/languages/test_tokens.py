import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans.languages.tokens import JOIN, detokenise, tokenise

TEXTS = st.text() | st.text(f"aÄ1.,-( )„&#65517;\u0301\u00a0\n{JOIN}")


@given(TEXTS)
def test_tokenising_can_be_undone(text):
    assert detokenise(tokenise(text)) == " ".join(text.split())


@given(TEXTS)
def test_tokens_hold_no_white_space(text):
    tokens = tokenise(text)
    assert " ".join(tokens).split() == tokens


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Long-term debt (net), total", "Long ~-~ term debt (~ net ~) ~, total"),
        ("Roh-, Hilfs- und Betriebsstoffe", "Roh ~- ~, Hilfs ~- und Betriebsstoffe"),
        ("1,000.50 EUR in 2007.", "1,000.50 EUR in 2007 ~."),
        ('("a") < b & c', '(~ "~ a ~" ~) < b & c'),
        ("<s> |||", "<~ s ~> | ~| ~|"),
        ("पूंजी", "पूंजी"),
    ],
)
def test_punctuation_carries_the_joins_and_words_do_not(text, tokens):
    assert tokenise(text) == tokens.replace("~", JOIN).split()
