"""Which language pairs a model translates, and how it is told the pair."""

import re
from collections.abc import Collection

from babel.core import get_global

from ontotrans.engines.neural.description import ModelInfo
from ontotrans.errors import ModelError
from ontotrans.languages.language import word_set
from ontotrans.languages.tags import english_name, language_codes, primary_subtag

_ROMANCE, _NORWEGIAN = "an ca co es fr gl it la oc pt rm ro sc wa", "nb nn no"
_SOUTH, _WEST, _EAST = "bg bs hr mk sl sr", "cs dsb hsb pl sk", "be ru uk"
_NORTH_GERMANIC, _WEST_GERMANIC = f"da fo is sv {_NORWEGIAN}", "af de en fy gsw lb nds nl yi"
# The names in OPUS-MT that stand for several languages, or that are no usual code.
_GROUPS = {
    name: word_set(members)
    for names, members in {
        "romance roa itc": _ROMANCE,
        "norway no nor": _NORWEGIAN,
        "gmq scandinavia": _NORTH_GERMANIC,
        "gmw": _WEST_GERMANIC,
        "gem": f"{_NORTH_GERMANIC} {_WEST_GERMANIC}",
        "zls": _SOUTH,
        "zlw": _WEST,
        "zle": _EAST,
        "sla": f"{_SOUTH} {_WEST} {_EAST}",
        "sh hbs": "bs hr sr",
        "bat": "lt lv",
        "cel celtic": "br cy ga gd gv kw",
        "grk": "el grc",
        "jap": "ja",
        "zh zho": "zh yue",
    }.items()
    for name in names.split()
}
# Tokens for which CLDR has no alias.
_OWN_TOKENS = {"no": ("nob", "nb"), "nb": ("no", "nor"), "pt-BR": ("pob",)}


def check_pair(info: ModelInfo, source: str, target: str) -> None:
    if info.pairs and not any(_covers(s, source) and _covers(t, target) for s, t in info.pairs):
        known = ", ".join(f"{s} to {t}" for s, t in info.pairs)
        raise ModelError(f"{info.name} does not translate {source} to {target}, only {known}")


def _covers(name: str, tag: str) -> bool:
    """A name may list languages: "ces_slk". A group that we do not know may have any."""
    for code in re.split(r"[+_,\s]+", name.lower()):
        if code in _GROUPS:
            is_covered = primary_subtag(tag) in _GROUPS[code]
        else:
            is_language = english_name(get_global("language_aliases").get(code, code))
            is_covered = code in language_codes(tag) or code == "mul" or not is_language
        if is_covered:
            return True
    return False


def t5_prompt(source: str, target: str) -> str:
    return f"translate {english_name(source)} to {english_name(target)}: "


def marian_language_token(name: str, vocabulary: Collection[str], target: str) -> list[str]:
    """The `>>deu<<` with which a model for several target languages is told one of them."""
    offered = {
        token[2:-2].lower(): token
        for token in sorted(vocabulary, reverse=True)
        if token.startswith(">>") and token.endswith("<<")
    }
    if not offered:
        return []
    if code := next((code for code in _codes_for(target) if code in offered), None):
        return [offered[code]]
    raise ModelError(f"{name} does not translate into {target}")


def _codes_for(tag: str) -> list[str]:
    """In lower case, and the most exact first. None of them means another script."""
    language, *rest = tag.split("-")
    region = next((part for part in rest if len(part) == 2), "")
    stated = next((part for part in rest if len(part) == 4), "")
    likely = get_global("likely_subtags")
    usual = likely.get(language, "__").split("_")[1]
    script = stated or likely.get(f"{language}_{region}", f"_{usual}").split("_")[1]
    # Older models tell Chinese scripts apart by country: "zh_tw".
    home = likely.get(f"{language}_{script}", "__").split("_")[2] if script != usual else ""
    codes = [*sorted(language_codes(tag)), *_OWN_TOKENS.get(language, ())]
    if language == "zh":
        codes.sort(key=lambda code: code != "cmn")
    exact = [f"{code}_{part}" for part in (region, script, home) if part for code in codes]
    found = [*_OWN_TOKENS.get(tag, ()), *exact, *(codes if script == usual else ())]
    return [code.lower() for code in found]
