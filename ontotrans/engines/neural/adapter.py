"""A fine-tuned model as its difference from the base, small enough to ship in the package.

Each matrix's difference is the product of two narrow ones (LoRA), in int8 with a scale per row.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from ontotrans.errors import ModelError

FORMAT_VERSION = 2


def about(adapter: Path) -> dict[str, Any]:
    try:
        with safe_open(adapter, "np") as file:
            return dict(json.loads(file.metadata()["ontotrans"]))
    except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{adapter} is missing or damaged; install ontotrans again") from error


def identity(adapter: Path) -> str:
    about(adapter)  # names the fault, if it has one
    files = sorted(adapter.parent.iterdir())  # the shortlist too
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def pack(
    base_name: str,
    base: Path,
    factors: Mapping[str, tuple[Any, Any]],
    new_rows: Mapping[str, Any],
    config: Mapping[str, Any],
    adapter: Path,
) -> None:
    """For a T5 model whose new tokens fit into the spare rows of its embeddings.

    `factors` has `up` and `down` for each changed matrix, whose difference is `up.T @ down`.
    `new_rows` has the embedding of each new token.
    """
    from ontotrans.engines.neural import original

    tensors = {"new_rows": np.stack(list(new_rows.values()))}
    for name, (up, down) in factors.items():
        for key, values in ((f"{name}/up", up), (f"{name}/down", down)):
            scales = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / 127
            tensors[key] = np.ascontiguousarray(np.rint(values / scales), np.int8)
            tensors[f"{key}/scales"] = scales.astype(np.float32)
    description = {
        "format_version": FORMAT_VERSION,
        "base": base_name,
        "base_digest": _digest(original.load(base_name, base)[0]),
        "tokens": list(new_rows),
        "config": dict(config),
    }
    save_file(tensors, adapter, {"ontotrans": json.dumps(description)})


def merge(adapter: Path, base: Path, output: Path) -> None:
    """Write the fine-tuned model as a Hugging Face folder."""
    import torch

    from ontotrans.engines.neural import original
    from ontotrans.engines.neural.vocabulary import add_tokens

    description, tensors = about(adapter), load_file(adapter)
    if description["format_version"] != FORMAT_VERSION:
        raise ModelError(f"{adapter} is of another version of ontotrans; install ontotrans again")
    model, tokenizer = original.load(description["base"], base)
    if _digest(model) != description["base_digest"]:
        raise ModelError(
            f"{base}: these are not the weights of {description['base']} that the built-in model "
            "was trained from; --model names another to translate with"
        )
    with original.explained(f"{adapter} cannot be merged"), torch.no_grad():
        for name, weight in model.named_parameters():
            if f"{name}/up" in tensors:
                keys = f"{name}/up", f"{name}/down"
                up, down = (torch.from_numpy(tensors[k] * tensors[f"{k}/scales"]) for k in keys)
                weight.addmm_(up.T, down)
        tokenizer.save_pretrained(output)
        add_tokens(model, tokenizer, description["tokens"], output)
        rows = torch.from_numpy(tensors["new_rows"])
        model.get_input_embeddings().weight[len(tokenizer) : len(tokenizer) + len(rows)] = rows
        setattr(model.config, original.CONFIG_KEY, description["config"])
        # Under torchrun only the first process would save, and each needs its own copy.
        model.should_save_on_this_rank = lambda _: True
        model.save_pretrained(output)


def _digest(model: Any) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(model.named_parameters()):
        digest.update(weight.detach().numpy().tobytes())
    return digest.hexdigest()[:16]
