"""The choices of earlier runs, which spare a run the tasks that have not changed."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

from ontotrans.files.cache import ResultCache, digest
from ontotrans.translation.choosing.weights import Weights
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.types import Flag, Proposal, Task


class SavedChoices:
    def __init__(
        self, knowledge: Knowledge, sources: Sequence[str], weights: Weights | None, is_on: bool
    ) -> None:
        self._has_approved = bool(knowledge.approved)
        models = knowledge.model, knowledge.large_model
        engines = filter(None, [*models, knowledge.learner, knowledge.own_phrase_model])
        fingerprints = [engine.fingerprint for engine in engines] if is_on else [None]
        self._cache = ResultCache(
            [type(language).__name__ for language in (knowledge.source, knowledge.target)],
            [(pair.source, pair.target, pair.context.parents) for pair in knowledge.approved],
            (
                fingerprints,
                sources,
                sorted(knowledge.uses),
                knowledge.style,
                weights,
                _code_digest(),
            ),
            is_on=None not in fingerprints,
        )

    def get(self, tasks: Mapping[int, Task]) -> dict[int, Proposal]:
        keys = {index: self._key(task) for index, task in tasks.items()}
        saved = self._cache.get(keys.values())
        return {index: _restored(saved[key]) for index, key in keys.items() if key in saved}

    def put(self, tasks: Mapping[int, Task], chosen: Mapping[int, Proposal]) -> None:
        self._cache.put(
            {self._key(tasks[i]): astuple(replace(its, choices=())) for i, its in chosen.items()}
        )

    def _key(self, task: Task) -> str:
        spans = task.protected, task.terms, task.hints, task.markup, task.mined, task.nested
        # The parents only choose among approved labels.
        parents = task.context.parents if self._has_approved else ()
        return digest(
            task.text, spans, task.forbidden, task.senses, task.continues, task.roles, parents
        )


def _restored(saved: list[Any]) -> Proposal:
    text, origin, flags, alternatives, chance, reasons, *_ = saved
    flags = tuple(Flag(*flag) for flag in flags)
    return Proposal(text, origin, flags, tuple(alternatives), chance, tuple(reasons))


@cache
def _code_digest() -> str:
    """A choice depends on much of the code, so no other version's choice is reused."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return digest(*(file.read_bytes() for file in files))
