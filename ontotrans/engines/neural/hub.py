"""Find a model's original files, in a folder or on the Hugging Face hub."""

import io
import re
from itertools import product
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tqdm import tqdm

from ontotrans.engines.neural.original import WEIGHTS, lacks_safetensors
from ontotrans.errors import ModelError, ModelNotFoundError
from ontotrans.progress import Progress

_WANTED = re.compile(r"[^/]+\.(json|safetensors|model|spm)")
_SECONDS_TO_WAIT = 30
# The hub's own bot, which offers safetensors for older models as a pull request.
_CONVERSION_BOT = "SFconvertbot"


def original_folder(name: str, progress: Progress) -> Path:
    if Path(name).is_dir():
        return Path(name)
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise ModelError(f"{name}: no such model folder")
    try:
        return _download(name, progress)
    except ModelError:
        raise
    except Exception as error:  # the hub's client lets the errors of its HTTP library through
        if downloaded := _downloaded_earlier(name):
            return downloaded
        raise _explained(name, error) from error


def _download(name: str, progress: Progress) -> Path:
    api = hub.HfApi()
    revision = None
    head, files = _listing(api, name, revision)
    if set(files).isdisjoint(WEIGHTS) and (revision := _conversion_of(api, name, head)):
        _, files = _listing(api, name, revision)
    if set(files).isdisjoint(WEIGHTS):
        raise lacks_safetensors(name)
    for file in files:
        bar = _bar_that_reports(progress if file.endswith(".safetensors") else None, name)
        path = hub.hf_hub_download(name, file, revision=revision, tqdm_class=bar)
    return Path(path).parent


def _listing(api: hub.HfApi, name: str, revision: str | None) -> tuple[str | None, list[str]]:
    """The revision's commit, and those of its files that we need."""
    info = api.model_info(name, revision=revision, timeout=_SECONDS_TO_WAIT)
    files = (file.rfilename for file in info.siblings or ())
    return info.sha, list(filter(_WANTED.fullmatch, files))


def _conversion_of(api: hub.HfApi, name: str, head: str | None) -> str | None:
    """The bot's open pull request on this commit. Any other is refused, or of older weights."""
    for offer in api.get_repo_discussions(name, author=_CONVERSION_BOT):
        if offer.git_reference and (offer.author, offer.status) == (_CONVERSION_BOT, "open"):
            commits = api.list_repo_commits(name, revision=offer.git_reference)
            if [commit.commit_id for commit in commits[1:2]] == [head]:
                return offer.git_reference
    return None


def _downloaded_earlier(name: str) -> Path | None:
    """From the main branch, or from the latest pull request."""
    requests = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "refs/refs/pr").glob("*")
    numbers = sorted((int(its.name) for its in requests if its.name.isdecimal()), reverse=True)
    for revision, file in product(["main", *(f"refs/pr/{n}" for n in numbers)], WEIGHTS):
        try:
            weights = hub.try_to_load_from_cache(name, file, revision=revision)
        except HFValidationError:
            return None
        if isinstance(weights, str):
            return Path(weights).parent
    return None


def _explained(name: str, error: Exception) -> ModelError:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status in (401, 403, 404) or isinstance(error, HFValidationError):
        return ModelNotFoundError(f"{name} is no folder, and the model hub does not offer it")
    if isinstance(error, OSError) and error.filename:
        return ModelError(f"{name} cannot be saved: {error.filename}: {error.strerror}")
    reason = str(error).strip().partition("\n")[0] or type(error).__name__
    return ModelError(
        f"{name} cannot be downloaded, because the model hub is unreachable ({reason}); "
        "connect once, or name a model folder with --model"
    )


def _bar_that_reports(progress: Progress | None, name: str) -> Any:
    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if progress and self.total:
                progress(f"Downloading {name} (MB)", int(self.n) >> 20, int(self.total) >> 20)

    return Bar
