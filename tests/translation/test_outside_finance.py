from dataclasses import replace

import pytest

from ontotrans import Translator
from ontotrans.engines.engine import Output
from tests.scripted import HintedEngine, hybrid, texts


class Stubborn(HintedEngine):
    """It takes a term only if that binds."""

    def answer(self, marked):
        is_bound = any(markup.mode == "constraint" for markup in marked.markup)
        return [Output("Große Konidien")] if is_bound else self.outputs(marked.text)


def test_a_term_of_the_lexicon_gives_way_to_a_real_word_but_not_to_an_invented_one():
    for answer, expected in ("Große Kondiden", "Große Konidien"), ("Große Sporen", "Große Sporen"):
        pipeline = hybrid(lexicon=[("conidium", "Konidie")], sources=["neural"])
        model = Stubborn({"Large conidium": answer})
        pipeline = replace(pipeline, knowledge=replace(pipeline.knowledge, model=model))
        assert texts(pipeline, "Large conidium") == [expected]


def test_a_run_far_from_finance_says_what_to_do():
    def advice(word):
        translator = Translator(model=HintedEngine(), cache=False)
        translator.translate_labels([f"{word} {number}" for number in range(30)])
        return [notice for notice in translator.notices if "far from finance" in notice]

    assert "build-lexicon" in advice("Hyphal septum")[0]
    assert not advice("Trade receivables")


@pytest.mark.parametrize(
    ("label", "term", "expected"),
    [
        ("Electrodes", ("electrode", "Elektrode"), "Elektroden"),
        ("Electrode", ("electrode", "Elektrode"), "Elektrode"),
        ("Illuminated signs", ("illuminated sign", "Leuchtschild"), "Leuchtschilder"),
        ("Diesel engines", ("diesel engine", "Dieselmotor"), "Dieselmotoren"),
        ("Ploughs", ("plough", "Pflug"), "Pflüge"),
        ("Power lines", ("power line", "Stromleitung"), "Stromleitungen"),
        ("Burners", ("burner", "Brenner"), "Brenner"),
    ],
)
def test_a_hint_takes_the_labels_number(label, term, expected):
    assert texts(hybrid(lexicon=[term], sources=["neural"]), label) == [expected]
