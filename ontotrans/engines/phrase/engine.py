"""The phrase engine."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ontotrans.engines.engine import Engine, MarkedText, Output
from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.engines.phrase.decoder import Decoded, Decoder
from ontotrans.engines.phrase.model import PhraseModel, load_model
from ontotrans.engines.phrase.starter import Pairs, Starter
from ontotrans.files.cache import digest
from ontotrans.progress import Progress

# Enough for one of them to pass the checks nearly always, and for siblings to differ.
_CANDIDATES = 10
# The search's table of future costs grows with the square of this.
_MOST_WORDS = 100


class PhraseEngine(Engine):
    """The model is loaded, or built, when it is first needed."""

    def __init__(
        self, source: str, target: str, model: Path | Starter, candidates: int = _CANDIDATES
    ) -> None:
        self._pair, self._origin, self._count = (source, target), model, candidates
        self._untaught: PhraseEngine | None = None

    @property
    def name(self) -> str:
        # Not a folder's whole path, which would end up in review files.
        return self._origin.resolve().name if isinstance(self._origin, Path) else "phrase"

    def taught(self, pairs: Sequence[tuple[str, str]]) -> "PhraseEngine":
        if isinstance(self._origin, Path) or not pairs:
            return self
        taught = PhraseEngine(*self._pair, self._origin.with_approved(pairs), self._count)
        taught._untaught = None if self._origin.approved else self
        return taught

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing to learn from yet."""
        origin = self._origin
        return isinstance(origin, Starter) and not any(_lessons(origin))

    @cached_property
    def fingerprint(self) -> str:
        if isinstance(self._origin, Starter):
            return digest(_lessons(self._origin), self._origin.weights)
        self._model  # noqa: B018 (it says what is wrong with the folder)
        files = sorted(self._origin.resolve().iterdir())
        return digest([(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files])

    @cached_property
    def consultant(self) -> Consultant:
        return Consultant(self._model, self._decoder)

    def translate(self, texts: Sequence[MarkedText], progress: Progress) -> list[list[Output]]:
        found = []
        for text in texts:
            found.append(list(map(self._output, self._decoder.decode(text, self._count))))
            progress("Translating", len(found), len(texts))
        return found

    def fits(self, text: str) -> bool:
        return len(text.split()) <= _MOST_WORDS

    def usual_spelling(self, word: str) -> str | None:
        usual = self._model.source.usual_spelling(word)
        # A list of labels has many a word only with the capital of a label's start.
        has_no_reason = usual and usual.istitle() and self._model.source.language.uses_title_case
        return word.lower() if has_no_reason else usual

    def _output(self, decoded: Decoded) -> Output:
        derivation = decoded.derivation
        copies = (self._model.target.write(o.words) for o in derivation.options if o.is_unknown)
        # Per source word: the translations of one text must keep their order.
        length = max(step.end for step in derivation.steps)
        unknown = (copy.strip("-") for copy in copies)
        return Output(decoded.text, derivation.score / length, tuple(filter(str.isalpha, unknown)))

    @cached_property
    def _model(self) -> PhraseModel:
        origin = self._origin
        if isinstance(origin, Path):
            return load_model(origin, *self._pair)
        base = self._untaught._model if self._untaught and origin.has_layers else None
        return origin.model(*self._pair, base)

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._model)


def _lessons(starter: Starter) -> tuple[Pairs, ...]:
    return starter.built_in, starter.lexicon, starter.approved
