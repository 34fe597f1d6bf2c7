"""Which strings are German words: simplemma's 1.1 million forms, and what German makes of them."""

import re
from functools import lru_cache

from ontotrans.languages.language import dictionary, word_set

_WORDS_CACHED = 50_000
# No word is longer, and the ways to split one grow with its length.
_LONGEST_WORD = 70
# The dictionary has so many strings of three letters that only these count inside a compound.
_SHORT_PARTS = word_set(
    "abo akt alt amt arm art bad bar bau bio box bus ehe eis end erb erd erz fax gas geo gut hof "
    "hör ist job kfz kur lkw los mit neu not nah netz öko öle ort ost pkw rad rat rot roh ruf see "
    "sex süd tag tal tat tee ton top tor tür typ uhr web weg wut zoo zug öl ei"
)
_PREFIXES = word_set(
    "ab an anti auf aus außer bei de dis ein ent ex fehl her hin in inter intra ko makro mikro "
    "miss mono multi nach poly prä re rück sub trans um un ur vor zu"
)
_SHORTEST_HEAD = 4
_LINKS = ("", "s", "es", "n", "en", "e", "er")
# An ending that makes a word of a verb's stem, and one that makes a word of another word.
_OF_A_VERB = re.compile(r"(\w{3,})(?:ung(?:en)?|er[ns]?|bar(?:e[mnrs]?|keit)?|end(?:e[mnrs]?)?)")
_OF_A_WORD = re.compile(r"(\w{4,})(?:[hk]eit(?:en)?|schaft(?:en)?|in(?:nen)?)")
_DECLINED = re.compile(r"(\w{3,}?)(e[mnrs]?)")
_ADJECTIVE_SUFFIX = re.compile(r"\w{2,}(?:ig|lich|isch|bar|iell|iv|är|sam|los|haft|iert)")
_PARTICIPLE = re.compile(r"(\w*?)ge(\w{3,}?)(?:e?t|en)")
_SHORTEST_ADJECTIVE_IN_A_COMPOUND = 5
_THIRD_PERSON = re.compile(r"(?:[^e]|[dtmn]e)t$")


@lru_cache(_WORDS_CACHED)
def lemma(form: str) -> str | None:
    """One of the dictionary forms of a word in exactly this spelling."""
    return dictionary("de").get(form)


def plural(noun: str) -> str | None:
    """Of one noun, or of its last part. The dictionary has forms, but not which is which."""
    start, hyphen, noun = noun.rpartition("-")
    if not (noun.isalpha() and noun.istitle()) or noun.endswith(("er", "el", "en", "lein")):
        return None
    for cut in range(len(noun) - _SHORTEST_HEAD + 1):
        if lemma(head := noun[cut:].capitalize()) == head:
            listed = (f for f in _possible_plurals(head.lower()) if lemma(f.capitalize()) == head)
            found = next(listed, None)
            return start + hyphen + (noun[:cut] + found).capitalize() if found else None
    return None


def _possible_plurals(noun: str) -> list[str]:
    if noun.endswith("e"):  # "den Gebäuden" is a dative, and only a neuter has "des Gebäudes"
        return [] if noun.startswith("ge") and lemma(f"{noun}s".capitalize()) else [noun + "n"]
    if re.search("[^ae][aiouy]$|[^a]u[ms]$", noun):  # a loan word
        stem = re.sub("(?:[aoi]|u[ms])$", "", noun)
        return [stem + "en", noun + "se", *([] if noun[-1] in "ms" else [noun + "s"])]
    umlauted = re.sub("(au|[aou])(?=[^aeiouäöü]*$)", _umlaut, noun)
    if noun.endswith("or"):
        return [noun + "en", umlauted + "e"]
    return [umlauted + "er", umlauted + "e", *(noun + end for end in ("er", "e", "en", "se"))]


def _umlaut(vowel: re.Match[str]) -> str:
    return {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}[vowel[0]]


