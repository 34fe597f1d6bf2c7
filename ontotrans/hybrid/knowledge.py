"""What a run knows before it translates, and the questions that it makes of tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.hybrid.near_matches import NearMatch, NearMatches
from ontotrans.hybrid.pool import Question
from ontotrans.hybrid.usage import Usage
from ontotrans.hybrid.words import contains
from ontotrans.terms.matching import Match
from ontotrans.terms.spans import overlaps
from ontotrans.translation.memory import Pair
from ontotrans.translation.task_making import TaskMaker, cuts
from ontotrans.translation.tasks import Task

_NEAR_MATCHES = 3


@dataclass(frozen=True)
class Knowledge:
    tasks: TaskMaker
    approved: Sequence[Pair]
    built_in: Sequence[tuple[str, str]]
    learner: PhraseEngine  # taught with both

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.approved, self.tasks.source, self.tasks.target)

    @cached_property
    def consultant(self) -> Consultant | None:
        return None if self.learner.is_empty else self.learner.consultant

    @cached_property
    def _built_in_labels(self) -> NearMatches:
        pairs = (Pair(*pair) for pair in self.built_in)
        return NearMatches(pairs, self.tasks.source, is_approved=False)

    def question(self, task: Task, nested: tuple[Match, ...]) -> Question:
        if self.consultant:
            recased = self.consultant.inside_a_text
            nested = tuple(replace(m, targets=(recased(m.targets[0]),)) for m in nested)
        near = self.usage.labels.find(task.text, task.setting.parents)
        near = near or self._built_in_labels.find(task.text)
        near = [match for match in near if not _breaks_glossary(match, task)]
        hinted, learned = self.hinted(task, nested)
        continued = None
        if joined := task.source.continued(task.setting.continues, task.text):
            continued = self.hinted(self.tasks.task(joined))[0] if task.setting.continues else None
        return Question(
            hinted,
            task.hints,
            learned,
            nested,
            tuple(near[:_NEAR_MATCHES]),
            self.usage.familiarity(task.text),
            continued,
        )

    def hinted(
        self, task: Task, nested: Iterable[Match] = (), unseen: bool = False
    ) -> tuple[Task, tuple[Match, ...]]:
        """The task with the best hint for each of its parts, and the terms that were learned."""
        learned = self.usage.terms(task, self.consultant, unseen) if self.consultant else []
        # The user's lexicon knows better than ours which senses there are.
        senses = [sense for sense in task.setting.senses if _is_offered(sense, task.mined)]
        lexicon = [hint for hint in task.hints if not self.usage.contradicts(task.text, hint)]
        hidden = [span for span in task.protected if span.kind == "hidden"]
        hints: list[Match] = []
        for hint in sorted([*learned, *nested, *senses, *lexicon], key=lambda m: m.start - m.end):
            is_free = not overlaps(hint, [*hints, *task.terms, *hidden])
            if is_free and not cuts(hint, task.protected):
                hints.append(hint)
        hints.sort(key=lambda hint: hint.start)
        mined = tuple(hint for hint in task.mined if hint in hints)
        return replace(task, hints=tuple(hints), mined=mined), tuple(learned)


def _breaks_glossary(match: NearMatch, task: Task) -> bool:
    """To be like such a label, a candidate would have both its word and the glossary's."""
    return any(
        contains(match.source, term.source, task.source)
        and not any(contains(match.target, target, task.target) for target in term.targets)
        for term in task.terms
    )


def _is_offered(sense: Match, mined: Iterable[Match]) -> bool:
    rivals = [hint for hint in mined if overlaps(hint, [sense])]
    return all(sense.targets[0] in hint.targets for hint in rivals)
