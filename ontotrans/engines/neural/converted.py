"""A T5 or Marian model as int8 weights for CTranslate2, converted once and kept in the cache."""

import hashlib
import json
import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ontotrans.engines.neural import adapter
from ontotrans.engines.neural.description import ModelInfo
from ontotrans.engines.neural.original import describe, explained
from ontotrans.engines.neural.shortlist import read_shortlist, write_vocabulary_map
from ontotrans.errors import ModelError, OutputError
from ontotrans.files.cache import cache_folder, cached_folder
from ontotrans.pack import shipped_adapter
from ontotrans.progress import Progress

FORMAT_VERSION = 3
_DESCRIPTION = "ontotrans.json"
_MODELS_KEPT = 10


@dataclass(frozen=True)
class ConvertedModel:
    folder: Path
    info: ModelInfo
    fingerprint: str  # of the converted files


def converted_model(name: str, progress: Progress) -> ConvertedModel:
    """The model of that hub name or folder, fetched and converted unless the cache has it."""
    try:
        folder = cache_folder() / "models" / _folder_name(name)
        cached_folder(folder, _MODELS_KEPT, lambda new: _build(name, new, progress))
        description = json.loads((folder / _DESCRIPTION).read_bytes())
    except (OSError, OutputError) as error:
        cause = str(error)
        if isinstance(error, OSError):
            cause = f"{error.filename or cache_folder()}: {error.strerror}"
        raise ModelError(f"{cause}; ONTOTRANS_CACHE names another cache folder") from error
    return ConvertedModel(folder, ModelInfo(**description["model"]), description["fingerprint"])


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


def _build(name: str, folder: Path, progress: Progress) -> None:
    # Imported here because the hub's client is slow to load, and a converted model needs none.
    from ontotrans.engines.neural.fetching import fetched

    with fetched(name, progress) as original:
        progress("Converting the model", 0, 1)
        info = convert(name, original, folder)
    fingerprint = hashlib.sha256()
    for file in sorted(folder.iterdir()):
        fingerprint.update(file.read_bytes())
    description = {
        "format_version": FORMAT_VERSION,
        "model": asdict(info),
        "fingerprint": fingerprint.hexdigest()[:16],
    }
    (folder / _DESCRIPTION).write_text(json.dumps(description, indent=2), encoding="utf-8")
    progress("Converting the model", 1, 1)


def convert(name: str, original: Path, output: Path) -> ModelInfo:
    info = describe(name, original)
    with explained(f"{name} cannot be converted"):
        from ctranslate2.converters import TransformersConverter
        from transformers import AutoTokenizer

        class Converter(TransformersConverter):  # type: ignore[misc]
            def load_model(self, *arguments: Any, **settings: Any) -> Any:
                model = super().load_model(*arguments, **settings, use_safetensors=True)
                if info.family == "t5":
                    balance_output_layer(model)
                return model

        Converter(str(original)).convert(str(output), quantization="int8", force=True)
        if info.family == "t5":
            tokenizer = AutoTokenizer.from_pretrained(original)
            tokenizer.backend_tokenizer.save(str(output / "tokenizer.json"))
        else:
            for file in ("source.spm", "target.spm", "vocab.json"):
                shutil.copyfile(original / file, output / file)
        if shortlist := read_shortlist(original):
            write_vocabulary_map(output, shortlist)
    return info


def balance_output_layer(model: Any) -> None:
    """Give each channel the same size in T5's last norm and in its output layer.

    The products stay the same. But int8 has one scale for a whole row, and without this a few huge
    channels leave the others so few steps that the scores' rounding error doubles.
    """
    import torch

    gains, rows = model.decoder.final_layer_norm.weight, model.lm_head.weight.detach().float()
    factors = (gains.detach().float().abs() / rows.norm(dim=0)).sqrt()
    factors = torch.where(factors.isfinite() & (factors > 0), factors, 1.0)
    gains.data = gains.data / factors
    # A new tensor, since the embeddings may share the old one.
    model.lm_head.weight = torch.nn.Parameter(rows * factors)
