"""Read Moses XML markup: `<x translation="a||b" prob="0.8||0.2">source words</x>`."""

import html
import re
from dataclasses import dataclass
from typing import Literal, get_args

from ontotrans.engines.engine import MarkedText, Markup

Mode = Literal["exclusive", "inclusive", "constraint", "ignore", "pass-through"]
MODES: tuple[Mode, ...] = get_args(Mode)

_NAME = r"[^\W\d][\w:.-]*"
_ATTRIBUTE = re.compile(rf"""\s+({_NAME})\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>{_NAME})(?P<attributes>(?:{_ATTRIBUTE.pattern})*)\s*(?P<empty>/?)>"
)
# A "<" before a space or a digit, as in "< 1 year", is text.
_TAG_START = re.compile(r"</?[^\W\d]")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,20}|#x[\da-fA-F]{1,20});")
_ALTERNATIVE = "||"


class MarkupError(ValueError):
    def __init__(self, cause: str, position: int) -> None:
        super().__init__(cause)
        self.column = position + 1


@dataclass(frozen=True)
class _Element:
    position: int  # of its tag in the line
    name: str
    attributes: dict[str, str]
    start: int  # of its content in the plain text


def parse_markup(line: str, mode: Mode) -> MarkedText:
    if mode == "pass-through":
        return MarkedText(line)
    text, elements = _parse(line)
    found: list[Markup] = []
    for element, end in elements:
        if "translation" not in element.attributes and "english" not in element.attributes:
            _check_plain(element)
            continue
        start, end = _span(element, end, text)
        if any(m.start < start < m.end < end or start < m.start < end < m.end for m in found):
            raise MarkupError(f"the span of <{element.name}> crosses another", element.position)
        translations, probabilities = _translations(element)
        kind = "inclusive" if mode == "ignore" else mode
        found.append(Markup(start, end, translations, probabilities, kind))
    return MarkedText(text, () if mode == "ignore" else tuple(found))


def _parse(line: str) -> tuple[str, list[tuple[_Element, int]]]:
    """The text without its tags, and each element with the end of its content."""
    text, position = "", 0
    opened: list[_Element] = []
    closed: list[tuple[_Element, int]] = []
    while start := _TAG_START.search(line, position):
        tag = _TAG.match(line, start.start())
        if not tag or (tag["closes"] and (tag["attributes"] or tag["empty"])):
            cause = 'a malformed tag; expected <name translation="...">, or &lt; for a plain <'
            raise MarkupError(cause, start.start())
        text += _unescaped(line[position : tag.start()])
        position = tag.end()
        # As in Moses, a tag parts two words.
        if text[-1:].isalnum() and line[position : position + 1].isalnum():
            text += " "
        if not tag["closes"]:
            attributes = {a[1]: a[2] or a[3] or "" for a in _ATTRIBUTE.finditer(tag["attributes"])}
            opened.append(_Element(tag.start(), tag["name"], attributes, len(text)))
        elif not opened:
            raise MarkupError(f"</{tag['name']}> closes no tag", tag.start())
        elif opened[-1].name != tag["name"]:
            cause = f"</{tag['name']}> comes before <{opened[-1].name}> is closed"
            raise MarkupError(cause, tag.start())
        if tag["closes"] or tag["empty"]:
            closed.append((opened.pop(), len(text)))
    if opened:
        raise MarkupError(f"<{opened[-1].name}> is never closed", opened[-1].position)
    return text + _unescaped(line[position:]), closed


def _check_plain(element: _Element) -> None:
    if "prob" in element.attributes or "span" in element.attributes:
        raise MarkupError(f'<{element.name}> lacks translation="..."', element.position)


def _span(element: _Element, end: int, text: str) -> tuple[int, int]:
    if (span := element.attributes.get("span")) is None:
        content = text[element.start : end]
        if not content.strip():
            raise MarkupError(f"<{element.name}> holds no words and has no span", element.position)
        return end - len(content.lstrip()), element.start + len(content.rstrip())
    words = list(re.finditer(r"\S+", text))
    numbers = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-,]\s*(\d{1,9})\s*)?", span)
    if numbers:
        first, last = int(numbers[1]), int(numbers[2] or numbers[1])
        if first <= last < len(words):
            return words[first].start(), words[last].end()
    cause = f'span="{span}" is not first-last of the {len(words)} word(s), counted from 0'
    raise MarkupError(cause, element.position)


def _translations(element: _Element) -> tuple[tuple[str, ...], tuple[float, ...]]:
    # "english" is the attribute's older name, which Moses still reads.
    given = element.attributes.get("translation", element.attributes.get("english", ""))
    translations = tuple(_unescaped(text).strip() for text in given.split(_ALTERNATIVE))
    if not all(translations):
        raise MarkupError(f"<{element.name}> has an empty translation", element.position)
    if (prob := element.attributes.get("prob")) is None:
        return translations, (1.0,) * len(translations)
    try:
        probabilities = tuple(map(float, prob.split(_ALTERNATIVE)))
    except ValueError:
        probabilities = ()
    if len(probabilities) != len(translations) or not all(0 <= p <= 1 for p in probabilities):
        cause = f'prob="{prob}" is not {len(translations)} number(s) from 0 to 1, joined by ||'
        raise MarkupError(cause, element.position)
    return translations, probabilities


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
