"""Whether the preposition, article, adjectives and noun of a German phrase agree.

A finding vetoes a candidate, so wherever a right reading is conceivable there is none.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ontotrans.languages.german_nouns import ANY, Cells, cells, noun_cells
from ontotrans.languages.german_words import (
    adjective_ending,
    is_adjective_stem,
    is_first_part,
    is_listed,
    is_word,
    lemma,
)


def _cells(names: str) -> Cells:
    return frozenset(names.split())


_STRONG = {
    "e": _cells("fN fA pN pA"),
    "er": _cells("mN fD fG pG"),
    "es": _cells("nN nA"),
    "em": _cells("mD nD"),
    "en": _cells("mA mG nG pD"),
}
_WEAK = {"e": _cells("mN nN nA fN fA"), "en": ANY - _cells("mN nN nA fN fA")}
_UNGOVERNED = ANY, (_STRONG, _WEAK)
_OF_DIESER = _STRONG | {"es": _cells("nN nA mG nG"), "en": _cells("mA pD")}
_OF_KEIN = _OF_DIESER | {"er": _cells("fD fG pG"), "es": _cells("mG nG"), "": _cells("mN nN nA")}
_DETERMINERS = {
    **{word: _OF_DIESER[word[1:]] for word in ("der", "dem", "den")},
    **{"die": _OF_DIESER["e"], "das": _STRONG["es"], "des": _OF_KEIN["es"]},
    **{stem + end: its for stem in ("dies", "jed") for end, its in _OF_DIESER.items()},
    **{"kein" + end: its for end, its in _OF_KEIN.items()},
    **{"ein" + end: its - cells("p") for end, its in _OF_KEIN.items()},
    **{stem + end: its for stem in ("sein", "ihr") for end, its in _OF_KEIN.items() if end},
}
_CONTRACTIONS = dict.fromkeys(("am", "beim", "im", "vom", "zum"), cells("mn", "D")) | {
    "zur": cells("f", "D")
}
_PREPOSITIONS = {
    word: cells(cases=cases)
    for cases, words in {
        "D": "aus bei gegenüber gemäß mit nach seit von zu",
        "A": "durch für gegen ohne",
        "AD": "ab an auf in neben über unter vor zwischen",
        "DG": "aufgrund außerhalb bezüglich hinsichtlich infolge innerhalb wegen",
    }.items()
    for word in words.split()
}
# They look like declined adjectives, and are adverbs, or leave the next adjective a choice.
_NO_ADJECTIVES = re.compile(
    r"(?:all|beid|manch|sämtlich|solch|welch|unser|jen|d\w+selb|d\w+jenig|irgend\w+)e[mnrs]?"
    r"|weniger|weiter|später|früher|länger|ferner|lange|gerade|heute|inklusive|exklusive|denen"
    r"|\w+weise|jemande[mn]|indem"
)
_TOKEN = re.compile(r"\w[\w-]*|\S")
_NOUN = re.compile(r"(?:[\w-]+-)?[A-ZÄÖÜ][a-zäöüß]{2,}|[A-ZÄÖÜ][\w-]*-[a-zäöüß]+")
_NEEDS_AN_ENDING = re.compile(r"\w{3,}(?:ig|isch|bar|ell|iv)")
# Before another adjective these belong to it: "von anderen getroffene", "höher bewertete".
_QUALIFIES = re.compile(r"\w+er|(?:ander|best|\w+st)en|[A-ZÄÖÜ]\w+en")
_AFTER_ADVERBIAL_ZU = re.compile(r"(?:\wnd|^(?:hoh|niedrig|gering|groß|klein|lang|kurz|spät))e.?$")
# A second noun may follow these: "Summe Aktiva", "Millionen Euro".
_TAKE_A_NOUN = re.compile(
    r"(?:summe|zahl|art|anteil|betrag|saldo|stand|wert|ergebnis|gang|aufwand|ertrag|konto|posten"
    r"|bereich|segment|typ|name|begriff|ende|anfang|mitte|prozent|euro|tausend|million|milliarde"
    r"|kategorie|klasse|gruppe|position|firma|stadt|land|republik|region|herr|frau|ung|ion"
    r"|stück|beispiel|liter|meter|tonne|pfund|ratio|quote|verhältnis)$"
)
_TWO_CAPITALS = re.compile(r"(?<![\w-])(?=([A-ZÄÖÜ][a-zäöüß]{2,}) ([A-ZÄÖÜ][a-zäöüß]{2,})\b)")
# "CO2 Emissionen" lacks its hyphen. Later in a label, an acronym may belong to the word before.
_ACRONYM_AND_NOUN = re.compile(r"^(?![IVX]+ )[A-Z]{2,}\d? ([A-ZÄÖÜ][a-zäöüß]{2,})\b")
_LONGEST_LABEL = 7  # words
_LINKED = re.compile(r"(?:ungs|[hk]eits|schafts|ions|täts)$")
_ADJECTIVE = re.compile(
    r"(?:\w{2,}(?:ig|lich|isch|bar|ell|iv|är|sam|los|haft|iert|[bfghlmrs]end|[bfghlms]en(?!e[nr]$))"
    r"|(?:ab|an|auf|aus|ein|un|zu)?ge\w{3,}[lnrz]t|ander|neu|eigen|sozial)e[mnrs]?",
    re.IGNORECASE,
)
_DATIVE = "(?i:aus|bei|gegenüber|mit|nach|von|zu)"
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
# As the first part of a compound, these nouns take an "s", and one in "-ung" is never a plural.
_WITHOUT_LINK = re.compile(
    r"(?<![\w-])(?=[A-ZÄÖÜ])(?:(\w{3,}(?<!pr)ung)(?:en)?"
    r"|(\w*(?i:[hk]eit|schaft|unternehmen|vermögen|einkommen|darlehen|verfahren)))"
    r"(?!s|nahme)([a-zäöüß]{5,})\b"
)
_LOWER_CASE_COMPOUND = re.compile(r"(?<=[a-zäöüß,)] )[a-zäöüß]{12,}(?![\w-])")


def is_adjective(word: str) -> bool:
    return _ADJECTIVE.fullmatch(word) is not None


@lru_cache(4096)
def wrong_endings(text: str) -> int:
    tokens = _TOKEN.findall(text)
    nouns = (place for place, token in enumerate(tokens) if _NOUN.fullmatch(token))
    return sum(not _agrees(tokens, place) for place in nouns)


def _agrees(tokens: Sequence[str], place: int) -> bool:
    """Whether some gender, number and case fits the noun at `place` and all that belongs to it."""
    following = tokens[place + 1] if place + 1 < len(tokens) else ""
    if following[:1].isupper() or following in ("/", "-") or _is_grammar(tokens[place].lower()):
        return True
    start, endings = place, list[str]()
    while start and (ending := _ending(word := tokens[start - 1])):
        is_capitalised = start > 1 and word[0].isupper()  # "an Dritte verkaufter Strom"
        if _QUALIFIES.fullmatch(word) if endings else is_capitalised and not is_adjective(word):
            break
        if endings and is_capitalised:
            break
        start, endings = start - 1, [*endings, ending]
    if start == 0 and not endings:
        return noun_cells(tokens[0]) != cells("p", "D") or _goes_on(tokens[1:])
    possible = noun_cells(tokens[place])
    # In "die Kunden gewährten Kredite" the article belongs to a later noun.
    is_inner = _goes_on(tokens[place + 1 : place + 4])
    before = [token.lower() for token in tokens[max(start - 3, 0) : start]][::-1] + ["^"] * 3
    if not endings and not is_inner and _lacks_ending(before, possible):
        return False
    if before[0] == "nicht" and endings:
        before = before[1:]
    outer, declensions = _UNGOVERNED if is_inner else _governed(before, tokens[start])
    if not endings and before[0] in _PREPOSITIONS and possible & cells("mnf", "N"):
        return True  # with no article, a singular stays as it is
    possible &= outer
    # After a dative in "-em", the next adjective may have "-en".
    endings = ["em" if its == "en" and endings[-1] == "em" else its for its in endings]
    return any(
        possible.intersection(*(declension.get(ending, ()) for ending in endings))
        for declension in declensions
    )


def _governed(before: Sequence[str], first: str) -> tuple[Cells, tuple[dict[str, Cells], ...]]:
    """What the words before a phrase, nearest first, allow it, and how its adjectives decline."""
    word = before[0]
    if word == "^":
        return cells(cases="N"), (_STRONG,)
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word], (_WEAK,)
    # Not in "zu zahlende Steuern" and "zu hohe Kosten".
    if word in _PREPOSITIONS and not (word == "zu" and _AFTER_ADVERBIAL_ZU.search(first)):
        return _PREPOSITIONS[word], (_STRONG,)
    # After a comma, "die" and "für die" open a relative clause.
    clause = before[2] if before[1] in _PREPOSITIONS else before[1]
    if word in _DETERMINERS and not (len(word) == 3 and clause in (",", "und", "oder", "(")):
        allowed = _DETERMINERS[word] & _PREPOSITIONS.get(before[1], ANY)
        return allowed, (_STRONG if word in ("ein", "kein") else _WEAK,)
    return _UNGOVERNED


def _is_grammar(word: str) -> bool:
    return word in _DETERMINERS or word in _PREPOSITIONS or word in _CONTRACTIONS


def _ending(token: str) -> str | None:
    word = token.lower().rpartition("-")[2]
    if _is_grammar(word) or _NO_ADJECTIVES.fullmatch(word):
        return None
    is_noun = token.rpartition("-")[2][:1].isupper() and noun_cells(token) != ANY
    return None if is_noun else adjective_ending(word)


def _goes_on(following: Sequence[str]) -> bool:
    """Whether a participle follows, to which the noun may be an object."""
    for token in following:
        if not token.islower() or (_is_grammar(token) and token not in ("zu", "gegenüber")):
            return False
        if re.search(r"(?:t|nd|en|bar|ig)e[mnrs]?$", token) and _ending(token):
            return True
    return False


def _lacks_ending(before: Sequence[str], noun: Cells) -> bool:
    """As in "Langfristig Schulden"."""
    opens = before[1] == "^" or before[1] in _PREPOSITIONS
    is_bare = _NEEDS_AN_ENDING.fullmatch(before[0]) and is_adjective_stem(before[0])
    return bool(opens and is_bare and noun != ANY)


def split_compounds(text: str) -> Iterator[str]:
    """Two nouns with a space between them that German writes as one: "Kredit Risiko"."""
    is_sentence = len(text.split()) > _LONGEST_LABEL  # where one object may follow another
    for pair in _ACRONYM_AND_NOUN.finditer(text) if not is_sentence else ():
        if noun_cells(pair[1]) != ANY:
            yield pair[0]
    for pair in _TWO_CAPITALS.finditer(text):
        first, second = pair[1].lower(), pair[2].lower()
        if first in ("hat", "ist"):  # the name of a property: "Hat Laufzeit"
            continue
        if _LINKED.search(first):
            yield f"{pair[1]} {pair[2]}"
        elif _ending(pair[1]) or (noun_cells(pair[1]) == ANY and lemma(first)):
            continue  # it may be an adjective or a verb
        elif not _is_grammar(first) and not _ending(pair[2]):
            is_singular = lemma(pair[1]) == pair[1] and not is_sentence
            is_one_word = any(is_listed(first + link + second) for link in ("", "s", "n", "en"))
            is_noun = noun_cells(pair[2]) != ANY or lemma(pair[2])
            if is_one_word or (is_singular and is_noun and not _TAKE_A_NOUN.search(first)):
                yield f"{pair[1]} {pair[2]}"


def mended(text: str) -> str:
    """Of the errors, those that have only one cure."""
    text = _CAPITALISED_ADJECTIVE.sub(lambda found: found[0].lower(), text)
    text = _LOWER_CASE_COMPOUND.sub(_capitalised_if_noun, _WITHOUT_LINK.sub(_linked, text))
    return _ZU_FOR_ZUM.sub("zum", _DATIVE_WITHOUT_N.sub(r"\1n", text))


def _linked(compound: re.Match[str]) -> str:
    first, last = compound[1] or compound[2], compound[3]
    are_nouns = noun_cells(first) != ANY and _is_noun(last)
    return f"{first}s{last}" if are_nouns and not is_listed(compound[0].lower()) else compound[0]


def _capitalised_if_noun(word: re.Match[str]) -> str:
    text = word[0]
    if lemma(text) or adjective_ending(text) or is_adjective_stem(text) or text.endswith("en"):
        return text
    cuts = range(4, len(text) - 5)
    is_noun = any(
        _is_only_a_noun(text[cut:]) and (is_first_part(text[:cut]) or is_word(text[:cut]))
        for cut in cuts
    )
    return text.capitalize() if is_noun else text


def _is_only_a_noun(word: str) -> bool:
    return _is_noun(word) and not (lemma(word) or "")[:1].islower() and not adjective_ending(word)


def _is_noun(word: str) -> bool:
    return (lemma(word.capitalize()) or "")[:1].isupper()
