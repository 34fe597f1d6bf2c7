"""Run a converted model through CTranslate2."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ontotrans.engines.neural.converted import ConvertedModel
from ontotrans.engines.neural.device import usable_cores

Found = list[tuple[list[str], float]]  # tokens and their mean log probability, best first
_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")

# Replicas share the weights, but each has its own buffers of about 100 MB.
_MOST_REPLICAS = 8
# Best first. T5 overflows in float16.
_COMPUTE_TYPES = {
    ("cuda", "t5"): ("bfloat16", "int8_float32"),
    ("cuda", "marian"): ("float16", "int8_float32"),
}


class Runtime:
    """On a CPU each core takes a batch of its own: threads on one batch wait for each other."""

    def __init__(self, model: ConvertedModel, device: str) -> None:
        import ctranslate2

        self._window = model.info.window
        self._replicas = min(usable_cores(), _MOST_REPLICAS) if device == "cpu" else 1
        supported = ctranslate2.get_supported_compute_types(device)
        wanted = _COMPUTE_TYPES.get((device, model.info.family), ("int8_float32",))
        self.translator = ctranslate2.Translator(
            str(model.folder),
            device=device,
            compute_type=next((kind for kind in wanted if kind in supported), "float32"),
            inter_threads=self._replicas,
            intra_threads=max(usable_cores() // _MOST_REPLICAS, 1),
        )

    def each(
        self, work: Callable[[_Batch], _Result], batches: Iterable[_Batch]
    ) -> Iterator[tuple[_Batch, _Result]]:
        """In order. Few batches are ahead at a time, so that Ctrl-C acts within seconds."""
        pool = ThreadPoolExecutor(self._replicas)
        pending: deque[tuple[_Batch, Future[_Result]]] = deque()
        try:
            for batch in batches:
                pending.append((batch, pool.submit(work, batch)))
                if len(pending) > 2 * self._replicas:
                    first, result = pending.popleft()
                    yield first, result.result()
            for batch, result in pending:
                yield batch, result.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def search(self, sources: Sequence[list[str]], beam_size: int, limit: int) -> list[Found]:
        results = self.translator.translate_batch(
            sources,
            beam_size=beam_size,
            num_hypotheses=beam_size,
            max_input_length=self._window,
            max_decoding_length=limit,
            use_vmap=True,  # the shortlist, if the model has one
            return_scores=True,
            return_end_token=True,
        )
        return [list(zip(result.hypotheses, result.scores, strict=True)) for result in results]

    def scores(self, sources: Sequence[list[str]], targets: Sequence[list[str]]) -> list[float]:
        """The mean log probability of each target's tokens and its end, as a search gives it."""
        results = self.translator.score_batch(sources, targets, max_input_length=self._window)
        return [sum(result.log_probs) / len(result.log_probs) for result in results]
