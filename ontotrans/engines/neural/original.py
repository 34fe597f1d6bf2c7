"""A Hugging Face T5 or Marian folder, as it is before conversion."""

import contextlib
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ontotrans.engines.neural.annotation import METHODS
from ontotrans.engines.neural.description import ModelInfo
from ontotrans.errors import ModelError

# Of what `train neural` records under this key of config.json.
FORMAT_VERSION = 1
CONFIG_KEY = "ontotrans"
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")  # whole, or in shards
_FAMILIES = {"t5": "t5", "mt5": "t5", "marian": "marian"}
_DEFAULT_WINDOW = 512


def describe(name: str, folder: Path) -> ModelInfo:
    config = read_json(name, folder / "config.json")
    family = _FAMILIES.get(config.get("model_type", ""))
    if family is None:
        raise ModelError(f"{name} is a {config.get('model_type')} model, and not T5 or Marian")
    _check_weights(name, folder, config)
    window = config.get("max_position_embeddings") or config.get("n_positions") or _DEFAULT_WINDOW
    if (ours := config.get(CONFIG_KEY)) is not None:
        match ours:
            case {"format_version": 1, "annotation": method, "pair": [str(), str()] as pair} if (
                method in (*METHODS, None)
            ):
                takes_examples = ours.get("examples") is True
                return ModelInfo(name, family, int(window), [list(pair)], method, takes_examples)
        raise ModelError(
            f'{name}: "{CONFIG_KEY}" in its config.json is damaged, or is of a newer ontotrans'
        )
    tasks = config.get("task_specific_params") or ()
    matches = (re.fullmatch(r"translation_(\w+)_to_(\w+)", task) for task in tasks)
    pairs = [list(match.groups()) for match in matches if match]
    if family == "marian" and (folder / "tokenizer_config.json").exists():
        settings = read_json(name, folder / "tokenizer_config.json")
        if settings.get("separate_vocabs"):
            raise ModelError(
                f"{name} has separate vocabularies for its two languages, which ontotrans cannot "
                "convert; name another model with --model"
            )
        pair = [settings.get("source_lang", ""), settings.get("target_lang", "")]
        pairs = [pair] if all(pair) else []
    return ModelInfo(name, family, int(window), pairs)


def lacks_safetensors(name: str) -> ModelError:
    return ModelError(
        f"{name} has no safetensors weights, and pickled ones are never loaded; if you trust it, "
        "load it with transformers, write it to a folder with save_pretrained, its tokenizer too, "
        "and name that folder with --model"
    )


def _check_weights(name: str, folder: Path, config: dict[str, Any]) -> None:
    """transformers unpickles any other file that the config or the index of shards names."""
    whole, index = (folder / file for file in WEIGHTS)
    named = [config.get("transformers_weights") or whole.name]
    if not whole.is_file():
        shards = read_json(name, index).get("weight_map") if index.is_file() else None
        named += shards.values() if isinstance(shards, dict) and shards else [""]
    if not all(str(file).endswith(".safetensors") for file in named):
        raise lacks_safetensors(name)


def load(name: str, folder: Path, **settings: Any) -> tuple[Any, Any]:
    """The model in float32, and its tokenizer."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    _check_weights(name, folder, read_json(name, folder / "config.json"))
    with explained(f"{name} cannot be loaded"):
        model = AutoModelForSeq2SeqLM.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, **settings
        )
        return model, AutoTokenizer.from_pretrained(folder)


def read_json(name: str, path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{name} is no Hugging Face model: it has no valid {path.name}") from error


@contextlib.contextmanager
def explained(failure: str) -> Iterator[None]:
    """Keep transformers from printing, and turn its errors into ours."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Exception as error:  # transformers has no exception class of its own
        if isinstance(error, OSError) and error.errno:
            raise
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"{failure}: {reason}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
