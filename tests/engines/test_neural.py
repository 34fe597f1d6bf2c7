import json
import shutil
import subprocess
import sys

import pytest

from ontotrans import ModelError, Translator
from ontotrans.engines.engine import MarkedText
from ontotrans.engines.neural.converted import converted_model
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.engines.neural.pairs import marian_language_token
from ontotrans.progress import ignore_progress
from tests.tiny_models import PAIRS


@pytest.fixture(params=["tiny_t5", "tiny_marian"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def recording(engine):
    """The batches that reach the model."""
    batches = []
    decode = engine._decode
    engine._decode = lambda batch: batches.append(batch) or decode(batch)
    return batches


def test_a_model_loads_from_its_folder_and_translates_what_it_learned(model):
    translations = Translator(engine="neural", model=model, device="cpu").translate_labels(PAIRS)
    assert [translation.text for translation in translations] == list(PAIRS.values())


def test_repeated_texts_are_translated_once_in_batches_sorted_by_length(tiny_t5, monkeypatch):
    monkeypatch.setattr("ontotrans.engines.neural.engine._BATCH_TOKENS", {"cpu": 40})
    engine = NeuralEngine("en", "de", str(tiny_t5), "cpu", use_cache=False)
    batches = recording(engine)
    found = engine.translate(list(map(MarkedText, list(PAIRS) * 3)), ignore_progress)
    batches.sort(key=lambda batch: -len(batch[0].tokens) - len(batch[-1].tokens))
    lengths = [len(source.tokens) for batch in batches for source in batch]
    assert len(batches) > 1
    assert lengths == sorted(lengths, reverse=True)
    assert len(lengths) == len(PAIRS)
    assert [candidates[0].text for candidates in found] == list(PAIRS.values()) * 3


@pytest.mark.parametrize(("use_cache", "batch_count"), [(True, 0), (False, 1)])
def test_a_later_run_reuses_translations_unless_told_not_to(tiny_t5, use_cache, batch_count):
    first = NeuralEngine("en", "de", str(tiny_t5), "cpu").translate(
        [MarkedText("Cash")], ignore_progress
    )
    engine = NeuralEngine("en", "de", str(tiny_t5), "cpu", use_cache)
    batches = recording(engine)
    assert engine.translate([MarkedText("Cash")], ignore_progress) == first
    assert len(batches) == batch_count


def test_a_damaged_cache_is_rebuilt(tiny_t5, own_cache):
    Translator(engine="neural", model=tiny_t5).translate_labels(["Cash"])
    damaged = [*own_cache.glob("models/*/model.bin"), *own_cache.glob("translations/*")]
    assert {file.suffix for file in damaged} == {".bin", ".sqlite"}
    for file in damaged:
        file.write_bytes(b"damaged" * 100)
    assert Translator(engine="neural", model=tiny_t5).translate_labels(["Cash"])[0].text == "Kasse"


def test_a_conversion_with_a_part_overwritten_is_made_again(tiny_t5, own_cache):
    folder = converted_model(str(tiny_t5), ignore_progress).folder
    whole = (folder / "model.bin").read_bytes()
    with (folder / "model.bin").open("r+b") as file:
        file.seek(len(whole) // 2)
        file.write(bytes(min(2**16, len(whole) // 2)))  # the size stays the same
    assert Translator(engine="neural", model=tiny_t5).translate_labels(["Cash"])[0].text == "Kasse"
    assert (folder / "model.bin").read_bytes() == whole


def test_a_folder_that_changed_is_converted_again(tiny_t5, tiny_marian, tmp_path, own_cache):
    folder = tmp_path / "model"
    for original in (tiny_t5, tiny_marian):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(original, folder)
        Translator(model=folder).translate_labels(["Cash"])
    descriptions = [json.loads(f.read_text()) for f in own_cache.glob("models/*/ontotrans.json")]
    assert {d["model"]["family"] for d in descriptions} == {"t5", "marian"}
    assert {d["format_version"] for d in descriptions} == {3}


def test_a_converted_model_runs_without_torch(tiny_t5):
    Translator(model=tiny_t5).translate_labels(["Cash"])
    program = (
        "import sys, ontotrans;"
        f"t = ontotrans.Translator(model={str(tiny_t5)!r}, cache=False);"
        "print(t.translate_labels(['Fixed assets'])[0].text, 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", program]).decode()
    assert printed == "Anlagevermögen False\n"


def test_the_engine_knows_which_characters_it_would_lose(model):
    engine = NeuralEngine("en", "de", str(model), "cpu")
    assert [engine.can_copy(character) for character in "s §½"] == [True, True, False, False]


def test_a_model_for_another_pair_is_refused(tiny_marian):
    with pytest.raises(ModelError, match="does not translate en to fr, only en to de"):
        Translator("en", "fr", model=tiny_marian).translate_labels(["Cash"])


def test_a_marian_model_for_several_languages_is_told_the_target():
    assert marian_language_token("m", {">>deu<<", ">>nld<<"}, "de") == [">>deu<<"]
    assert marian_language_token("m", {"▁a"}, "de") == []
    with pytest.raises(ModelError, match="does not translate into fr"):
        marian_language_token("m", {">>deu<<"}, "fr")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", None, "no valid config.json"),
        ("config.json", '{"model_type": "bert"}', "is a bert model, and not T5 or Marian"),
        ("model.safetensors", None, "pickled ones are never loaded"),
        ("model.safetensors", "cut off", "cannot be converted"),
    ],
)
def test_a_faulty_folder_is_explained(tiny_t5, tmp_path, own_cache, file, content, message):
    folder = shutil.copytree(tiny_t5, tmp_path / "model")
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(ModelError, match=message):
        Translator(model=folder).translate_labels(["Cash"])
    assert not [path for path in own_cache.glob("models/*") if path.is_dir()]
