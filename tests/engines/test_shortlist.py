import shutil

import pytest

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.engines.neural.shortlist import write_shortlist
from ontotrans.progress import ignore_progress


def candidates(model, label):
    engine = NeuralEngine("en", "de", str(model), "cpu", use_cache=False)
    return engine.translate([MarkedText(label)], ignore_progress)[0]


@pytest.mark.parametrize(("listed", "is_written"), [("▁Kasse", True), ("▁Aktiva", False)])
def test_a_model_writes_only_its_shortlist_and_its_input(tiny_t5, tmp_path, listed, is_written):
    folder = shutil.copytree(tiny_t5, tmp_path / "model")
    write_shortlist(folder, [listed, "▁Passiva", "▁Steuern", "▁vom", "▁Ertrag", "</s>"])
    assert any(found.text == "Kasse" for found in candidates(folder, "Cash")) == is_written


@pytest.mark.parametrize("model", ["tiny_t5", "tiny_marian"])
def test_a_given_translation_scores_as_it_does_in_a_search(model, request):
    engine = NeuralEngine("en", "de", str(request.getfixturevalue(model)), "cpu", use_cache=False)
    best = engine.translate([MarkedText("Other provisions")], ignore_progress)[0][0]
    pairs = [(MarkedText("Other provisions"), text) for text in (best.text, "Kasse")]
    own, other = engine.scores(pairs, ignore_progress)
    assert own == pytest.approx(best.score, abs=0.02)
    assert other < own - 0.5
