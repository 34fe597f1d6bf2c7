import pytest

from ontotrans import OntotransError, Translator
from ontotrans.engines.engine import MarkedText, Markup
from ontotrans.engines.neural.constrained import Constraints, Hypothesis, allocated
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.progress import ignore_progress
from tests.tiny_models import PAIRS


def after(phrases, tokens):
    constraints = Constraints(phrases)
    for token in tokens:
        constraints = constraints.after(token)
    return constraints


@pytest.mark.parametrize(
    ("tokens", "bank", "wanted"),
    [
        ([], 0, {1, 7}),
        ([1, 2], 2, {3}),
        ([1, 2, 9], 0, {1, 7}),
        ([1, 2, 1], 1, {2}),
        ([1, 7], 1, {1}),
        ([7, 1, 2, 3], 4, set()),
    ],
)
def test_a_phrase_counts_only_while_it_is_unbroken(tokens, bank, wanted):
    constraints = after(((1, 2, 3), (7,)), tokens)
    assert (constraints.bank, constraints.next_tokens()) == (bank, wanted)


def test_a_phrase_given_twice_must_be_written_twice():
    assert after(((7,), (7,)), [7]).unmet == ((7,),)


@pytest.mark.parametrize(
    ("size", "kept"), [(2, [-1, -9]), (3, [-1, -9, -5]), (5, [-1, -9, -5, -6, -2])]
)
def test_banks_share_the_beam_and_pass_on_what_they_cannot_fill(size, kept):
    scores = {0: [-1, -2, -3], 1: [-5, -6], 2: [-9]}
    candidates = [
        Hypothesis((), score, Constraints((), (), bank))
        for bank in scores
        for score in scores[bank]
    ]
    assert [hypothesis.score for hypothesis in allocated(candidates, size)] == kept


def search(model, wanted):
    engine = NeuralEngine("en", "de", str(model), use_cache=False, constrained=True)
    texts = [
        MarkedText(text, tuple(Markup(0, 1, (term,), (1.0,), "constraint") for term in terms))
        for text, terms in wanted
    ]
    return engine.translate(texts, ignore_progress)


@pytest.mark.parametrize("family", ["tiny_t5", "tiny_marian"])
def test_a_constraint_that_the_model_meets_anyway_changes_nothing(family, request):
    wanted = [(source, target.split()[-1:]) for source, target in PAIRS.items()]
    found = search(request.getfixturevalue(family), wanted)
    assert [candidates[0].text for candidates in found] == list(PAIRS.values())


@pytest.mark.parametrize("family", ["tiny_t5", "tiny_marian"])
def test_every_candidate_has_every_phrase(family, request):
    wanted = [
        ("Cash", ["Sonstige Aktiva", "Passiva"]),
        ("Other provisions", ["Kasse"]),
        ("Cash", []),
    ]
    found = search(request.getfixturevalue(family), wanted)
    for (_, terms), candidates in zip(wanted, found, strict=True):
        assert candidates
        assert all(term in candidate.text for term in terms for candidate in candidates)


def test_the_option_needs_the_neural_engine():
    with pytest.raises(OntotransError, match="needs --engine neural"):
        Translator(engine="phrase", terms="constrained")
