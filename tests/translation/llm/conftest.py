import pytest

from ontotrans import ModelError
from ontotrans.engines.llm import client
from tests.llm_server import TRIAL, LlmServer
from tests.scripted import HintedEngine, scripted_translator


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    """No waits, no settings of the user's, and no replies from a test that had the same port."""
    monkeypatch.setattr(client, "_FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(
        client, "ResultCache", _in_folder(client.ResultCache, str(tmp_path / "replies"))
    )
    monkeypatch.delenv("ONTOTRANS_LLM_URL", raising=False)
    monkeypatch.delenv("ONTOTRANS_LLM_KEY", raising=False)


def _in_folder(cache, folder):
    return lambda *setting, **options: cache(*setting, **options | {"folder": folder})


@pytest.fixture
def server():
    with LlmServer() as found:
        yield found


@pytest.fixture
def translator(server):
    """Around a scripted neural model, which knows the trial's labels."""

    def translator(script=(), **options):
        engine = HintedEngine({**TRIAL, **dict(script)})
        return scripted_translator(engine=engine, llm="big", llm_url=server.url, **options)

    return translator


@pytest.fixture
def no_local_model(monkeypatch):
    def unreachable(name, progress):
        raise ModelError(f"{name} cannot be downloaded; connect once")

    monkeypatch.setattr("ontotrans.engines.neural.engine.converted_model", unreachable)


@pytest.fixture
def scripted_commands(monkeypatch):
    """The command line gets a scripted neural model."""
    engine = HintedEngine(dict(TRIAL))
    monkeypatch.setattr("ontotrans.assembly.NeuralEngine", lambda *_, **__: engine)
