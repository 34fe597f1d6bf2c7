"""Choose the sense of an ambiguous word in a short label, by the labels around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ontotrans.context import Context
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match, overlaps
from ontotrans.translation.types import Task
from ontotrans.translation.words import content_of, runs, stems_of, words_of

# A longer label says enough itself, and the neural model reads it.
_MOST_WORDS = 2
# What a cue counts for, by where it stands. A sense must lead by as much as one ancestor gives,
# and after another word, which narrows it in ways that no cue knows, by as much as the parent.
_OWN, _PARENT, _DEFINITION, _ANCESTOR, _SIBLING = 6, 4, 3, 2, 1
# In place of cues: the sense of a whole label that names an object property.
_RELATION = "(relation)"
# Before cues, which may be none: the sense of a word that stands alone after a comma.
_ITEM = "(item)"
_LATER_ITEM = re.compile(r"(?<=, )[\w-]+(?=,|$)")


@dataclass(frozen=True, slots=True)
class _Sense:
    target: str
    cues: tuple[str, ...]  # stems, between spaces


class Senses:
    def __init__(self, path: Path, language: Language) -> None:
        self._language = language
        self._senses: dict[str, list[_Sense]] = defaultdict(list)
        self._of_items: dict[str, list[_Sense]] = defaultdict(list)
        self._verbs: dict[str, str] = {}
        for line in path.read_text(encoding="utf-8").splitlines()[1:]:
            word, target, cues = line.split("\t")
            if cues == _RELATION:
                self._verbs[word] = target
            else:
                senses = self._of_items if cues.startswith(_ITEM) else self._senses
                named = filter(None, cues.removeprefix(_ITEM).split(", "))
                senses[word].append(_Sense(target, tuple(map(self._spaced, named))))

    def chosen(self, task: Task, context: Context) -> tuple[Match, ...]:
        verb = self._verbs.get(task.text.lower()) if context.is_relation else None
        if verb and not task.terms:
            return (Match(0, len(task.text), task.text.lower(), (verb,), False),)
        return tuple(self._items(task)) or self._head(task, context)

    def _items(self, task: Task) -> Iterator[Match]:
        """As in "Loans, current". The first sense wins that has no cues, or one in the label."""
        for item in _LATER_ITEM.finditer(task.text):
            word, label = item[0].lower(), self._spaced(task.text)
            for sense in self._of_items.get(word, ()):
                if not sense.cues or any(cue in label for cue in sense.cues):
                    match = Match(*item.span(), word, (sense.target,), False)
                    longer = (hint for hint in task.hints if hint.end - hint.start > len(word))
                    if not overlaps(match, [*task.terms, *task.protected, *longer]):
                        yield match
                    break

    def _head(self, task: Task, context: Context) -> tuple[Match, ...]:
        """Only for the label's last words, and not inside a longer term."""
        if len(content_of(task.text, self._language)) > _MOST_WORDS:
            return ()
        for run in runs(task.text, _MOST_WORDS):
            key = " ".join(run.words)
            if key in self._senses and not words_of(task.text[run.end :]):
                longer = (hint for hint in task.hints if hint.start < run.start)
                if overlaps(run, [*task.terms, *task.protected, *longer]):
                    return ()
                target = self._best(key, task.text[: run.start], context)
                return (Match(run.start, run.end, key, (target,), False),) if target else ()
        return ()

    def _best(self, word: str, before: str, context: Context) -> str | None:
        places = [(weight, self._spaced(text)) for weight, text in _places(before, context)]
        scores = [
            (sum(weight for weight, text in places for cue in s.cues if cue in text), s.target)
            for s in self._senses[word]
        ]
        least_lead = _PARENT if content_of(before, self._language) else _ANCESTOR
        best, second, *_ = sorted(scores, reverse=True)
        return best[1] if best[0] - second[0] >= least_lead else None

    def _spaced(self, text: str) -> str:
        return f" {' '.join(stems_of(text, self._language))} "


def _places(own: str, context: Context) -> Iterator[tuple[int, str]]:
    yield _OWN, own
    yield _DEFINITION, context.definition
    yield _PARENT, " | ".join(context.parents)
    yield _ANCESTOR, " | ".join(text for text in context.ancestors if text not in context.parents)
    yield _SIBLING, " | ".join(context.siblings)
