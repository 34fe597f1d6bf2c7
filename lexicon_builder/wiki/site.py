"""A wiki's settings, and titles as MediaWiki normalises them."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

ARTICLE = 0
CATEGORY = 14

# Every wiki knows these names beside its own.
_CANONICAL_NAMESPACES = {
    "media": -2,
    "special": -1,
    "talk": 1,
    "user": 2,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": 6,
    "image": 6,
    "mediawiki": 8,
    "template": 10,
    "help": 12,
    "category": CATEGORY,
}
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ENTITY = re.compile(r"&#?\w{1,32};")
# The bar parts the titles of an API request, and the others are no text to XML or a terminal.
_UNSAFE = re.compile(r"[|\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_ILLEGAL = re.compile(rf"[<>\[\]{{}}\ufffd]|{_UNSAFE.pattern}")
_QUALIFIER = re.compile(r"\s+\([^()]*\)$|（[^（）]*）$")
_LONGEST_TITLE_BYTES = 255


@dataclass(frozen=True)
class Site:
    name: str  # of its database, such as "enwiki"; empty if unknown
    language: str  # empty if unknown
    namespaces: Mapping[str, int] = field(default_factory=dict)
    capitalises: bool = True
    article_url: str = ""  # the part before the title

    @cached_property
    def _numbers(self) -> dict[str, int]:
        own = {name.casefold(): number for name, number in self.namespaces.items() if name}
        return _CANONICAL_NAMESPACES | own

    def namespace(self, prefix: str) -> int | None:
        return self._numbers.get(_spaced(prefix).casefold())

    def title(self, written: str) -> str | None:
        """The title that a link leads to, less its section. None if it can be no title."""
        text = plain_title(written).partition("#")[0].strip()
        if not text or _ILLEGAL.search(text) or len(text.encode()) > _LONGEST_TITLE_BYTES:
            return None
        first = text[0].upper()
        # "ß" has no single capital, and Georgian titles take none.
        keeps_first = not self.capitalises or len(first) > 1 or "\u10d0" <= text[0] <= "\u10ff"
        return text if keeps_first else first + text[1:]

    def article(self, written: str) -> str | None:
        """As `title`, but None for a page of another namespace."""
        text = plain_title(written).removeprefix(":")
        prefix, colon, _ = text.partition(":")
        return None if colon and self.namespace(prefix) is not None else self.title(text)

    def category(self, written: str) -> str | None:
        """A category's name, given with or without its prefix."""
        prefix, colon, rest = written.partition(":")
        return self.title(rest if colon and self.namespace(prefix) == CATEGORY else written)

    def url(self, title: str) -> str | None:
        is_web = self.article_url.startswith(("http://", "https://"))
        return self.article_url + quote(title.replace(" ", "_")) if is_web else None


def is_plain_text(title: str) -> bool:
    """True of every title of a sound wiki. A damaged table or an odd server may give others."""
    return not _UNSAFE.search(title)


def plain_title(written: str) -> str:
    """Without escapes, underscores and surplus spaces."""
    text = unquote(written) if "%" in written else written
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))
    return _spaced(text)


def _spaced(text: str) -> str:
    return " ".join(text.replace("_", " ").split())


def without_qualifier(title: str) -> str:
    """`Stock (finance)` gives `Stock`."""
    return _QUALIFIER.sub("", title) or title
