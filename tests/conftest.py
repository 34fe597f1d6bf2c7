import os
from pathlib import Path

import pytest
from hypothesis import settings

from ontotrans import ModelError, Translator
from tests import tiny_models, toy_task

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """Converted models and translations stay out of the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOTRANS_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def shared_data():
    folder = REPOSITORY.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is not here")
    return folder


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-t5")
    tiny_models.make_t5(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_marian(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-marian")
    tiny_models.make_marian(folder)
    return folder


@pytest.fixture(scope="session")
def untrained_t5(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained-t5")
    toy_task.make_untrained_t5(folder)
    return folder


@pytest.fixture(scope="session")
def stock(cache_folder):
    """The pretrained model that the finance model starts from."""
    return _downloaded(Translator(model="google-t5/t5-small", finance=False, device="cpu"))


@pytest.fixture(scope="session")
def finance(cache_folder):
    """The default model, as a user gets it."""
    return _downloaded(Translator(device="cpu"))


def _downloaded(translator):
    try:
        translator.translate_labels(["Assets"])
    except ModelError as error:
        if os.environ.get("CI") or "unreachable" not in str(error):
            raise
        pytest.skip(str(error))
    return translator


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
