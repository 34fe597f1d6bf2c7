"""The few errors of agreement that show in a German text's form, with no dictionary."""

import re

_ADJECTIVE = re.compile(
    r"(?:\w{2,}(?:ig|lich|isch|bar|ell|iv|är|sam|los|haft|iert|[bfghlmrs]end|[bfghlms]en(?!e[nr]$))"
    r"|(?:ab|an|auf|aus|ein|un|zu)?ge\w{3,}[lnrz]t|ander|neu|eigen|sozial)e[mnrs]?",
    re.IGNORECASE,
)
_NOUN = r"[A-ZÄÖÜ][a-zäöüß]+(?![\w-])"
_PLURAL = r"[A-ZÄÖÜ]\w+(?:ungen|[hk]eiten|schaften|träge|werte|stände)(?![\w-])"
_DATIVE = "(?i:aus|bei|gegenüber|mit|nach|von|zu)"
# Each has the word that is wrong if it is an adjective.
_DISAGREEMENTS = [
    re.compile(rf"(?<![\w-]){pattern}")
    for pattern in (
        rf"{_DATIVE} (?:nicht )?(?!\w+nde )([a-zäöü]\w+es?) {_NOUN}",  # "zu zahlende" is right
        rf"(?:der|des|dem|den|die|das) (?:nicht )?([a-zäöü]\w+e[rsm]) {_NOUN}",
        rf"(?:des|dem|den|im|vom|zum|zur) (?:nicht )?([a-zäöü]\w+e) {_NOUN}",
        rf"(?:der|die) (?:nicht )?([a-zäöü]\w+e) {_PLURAL}",
        rf"(?:für|gegen|ohne|durch) (?:nicht )?([a-zäöü]\w+e[nrm]) {_PLURAL}",
        rf"(\w+e[sm]) {_PLURAL}",
        r"^(\w+e) [A-ZÄÖÜ]\w+(?:kapital|ergebnis|gewinn|betrag|aufwand|vermögen)$",
    )
]
# These suffixes make a noun feminine, but "Ursprung" and "Aufschwung" only look as if they had one.
_WRONG_GENDER = re.compile(
    r"(?<![\w-])(?:de[sm]|eine[sm]|im|vom|zum) (?:[a-zäöü]\w+en )?"
    r"[A-ZÄÖÜ]\w+(?:(?<!pr)(?<!chw)ung|[hk]eit|schaft|[st]ion|tät)(?![\w-])"
)
# Plurals that are common in accounts, and take an "n" in the dative.
_PLURAL_IN_E = (
    r"(?=[A-ZÄÖÜ])\w*(?i:träge|werte|stände|erlöse|gewinne|verluste|kredite|anteile|geschäfte"
    r"|papiere|rechte|schüsse|gänge|instrumente|institute|produkte|güter)"
)
# Not "bei denen Werte" or "der zu zahlenden Beträge", where the noun is in another case.
_ATTRIBUTE = r"(?!denen |deren |dessen )[a-zäöü]\w*en(?<!nden) "
_DATIVE_WITHOUT_N = re.compile(
    rf"(?<![\w-])({_DATIVE} (?:nicht )?(?:{_ATTRIBUTE}){{0,2}}{_PLURAL_IN_E})(?![\w-])"
)
# A label may leave out most articles, but not the one of "zum".
_ZU_FOR_ZUM = re.compile(
    r"(?<=[a-z] )zu(?= (?=[A-ZÄÖÜ])\w*(?i:ergebnis|betrag|aufwand|gewinn|verlust)(?![\w-])"
    r"(?! (?:und|oder) |,))"
)
# Without an ending, none of these is a noun.
_CAPITALISED_ADJECTIVE = re.compile(
    r"(?<=[a-z] )[A-ZÄÖÜ][a-zäöüß]+(?:pflichtig|mäßig|fähig|fristig)(?![\w-])"
)


def is_adjective(word: str) -> bool:
    return _ADJECTIVE.fullmatch(word) is not None


def wrong_endings(text: str) -> int:
    found = (match[1] for pattern in _DISAGREEMENTS for match in pattern.finditer(text))
    return sum(map(is_adjective, set(found))) + len(_WRONG_GENDER.findall(text))


def mended(text: str) -> str:
    """Of the errors, those that have only one cure."""
    text = _CAPITALISED_ADJECTIVE.sub(lambda found: found[0].lower(), text)
    return _ZU_FOR_ZUM.sub("zum", _DATIVE_WITHOUT_N.sub(r"\1n", text))
