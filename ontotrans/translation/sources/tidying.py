"""Take off what a model trained on sentences adds to a label."""

import re

from ontotrans.engines.engine import UNKNOWN
from ontotrans.languages.language import Language
from ontotrans.translation.types import Task

_QUOTES = '"„“”«»'
_CLOSING = ".:;,!?"


def tidy(source: str, translation: str, target: Language) -> str:
    text = _restore_letters(translation, target)
    if not any(quote in source for quote in _QUOTES + "'‘’"):
        text = text.translate(dict.fromkeys(map(ord, _QUOTES))).strip("'‘’‚ ")
    if source[:1].isalnum():
        text = re.sub(r"^(?:[–—•*.,:; ]|-(?!\d))+", "", text)
    # A term that follows one of these starts a word, so a model writes a space before it.
    for sign in "([/":
        if f"{sign} " not in source:
            text = re.sub(r"(?<! )/ " if sign == "/" else re.escape(f"{sign} "), sign, text)
    last_word = re.split(r"[\s(]", text)[-1].replace(".", "").lower()
    closing = source[len(source.rstrip(_CLOSING)) :]
    if text.endswith(".") and last_word in target.abbreviations:
        text += closing.lstrip(".")
    elif text := text.rstrip(_CLOSING + " "):
        text += closing
    return " ".join(text.split())


def without_added_article(task: Task, translation: str) -> str:
    first, _, rest = translation.partition(" ")
    source_first = task.text.split()[0].lower()
    expects_one = task.source.articles | task.source.determiners | task.source.function_words
    starts_with_term = any(
        term.start == 0 and term.targets[0].startswith(first + " ") for term in task.terms
    )
    starts_with_term |= any(
        text.startswith(first + " ") for markup in task.markup for text in markup.translations
    )
    if task.is_sentence or source_first in expects_one or starts_with_term:
        return translation
    if rest and first.lower() in task.target.articles:
        return task.target.after_dropped_article(first.lower(), rest)
    return translation


def _restore_letters(text: str, language: Language) -> str:
    """Stock T5 cannot write "Ä" and "Ö", and a model that has just learned them mixes them up."""

    def restored(match: re.Match[str]) -> str:
        is_right = match[1] != UNKNOWN and language.is_word(match[0]) is not False
        return match[0] if is_right else (language.restore_initial(match[2]) or match[1]) + match[2]

    return re.sub(rf"(?<!\w)([{UNKNOWN}ÄÖ])(\w+)", restored, text)
