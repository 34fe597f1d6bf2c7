"""The search, against trying every segmentation, order and translation."""

import math
from dataclasses import astuple
from itertools import islice
from operator import mul

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontotrans.engines.language_models.estimation import estimate
from ontotrans.engines.language_models.model import word_scores
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.engines.phrase.decoder import derivations
from ontotrans.engines.phrase.fluency import Fluency
from ontotrans.engines.phrase.search import Limits, Option, Search
from ontotrans.engines.phrase.weights import PhraseWeights

SENTENCES = ("abc", "abca", "bca", "cc", "a", "cab", "abcc")
LANGUAGE_MODEL = TrieModel(estimate(list(map(list, SENTENCES)), 3))
FLUENCY = Fluency(LANGUAGE_MODEL)
WEIGHTS = PhraseWeights(broken_compounds=-1.5)
STATIC_FEATURES = len(astuple(WEIGHTS)) - 3


def option(words, logarithm):
    """In this small world "a" starts a compound, and only "b" can end one."""
    features = (logarithm, *[0] * (STATIC_FEATURES - 1))
    score = logarithm * WEIGHTS.source_given_target
    return Option(tuple(words), features, score, score, words[-1] == "a", words[0] == "b")


@st.composite
def problems(draw):
    length = draw(st.integers(1, 4))
    spans = [(i, j) for i in range(length) for j in range(i + 1, length + 1)]
    one = st.builds(option, st.text("abcx", min_size=1, max_size=2), st.floats(-20, 0))
    options = {span: draw(st.lists(one, max_size=2)) for span in spans}
    for its in options.values():
        its.sort(key=lambda o: -o.estimate)
    return (
        options,
        length,
        draw(st.integers(0, 4)),
        sorted(draw(st.sets(st.integers(0, length - 1), max_size=1))),
    )


def exhaustive(options, length, limit, walls):
    def paths(free, last):
        if not free:
            yield []
        for (start, end), its in options.items():
            span = set(range(start, end))
            if not span <= free or abs(start - last) > limit:
                continue
            skips = start > min(free)
            if skips and (end - min(free) > limit or any(min(free) <= w < end for w in walls)):
                continue
            for rest in paths(free - span, end):
                yield from ([(abs(start - last), one), *rest] for one in its)

    for path in paths(set(range(length)), 0):
        words = tuple(word for _, one in path for word in one.words)
        firsts = [one.words[0] for _, one in path[1:]] + [None]
        broken = sum(
            o.words[-1] == "a" and f != "b" for (_, o), f in zip(path, firsts, strict=True)
        )
        score = sum(one.score + WEIGHTS.distortion * jump for jump, one in path)
        score += WEIGHTS.language_model * math.log(10) * sum(word_scores(LANGUAGE_MODEL, words))
        yield score + WEIGHTS.broken_compounds * broken, words


@given(problems())
@settings(max_examples=200)
def test_with_no_pruning_the_n_best_list_is_that_of_exhaustive_search(problem):
    options, length, limit, walls = problem
    limits = Limits(limit, beam=10**6, expansions=10**6)
    found = list(derivations(Search(options, length, FLUENCY, WEIGHTS, limits, walls).run()))
    expected = sorted(exhaustive(*problem), reverse=True)
    assert [one.score for one in found] == pytest.approx([score for score, _ in expected])
    assert sorted(one.words for one in found) == sorted(words for _, words in expected)
    for one in found:
        assert sum(map(mul, one.features, astuple(WEIGHTS))) == pytest.approx(one.score)


@given(problems())
def test_the_default_limits_find_the_best_translation_of_a_short_text(problem):
    options, length, limit, walls = problem
    search = Search(options, length, FLUENCY, WEIGHTS, Limits(limit), walls)
    best = [one.score for one in islice(derivations(search.run()), 1)]
    assert best == pytest.approx(sorted(score for score, _ in exhaustive(*problem))[-1:])


def test_future_costs_keep_a_narrow_beam_from_starting_with_the_easy_word():
    options = {(0, 1): [option("c", -200)], (1, 2): [option("c", 0)]}
    [best] = Search(options, 2, FLUENCY, WEIGHTS, Limits(beam=1, expansions=1)).run()
    assert (best.previous.start, best.start) == (0, 1)


def test_hypotheses_that_end_alike_are_recombined():
    options = {(0, 1): [option("bcc", -1), option("acc", -2)], (1, 2): [option("c", 0)]}
    [best] = Search(options, 2, FLUENCY, WEIGHTS, Limits(distortion=0)).run()
    assert len(best.previous.rivals) == 1
