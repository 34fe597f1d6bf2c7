"""A pretrained T5 or Marian model, as the training loop wants it."""

from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch.nn import functional

from ontotrans.engines.neural.vocabulary import has_own_head
from ontotrans.training.neural.batches import IGNORED, Batch

# New tokens have all to learn, and each is rare.
_SPEED_OF_NEW_ROWS = 5.0


class Student(torch.nn.Module):  # type: ignore[misc]
    """Of the embeddings only `new_ids` learn: the others hold words that the data lack.

    In training the softmax runs over `output_ids`. That is less work, and never teaches the model
    to avoid a subword only because no training pair has it.
    """

    def __init__(self, model: Any, new_ids: Sequence[int], output_ids: Collection[int]) -> None:
        super().__init__()
        self.model = model
        table = model.get_input_embeddings().weight.requires_grad_(False)
        head = model.get_output_embeddings().weight.requires_grad_(False)
        for name, weight in model.named_parameters():
            if "embed_positions" in name:  # sines, which are not saved
                weight.requires_grad_(False)
        # The rows of the embeddings, and after them those of an output layer of its own.
        tables = [table, head] if has_own_head(model) else [table]
        self.new_rows = torch.nn.Parameter(torch.cat([its[list(new_ids)] for its in tables]))
        old_ids = set(range(len(table))) - set(new_ids)
        outputs = [*new_ids, *sorted(old_ids, key=lambda i: (i not in output_ids, i))]
        self._trained_outputs = len(old_ids.intersection(output_ids))
        place = torch.empty(len(outputs), dtype=torch.long)
        place[outputs] = torch.arange(len(outputs))
        bias = getattr(model, "final_logits_bias", torch.zeros(1, len(table)))[0]
        self.register_buffer("place", place)
        self.register_buffer("first_rows", self.new_rows.detach().clone())
        self.register_buffer("old_head", head[outputs[len(new_ids) :]].clone())
        self.register_buffer("bias", bias[outputs].clone())
        self._new_ids = list(new_ids)

    def forward(self, batch: Batch) -> torch.Tensor:
        config = self.model.config
        previous = batch.target.clamp(min=0).roll(1, dims=1)
        previous[:, 0] = config.decoder_start_token_id
        encoder = self.model.get_encoder()
        # Marian's decoder scales the embeddings that it is given, and its encoder does not.
        source = self._embedded(batch.source) * getattr(encoder, "embed_scale", 1.0)
        encoded = encoder(inputs_embeds=source, attention_mask=batch.source_mask)
        decoded = self.model.get_decoder()(
            inputs_embeds=self._embedded(previous),
            encoder_hidden_states=encoded.last_hidden_state,
            encoder_attention_mask=batch.source_mask,
            use_cache=False,
        )
        is_token = batch.target != IGNORED
        hidden = decoded.last_hidden_state[is_token]  # (target tokens, width)
        if config.model_type == "t5" and getattr(config, "scale_decoder_outputs", True):
            hidden = hidden * config.d_model**-0.5
        head = self.old_head[: self._trained_outputs] if self.training else self.old_head
        # (target tokens, new and old outputs), in the order of `place`
        logits = torch.cat([hidden @ self._rows()[1].T, hidden @ head.T], dim=1).float()
        if config.model_type == "marian":
            logits = logits + self.bias[: logits.shape[1]]
        wanted = self.place[batch.target[is_token]]
        return functional.cross_entropy(logits, wanted, reduction="sum")

    def finished(self) -> Any:
        """The Hugging Face model, on the CPU, with the new rows in its embeddings."""
        self.to("cpu")
        with torch.no_grad():
            layers = self.model.get_input_embeddings(), self.model.get_output_embeddings()
            for layer, rows in zip(layers, self._rows(), strict=True):
                layer.weight[self._new_ids] = rows
        return self.model

    def _rows(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Of the new tokens, in the embeddings and in the output layer."""
        rows = self.first_rows + _SPEED_OF_NEW_ROWS * (self.new_rows - self.first_rows)
        return rows[: len(self._new_ids)], rows[-len(self._new_ids) :]

    def _embedded(self, ids: torch.Tensor) -> torch.Tensor:
        place, count = self.place[ids], len(self._new_ids)
        old = functional.embedding(ids, self.model.get_input_embeddings().weight)
        new = functional.embedding(place.clamp(max=count - 1), self._rows()[0])
        return torch.where((place < count).unsqueeze(-1), new, old)
