"""Give an engine one casing for a label, however it was written, and case the result."""

import re
from collections.abc import Callable

from ontotrans.languages.language import Language
from ontotrans.translation.protection import VERBATIM

Spelling = Callable[[str], str | None]

_WORD = re.compile(rf"(?P<verbatim>{VERBATIM.pattern})|[^\W_]+", re.VERBOSE)
# Unknown words in capitals are acronyms below this length: "EBITDA" alone, "IFRS" among words.
_SHORTEST_WORD_ALONE = 7
_SHORTEST_WORD_IN_COMPANY = 5


def is_sentence_case(text: str, language: Language) -> bool:
    """Whether its capitals mean something, and are no mere style."""
    words = [word for word in _words(text)[1:] if word.lower() not in language.function_words]
    return any(word.islower() for word in words) and not text.islower()


def normal_case(text: str, language: Language, spelling: Spelling) -> str:
    """Sentence case, with names and acronyms as the engine knows them."""
    words = _words(text)
    is_upper = all(word.isupper() for word in words)
    keeps_capitals = not language.uses_title_case or is_sentence_case(text, language)

    def recased(match: re.Match[str]) -> str:
        word = match[0]
        if match["verbatim"] or not word.isalpha():
            return word
        if len(word) == 1:
            is_article = word.lower() in language.articles and 0 < match.start() < len(text) - 2
            return word.lower() if is_article and not keeps_capitals else word
        if word.isupper():
            if not _is_shouted(word, len(words), is_upper, language, spelling):
                return word
        elif not word[1:].islower() or (keeps_capitals and not word.islower()):
            return word
        if not language.uses_title_case:
            return word if word.islower() else spelling(word) or word.capitalize()
        if word.lower() in language.function_words:
            return word.lower()
        if word.upper() in language.acronyms and spelling(word) != word.lower():
            return word.upper()
        return word if keeps_capitals and word.islower() else spelling(word) or word.lower()

    return capitalised(_WORD.sub(recased, text))


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is of a kind like "kWh" or a URL."""
    first = _WORD.match(text)
    if not first or first["verbatim"] or not (first[0].isalpha() and first[0].islower()):
        return text
    return text[0].upper() + text[1:]


def cased_like(source: str, translation: str, language: Language, marks_names: bool = True) -> str:
    """A label starts with a capital, but "of which" gives "davon": only a noun needs one.

    `marks_names` is whether a capital in the source shows a name, and not just a noun.
    """
    restored = _with_names_restored(source, translation) if marks_names else translation
    return cased_as_piece(source, capitalised(restored), language)


def cased_as_piece(source: str, translation: str, language: Language) -> str:
    """Take off the capital that an engine gave the first word as if it began a sentence."""
    first = re.match(r"\w+", translation)
    if not (source[:1].islower() and first):
        return translation
    word = first[0].lower()
    is_lower = word in language.function_words or language.is_surely_verb(word)
    return translation[0].lower() + translation[1:] if is_lower else translation


def _with_names_restored(source: str, translation: str) -> str:
    """A word that came through untranslated is probably a name, and gets its capital back."""
    names = {word.lower() for word in _words(source) if len(word) > 3 and word[0].isupper()}

    def restored(match: re.Match[str]) -> str:
        return match[0].capitalize() if match[0] in names else match[0]

    return _WORD.sub(restored, translation)


def _words(text: str) -> list[str]:
    return [m[0] for m in _WORD.finditer(text) if not m["verbatim"] and m[0].isalpha()]


def _is_shouted(word: str, count: int, is_upper: bool, language: Language, known: Spelling) -> bool:
    """Whether a word in capitals is an ordinary word, and no acronym or code."""
    if word in language.acronyms or (count == 1 and word in language.codes):
        return False
    if is_upper and count > 1 and word.lower() in language.function_words:
        return True
    forms = [known(form) for form in (word.lower(), *language.base_forms(word.lower()))]
    is_known = any(form and form.islower() for form in forms)
    if not is_upper:
        return is_known and len(word) >= _SHORTEST_WORD_IN_COMPANY
    if is_known or (len(word) > 3 and forms[0] and forms[0].istitle()):
        return len(word) > 2
    shortest = _SHORTEST_WORD_ALONE if count == 1 else _SHORTEST_WORD_IN_COMPANY
    return len(word) >= shortest and re.search("[AEIOUY]", word) is not None
