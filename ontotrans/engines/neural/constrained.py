"""Beam search whose output must contain given phrases. It runs in torch: CTranslate2 has none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ontotrans.engines.neural import original
from ontotrans.engines.neural.device import has_bfloat16

Phrase = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Constraints:
    """The phrases that a hypothesis must still write."""

    unmet: tuple[Phrase, ...]
    begun: Phrase = ()  # its last tokens, if they are the start of an unmet phrase
    met_tokens: int = 0

    @property
    def bank(self) -> int:
        return self.met_tokens + len(self.begun)

    def next_tokens(self) -> set[int]:
        length = len(self.begun)
        return {phrase[length] for phrase in self.unmet if phrase[:length] == self.begun}

    def after(self, token: int) -> "Constraints":
        written = (*self.begun, token)
        # A phrase that is broken off counts for nothing, but its end may start one.
        for tail in (written[start:] for start in range(len(written))):
            if tail in self.unmet:
                index = self.unmet.index(tail)
                unmet = self.unmet[:index] + self.unmet[index + 1 :]
                return Constraints(unmet, (), self.met_tokens + len(tail))
            if any(phrase[: len(tail)] == tail for phrase in self.unmet):
                return Constraints(self.unmet, tail, self.met_tokens)
        return Constraints(self.unmet, (), self.met_tokens)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: tuple[int, ...]
    score: float
    constraints: Constraints
    parent: int = 0  # its row in the step before


def allocated(candidates: Iterable[Hypothesis], beam_size: int) -> list[Hypothesis]:
    """Each bank, of hypotheses with equally many constraint tokens, gets a like share of the beam.

    A bank with too few hypotheses leaves its places to the others, the furthest first. The best
    hypothesis of all always stays: with more banks than places, the terms would else come first.
    """
    ranked = sorted(candidates, key=lambda hypothesis: -hypothesis.score)
    sizes: dict[int, int] = defaultdict(int)
    order = []
    for index, hypothesis in enumerate(ranked):
        bank = hypothesis.constraints.bank
        order.append((index > 0, sizes[bank], -bank, index))
        sizes[bank] += 1
    return [ranked[index] for *_, index in sorted(order)[:beam_size]]


# A hypothesis this far behind a finished one is only putting off its end (Post and Vilar).
_PRUNING_GAP = 20.0

Found = list[tuple[list[str], float]]  # tokens and their mean log probability, best first


class ConstrainedSearch:
    def __init__(self, name: str, folder: Path, device: str, beam_size: int) -> None:
        model, self._tokenizer = original.load(name, folder)
        self._device = device if torch.cuda.is_available() else "cpu"
        precision = torch.bfloat16 if has_bfloat16(self._device) else torch.float32
        self._model = model.to(self._device, precision).eval()
        self._beam_size = beam_size
        self._end = self._tokenizer.eos_token_id

    def search(
        self, sources: Sequence[list[str]], phrases: Sequence[Sequence[str]], limit: int
    ) -> list[Found]:
        """For each source, the translations of at most `limit` tokens with all its phrases."""
        width = self._beam_size
        beams = [[Hypothesis((), 0.0, self._constraints(its))] for its in phrases]
        finished: list[list[Hypothesis]] = [[] for _ in sources]
        with torch.inference_mode():
            inputs = self._encoded(sources)
            last = [self._model.config.decoder_start_token_id] * (len(sources) * width)
            for _ in range(limit):
                output = self._model(**inputs, decoder_input_ids=self._tensor(last)[:, None])
                scores = output.logits[:, -1].float().log_softmax(dim=-1).cpu()
                scores[:, self._tokenizer.pad_token_id] = -torch.inf
                for index, beam in enumerate(beams):
                    rows = scores[index * width : index * width + len(beam)]
                    beams[index] = self._advanced(beam, rows, finished[index]) if beam else []
                if not any(beams):
                    break
                last, parents = [self._end] * len(last), list(range(len(last)))
                for index, beam in enumerate(beams):
                    for row, hypothesis in enumerate(beam, index * width):
                        last[row] = hypothesis.tokens[-1]
                        parents[row] = index * width + hypothesis.parent
                name = "cache" if "cache" in output else "past_key_values"  # older transformers
                # A source's rows share what they know of it, so only their own past moves.
                output[name].self_attention_cache.reorder_cache(self._tensor(parents))
                inputs[name] = output[name]
        return [self._found(its) for its in finished]

    def _advanced(
        self, beam: list[Hypothesis], scores: torch.Tensor, finished: list[Hypothesis]
    ) -> list[Hypothesis]:
        for row, hypothesis in enumerate(beam):
            if hypothesis.constraints.unmet:
                scores[row, self._end] = -torch.inf
        values, tokens = (part.tolist() for part in scores.topk(self._beam_size))
        best = sorted(
            (-hypothesis.score - value, row, token)
            for row, hypothesis in enumerate(beam)
            for value, token in zip(values[row], tokens[row], strict=True)
        )
        steps = {(row, token) for _, row, token in best[: self._beam_size]}
        for row, hypothesis in enumerate(beam):
            steps |= {(row, t) for t in (tokens[row][0], *hypothesis.constraints.next_tokens())}
        candidates = (
            Hypothesis(
                (*beam[row].tokens, token),
                beam[row].score + float(scores[row, token]),
                beam[row].constraints.after(token),
                row,
            )
            for row, token in sorted(steps)
            if scores[row, token] > -torch.inf
        )
        kept = allocated(candidates, self._beam_size)
        finished += [hypothesis for hypothesis in kept if hypothesis.tokens[-1] == self._end]
        if len(finished) >= self._beam_size:
            return []
        floor = max((hypothesis.score for hypothesis in finished), default=-torch.inf)
        return [h for h in kept if h.tokens[-1] != self._end and h.score > floor - _PRUNING_GAP]

    def _constraints(self, phrases: Sequence[str]) -> Constraints:
        ids = (self._tokenizer(text_target=p, add_special_tokens=False).input_ids for p in phrases)
        return Constraints(tuple(tuple(phrase) for phrase in ids if phrase))

    def _encoded(self, sources: Sequence[list[str]]) -> dict[str, Any]:
        ids = [self._tokenizer.convert_tokens_to_ids(tokens) for tokens in sources]
        length, padding = max(map(len, ids)), self._tokenizer.pad_token_id
        source = self._tensor([row + [padding] * (length - len(row)) for row in ids])
        mask = source != padding
        states = self._model.get_encoder()(input_ids=source, attention_mask=mask)[0]
        return {
            "encoder_outputs": (states.repeat_interleave(self._beam_size, dim=0),),
            "attention_mask": mask.repeat_interleave(self._beam_size, dim=0),
            "use_cache": True,
        }

    def _found(self, finished: list[Hypothesis]) -> Found:
        found = [
            (self._tokenizer.convert_ids_to_tokens(list(h.tokens)), h.score / len(h.tokens))
            for h in finished
        ]
        return sorted(found, key=lambda pair: -pair[1])[: self._beam_size]

    def _tensor(self, values: Sequence[object]) -> torch.Tensor:
        return torch.tensor(values, device=self._device)
