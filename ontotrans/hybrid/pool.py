"""A phrase with all that is known of it, and its candidates."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ontotrans.hybrid.near_matches import NearMatch
from ontotrans.terms.matching import Match
from ontotrans.translation.checks import faults
from ontotrans.translation.solving import Judged
from ontotrans.translation.tasks import Task

Source = Literal["neural", "in context", "phrase", "repair"]
Features = dict[str, float]


@dataclass(frozen=True)
class Question:
    task: Task  # with the hints that the neural model gets
    lexicon: tuple[Match, ...]  # the hints that the lexicons offered
    learned: tuple[Match, ...]  # from the approved labels
    nested: tuple[Match, ...]  # other labels of this run, with their translations
    near: tuple[NearMatch, ...]
    familiarity: float
    continued: Task | None  # an elliptical label after its parent

    @property
    def wishes(self) -> list[Match]:
        """What a candidate must have to win, if any has it."""
        roles = {role.lower() for role in self.task.setting.roles}
        inside = (m for m in (*self.learned, *self.nested) if m.source.lower() in roles)
        return [*(s for s in self.task.setting.senses if s in self.task.hints), *inside]

    def is_parents_label(self, text: str) -> bool:
        """A parent is often a near match, but with another source it needs another translation."""
        return any(
            match.similarity < 1 and match.target.lower() == text.lower()
            for match in self.near
            if match.source in self.task.setting.parents
        )


@dataclass
class Option:
    judged: Judged
    # Each source that gave it, with its own score for it, less that of its first choice.
    sources: dict[Source, float] = field(default_factory=dict)
    neural_score: float | None = None
    features: Features = field(default_factory=dict)
    score: float = 0.0
    # Faults, grave ones first, unmet wishes, wrong endings. The score decides only among equals.
    defects: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return self.judged.candidate.text


@dataclass
class Pool:
    question: Question
    options: dict[str, Option] = field(default_factory=dict)  # by their text in lower case
    firsts: dict[Source, str] = field(default_factory=dict)  # each source's own choice

    def add(self, source: Source, found: list[Judged]) -> None:
        usable = [self._mended(j) for j in found if any(map(str.isalnum, j.candidate.text))]
        usable.sort(key=lambda j: (len(j.faults), j.stage, -j.candidate.score))
        for judged in usable:
            text, score = judged.candidate.text, judged.candidate.score
            self.firsts.setdefault(source, text)
            option = self.options.setdefault(text.lower(), Option(judged))
            # Only the phrase engine looks up which words have a capital.
            if source == "phrase" and option.text[1:] != text[1:]:
                recased = replace(option.judged.candidate, text=text)
                option.judged = replace(option.judged, candidate=recased)
            option.sources.setdefault(source, min(score - usable[0].candidate.score, 0.0))
            if source == "neural" and judged.stage == 0 and option.neural_score is None:
                option.neural_score = score

    def _mended(self, judged: Judged) -> Judged:
        """Not where that would spoil a protected span or the user's markup."""
        task, text = self.question.task, judged.candidate.text
        new = task.target.with_endings_mended(text)
        if new == text or task.markup or len(faults(task, new)) > len(faults(task, text)):
            return judged
        return replace(judged, candidate=replace(judged.candidate, text=new))
