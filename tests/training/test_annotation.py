import random

import pytest

from ontotrans.engines.neural.annotation import Factor, Term, factored, tagged, with_example
from ontotrans.languages import language_for
from ontotrans.terms.entries import Entry
from ontotrans.terms.matching import TermIndex
from ontotrans.training.neural.examples import (
    Annotator,
    Example,
    commonest_words,
    with_annotated_copies,
    with_some_terms,
)

TERMS = {
    "asset": "Vermögenswert",
    "fixed asset": "Anlagegut",
    "deferred tax": "latente Steuer",
    "a": "ein",
}


def annotator(**options):
    entries = (Entry(source, (target,), "", 0) for source, target in TERMS.items())
    return Annotator(TermIndex(entries, language_for("en")), language_for("de"), **options)


def binding(source, target, **options):
    return [
        (source[t.start : t.end], t.target) for t in annotator(**options).binding(source, target)
    ]


def halves(text):
    return [half for word in text.split() for half in ("▁" + word[:3], word[3:]) if half]


def test_append_and_replace_spread_their_factors_over_subwords():
    terms = [Term(4, 10, "Aktiva")]
    assert factored("Net assets due", terms, "append", halves) == [
        ("▁Net", 0),
        ("▁ass", 1),
        ("ets", 1),
        ("▁Akt", 2),
        ("iva", 2),
        ("▁due", 0),
    ]
    replaced = factored("Net assets due", terms, "replace", halves)
    assert replaced == [("▁Net", 0), ("▁Akt", 2), ("iva", 2), ("▁due", 0)]


def test_a_hint_keeps_its_source_and_has_its_own_tag():
    tokens = factored("Net tax", [Term(4, 7, "Zoll", is_hint=True)], "replace", str.split)
    assert tokens[-1] == ("Zoll", Factor.HINT)
    assert " ".join(tagged(tokens)) == "Net <⟦source⟧> tax <⟦hint⟧> Zoll <⟦text⟧>"


def test_a_near_match_follows_the_text():
    tokens = with_example(["Net", "tax"], ("Net pay", "Nettolohn"), str.split)
    assert " ".join(tokens) == "Net tax <⟦like⟧> Net pay <⟦means⟧> Nettolohn"


def test_a_term_is_annotated_only_where_the_reference_has_it():
    assert binding("Sale of the asset", "Verkauf von Vermögenswert") == [("asset", "Vermögenswert")]
    assert binding("Sale of the asset", "Verkauf des Gutes") == []


def test_the_longest_term_that_the_reference_has_wins():
    assert binding("fixed asset", "Anlagegut, Vermögenswert") == [("fixed asset", "Anlagegut")]
    assert binding("fixed asset", "fester Vermögenswert") == [("asset", "Vermögenswert")]


def test_the_dictionary_form_teaches_the_inflected_one():
    pair = "Change in deferred taxes", "Veränderung der latenten Steuern"
    assert binding(*pair) == [("deferred taxes", "latente Steuer")]
    assert binding(*pair, is_approximate=False) == []


def test_single_characters_and_left_out_terms_are_never_annotated():
    assert binding("a loan", "ein Kredit") == []
    assert binding("assets", "Vermögenswerte", left_out={"asset"}) == []
    assert annotator(left_out={"asset"}).hints("assets") == []


def test_the_commonest_words_are_500_or_a_tenth_of_the_vocabulary():
    texts = [f"The w{number}" for number in range(6000)]
    assert len(commonest_words(texts)) == 500
    assert commonest_words(texts[:10]) == {"the"}


@pytest.mark.parametrize(("share", "copies"), [(0, 0), (0.1, 10), (0.9, 50)])
def test_a_share_of_the_pairs_is_added_again_with_terms(share, copies):
    pairs = [(f"asset {n}", f"Vermögenswert {n}") for n in range(50)]
    pairs += [(f"loan {n}", f"Kredit {n}") for n in range(50)]
    examples = with_annotated_copies(pairs, annotator(), share, 0, seed=1)
    assert examples[:100] == [Example(*pair) for pair in pairs]
    assert [example.terms[0].target for example in examples[100:]] == ["Vermögenswert"] * copies


def test_hints_are_given_right_or_wrong():
    [_, copy] = with_annotated_copies([("asset", "Gut")], annotator(), 1, 1, seed=1)
    assert copy.terms == (Term(0, 5, "Vermögenswert", is_hint=True),)


def test_a_disguised_term_keeps_the_places_of_the_others():
    example = Example("Assets and tax", "Aktiva und Zoll", (Term(11, 14, "Zoll", is_hint=True),))
    found = {
        with_some_terms(example, [Term(0, 6, "Aktiva")], ["old loans", "cash"], random.Random(seed))
        for seed in range(40)
    }
    words = {tuple(e.source[term.start : term.end] for term in e.terms) for e in found}
    assert words == {("Assets", "tax"), ("Old loans", "tax")}
