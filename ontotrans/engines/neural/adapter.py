"""A fine-tuned model as its difference from the base, small enough to ship in the package.

Each row of a matrix's difference has a scale, and each entry one of eight levels in three bits.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from ontotrans.errors import ModelError

FORMAT_VERSION = 1
_BITS = 3
# The levels with the least squared error for normally distributed values (Lloyd and Max).
_LEVELS = np.array([-2.152, -1.344, -0.756, -0.245, 0.245, 0.756, 1.344, 2.152], np.float32)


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


def pack(base_name: str, base: Path, tuned: Path, adapter: Path) -> None:
    """For a T5 model whose new tokens fit into the spare rows of its embeddings."""
    from ontotrans.engines.neural import original

    (old, old_tokenizer), (new, tokenizer) = (original.load(str(f), f) for f in (base, tuned))
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(old_tokenizer), len(tokenizer))))
    rows = new.get_input_embeddings().weight[len(old_tokenizer) : len(tokenizer)]
    tensors = {"new_rows": rows.detach().numpy()}
    for (name, before), after in zip(old.named_parameters(), new.parameters(), strict=True):
        difference = (after - before).detach().numpy()
        if before is old.get_input_embeddings().weight:
            continue
        if difference.ndim == 2 and difference.shape[1] >= 64:
            tensors[f"{name}/scales"], tensors[f"{name}/codes"] = _quantised(difference)
        else:
            tensors[name] = difference
    description = {
        "format_version": FORMAT_VERSION,
        "base": base_name,
        "base_digest": _digest(old),
        "tokens": tokens,
        "config": getattr(new.config, original.CONFIG_KEY),
    }
    save_file(tensors, adapter, {"ontotrans": json.dumps(description)})


def merge(adapter: Path, base: Path, output: Path) -> None:
    """Write the fine-tuned model as a Hugging Face folder."""
    import torch

    from ontotrans.engines.neural import original
    from ontotrans.engines.neural.vocabulary import add_tokens

    description, tensors = about(adapter), load_file(adapter)
    model, tokenizer = original.load(description["base"], base)
    if _digest(model) != description["base_digest"]:
        raise ModelError(
            f"{base}: these are not the weights of {description['base']} that the built-in model "
            "was trained from; --no-finance translates without it"
        )
    with original.explained(f"{adapter} cannot be merged"), torch.no_grad():
        for name, weight in model.named_parameters():
            if name in tensors:
                weight += torch.from_numpy(tensors[name])
            elif f"{name}/codes" in tensors:
                scales, codes = tensors[f"{name}/scales"], tensors[f"{name}/codes"]
                weight += torch.from_numpy(_restored(scales, codes, weight.shape[1]))
        tokenizer.save_pretrained(output)
        add_tokens(model, tokenizer, description["tokens"], output)
        rows = torch.from_numpy(tensors["new_rows"])
        model.get_input_embeddings().weight[len(tokenizer) : len(tokenizer) + len(rows)] = rows
        setattr(model.config, original.CONFIG_KEY, description["config"])
        # Under torchrun only the first process would save, and each needs its own copy.
        model.should_save_on_this_rank = lambda _: True
        model.save_pretrained(output)


def _quantised(values: Any) -> tuple[Any, Any]:
    scales = np.sqrt(np.square(values).mean(axis=1, keepdims=True))
    bounds = (_LEVELS[1:] + _LEVELS[:-1]) / 2
    codes = np.digitize(values / np.maximum(scales, 1e-12), bounds).astype(np.uint8)
    # Rounding shortens a row along its own direction, which would undo a part of the training.
    along = (values * _LEVELS[codes]).mean(axis=1, keepdims=True)
    planes = [np.packbits(codes >> bit & 1, axis=1) for bit in range(_BITS)]
    return (np.square(scales) / np.maximum(along, 1e-12)).astype(np.float32), np.stack(planes)


def _restored(scales: Any, planes: Any, width: int) -> Any:
    codes = sum(np.unpackbits(p, axis=1, count=width) << bit for bit, p in enumerate(planes))
    return _LEVELS[codes] * scales


def _digest(model: Any) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(model.named_parameters()):
        digest.update(weight.detach().numpy().tobytes())
    return digest.hexdigest()[:16]
