"""Language tags and names."""

import functools
import re

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from ontotrans.errors import OntotransError


def primary_subtag(tag: str) -> str:
    return re.split("[-_]", tag.lower())[0]


def normalise_tag(tag: str) -> str:
    """`DE_ch` gives `de-CH`. A tag of no known language is an error."""
    primary, *rest = re.split("[-_]", tag.strip().lower())
    if english_name(primary) is None or not all(re.fullmatch("[a-z0-9]{2,8}", s) for s in rest):
        raise OntotransError(f"unknown language {tag!r}: use a code such as en, de or de-CH")
    cased = [s.upper() if len(s) == 2 else s.title() if len(s) == 4 else s for s in rest]
    return "-".join([primary, *cased])


@functools.lru_cache(maxsize=256)
def usual_tag(text: str) -> str:
    """`deu`, `ger`, `German` and `Deutsch` give `de`, and `de_CH` gives `de-CH`."""
    primary, dash, rest = text.replace("_", "-").partition("-")
    name = primary.lower()
    if len(name) <= 2:
        return primary + dash + rest
    code = str(get_global("language_aliases").get(name, ""))
    if len(name) > 3:
        codes = (code for code in map(str, Locale("en").languages) if len(code) == 2)
        code = next((code for code in codes if name in language_names(code)), "")
    return code + dash + rest if len(code) == 2 else text


def tag_matches(tag: str, wanted: str) -> bool:
    """`de` is matched by `de`, `DE` and `de-AT`; `de-CH` only by itself."""
    return f"{tag.lower().replace('_', '-')}-".startswith(f"{wanted.lower()}-")


def english_name(tag: str) -> str | None:
    name = Locale("en").languages.get(primary_subtag(tag))
    return str(name) if name else None


@functools.cache
def language_codes(tag: str) -> frozenset[str]:
    """`de` gives `de`, `deu` and `ger`."""
    primary = primary_subtag(tag)
    aliases = get_global("language_aliases")
    return frozenset({primary, *(alias for alias, code in aliases.items() if code == primary)})


@functools.cache
def language_names(tag: str, *spoken: str) -> frozenset[str]:
    """The language's lower-cased name in itself, in English, and in each of `spoken`."""
    primary = primary_subtag(tag)
    names = set()
    for speaker in (primary, "en", *spoken):
        try:
            names.add(Locale(primary_subtag(speaker)).languages.get(primary, primary).lower())
        except UnknownLocaleError:
            continue
    return frozenset(names)


def normalise_pair(source: str, target: str) -> tuple[str, str]:
    source, target = normalise_tag(source), normalise_tag(target)
    if primary_subtag(source) == primary_subtag(target):
        raise OntotransError(f"{source} to {target} is no language pair: they are one language")
    return source, target
