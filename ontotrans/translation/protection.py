"""Find what must come through translation unchanged."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ontotrans.languages.language import Language

# Never shown to an engine, and never recased.
VERBATIM = re.compile(
    r"""(?:[a-z][a-z0-9+.-]{1,15}://|www\.|urn:|mailto:)[^\s<>"]*[^\s<>".,;:!?)\]]
    |\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    |\$?\{\{?[^{}\s]*\}\}?
    |(?<!\d)%(?:\d+\$|\(\w+\))?[-+0\#]?\d*(?:\.\d+)?[sdfi]\b
    |(?<![\d\w])%\d\b
    |</?[A-Za-z][\w:-]*(?:\s+[\w:-]+="[^"]*")*\s*/?>
    |&\#?\w+;
    |\[\[[^\[\]\n]+\]\]
    |(?<![\w:-])(?:                                                      # prefixed names
        (?:xsd?|xml|rdfs?|owl|skos(?:xl)?|dc(?:t|terms|at)?|foaf|schema|sh|prov|xbrl\w*):[A-Za-z]
        |[a-z]{2,4}(?:-[a-z]+)*:[A-Z]
        |[a-z][a-z\d-]{1,30}:[A-Za-z][a-z]*[A-Z_]
        |[A-Z]{2,9}:\d{4}
    )(?:\w|-(?=\w))*
    |`[^`]+`
    |(?<!\S)[^\s\\]*\\\S*[^\s.,;]
    |§+\s*\d+[a-z]?\b(?:\ (?:Abs\.|Satz|Nr\.)\ \d+(?:-\d+|[a-z])?\b)*""",
    re.VERBOSE,
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
_WORD = re.compile(r"[^\W_]+")
_INITIALS = re.compile(r"(?<![\w.])(?:[A-Za-z]\.){2,}|\b[A-Z]+&[A-Z]+\b")  # "n.e.c.", "P&L"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SYMBOL = re.compile(r"[%‰€$£¥<>=≤≥±°©®™*#§^~{}`\\]|\+")
_UNITS = frozenset({"kg", "km", "cm", "mm", "mg", "ml", "ha", "hl", "bp", "bps", "ppm", "sqm"})
# Engines write their own, and either kind does.
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑\u00a0\u2009\u202f", "''\"\"--   ", "\u00ad\u200b")


@dataclass(frozen=True, slots=True)
class Protected:
    start: int
    end: int
    # Hidden spans are always masked. The others are shown to the engine first, and checked.
    kind: Literal["hidden", "number", "literal"]


def plain_punctuation(text: str) -> str:
    return text.translate(_PLAIN_PUNCTUATION)


def placeholders(text: str) -> list[str]:
    return list(filter(_is_placeholder, VERBATIM.findall(text)))


def without_placeholders(text: str) -> str:
    return VERBATIM.sub(lambda match: " " if _is_placeholder(match[0]) else match[0], text)


def unopened_tags(text: str) -> set[str]:
    opened, unopened = set(), set()
    for slash, name in _TAG.findall(text):
        if not slash:
            opened.add(name)
        elif name not in opened:
            unopened.add(f"</{name}>")
    return unopened


def spaced_like(source: str, translation: str) -> str:
    """Without the spaces that an engine put between a tag or an entity and its word."""
    sides: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for span in VERBATIM.finditer(source):
        if span[0].startswith(("<", "&")):
            before, after = source[: span.start()][-1:], source[span.end() :][:1]
            sides[span[0]].append((bool(before.strip()), bool(after.strip())))
    text, position = "", 0
    for span in VERBATIM.finditer(translation) if sides else ():
        if its := sides.get(span[0]):
            touches_before, touches_after = its.pop(0)
            text += translation[position : span.start()]
            # Only the inner side of a pair of tags: outside it, words may have changed places.
            text = text.rstrip(" ") if touches_before and not _opens(span[0]) else text
            text += span[0]
            is_joined = touches_after and not span[0].startswith("</")
            position = span.end() + (is_joined and translation.startswith(" ", span.end()))
    return text + translation[position:]


def _opens(span: str) -> bool:
    return re.fullmatch(r"<(?!/|br\b).*(?<!/)>", span) is not None


def _is_placeholder(text: str) -> bool:
    # "§ 266" may be "section 266", so only its number counts. An entity may become its letter.
    return not text.startswith(("§", "&"))


def find_protected(
    text: str, language: Language, can_copy: Callable[[str], bool]
) -> list[Protected]:
    """Spans that do not overlap, in order."""
    spans: list[Protected] = []

    def add(start: int, end: int, kind: Literal["hidden", "number", "literal"]) -> None:
        if all(end <= span.start or start >= span.end for span in spans):
            spans.append(Protected(start, end, kind))

    for match in VERBATIM.finditer(text):
        add(*match.span(), "hidden")
    for match in re.finditer(r"[^\W_]+|\S", text):
        if not all(map(can_copy, match[0])):
            add(*match.span(), "hidden")
    for match in _INITIALS.finditer(text):
        if match[0].replace(".", "").lower() not in language.abbreviations:
            add(*match.span(), "literal")
    for match in _WORD.finditer(text):
        word = match[0]
        if _is_identifier(word, language) or word in _UNITS:
            add(*match.span(), "literal")
    for match in _NUMBER.finditer(text):
        add(*match.span(), "number")
    for match in _SYMBOL.finditer(text):
        add(*match.span(), "literal")
    return _joined(sorted(spans, key=lambda span: span.start), text)


def _is_identifier(word: str, language: Language) -> bool:
    """An acronym, a unit such as kWh, or a code such as H76."""
    letters = word.lstrip("0123456789")
    if letters != word and letters in ("", *language.number_endings):
        return False
    return any(c.isupper() for c in word[1:]) or any(c.isdigit() for c in word)


def _joined(spans: list[Protected], text: str) -> list[Protected]:
    """Join hidden spans with what touches them, and a hidden sign with its number."""
    joined: list[Protected] = []
    for span in spans:
        if joined and "hidden" in (span.kind, joined[-1].kind):
            last = joined[-1]
            gap = text[last.end : span.start]
            is_sign = not text[last.end - 1].isalnum() and span.kind == "number"
            if not gap or (gap == " " and (is_sign or span.kind == last.kind)):
                joined[-1] = Protected(last.start, span.end, "hidden")
                continue
        joined.append(span)
    return joined
