import ctranslate2
import pytest

from ontotrans import ModelError
from ontotrans.engines.engine import MarkedText
from ontotrans.engines.neural import device
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.progress import ignore_progress
from tests.tiny_models import PAIRS

needs_gpu = pytest.mark.skipif(not ctranslate2.get_cuda_device_count(), reason="no CUDA GPU")


def best(engine):
    return [
        found[0].text for found in engine.translate(list(map(MarkedText, PAIRS)), ignore_progress)
    ]


@needs_gpu
@pytest.mark.parametrize("model", ["tiny_t5", "tiny_marian"])
def test_auto_translates_on_the_gpu_or_says_why_not(model, request):
    engine = NeuralEngine("en", "de", str(request.getfixturevalue(model)), use_cache=False)
    assert best(engine) == list(PAIRS.values())
    assert (engine.device == "cuda") != any("cublas" in notice for notice in engine.notices)


@needs_gpu
@pytest.mark.parametrize("model", ["tiny_t5", "tiny_marian"])
def test_the_gpu_gives_the_translations_of_the_cpu(model, request):
    if device.choose_device("auto")[0] != "cuda":
        pytest.skip("cuBLAS 12 is not installed")
    folder = str(request.getfixturevalue(model))
    on_gpu = NeuralEngine("en", "de", folder, "cuda", use_cache=False)
    assert best(on_gpu) == best(NeuralEngine("en", "de", folder, "cpu", use_cache=False))
    assert on_gpu._runtime.translator.device == "cuda"


def test_cuda_without_a_gpu_is_an_error_and_auto_takes_the_cpu(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 0)
    assert device.choose_device("auto") == ("cpu", None)
    with pytest.raises(ModelError, match="no CUDA GPU was found"):
        device.choose_device("cuda")


def test_a_gpu_without_cublas_is_named_and_not_used(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(device, "_CUBLAS", "libabsent.so")
    chosen, notice = device.choose_device("auto")
    assert chosen == "cpu"
    assert "nvidia-cublas-cu12" in notice
    with pytest.raises(ModelError, match="nvidia-cublas-cu12"):
        device.choose_device("cuda")
