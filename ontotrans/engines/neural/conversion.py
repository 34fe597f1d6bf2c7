"""Convert a Hugging Face T5 or Marian folder into int8 weights for CTranslate2."""

import shutil
from pathlib import Path
from typing import Any

from ontotrans.engines.neural.converted import ModelInfo
from ontotrans.engines.neural.original import describe, explained
from ontotrans.engines.neural.shortlist import read_shortlist, write_vocabulary_map


def convert(name: str, original: Path, output: Path) -> ModelInfo:
    info = describe(name, original)
    with explained(f"{name} cannot be converted"):
        from ctranslate2.converters import TransformersConverter
        from transformers import AutoTokenizer

        class Converter(TransformersConverter):  # type: ignore[misc]
            def load_model(self, *arguments: Any, **settings: Any) -> Any:
                model = super().load_model(*arguments, **settings)
                if info.family == "t5":
                    balance_output_layer(model)
                return model

        Converter(str(original)).convert(str(output), quantization="int8")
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
