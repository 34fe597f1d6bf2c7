"""The client against a real server."""

import os

import pytest

from ontotrans import ModelError
from ontotrans.engines.llm.client import Client
from ontotrans.engines.llm.messages import Question
from ontotrans.options import llm_options
from tests import llama
from tests.llm_server import TRIAL
from tests.scripted import HintedEngine, scripted_translator

KEY = "the-right-key"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not llama.program():
        pytest.skip("llama.cpp's llama-server is not installed")
    model = tmp_path_factory.mktemp("llama") / "tiny.gguf"
    try:
        llama.convert(model)
    except OSError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{llama.MODEL} cannot be downloaded: {error}")
    with llama.serving(model, "--ctx-size", "1280", "--api-key", KEY) as found:
        yield found
    model.unlink()


def translator(url):
    return scripted_translator(engine=HintedEngine(TRIAL), llm="tiny", llm_url=url)


def test_a_tiny_model_is_found_unfit_and_does_no_harm(url, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", KEY)
    asking = translator(url)
    assert [x.text for x in asking.translate_labels(["Cash"])] == ["Cashung"]
    assert asking.notices[0].startswith("tiny is unfit: on 10 labels")
    assert asking.llm_usage["input_tokens"] > 500
    assert not asking.llm_usage["tokens_are_estimated"]


def test_a_request_that_overflows_the_context_is_split(url, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", KEY)
    client = Client(llm_options("tiny", url), "Translate to German.", {}, use_cache=False)
    short, long = Question("Cash"), Question("Tax", {"definition": "1 2 3 4 " * 200})
    [found] = client.answers([[short, long]])
    assert found[short.key].exchange.translations.keys() == {"Cash"}
    assert found[long.key].failure.kind == "overflow"


def test_a_wrong_key_ends_the_run(url, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", "a-wrong-key")
    with pytest.raises(ModelError, match="refuses the key"):
        translator(url).translate_labels(["Cash"])
