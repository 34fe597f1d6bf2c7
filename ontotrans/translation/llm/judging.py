"""Whether a language model's answer stands, and how sure it is beside the offline translation."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ontotrans.engines.llm.client import Exchange
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match
from ontotrans.translation import rules
from ontotrans.translation.knowledge.memory import text_key
from ontotrans.translation.llm.questions import Asked
from ontotrans.translation.numbers import localised
from ontotrans.translation.segments import split_label
from ontotrans.translation.types import Candidate, Flag, Proposal, Task
from ontotrans.translation.words import likeness, words_of

# An answer fails only for these. Any other flag lowers its confidence.
_FAILING = (
    "numbers",
    "placeholders",
    "glossary",
    "forbidden",
    "offensive",
    "untranslated",
    "empty",
)
SWAPPED = "swapped"
_NO_TRANSLATION = Flag("untranslated", "the answer is no translation of the label")
# No language needs this many times the characters of another, and this many more.
_MOST_GROWTH, _SPARE_CHARACTERS = 5, 60
# One "the" may be part of a name.
_MOST_SOURCE_WORDS = 1
_ENDING, _SHORTEST_STEM = 2, 4  # letters
_SHORTEST_BORROWED = 4  # letters

# Likeness by runs of characters. Translations of one label rarely share less than the first, and
# those of different labels rarely more than the second.
_UNLIKE, _ALIKE = 0.15, 0.6
# These are set by judgement, since each model would need a fit of its own: the confidence in an
# answer with no second opinion, with one that shares nothing, and with one that is the same.
_ALONE, _CONTRADICTED, _CONFIRMED = 0.75, 0.65, 0.97
_PER_FLAG = 0.6
_SURE_OFFLINE = 0.5
_MOST_ALTERNATIVES = 6


def judged(asked: Asked, answer: str, offline: Proposal | None) -> Candidate:
    """Its `faults` are those for which it fails, and its `doubts` all other flags."""
    task = asked.task
    text = answer if re.search(r"[\t\n\r]", asked.question.text) else " ".join(answer.split())
    text = localised(task.text, text, task.source, *asked.separators)
    flags = [*rules.faults(task, text), *_lost_code(task, text)]
    if type(task.target) is Language and all(_has_roughly(text, term) for term in task.terms):
        flags = [flag for flag in flags if flag.code != "glossary"]
    if _is_chatter(task, text):
        flags.append(_NO_TRANSLATION)
    doubts = [*rules.doubts(task, text), *_changed_markers(asked, text, offline)]
    # A name or a loan word may stay as it is, unless we know better.
    if offline and words_of(text) == words_of(task.text) and not _may_stay(task, offline):
        flags.append(rules.UNTRANSLATED)
    # The rules let a small number go in a language whose numerals they do not know.
    failing = (*_FAILING, "added number") if re.search(r"\d", task.text) else _FAILING
    faults = tuple(dict.fromkeys(flag for flag in flags if flag.code in failing))
    others = dict.fromkeys(flag for flag in (*flags, *doubts) if flag not in faults)
    return Candidate(text, faults=faults, doubts=tuple(others))


def _has_roughly(text: str, term: Match) -> bool:
    """In a language that we have no module for, a word may have any ending, and no space."""
    if term.is_kept:
        return term.targets[0] in text
    return any(
        all(word[: max(len(word) - _ENDING, _SHORTEST_STEM)] in text.lower() for word in words)
        for words in map(words_of, term.targets)
    )


def _lost_code(task: Task, text: str) -> Iterator[Flag]:
    """The rules know no leading "a)" or "IV.", since no offline source ever sees one."""
    for segment in split_label(task.text, task.source)[:1]:
        code = words_of(segment.text) if segment.kind == "copy" else ()
        if words_of(text)[: len(code)] != code:
            yield Flag("numbers", f'the leading code "{segment.text.strip()}" was lost')


def _changed_markers(asked: Asked, text: str, offline: Proposal | None) -> Iterator[Flag]:
    """A marker such as "[abstract]" stays, unless the user's own files translate it."""
    task = asked.task
    for segment in split_label(task.text, task.source) if "[" in task.text else ():
        marker, words = segment.text, words_of(segment.text)
        if segment.kind != "marker" or marker in text or (offline and marker not in offline.text):
            continue
        is_taught = any(words_of(term.source) == words for term in task.terms) or any(
            marker in pair.source and marker not in pair.target for pair in asked.examples
        )
        if not is_taught and not task.source.marker_words.isdisjoint(words[-1:]):
            yield Flag("marker", f'the marker "{marker}" was not kept')


