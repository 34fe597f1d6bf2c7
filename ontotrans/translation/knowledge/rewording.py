"""A file's own words in the place of the usual ones, where a hint alone would not put them."""

import re
from dataclasses import replace

from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match
from ontotrans.translation.casing import capitalised
from ontotrans.translation.types import Task


def with_own_word(hint: Match, usual: Match, own: Match, language: Language) -> Match:
    """With "Schulden" for "liabilities", "Steuerverbindlichkeiten" becomes "Steuerschulden"."""
    word, text = own.targets[0], hint.targets[0]
    found = re.search(rf"(?:{'|'.join(map(re.escape, usual.targets))})\b", text, re.IGNORECASE)
    if not found:
        return hint
    if is_compound := text[: found.start()][-1:].isalpha():
        word = word.lower()
    elif found[0].islower():
        word = word[0].lower() + word[1:]
    new = text[: found.start()] + word + text[found.end() :]
    is_sound = not (is_compound and " " in word) and not language.wrong_endings(new)
    return replace(hint, targets=(new,)) if is_sound else hint


def openings(task: Task) -> tuple[Match, Match] | None:
    """The usual and the file's own function word at the start, such as "davon" and "darunter".

    Given the latter as a hint, a model writes both.
    """
    if not (task.learned and task.offered):
        return None
    usual, own = task.offered[0], task.learned[0]
    words = {usual.targets[0].lower(), own.targets[0].lower()}
    is_rival = usual.start == own.start == 0 and usual.end == own.end and len(words) == 2
    return (usual, own) if is_rival and words <= task.target.function_words else None


def with_own_opening(task: Task, text: str) -> str:
    found = openings(task)
    return _swapped(text, *found) if found else text


def with_usual_opening(task: Task, text: str) -> str:
    found = openings(task)
    return _swapped(text, *reversed(found)) if found else text


def _swapped(text: str, old: Match, new: Match) -> str:
    found = re.match(rf"{re.escape(old.targets[0])}\b", text, re.IGNORECASE)
    return capitalised(new.targets[0]) + text[found.end() :] if found else text
