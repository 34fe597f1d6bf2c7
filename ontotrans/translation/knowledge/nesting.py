"""Labels that stand inside longer ones. They are translated first, and then serve as terms."""

from collections import defaultdict
from collections.abc import Sequence

from ontotrans.terms.matching import Match, overlaps
from ontotrans.translation.types import Proposal, Task
from ontotrans.translation.words import Run, content_of, is_term_like, runs, words_of

_LONGEST_NESTED = 20  # words
# A single word means something else too often: "Assets" in "Other assets".
_FEWEST_WORDS = 2


class Nesting:
    def __init__(self, tasks: Sequence[Task], is_on: bool = True) -> None:
        labels = {words_of(task.text) for task in tasks} if is_on else set()
        self._tasks = tasks
        self._inside = [_inside(task, labels) for task in tasks]
        self._translations: dict[tuple[str, ...], str] = {}

    def waves(self) -> list[list[int]]:
        """The tasks' numbers, in groups that need only the groups before them."""
        depths: dict[tuple[str, ...], int] = {}
        waves = defaultdict(list)
        for index in sorted(range(len(self._tasks)), key=lambda i: len(self._words(i))):
            depth = max((depths[run.words] + 1 for run in self._inside[index]), default=0)
            depths[self._words(index)] = max(depth, depths.get(self._words(index), 0))
            waves[depth].append(index)
        return [waves[depth] for depth in sorted(waves)]

    def settle(self, index: int, found: Proposal) -> None:
        """A doubtful translation is not passed on, nor one that holds only in its own place."""
        if not found.flags and not self._tasks[index].senses:
            self._translations.setdefault(self._words(index), found.text)

    def nested(self, index: int) -> tuple[Match, ...]:
        text = self._tasks[index].text
        return tuple(
            Match(start, end, text[start:end], (self._translations[words],), False)
            for start, end, words in self._inside[index]
            if words in self._translations
        )

    def _words(self, index: int) -> tuple[str, ...]:
        return words_of(self._tasks[index].text)


def _inside(task: Task, labels: set[tuple[str, ...]]) -> list[Run]:
    roles = set(map(words_of, task.roles))
    found: list[Run] = []
    for run in runs(task.text, min(_LONGEST_NESTED, len(words_of(task.text)) - 1)):
        if run.words in labels and not overlaps(run, found):
            content = content_of(task.text[run.start : run.end], task.source)
            is_term = is_term_like(run.words, task.source) and len(content) >= _FEWEST_WORDS
            if is_term or run.words in roles:
                found.append(run)
    return sorted(found)