def _is_chatter(task: Task, text: str) -> bool:
    """A refusal, an apology or an explanation is long, or in the wrong language."""
    own = task.source.function_words - task.target.function_words - set(words_of(task.text))
    foreign = {word for word in text.split() if len(word) > 2 and word in own}
    is_long = len(text) > _MOST_GROWTH * len(task.text) + _SPARE_CHARACTERS
    return is_long or len(foreign) > _MOST_SOURCE_WORDS


def _may_stay(task: Task, offline: Proposal) -> bool:
    known = (offline.text, *offline.alternatives, *(t for h in task.hints for t in h.targets))
    return any(words_of(text) == words_of(task.text) for text in known)


def borrowed(
    asked: Asked, text: str, exchange: Exchange, offline: Mapping[str, Proposal]
) -> Flag | None:
    """Whether an answer seems to owe something to another label of its request.

    It may be that label's translation, or what that label told the model to write. `offline` has
    our own translations by their source.
    """
    label, about = asked.question.text, asked.question.about
    ours = offline[label].text if label in offline else ""
    if likeness(text, ours) >= _ALIKE:
        return None
    words = {word for word in words_of(text) if len(word) >= _SHORTEST_BORROWED}
    given = f"{label} {ours} {[about[name] for name in ('glossary', 'hints', 'examples')]}".lower()
    new = {word for word in words if word not in given}
    context = [*asked.task.context.ancestors, *asked.task.context.siblings]
    for other in [*exchange.translations, *context, asked.task.context.definition]:
        shared = new.intersection(words_of(other))
        if shared and (other in exchange.translations or other[:50] in exchange.request):
            return Flag("neighbour", f'"{min(shared)}" may come from "{other[:50]}"')
    for other, its_answer in exchange.translations.items():
        if words_of(other) == words_of(label):
            continue
        theirs = offline[other].text if other in offline and likeness(other, label) < _ALIKE else ""
        is_swapped = likeness(text, theirs) >= _ALIKE > likeness(its_answer, theirs)
        if is_swapped or text_key(its_answer) == text_key(text):
            code = SWAPPED if is_swapped else "neighbour"
            return Flag(code, f'it may be the translation of "{other[:50]}"')
    return None


def winning(answer: Candidate, offline: Proposal, has_offline: bool, model: str) -> Proposal:
    """The answer as the proposal, with the offline translations as its alternatives."""
    flags = [*(answer.faults or ()), *answer.doubts]
    chance, reason, others = _ALONE, "only the language model translated it", list[str]()
    if has_offline:
        others = [t for t in (offline.text, *offline.alternatives) if t != answer.text]
        agreement = likeness(answer.text, offline.text)
        chance = _CONTRADICTED + (_CONFIRMED - _CONTRADICTED) * agreement
        reason = f"the language model and the offline sources agree to {agreement:.0%}"
        if agreement < _UNLIKE and (offline.confidence or 0.0) >= _SURE_OFFLINE:
            flags.append(Flag("disagreement", f'the offline sources have "{offline.text}"'))
    return replace(
        offline,
        text=answer.text,
        origin="model",
        translator=model,
        flags=tuple(flags),
        alternatives=tuple(others[:_MOST_ALTERNATIVES]),
        confidence=chance * _PER_FLAG ** len(flags),
        reasons=(reason,),
    )
