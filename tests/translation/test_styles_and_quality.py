from dataclasses import replace

import pytest

from ontotrans import ModelError, OntotransError, Translator
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.pack import pack_for
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.knowledge.styles import read_styles
from tests.scripted import HintedEngine, choice, hybrid, scripted_translator, texts

MIXED = {"Old assets": "Alte Vermögenswerte", "Sale of assets": "Verkauf von Vermögensgegenständen"}
IFRS = ["Alte Vermögenswerte", "Verkauf von Vermögenswerten"]
HGB = ["Alte Vermögensgegenstände", "Verkauf von Vermögensgegenständen"]


def knowing(pipeline, **knowledge):
    return replace(pipeline, knowledge=replace(pipeline.knowledge, **knowledge))


def styled(**options):
    pipeline = hybrid(MIXED, sources=["neural"], **options)
    return knowing(pipeline, styles=read_styles(pack_for("en", "de").styles))


@pytest.mark.parametrize(
    ("other", "expected"), [("Cash", IFRS), ("Fair value", IFRS), ("Reserves under the HGB", HGB)]
)
def test_the_source_labels_choose_one_wording_for_the_file(other, expected):
    assert texts(styled(), *MIXED, other)[:2] == expected


def test_approved_labels_count_for_more_than_the_source():
    approved = [Pair("Other items", "Sonstige Vermögensgegenstände")]
    assert texts(styled(), *MIXED, "Fair value", pairs=approved)[:2] == HGB


def test_the_glossary_overrules_the_style():
    pipeline = styled(glossary=[("assets", "Vermögensgegenstände")])
    assert texts(pipeline, "Sale of assets", "Fair value")[0] == HGB[1]


@pytest.mark.parametrize(
    ("style", "expected"), [("hgb", "Umlaufvermögen"), ("ifrs", "Kurzfristige Vermögenswerte")]
)
def test_the_option_chooses_the_terms(style, expected):
    translator = scripted_translator(engine=HintedEngine(), finance=True, style=style)
    assert translator.translate_labels(["Current assets", "HGB", "IFRS"])[0].text == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "gaap"}, "no style 'gaap' in this run; choose ifrs or hgb"),
        ({"style": "hgb", "finance": False}, "styles come with the built-in terms"),
        ({"quality": "good"}, "no quality 'good'"),
        ({"quality": "best", "engine": "phrase"}, "--quality best needs --engine hybrid"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(options, message):
    with pytest.raises(OntotransError, match=message):
        Translator(**options)


def test_the_large_model_gets_only_the_labels_in_doubt():
    large = HintedEngine({"Loans over 5 years": "Darlehen über 5 Jahre"})
    small = hybrid({"Cash": "Kasse", "Loans over 5 years": ["", "", "Kredite ab 5 Jahre"]})
    pipeline = replace(knowing(small, large_model=large), models=None)
    assert texts(pipeline, "Cash") == ["Kasse"]
    _, ranked = choice(pipeline, "Loans over 5 years")
    assert large.asked == ["Loans over 5 years"]
    assert {"large": 0.0} in [candidate.sources for candidate in ranked]


def test_a_similar_approved_label_goes_to_a_model_that_takes_one():
    pipeline, seen = hybrid(), []
    model = pipeline.knowledge.model
    model.takes_examples = lambda: True
    model.answer = lambda marked: seen.append(marked.example) or model.outputs(marked.text)
    texts(pipeline, "Loans to old banks", pairs=[Pair("Loans to new banks", "Neukredite")])
    assert seen[0] == ("Loans to new banks", "Neukredite")


@pytest.mark.usefixtures("finance")
class TestWithoutTheLargeModel:
    @pytest.fixture(autouse=True)
    def unreachable(self, monkeypatch):
        def refuse(engine):
            raise ModelError("t5-base cannot be downloaded")

        monkeypatch.setattr(NeuralEngine, "ready", refuse)

    def test_the_default_is_fast_and_says_so(self):
        translator = Translator(device="cpu")
        assert (
            translator.translate_labels(["Other provisions"])[0].text == "Sonstige Rückstellungen"
        )
        notice = "translated with --quality fast, because t5-base cannot be downloaded"
        assert notice in translator.notices

    def test_asking_for_best_is_an_error(self):
        with pytest.raises(ModelError, match="t5-base cannot be downloaded"):
            Translator(device="cpu", quality="best").translate_labels(["Other provisions"])
