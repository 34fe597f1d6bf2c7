"""T5 with frozen bfloat16 weights and a low-rank change to each (LoRA), for a CPU with AMX."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from rows import Rows
from torch.nn import functional

from ontotrans.training.neural.batches import IGNORED

_HALF = torch.bfloat16
# Of a change, as a share of the root mean square of its matrix. Both factors are of size 1.
_CHANGE = 0.01
_NEW_ROW_CHANGE = 0.5
_HIDDEN = -1e9
TAG_COUNT = 6  # the first of the new tokens
_OUTPUTS_OF_A_BATCH = 384  # beside the shortlist


class _Frozen:
    """A matrix in oneDNN's own layout, once for each direction."""

    def __init__(self, weight: torch.Tensor) -> None:
        reorder = torch.ops.mkldnn._reorder_linear_weight
        self.forward = reorder(weight.to(_HALF).contiguous(), 512)
        self.backward = reorder(weight.T.to(_HALF).contiguous(), 512)


def _times(values: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(values, weight, None, "none", [], "")


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, values: torch.Tensor, frozen: _Frozen) -> torch.Tensor:
        context.frozen = frozen
        return _times(values, frozen.forward)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _times(gradient.contiguous(), context.frozen.backward), None


class _ChangedProduct(torch.autograd.Function):  # type: ignore[misc]
    """By hand, so that the change is added in place in both directions."""

    @staticmethod
    def forward(
        context: Any, values: torch.Tensor, down: torch.Tensor, up: torch.Tensor, frozen: _Frozen
    ) -> torch.Tensor:
        narrow = values @ down.T
        context.frozen = frozen
        context.save_for_backward(values, narrow, down, up)
        return _times(values, frozen.forward).addmm_(narrow, up)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        values, narrow, down, up = context.saved_tensors
        gradient = gradient.contiguous()
        of_narrow = gradient @ up.T
        of_values = _times(gradient, context.frozen.backward).addmm_(of_narrow, down)
        return of_values, of_narrow.T @ values, narrow.T @ gradient, None


class _Normalised(torch.autograd.Function):  # type: ignore[misc]
    """T5's layer norm without its gains, which are a part of the next matrix."""

    @staticmethod
    def forward(context: Any, values: torch.Tensor) -> torch.Tensor:
        squares = torch.linalg.vector_norm(values, dim=1, keepdim=True).square_()
        factors = (squares / values.shape[1] + 1e-6).rsqrt_()
        result = values * factors
        context.save_for_backward(result, factors)
        return result.to(_HALF)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> torch.Tensor:
        result, factors = context.saved_tensors
        gradient = gradient.float()
        along = (gradient * result).mean(dim=1, keepdim=True)
        return gradient.addcmul_(result, along, value=-1).mul_(factors)


