"""The terms that recur in a file. They are translated first, so that all requests agree on them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from ontotrans.engines.llm.messages import Question
from ontotrans.terms.matching import overlaps
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.llm.questions import Asked, Questioner
from ontotrans.translation.types import Request
from ontotrans.translation.words import is_term_like, runs, words_of

Words = tuple[str, ...]

_LONGEST_TERM = 5  # words
# A label is a term if one other has it. Other words must stand in this many labels.
_FEWEST_USES = 3
# Terms that are no labels are paid for besides them.
_LABELS_PER_EXTRA_TERM = 10
_USES_SHOWN, _LONGEST_USE_SHOWN = 2, 120


class RecurringTerms:
    def __init__(self, labels: Sequence[Asked], knowledge: Knowledge) -> None:
        labels = [label for label in labels if not label.question.is_alone]
        self._labels: dict[Words, Asked] = {}
        self._users: dict[Words, list[Asked]] = defaultdict(list)
        self._spellings: dict[Words, str] = {}
        for label in labels:
            self._labels.setdefault(words_of(label.task.text), label)
        for label in labels:
            for words, text in _terms_in(label, self._labels).items():
                self._users[words].append(label)
                self._spellings.setdefault(words, text)
        terms = {
            words
            for words, users in self._users.items()
            if (len(users) > 1 if words in self._labels else len(users) >= _FEWEST_USES)
            # Alone, a word means too many things, unless the file has a concept for it.
            and (len(words) > 1 or words in self._labels)
        }
        terms = {w for w in terms if w in self._labels or not _is_fragment(w, self._users[w])}
        # The shorter term is settled first, and the longer one follows it like any label.
        terms = {words for words in terms if terms.isdisjoint(_parts(words))}
        by_use = sorted(terms, key=lambda words: (-len(self._users[words]), words))
        extra = [words for words in by_use if words not in self._labels]
        too_many = set(extra[len(labels) // _LABELS_PER_EXTRA_TERM :])
        self._terms = [w for w in by_use if w not in too_many and not _is_approved(w, knowledge)]
        self._settled: dict[str, dict[str, str]] = defaultdict(dict)

    def questions(self, due: Iterable[Asked], questioner: Questioner) -> dict[Words, Asked]:
        """For the terms that these labels have, the most used first."""
        keys = {label.question.key for label in due}
        return {
            words: self._labels.get(words) or self._asked(words, questioner)
            for words in self._terms
            if any(user.question.key in keys for user in self._users[words])
        }

    def settle(self, translations: Mapping[Words, str]) -> None:
        for words, translation in translations.items():
            for user in self._users[words]:
                self._settled[user.question.key][self._spellings[words]] = translation

    def told(self, question: Question) -> Question:
        if question.key not in self._settled:
            return question
        return replace(
            question, company={**question.company, "settled": self._settled[question.key]}
        )

    def _asked(self, words: Words, questioner: Questioner) -> Asked:
        asked = questioner.asked(Request(" ".join(self._spellings[words].split()), kind="term"))
        uses = sorted(
            {user.question.text for user in self._users[words]}, key=lambda t: (len(t), t)
        )
        company = {"used_in": [use[:_LONGEST_USE_SHOWN] for use in uses[:_USES_SHOWN]]}
        return replace(asked, question=replace(asked.question, company=company))


def _terms_in(label: Asked, labels: Container[Words]) -> dict[Words, str]:
    """Its runs of words that may be terms, each as it is written. A fragment would mislead."""
    task, found = label.task, {}
    known = {(hint.start, hint.end) for hint in task.hints}
    for run in runs(task.text.partition("[")[0], _LONGEST_TERM):
        text = task.text[run.start : run.end]
        is_plain = task.source.function_words.isdisjoint(run.words) or run[:2] in known
        if (
            is_term_like(run.words, task.source)
            and (is_plain or run.words in labels)
            and text.replace(" ", "").replace("-", "").isalpha()
            and not any(start < edge < end for start, end in known for edge in run[:2])
            and not overlaps(run, task.terms)
        ):
            found[run.words] = text
    return found


def _is_fragment(words: Words, users: Sequence[Asked]) -> bool:
    """Whether one word always goes with them: "deferred tax" in "deferred tax assets"."""
    around = []
    for user in users:
        its = ("", *words_of(user.task.text), "")
        starts = (i for i in range(len(its)) if its[i : i + len(words)] == words)
        around += [(its[start - 1], its[start + len(words)]) for start in starts]
    grammar = {"", *users[0].task.source.function_words}
    return any(len(set(side)) == 1 and side[0] not in grammar for side in zip(*around, strict=True))


def _parts(words: Words) -> set[Words]:
    """The shorter runs of two words or more."""
    ends = range(len(words) + 1)
    return {words[start:end] for start in ends for end in ends[start + 2 :]} - {words}


def _is_approved(words: Words, knowledge: Knowledge) -> bool:
    """If so, the examples settle it."""
    term = " ".join(words)
    having = knowledge.usage.labels.with_rarest_word_of(term)
    return any(f" {term} " in f" {' '.join(words_of(pair.source))} " for pair in having)
