import itertools
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontotrans.engines.language_models.arpa import arpa_blocks
from ontotrans.engines.language_models.estimation import estimate
from ontotrans.engines.language_models.model import word_scores
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.errors import OntotransError

CORPORA = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1, max_size=40
)


def entries(arpa):
    """Probability and back-off by n-gram, read with none of the product's code."""
    rows = (line.split("\t") for line in arpa.decode().split("\n") if "\t" in line)
    return {row[1]: (float(row[0]), float(row[2]) if row[2:] else 0) for row in rows}


@pytest.mark.parametrize(
    ("text", "model", "order"),
    [
        ("toy0.txt", "toy0.arpa", 3),
        ("toy1.txt", "toy1.arpa", 3),
        ("europarl-de.train.txt", "europarl-de.3gram.arpa.xz", 3),
        ("europarl-de.train.txt", "europarl-de.5gram.arpa.xz", 5),
    ],
)
def test_every_probability_and_back_off_equals_lmplzs(shared_data, text, model, order):
    folder = shared_data / "formats/arpa"
    sentences = map(str.split, (folder / text).read_text("utf-8").splitlines())
    data = (folder / model).read_bytes()
    theirs = entries(lzma.decompress(data) if model.endswith(".xz") else data)
    ours = entries(b"".join(arpa_blocks(estimate(sentences, order))))
    assert ours.keys() == theirs.keys()
    assert (
        max(abs(a - b) for key in ours for a, b in zip(ours[key], theirs[key], strict=True)) < 1e-4
    )


def test_a_model_worked_out_on_paper():
    # The words a, b and </s> follow 1, 1 and 2 distinct words. The fallback discounts free
    # 2 of these 4, which the three share with <unk>: a gets 0.5/4 + 0.5/4, </s> gets 1/4 + 0.5/4.
    model = TrieModel(estimate([["a", "b"], ["a"]], order=2))
    after_start = (2 - 1) / 2 + 1 / 2 * 0.25
    after_a = (1 - 0.5) / 2 + 1 / 2 * 0.375
    assert [10**score for score in word_scores(model, ["a"])] == pytest.approx(
        [after_start, after_a]
    )


@settings(max_examples=60)
@given(CORPORA, st.integers(1, 4))
def test_the_probabilities_after_every_context_sum_to_one(sentences, order):
    model = TrieModel(estimate(sentences, order))
    words = [*sorted(set(itertools.chain(*sentences))), "unseen"]
    states = {model.start(), model.no_context()}
    for _ in range(order):
        states |= {model.score(state, word)[1] for state in states for word in words}
    for state in states:
        total = sum(10 ** model.score(state, word)[0] for word in [*words, "</s>"])
        assert total == pytest.approx(1, abs=1e-5)


def test_the_order_drops_to_what_the_longest_sentence_fills():
    assert estimate([["cash"], ["debt"]], order=5).order == 3


def test_boundary_symbols_in_the_text_are_not_counted_twice():
    marked, plain = estimate([["<s>", "a", "b", "</s>"]]), estimate([["a", "b"]])
    assert list(arpa_blocks(marked)) == list(arpa_blocks(plain))


@pytest.mark.parametrize("sentences", [[], [[]]])
def test_a_text_with_no_words_is_an_error(sentences):
    with pytest.raises(OntotransError, match="no words"):
        estimate(sentences)
