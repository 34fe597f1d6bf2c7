"""The folder in which a converted model lies: CTranslate2 weights, tokenizer and description."""

import hashlib
import json
import re
import secrets
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from ontotrans.engines.neural import adapter
from ontotrans.errors import ModelError
from ontotrans.files.cache import cache_folder
from ontotrans.pack import shipped_adapter
from ontotrans.progress import Progress

FORMAT_VERSION = 2
_DESCRIPTION = "ontotrans.json"


@dataclass(frozen=True)
class ModelInfo:
    name: str
    family: str  # "t5" or "marian"
    window: int  # in tokens
    pairs: list[list[str]]  # empty if the model does not say
    annotation: str | None = None  # how it was trained to take terms, if it was
    takes_examples: bool = False  # a similar text with its translation


@dataclass(frozen=True)
class ConvertedModel:
    folder: Path
    info: ModelInfo
    fingerprint: str  # of the converted files


def converted_model(name: str, progress: Progress) -> ConvertedModel:
    """The model of that hub name or folder, fetched and converted unless the cache has it."""
    try:
        folder = cache_folder() / "models" / _folder_name(name)
        if model := _load(folder):
            return model
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            return _load(folder) or _build(name, folder, progress)
    except OSError as error:
        place = error.filename or cache_folder()
        raise ModelError(
            f"{place}: {error.strerror}; ONTOTRANS_CACHE names another cache folder"
        ) from error


def discard_conversion(original: Path) -> None:
    """For a model folder that is about to be deleted."""
    if original.is_dir():
        shutil.rmtree(cache_folder() / "models" / _folder_name(str(original)), ignore_errors=True)


def _folder_name(name: str) -> str:
    identity = name
    if shipped := shipped_adapter(name):
        identity = adapter.identity(shipped)
    elif Path(name).is_dir():
        # A folder's files may change under the same name.
        files = sorted(path for path in Path(name).resolve().iterdir() if path.is_file())
        identity = str([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files])
    readable = re.sub(r"[^\w.-]", "_", Path(name).resolve().name)
    return f"v{FORMAT_VERSION}-{readable}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def _load(folder: Path) -> ConvertedModel | None:
    """None if the folder is absent or damaged."""
    try:
        description = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
        sizes = description["sizes"]
        if all((folder / file).stat().st_size == size for file, size in sizes.items()):
            info = ModelInfo(**description["model"])
            return ConvertedModel(folder, info, description["fingerprint"])
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None


def _build(name: str, folder: Path, progress: Progress) -> ConvertedModel:
    # Imported here because they bring in torch, which a converted model does not need.
    from ontotrans.engines.neural.conversion import convert
    from ontotrans.engines.neural.fetching import fetched

    for leftover in folder.parent.glob(f"{folder.name}.*.tmp"):  # of a killed run
        shutil.rmtree(leftover, ignore_errors=True)
    staging = Path(f"{folder}.{secrets.token_hex(4)}.tmp")
    try:
        with fetched(name, progress) as original:
            progress("Converting the model", 0, 1)
            info = convert(name, original, staging)
        files = sorted(staging.iterdir())
        digest = hashlib.sha256()
        for file in files:
            digest.update(file.read_bytes())
        fingerprint = digest.hexdigest()[:16]
        description = {
            "format_version": FORMAT_VERSION,
            "model": asdict(info),
            "fingerprint": fingerprint,
            "sizes": {file.name: file.stat().st_size for file in files},
        }
        (staging / _DESCRIPTION).write_text(json.dumps(description, indent=2), encoding="utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    progress("Converting the model", 1, 1)
    return ConvertedModel(folder, info, fingerprint)
