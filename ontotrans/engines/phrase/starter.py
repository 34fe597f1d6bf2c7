"""The small model that is built on first use, when the user has trained none."""

import contextlib
import hashlib
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from filelock import FileLock

from ontotrans.engines.cache import cache_folder
from ontotrans.engines.folders import staged_folder
from ontotrans.engines.phrase.learning.building import build_model
from ontotrans.engines.phrase.model import DESCRIPTION, FILES, TABLE, PhraseModel, load_model
from ontotrans.engines.phrase.search import Limits
from ontotrans.engines.phrase.table import PhraseTable
from ontotrans.engines.phrase.weights import LABEL_WEIGHTS
from ontotrans.errors import ModelError, OntotransError
from ontotrans.progress import Progress, ignore_progress

Pairs = tuple[tuple[str, str], ...]

# Raise it when the same pairs would give another model, so that cached ones are built again.
_RECIPE = 1
# Each change to a memory gives a new model. Only the last few stay in the cache.
_MODELS_KEPT = 8
# What a person approved counts this many times, so that its wording wins over ours.
_WEIGHT_OF_APPROVED = 3
# A third of the usual search, which changes chrF on the dev labels by less than 0.1.
_LIMITS = Limits(beam=10, expansions=40)


@dataclass(frozen=True)
class Starter:
    built_in: Pairs
    lexicon: Pairs = ()
    approved: Pairs = ()
    use_cache: bool = True
    progress: Progress = ignore_progress

    def with_approved(self, pairs: Sequence[tuple[str, str]]) -> "Starter":
        return replace(self, approved=(*self.approved, *pairs))

    def model(self, source: str, target: str) -> PhraseModel:
        return replace(self._found_or_built(source, target), limits=_LIMITS)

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
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name)
            build_model(folder, pairs, source, target, (), self.progress)
            table = PhraseTable((folder / TABLE).read_bytes(), TABLE)
            return replace(load_model(folder, source, target), table=table)

    def _pairs(self) -> list[tuple[str, str]]:
        approved = defaultdict(list)
        for source, target in self.approved:
            approved[tuple(source.casefold().split())].append(target.casefold())

        def is_overruled(source: str, target: str) -> bool:
            """Whether it gives a remembered label, or has one inside it, in other words."""
            words = tuple(source.casefold().split())
            parts = (words[i:j] for i, j in combinations(range(len(words) + 1), 2))
            known = (approved[part] for part in parts if part in approved)
            return any(all(text not in target.casefold() for text in its) for its in known)

        others = (pair for pair in (*self.built_in, *self.lexicon) if not is_overruled(*pair))
        return [*others, *sorted(set(self.approved)) * _WEIGHT_OF_APPROVED]

    def _cached(self, pairs: list[tuple[str, str]], source: str, target: str) -> PhraseModel:
        identity = json.dumps([source, target, repr(LABEL_WEIGHTS), pairs])
        models = cache_folder() / "phrase-models"
        folder = models / f"v{_RECIPE}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        models.mkdir(parents=True, exist_ok=True)
        with FileLock(models.with_suffix(".lock")):
            with contextlib.suppress(OntotransError):  # absent or damaged
                model = load_model(folder, source, target)
                folder.touch()
                return model
            by_age = sorted(models.iterdir(), key=lambda path: -path.stat().st_mtime)
            for old in (folder, *by_age[_MODELS_KEPT - 1 :]):
                shutil.rmtree(old, ignore_errors=True)
            with staged_folder(folder, DESCRIPTION, FILES) as staging:
                build_model(staging, pairs, source, target, (), self.progress)
            return load_model(folder, source, target)
