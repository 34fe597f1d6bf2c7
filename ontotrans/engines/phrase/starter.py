"""The small model that is built on first use, when the user has trained none."""

import contextlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.engines.phrase.layers import layered
from ontotrans.engines.phrase.learning.building import build_model
from ontotrans.engines.phrase.model import TABLE, PhraseModel, load_model
from ontotrans.engines.phrase.search import Limits
from ontotrans.engines.phrase.table import PhraseTable
from ontotrans.engines.phrase.vocabulary import LearnedVocabulary
from ontotrans.engines.phrase.weights import LABEL_WEIGHTS, PhraseWeights
from ontotrans.errors import ModelError, OntotransError, OutputError
from ontotrans.files.cache import cache_folder, cached_folder, digest
from ontotrans.languages import language_for
from ontotrans.progress import Progress, ignore_progress

Pairs = tuple[tuple[str, str], ...]

# Raise it when the same pairs would give another model, so that cached ones are built again.
_RECIPE = 3
# The language model in the form that loads fastest.
_ARRAYS = "lm.arrays"
# Each lexicon gives a new model. Only the last few stay in the cache.
_MODELS_KEPT = 8
# Less than half the usual search, which changes chrF on each dev set by less than 0.1.
_LIMITS = Limits(beam=12, expansions=48)


@dataclass(frozen=True)
class Starter:
    built_in: Pairs
    lexicon: Pairs = ()
    approved: Pairs = ()
    use_cache: bool = True
    progress: Progress = ignore_progress
    weights: PhraseWeights = LABEL_WEIGHTS

    def with_approved(self, pairs: Sequence[tuple[str, str]]) -> "Starter":
        return replace(self, approved=(*self.approved, *pairs))

    @property
    def has_layers(self) -> bool:
        return bool(self.approved and (self.built_in or self.lexicon))

    def model(self, source: str, target: str, base: PhraseModel | None = None) -> PhraseModel:
        """`base` is the model without the approved labels, if that is loaded already."""
        if not self.has_layers:
            return replace(
                self._found_or_built(source, target), weights=self.weights, limits=_LIMITS
            )
        base = base or replace(self, approved=()).model(source, target)
        return layered(base, (*self.built_in, *self.lexicon), self.approved, self.progress)

    def _found_or_built(self, source: str, target: str) -> PhraseModel:
        pairs = self._pairs()
        if not pairs:
            raise ModelError(
                f"the phrase engine has no built-in terms for {source} to {target}; "
                "give --memory, --lexicon or --phrase-model"
            )
        if self.use_cache:
            # Trouble with the cache costs time and never a run.
            with contextlib.suppress(OSError, OntotransError):
                return self._cached(pairs, source, target)
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
                folder = Path(name)
                self._build(folder, pairs, source, target)
                table = PhraseTable((folder / TABLE).read_bytes(), TABLE)
                return replace(_loaded(folder, source, target), table=table)
        except OSError as error:
            cause = error.strerror or error
            raise OutputError(f"no temporary folder takes the phrase model: {cause}") from error

    def _pairs(self) -> list[tuple[str, str]]:
        return [*self.built_in, *self.lexicon, *sorted(set(self.approved))]

    def _cached(self, pairs: list[tuple[str, str]], source: str, target: str) -> PhraseModel:
        identity = json.dumps([source, target, repr(LABEL_WEIGHTS), pairs])
        folder = cached_folder(
            cache_folder() / "phrase-models" / f"v{_RECIPE}-{digest(identity)}",
            _MODELS_KEPT,
            lambda new: self._build(new, pairs, source, target),
        )
        return _loaded(folder, source, target)

    def _build(self, folder: Path, pairs: list[tuple[str, str]], source: str, target: str) -> None:
        language = language_for(target)
        pairs = [(ours, language.inside_a_text(theirs)) for ours, theirs in pairs]
        build_model(folder, pairs, source, target, (), self.progress, folder / _ARRAYS, True)


def _loaded(folder: Path, source: str, target: str) -> PhraseModel:
    model = load_model(folder, source, target, folder / _ARRAYS)
    assert isinstance(model.source, LearnedVocabulary)
    reduced = LearnedVocabulary(model.source.counts, model.source.language, is_reduced=True)
    return replace(model, source=reduced)
