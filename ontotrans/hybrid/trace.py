"""A record of how a run chose, for explanations and for fitting."""

from collections import defaultdict
from dataclasses import dataclass

from ontotrans.engines.engine import ScoringEngine
from ontotrans.hybrid.pool import Option, Pool
from ontotrans.translation.proposals import Request
from ontotrans.translation.tasks import Setting, Task


@dataclass(frozen=True)
class Choice:
    pool: Pool
    ranked: list[Option]
    neural: ScoringEngine


class Trace:
    def __init__(self) -> None:
        self._phrases: dict[Request, dict[tuple[str, Setting], None]] = defaultdict(dict)
        self._choices: dict[tuple[str, Setting], Choice] = {}

    def note_place(self, task: Task, request: Request) -> None:
        self._phrases[request][_key(task)] = None

    def note_choice(self, choice: Choice) -> None:
        self._choices[_key(choice.pool.question.task)] = choice

    def choices(self, request: Request) -> list[Choice]:
        """One for each part of the label that the engines translated."""
        return [self._choices[key] for key in self._phrases[request] if key in self._choices]


def _key(task: Task) -> tuple[str, Setting]:
    return task.text.casefold(), task.setting
