"""Convert a Hugging Face T5 or Marian folder into int8 weights for CTranslate2."""

import shutil
from pathlib import Path

from ontotrans.engines.neural.converted import ModelInfo
from ontotrans.engines.neural.original import describe, explained
from ontotrans.engines.neural.shortlist import read_shortlist, write_vocabulary_map


def convert(name: str, original: Path, output: Path) -> ModelInfo:
    info = describe(name, original)
    with explained(f"{name} cannot be converted"):
        from ctranslate2.converters import TransformersConverter
        from transformers import AutoTokenizer

        TransformersConverter(str(original)).convert(str(output), quantization="int8")
        if info.family == "t5":
            tokenizer = AutoTokenizer.from_pretrained(original)
            tokenizer.backend_tokenizer.save(str(output / "tokenizer.json"))
        else:
            for file in ("source.spm", "target.spm", "vocab.json"):
                shutil.copyfile(original / file, output / file)
        if shortlist := read_shortlist(original):
            write_vocabulary_map(output, shortlist)
    return info