def is_verb_form(word: str) -> bool:
    """As "regelt" and "bestellt" are. "Recht" and "Verzicht" are nouns."""
    if not _THIRD_PERSON.search(word) or (lemma(word.capitalize()) or "")[:1].isupper():
        return False
    base = lemma(word) or ""
    # The dictionary has some participles as adjectives.
    return base.endswith("n") or (base == word and word.startswith(("be", "ver"))) or "iert" in base


def is_listed(word: str) -> bool:
    return bool(lemma(word.capitalize()) or lemma(word))


@lru_cache(_WORDS_CACHED)
def is_word(word: str, known: frozenset[str] = frozenset()) -> bool:
    """For a word in lower case. The `known` ones count as if the dictionary had them."""
    if len(word) > _LONGEST_WORD:
        return False
    if _is_simple(word, known) or ("ss" in word and is_listed(word.replace("ss", "ß"))):
        return True
    return any(
        is_first_part(word[:cut], known) and _is_last_part(word[cut:], known)
        for cut in range(2, len(word) - 1)
    )


@lru_cache(_WORDS_CACHED)
def is_first_part(part: str, known: frozenset[str] = frozenset()) -> bool:
    """Whether a compound may start with these lower-case letters: "arbeits", "miet", "rück"."""
    if part in _PREFIXES or part in _SHORT_PARTS:
        return True
    stems = (part.removesuffix(link) for link in _LINKS if part.endswith(link))
    if any(_is_part(stem, known) for stem in stems):
        return True
    return len(part) > 3 and any(_is_part(part + end, known) for end in ("e", "en", "n"))


def starts_word(start: str, known: frozenset[str]) -> bool:
    """Like `is_first_part`, for one that may itself be a compound: "Kapitalerhöhungs-"."""
    stems = (start.removesuffix(link) for link in _LINKS if link and start.endswith(link))
    return is_first_part(start, known) or any(is_word(stem, known) for stem in stems)


def _is_last_part(part: str, known: frozenset[str]) -> bool:
    return part in _SHORT_PARTS or (len(part) > 3 and is_word(part, known))


def _is_part(part: str, known: frozenset[str]) -> bool:
    return part in _SHORT_PARTS or (len(part) > 3 and _is_simple(part, known))


@lru_cache(_WORDS_CACHED)
def _is_simple(word: str, known: frozenset[str]) -> bool:
    if word in known or is_listed(word):
        return True
    if (found := _DECLINED.fullmatch(word)) and adjective_ending(word):
        forms = (found[1] + ending for ending in ("", "e", "en", "em"))
        return any(form in known or is_listed(form) for form in forms)
    if found := _OF_A_VERB.fullmatch(word):
        infinitives = f"{found[1]}en", f"{found[1]}n"
        return any(lemma(verb) == verb or verb in known for verb in infinitives)
    found = _OF_A_WORD.fullmatch(word)
    return found is not None and (found[1] in known or is_listed(found[1]))


@lru_cache(_WORDS_CACHED)
def adjective_ending(word: str) -> str | None:
    """The ending of a declined adjective or participle in lower case; None for any other word."""
    found = _DECLINED.fullmatch(word)
    return found[2] if found and is_adjective_stem(found[1]) else None


def is_adjective_stem(stem: str) -> bool:
    if _declines(stem):
        return True
    if lemma(stem.capitalize()) or len(stem) > _LONGEST_WORD:
        return False
    if (found := _PARTICIPLE.fullmatch(stem)) and lemma(f"{found[2]}en"):
        return True
    tails = (stem[cut:] for cut in range(2, len(stem) - _SHORTEST_ADJECTIVE_IN_A_COMPOUND + 1))
    return bool(_ADJECTIVE_SUFFIX.fullmatch(stem)) or any(map(_declines, tails))


def _declines(stem: str) -> bool:
    """Only an adjective has these forms."""
    return is_listed(f"{stem}em") and (is_listed(f"{stem}e") or is_listed(f"{stem}es"))
