"""Parse XML without loading anything that it refers to, and escape text for it."""

import re
from collections.abc import Iterator
from typing import TypeAlias, cast

from lxml import etree

from ontotrans.errors import InputError
from ontotrans.files.limits import MAX_ENTITY_FACTOR, MAX_NESTING

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"

# libxml2 enforces these, in words that are meant for programmers.
_LIMITS = {
    "Excessive depth": f"it is nested deeper than the limit of {MAX_NESTING} levels",
    "entity amplification": f"its entities expand past the limit of {MAX_ENTITY_FACTOR} times "
    "its size",
    "entity nesting|entity reference loop": "its entities refer to each other in a loop, or past "
    "the limit on their depth",
    "XML_PARSE_HUGE|huge text node": "a text or an attribute is longer than the limit of 10 MB",
}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", "\n": "&#10;"}
_TEXT_ESCAPES = str.maketrans(_ESCAPES)
_ATTRIBUTE_ESCAPES = str.maketrans({**_ESCAPES, '"': "&quot;", "'": "&apos;", "\t": "&#9;"})


def parse_xml(text: str, name: str) -> Element:
    """The root element, with internal entities resolved and comments dropped."""
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=True,
    )
    try:
        return etree.fromstring(text.encode(errors="surrogatepass"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(name, _explained(error.msg), *error.position) from error


def _explained(message: str | None) -> str:
    cause = re.sub(r", line \d+, column \d+.*", "", message or "no root element", flags=re.S)
    if "Entity" in cause and "not defined" in cause:
        cause += " (external entities are never loaded)"
    limits = (ours for theirs, ours in _LIMITS.items() if re.search(theirs, cause))
    return next(limits, f"XML syntax error: {cause}")


def looks_like_xml(text: str) -> bool:
    """Tell a tag from the `<iri>` with which Turtle may start."""
    return bool(re.match(r"\s*<(\?|!|[^\s<>/\"]+\s+[^\s<>=]+\s*=|[\w.-]+>\s*<[\w.-]+\s+\w)", text))


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def line_of(element: Element) -> int:
    return cast("int | None", element.sourceline) or 0


def text_of(element: Element) -> str:
    return "".join(str(part) for part in element.itertext())


def lineage(element: Element) -> Iterator[Element]:
    """The element, then its ancestors up to the root."""
    yield element
    yield from element.iterancestors()


def language_of(element: Element) -> str:
    tags = (ancestor.get(XML_LANG) for ancestor in lineage(element))
    return next((tag for tag in tags if tag is not None), "")


def escape_text(text: str) -> str:
    return text.translate(_TEXT_ESCAPES)


def escape_attribute(text: str) -> str:
    return text.translate(_ATTRIBUTE_ESCAPES)
