import ctranslate2
import numpy as np
import torch

from ontotrans.engines.neural import original
from ontotrans.engines.neural.converted import convert
from tests.tiny_models import PAIRS, PROMPT


def test_int8_keeps_the_scores_of_a_t5_with_one_huge_channel(tiny_t5, tmp_path):
    model, tokenizer = original.load("tiny", tiny_t5)
    with torch.no_grad():
        model.decoder.final_layer_norm.weight[0] *= 500
        model.decoder.final_layer_norm.weight[1] = 0
        model.lm_head.weight[:, 0] /= 500
        model.lm_head.weight[:, 2] = 0
    model.save_pretrained(tmp_path / "original")
    tokenizer.save_pretrained(tmp_path / "original")
    convert("tiny", tmp_path / "original", tmp_path / "converted")
    converted = ctranslate2.Translator(str(tmp_path / "converted"), compute_type="int8")

    errors = []
    for source, target in PAIRS.items():
        batch = tokenizer(PROMPT + source, text_target=target, return_tensors="pt")
        labels = batch["labels"][0]
        wanted = model(**batch).logits[0].log_softmax(-1)[range(len(labels)), labels]
        sources = [tokenizer.convert_ids_to_tokens(batch["input_ids"][0])]
        [found] = converted.score_batch(sources, [tokenizer.tokenize(target)])
        errors.extend(np.abs(wanted.detach().numpy() - found.log_probs))
    assert np.mean(errors) < 0.05
