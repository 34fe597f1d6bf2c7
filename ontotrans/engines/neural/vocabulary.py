"""Give a pretrained model the tags, and the characters that its tokenizer lacks."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ontotrans.engines.neural.annotation import TAGS, Factor

# A tag starts as a sign that means something like it.
_LIKE = {
    TAGS[Factor.SOURCE_TERM]: "[",
    TAGS[Factor.TARGET_TERM]: "=",
    TAGS[Factor.HINT]: "?",
    TAGS[Factor.TEXT]: "]",
}
_LOG_PROBABILITY_OF_A_NEW_PIECE = -14.0
_NOISE = 0.3  # of the embeddings' spread, so that new tokens differ from the start


def add_tokens(model: Any, tokenizer: Any, tokens: Sequence[str], folder: Path) -> None:
    """Extend the model's embeddings, and the tokenizer's files in `folder`."""
    known = tokenizer.get_vocab()
    if not (new := [token for token in tokens if token not in known]):
        return
    weight = model.get_input_embeddings().weight.detach()
    # The model has learned to write <unk> where it means one of the new characters.
    unknown = weight[tokenizer.unk_token_id]
    noise = torch.randn(len(new), weight.shape[1], generator=torch.Generator().manual_seed(0))
    rows = noise * _NOISE * weight.std()
    for row, token in zip(rows, new, strict=True):
        like = weight[known.get(_LIKE.get(token, token.lower()), tokenizer.unk_token_id)]
        row += like if token in _LIKE else 0.8 * unknown + 0.4 * like
    add = _add_to_marian if model.config.model_type == "marian" else _add_to_t5
    first = add(model, new, folder)
    with torch.no_grad():
        model.get_input_embeddings().weight[first : first + len(new)] = rows
        if has_own_head(model):
            head = model.get_output_embeddings().weight
            head[first : first + len(new)] = head[tokenizer.unk_token_id].clone()


def has_own_head(model: Any) -> bool:
    """Whether the output layer is not the embeddings, as in Flan-T5. The config does not tell."""
    layers = model.get_input_embeddings(), model.get_output_embeddings()
    return bool(layers[0].weight.data_ptr() != layers[1].weight.data_ptr())


def _add_to_t5(model: Any, tokens: list[str], folder: Path) -> int:
    """As pieces of the unigram model, since an "added token" would split the word it is in."""
    path = folder / "tokenizer.json"
    description = json.loads(path.read_text(encoding="utf-8"))
    pieces = description["model"]["vocab"]
    first = len(pieces)
    pieces += [[token, _LOG_PROBABILITY_OF_A_NEW_PIECE] for token in tokens]
    path.write_text(json.dumps(description, ensure_ascii=False), encoding="utf-8")
    if len(pieces) > model.config.vocab_size:
        # Resizing would put the embeddings in the place of an output layer of its own.
        head = model.lm_head.weight.detach().clone() if has_own_head(model) else None
        model.resize_token_embeddings(len(pieces), mean_resizing=False)
        if head is not None:
            more = head.new_zeros(len(pieces) - len(head), head.shape[1])
            model.lm_head.weight = torch.nn.Parameter(torch.cat([head, more]))
    return first


def _add_to_marian(model: Any, tokens: list[str], folder: Path) -> int:
    """New tokens go in before <pad>, which CTranslate2 expects last."""
    path = folder / "vocab.json"
    vocabulary = json.loads(path.read_text(encoding="utf-8"))
    first = vocabulary.pop("<pad>")
    vocabulary |= {token: first + index for index, token in enumerate([*tokens, "<pad>"])}
    path.write_text(json.dumps(vocabulary, ensure_ascii=False), encoding="utf-8")
    padding = vocabulary["<pad>"]
    settings_path = folder / "tokenizer_config.json"
    settings = json.loads(settings_path.read_text(encoding="utf-8"))
    if str(first) in (added := settings.get("added_tokens_decoder", {})):
        added[str(padding)] = added.pop(str(first))
    settings_path.write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")
    model.resize_token_embeddings(padding + 1, mean_resizing=False)
    with torch.no_grad():
        for table in model.get_input_embeddings().weight, model.final_logits_bias[0]:
            table[padding] = table[first]
        model.final_logits_bias[0, first] = 0
    for config in model.config, model.generation_config:
        config.pad_token_id = config.decoder_start_token_id = padding
    model.generation_config.bad_words_ids = [[padding]]
    return int(first)
