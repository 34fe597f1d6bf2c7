"""The neural engine."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from ontotrans.engines.engine import Engine, MarkedText, Output
from ontotrans.engines.neural import subwords
from ontotrans.engines.neural.annotation import (
    LIKE,
    MEANS,
    TAGS,
    Method,
    Term,
    factored,
    tagged,
    with_example,
)
from ontotrans.engines.neural.converted import ConvertedModel, converted_model
from ontotrans.engines.neural.description import short_name
from ontotrans.engines.neural.device import choose_device
from ontotrans.engines.neural.pairs import check_pair
from ontotrans.engines.neural.runtime import Runtime
from ontotrans.errors import ModelError, ModelNotFoundError
from ontotrans.files.cache import ResultCache, digest
from ontotrans.pack import pack_for
from ontotrans.progress import Progress, ignore_progress

if TYPE_CHECKING:
    from ontotrans.engines.neural.constrained import ConstrainedSearch

BEAM_SIZE = 4
# Source tokens per batch. On a CPU it is small enough for Ctrl-C to act within seconds.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
# German takes up to about twice the tokens of English. Output beyond this is a loop.
_OUTPUT_TOKENS_PER_INPUT_TOKEN = 3
_SPARE_OUTPUT_TOKENS = 10
# A capitalised form must be e² times as common to count as a name and not as a sentence start.
_NAME_MARGIN = 2.0

_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class _Input:
    tokens: tuple[str, ...]
    phrases: tuple[str, ...]  # that a constrained search must write
    size: int  # in tokens, of what is to be translated or written
    target: tuple[str, ...] = ()  # a translation to score

    @property
    def key(self) -> str:
        return "\t".join([" ".join(self.tokens), *self.phrases, *self.target])


class NeuralEngine(Engine):
    """The model is fetched and loaded when it is first needed."""

    def __init__(
        self,
        source: str,
        target: str,
        model: str | None = None,
        device: str = "auto",
        use_cache: bool = True,
        progress: Progress = ignore_progress,
        *,
        finance: bool = True,
        constrained: bool = False,
        beam_size: int = BEAM_SIZE,
    ) -> None:
        self._is_constrained, self._beam_size = constrained, beam_size
        self._source, self._target = source, target
        self._model_name = model or pack_for(source, target, finance).model
        self._is_default = model is None
        self._use_cache = use_cache
        self._setup_progress = progress
        self.device, notice = choose_device(device)
        self.notices = [notice] if notice else []
        self._copied: dict[str, bool] = {}
        self._loaded: list[Runtime] = []

    @property
    def name(self) -> str:
        return short_name(self._model_name)

    def ready(self) -> "NeuralEngine":
        """The engine, once its model is fetched and converted."""
        self._subwords  # noqa: B018
        return self

    def takes_hints(self) -> bool:
        return self._model.info.annotation is not None

    def takes_examples(self) -> bool:
        return self._model.info.takes_examples

    def takes_terms(self) -> bool:
        return self._is_constrained or self.takes_hints()

    def inflects_terms(self) -> bool:
        return self.takes_hints() and not self._is_constrained

    def translate(self, texts: Sequence[MarkedText], progress: Progress) -> list[list[Output]]:
        inputs = [self._input(text) for text in texts]
        found = self._results(inputs, self._decode, self._beam_size, "Translating", progress)
        return [[Output(*pair) for pair in pairs] for pairs in found]

    def shown(self, text: MarkedText) -> str:
        tags = {tag: f" {tag.strip('<>')}" for tag in (*TAGS.values(), LIKE, MEANS)}
        joined = "".join(tags.get(token, token) for token in self._input(text).tokens)
        return " ".join(joined.replace(subwords.WORD_START, " ").split())

    def narrowed(self, beam_size: int) -> "NeuralEngine":
        narrow = copy.copy(self)  # shares what is loaded
        narrow._beam_size = beam_size
        return narrow

    def scores(self, pairs: Sequence[tuple[MarkedText, str]], progress: Progress) -> list[float]:
        inputs = [
            replace(self._input(text), phrases=(), target=tuple(self._subwords.split_target(other)))
            for text, other in pairs
        ]
        return self._results(inputs, self._score, 0, "Comparing candidates", progress)

    @property
    def fingerprint(self) -> str:
        return digest(self._setting, self._beam_size, self._is_constrained)

    def can_copy(self, character: str) -> bool:
        if character not in self._copied:
            sample = f"a{character}a"
            self._copied[character] = subwords.join(self._subwords.split(sample)) == sample
        return self._copied[character]

    def fits(self, text: str) -> bool:
        # Half the window, because the translation is longer and must fit too.
        length = len(self._subwords.prompt) + len(self._subwords.split(text)) + 1
        return length <= self._model.info.window // 2

    def usual_spelling(self, word: str) -> str | None:
        forms = word.lower(), word.capitalize(), word.upper()
        known = {
            form: score + (_NAME_MARGIN if form == word.lower() else 0.0)
            for form in forms
            if (score := self._subwords.log_probability(subwords.WORD_START + form)) is not None
        }
        return max(known, key=known.__getitem__, default=None)

    @cached_property
    def _model(self) -> ConvertedModel:
        try:
            model = converted_model(self._model_name, self._setup_progress)
        except ModelNotFoundError as error:
            if not self._is_default:
                raise
            raise ModelError(
                f"no model for {self._source} to {self._target}: the hub does not offer "
                f"{self._model_name}; name a T5 or Marian model with --model, or use --llm, or "
                "--engine phrase with --memory or --lexicon"
            ) from error
        check_pair(model.info, self._source, self._target)
        return model

    @cached_property
    def _subwords(self) -> subwords.Subwords:
        return subwords.load_subwords(
            self._model.folder, self._model.info, self._source, self._target
        )

    @property
    def _runtime(self) -> Runtime:
        if not self._loaded:
            self._loaded.append(Runtime(self._model, self.device))
        return self._loaded[0]

    @cached_property
    def _constrained_search(self) -> "ConstrainedSearch":
        # Imported here because they bring in torch.
        from ontotrans.engines.neural.constrained import ConstrainedSearch
        from ontotrans.engines.neural.fetching import fetched

        with fetched(self._model_name, self._setup_progress) as folder:
            return ConstrainedSearch(self.name, folder, self.device, self._beam_size)

    @property
    def _setting(self) -> tuple[object, ...]:
        limits = _OUTPUT_TOKENS_PER_INPUT_TOKEN, _SPARE_OUTPUT_TOKENS
        return self._model.fingerprint, self._subwords.prompt, self.device, limits

    def _results(
        self,
        inputs: Sequence[_Input],
        work: Callable[[list[_Input]], Sequence[_Result]],
        beam_size: int,
        step: str,
        progress: Progress,
    ) -> list[_Result]:
        """From the cache, or else made in batches, each of which is saved at once."""
        if not inputs:
            return []
        distinct = {source.key: source for source in inputs}
        cache = ResultCache(*self._setting, beam_size, is_on=self._use_cache)
        found = cache.get(distinct)
        if missing := [source for key, source in distinct.items() if key not in found]:
            # The bar counts tokens as labels, so that its time left holds as batches get longer.
            total, done = sum(len(source.tokens) for source in missing) or 1, 0
            progress(step, 0, len(missing))
            for batch, results in self._run(work, missing):
                new = dict(zip((source.key for source in batch), results, strict=True))
                found.update(new)
                cache.put(new)
                done += sum(len(source.tokens) for source in batch)
                progress(step, len(missing) * done // total, len(missing))
        return [found[source.key] for source in inputs]

    def _run(
        self, work: Callable[[list[_Input]], Sequence[_Result]], inputs: list[_Input]
    ) -> Iterator[tuple[list[_Input], Sequence[_Result]]]:
        try:
            yield from self._runtime.each(work, self._batches([x for x in inputs if not x.phrases]))
            for batch in self._batches([x for x in inputs if x.phrases]):  # torch has its threads
                yield batch, work(batch)
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"{self.name} failed on the {self.device.upper()}: {error} "
                f"(its converted files are in {self._model.folder})"
            ) from error

    def _input(self, text: MarkedText) -> _Input:
        terms = [
            Term(m.start, m.end, m.translations[0], m.mode == "inclusive") for m in text.markup
        ]
        phrases: tuple[str, ...] = ()
        if self._is_constrained:
            phrases = tuple(term.target for term in terms if not term.is_hint)
            # Unless it is told of the term too, a model writes its own word beside it.
            terms = [replace(term, is_hint=True) for term in terms]
        method: Method = "replace" if self._model.info.annotation == "replace" else "append"
        split = self._subwords.split
        tokens = tagged(factored(text.text, terms if self.takes_hints() else (), method, split))
        window = self._model.info.window - len(self._subwords.prompt) - 1
        size = len(tokens) + sum(len(split(phrase)) for phrase in phrases)
        if text.example and len(longer := with_example(tokens, text.example, split)) <= window:
            tokens = longer
        if len(tokens) > window:  # the end of the text matters more than its terms
            tokens = split(text.text)
        return _Input(tuple(tokens), phrases, size)

    def _batches(self, sources: list[_Input]) -> Iterator[list[_Input]]:
        """The longest first, so that no core is left alone with a slow batch at the end."""
        batch: list[_Input] = []
        for source in sorted(sources, key=lambda source: (-len(source.tokens), source.key)):
            length = len(self._subwords.prompt) + len((batch[0] if batch else source).tokens)
            if batch and length * (len(batch) + 1) > _BATCH_TOKENS[self.device]:
                yield batch
                batch = []
            batch.append(source)
        if batch:
            yield batch

    def _decode(self, batch: list[_Input]) -> list[list[tuple[str, float]]]:
        window = self._model.info.window
        longest = max(source.size for source in batch)
        limit = min(longest * _OUTPUT_TOKENS_PER_INPUT_TOKEN + _SPARE_OUTPUT_TOKENS, window - 1)
        tokens = self._prompted(batch)
        if batch[0].phrases:
            found = self._constrained_search.search(tokens, [s.phrases for s in batch], limit)
        else:
            found = self._runtime.search(tokens, self._beam_size, limit)
        return [
            # The others were cut off.
            [(subwords.join(t), score) for t, score in its if t[-1:] == [subwords.END]]
            for its in found
        ]

    def _score(self, batch: list[_Input]) -> list[float]:
        return self._runtime.scores(self._prompted(batch), [list(x.target) for x in batch])

    def _prompted(self, batch: list[_Input]) -> list[list[str]]:
        return [[*self._subwords.prompt, *source.tokens, subwords.END] for source in batch]