class _Linear(torch.nn.Module):  # type: ignore[misc]
    """Matrices with the same input, as one."""

    def __init__(self, weights: dict[str, torch.Tensor], gains: torch.Tensor, rank: int) -> None:
        super().__init__()
        self._weights = weights
        whole = torch.cat(list(weights.values()))
        self._frozen, self._gains = _Frozen(whole * gains), gains
        # T5's matrices differ in size a hundredfold.
        self._scales = torch.cat(
            [(_CHANGE * w.square().mean().sqrt()).expand(len(w)) for w in weights.values()]
        )
        self._resting: _Frozen | None = None
        self.down = torch.nn.Parameter(torch.randn(rank, whole.shape[1]))
        self.up = torch.nn.Parameter(torch.zeros(rank, len(whole)))

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if self._resting:
            return _times(values, self._resting.forward)
        down, up = (self.down * self._gains).to(_HALF), (self.up * self._scales).to(_HALF)
        return _ChangedProduct.apply(values, down, up, self._frozen)

    def rest(self, is_resting: bool) -> None:
        """While it does not learn, one product does for the matrix and its change."""
        self._resting = None
        if is_resting:
            change = ((self.up * self._scales).T @ self.down).detach()
            self._resting = _Frozen((torch.cat([*self._weights.values()]) + change) * self._gains)

    def factors(self) -> Iterator[tuple[str, tuple[Any, Any]]]:
        ups = (self.up.detach() * self._scales).split(len(self._scales) // len(self._weights), 1)
        for name, up in zip(self._weights, ups, strict=True):
            yield name, (up.numpy(), self.down.detach().numpy())


class LowRankT5(torch.nn.Module):  # type: ignore[misc]
    """Maps rows to the sum of their tokens' losses.

    The softmax runs over what the engine may write too: `shortlist`, and the input's subwords.
    """

    def __init__(
        self, model: Any, new_ids: Sequence[int], shortlist: Sequence[int], rank: int
    ) -> None:
        super().__init__()
        weights = {name: weight.detach() for name, weight in model.named_parameters()}
        self._heads, self._depth = model.config.num_heads, model.config.num_layers
        self._table, self._new_ids = weights["shared.weight"], torch.tensor(new_ids)
        self.new_row_changes = torch.nn.Parameter(torch.zeros(len(new_ids), self._table.shape[1]))
        self._tags = self._new_ids[:TAG_COUNT]
        self._row_scale = _NEW_ROW_CHANGE * float(self._table.std())
        self._last_gains = weights["decoder.final_layer_norm.weight"] * model.config.d_model**-0.5
        self._shortlist = torch.tensor(sorted(set(shortlist) - set(new_ids)))
        self._head = _Frozen(self._table[self._shortlist] * self._last_gains)
        with torch.no_grad():
            self._biases = [
                stack.block[0].layer[0].SelfAttention.compute_bias(256, 256)
                for stack in (model.encoder, model.decoder)
            ]
        self._resting = 0
        self.linear = torch.nn.ModuleDict()

        def add(key: str, module: str, parts: Sequence[str], norm: str = "") -> None:
            its = {(name := f"{module}.{part}.weight"): weights[name] for part in parts}
            gains = weights[f"{norm}.weight"] if norm else torch.ones(1)
            self.linear[key] = _Linear(its, gains, rank)

        for stack, last in (("encoder", 1), ("decoder", 2)):
            for n in range(self._depth):
                layer, key = f"{stack}.block.{n}.layer", f"{stack}{n}"
                add(f"{key}qkv", f"{layer}.0.SelfAttention", "qkv", f"{layer}.0.layer_norm")
                add(f"{key}o", f"{layer}.0.SelfAttention", "o")
                dense = f"{layer}.{last}.DenseReluDense"
                add(f"{key}wi", dense, ["wi"], f"{layer}.{last}.layer_norm")
                add(f"{key}wo", dense, ["wo"])
                if stack == "decoder":
                    cross = f"{layer}.1.EncDecAttention"
                    add(f"{key}cross_q", cross, "q", f"{layer}.1.layer_norm")
                    add(f"{key}cross_kv", cross, "kv", "encoder.final_layer_norm")
                    add(f"{key}cross_o", cross, "o")

    def forward(self, rows: Rows) -> torch.Tensor:
        own, causal, across = self._masks(rows)
        state = self._embedded(rows.source.flatten())
        for n in range(self._depth):
            with torch.set_grad_enabled(n >= self._resting):
                state = self._fed_forward(f"encoder{n}", self._attended(f"encoder{n}", state, own))
        encoded = _Normalised.apply(state)
        state = self._embedded(rows.previous.flatten())
        for n in range(self._depth):
            with torch.set_grad_enabled(n >= self._resting // 2):
                key = f"decoder{n}"
                state = self._attended(key, state, causal)
                query = self.linear[f"{key}cross_q"](_Normalised.apply(state))
                others = self.linear[f"{key}cross_kv"](encoded).chunk(2, dim=1)
                found = self._attention(across, query, *others)
                state = self._fed_forward(key, state + self.linear[f"{key}cross_o"](found))
        return self._loss(_Normalised.apply(state), rows)

    def rest(self, layers: int) -> None:
        """Spare the backward pass the encoder's lowest layers, and half as many of the decoder's.

        Fewer there, since the encoder gets no gradient through a resting layer's attention to it.
        """
        self._resting = layers
        for key, linear in self.linear.items():
            resting = layers if key.startswith("encoder") else layers // 2
            linear.rest(int(re.sub(r"\D", "", key)) < resting)

    def new_rows(self) -> torch.Tensor:
        return self._table[self._new_ids] + self._row_scale * self.new_row_changes

    def factors(self) -> dict[str, tuple[Any, Any]]:
        """For each of T5's matrices `up` and `down`. Its change is `up.T @ down`."""
        return dict(item for linear in self.linear.values() for item in linear.factors())

    def _masks(self, rows: Rows) -> list[torch.Tensor]:
        """Each example sees only itself. Positions are relative, so its place does not matter."""
        source, target = rows.source_owner[:, None], rows.target_owner[:, None]
        s, t = source.shape[2], target.shape[2]
        seen = (
            source[..., None] == source[..., None, :],
            (target[..., None] == target[..., None, :]).tril(),
            target[..., None] == source[..., None, :],
        )
        biases = self._biases[0][..., :s, :s], self._biases[1][..., :t, :t], torch.zeros(1)
        masks = (torch.where(i, b, _HIDDEN).to(_HALF) for i, b in zip(seen, biases, strict=True))
        return [mask.expand(-1, self._heads, -1, -1).flatten(0, 1) for mask in masks]

    def _attended(self, key: str, state: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        parts = self.linear[f"{key}qkv"](_Normalised.apply(state)).chunk(3, dim=1)
        return state + self.linear[f"{key}o"](self._attention(mask, *parts))

    def _attention(self, mask: torch.Tensor, *parts: torch.Tensor) -> torch.Tensor:
        rows, width = len(mask) // self._heads, parts[0].shape[1] // self._heads
        heads = (part.view(rows, -1, self._heads, width).transpose(1, 2) for part in parts)
        query, key, value = (its.flatten(0, 1) for its in heads)  # (rows × heads, tokens, width)
        # Several times as fast in the backward pass as torch's own attention.
        found = (query @ key.mT).add_(mask).softmax(dim=2) @ value
        return found.unflatten(0, (rows, -1)).transpose(1, 2).reshape(parts[0].shape)

    def _fed_forward(self, key: str, state: torch.Tensor) -> torch.Tensor:
        wide = self.linear[f"{key}wi"](_Normalised.apply(state)).relu_()
        return state + self.linear[f"{key}wo"](wide)

    def _embedded(self, ids: torch.Tensor) -> torch.Tensor:
        is_new = (ids[:, None] == self._new_ids).float()
        return self._table[ids] + is_new @ (self._row_scale * self.new_row_changes)

    def _loss(self, state: torch.Tensor, rows: Rows) -> torch.Tensor:
        target = rows.target.flatten()
        # The targets first, which must not be cut off.
        wanted = [*self._new_ids.tolist(), *target.clamp(min=0).tolist()]
        more = torch.tensor(list(dict.fromkeys([*wanted, *rows.source.flatten().tolist()])))
        more = more[~torch.isin(more, self._shortlist)][:_OUTPUTS_OF_A_BATCH]
        outputs = torch.cat([self._shortlist, more])
        more = functional.pad(more, (0, _OUTPUTS_OF_A_BATCH - len(more)))
        head = self._embedded(more)
        if self._resting:  # a tag would learn only never to be written, and lose its meaning
            head = torch.where(torch.isin(more, self._tags)[:, None], head.detach(), head)
        head = (head * self._last_gains).to(_HALF)
        logits = torch.cat([_Product.apply(state, self._head), state @ head.T], dim=1)
        place = torch.zeros(len(self._table), dtype=torch.long)
        place[outputs] = torch.arange(len(outputs))
        wanted_places = torch.where(target == IGNORED, IGNORED, place[target.clamp(min=0)])
        return functional.cross_entropy(
            logits[:, : len(outputs)].float(), wanted_places, reduction="sum"
        )
