"""Open the compounds of a source text where a term of the user's is one of their parts."""

import re
from collections.abc import Sequence

from ontotrans.terms.matching import TermIndex

# Shorter parts turn up by chance: "Vor-rat".
_SHORTEST_PART = 4
_NOUN = re.compile(r"(?<![\w/.:#@=])[^\W\d_]{8,60}(?![\w@]|\.\w)")


def with_compounds_opened(text: str, own: Sequence[TermIndex], built_in: TermIndex | None) -> str:
    """With a term for "Rückstellung", "Steuerrückstellungen" gives "Steuer Rückstellungen".

    A compound stays closed if it is a term itself: "Umsatzsteuer" is no tax on "Umsatz".
    """
    language = own[0].language
    if not language.has_closed_compounds or not any(index.entries for index in own):
        return text

    def is_own(part: str) -> bool:
        return any(index.whole(part) for index in own)

    def is_term(part: str) -> bool:
        return is_own(part) or bool(built_in and built_in.whole(part))

    def parts(word: str) -> list[str]:
        cuts = () if is_term(word) else range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        for cut in cuts:
            if is_term(word[cut:]) and language.is_word(f"{word[:cut]}-"):
                return [*parts(word[:cut]), word[cut:]]
        for cut in reversed(cuts):
            if is_term(word[:cut]) and language.is_word(word[cut:]):
                return [word[:cut], *parts(word[cut:])]
        return [word]

    def opened(noun: re.Match[str]) -> str:
        is_in_term = any(term.start <= noun.start() < term.end for term in terms)
        found = parts(noun[0]) if noun[0].istitle() and not is_in_term else []
        return " ".join(map(str.capitalize, found)) if any(map(is_own, found)) else noun[0]

    terms = [term for index in own for term in index.find(text)]
    return _NOUN.sub(opened, text)
