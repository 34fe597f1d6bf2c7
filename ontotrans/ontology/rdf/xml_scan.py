"""Pair each element of well-formed XML with its place in the text, and add elements beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column
from ontotrans.files.xml import Element
from ontotrans.ontology.rdf.splice import Span, Splice

_QUOTED = r""""[^"]*"|'[^']*'"""
# Comments, instructions, CDATA and declarations: all that may hold a `<` that starts no tag.
_NO_TAG = rf"""!--.*?-->|\?.*?\?>|!\[CDATA\[.*?\]\]>
    |![A-Z][^"'>\[]*(?:(?:{_QUOTED})[^"'>\[]*)*[>\[]"""
_START = re.compile(rf"<(?:{_NO_TAG}|(?P<start>[^/]))", re.VERBOSE | re.DOTALL)
_MARKUP = re.compile(
    rf"""<(?:{_NO_TAG}|(?P<end>/[^>]*>)
    |(?P<name>[^\s/>]+)[^"'>]*(?:(?:{_QUOTED})[^"'>]*)*>)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(rf"(?<=\s)([^\s=]+)\s*=\s*({_QUOTED})")
_REST_IS_BLANK = re.compile(r"(?:[ \t]|<!--(?:(?!-->)[^\r\n])*-->)*[\r\n]")


@dataclass(slots=True)
class Tag:
    name: str  # with its prefix, as written
    start: int
    content_start: int
    content_end: int
    end: int

    @property
    def is_empty_tag(self) -> bool:
        return self.content_start == self.end


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    span: Span
    value: Span  # inside the quotation marks


class Tags(dict[Element, Tag]):
    """The tag of each element. It is scanned when it is first asked for."""

    def __init__(self, text: str, root: Element, file_name: str) -> None:
        self._text = text
        elements = list(root.iter("*"))
        starts = [match.start() for match in _START.finditer(text) if match.lastgroup]
        if len(elements) != len(starts):
            raise InputError(file_name, "an entity holds whole elements, which cannot be edited")
        self._starts = dict(zip(elements, starts, strict=True))

    def __missing__(self, element: Element) -> Tag:
        following = _MARKUP.finditer(self._text, self._starts[element])
        first = next(following)
        tag = self[element] = Tag(first["name"], first.start(), *[first.end()] * 3)
        depth = 0 if first[0].endswith("/>") else 1
        while depth:
            markup = next(following)
            if markup.lastgroup == "end":
                depth -= 1
                tag.content_end, tag.end = markup.span()
            elif markup.lastgroup and not markup[0].endswith("/>"):
                depth += 1
        return tag


def attributes_of(text: str, tag: Tag) -> list[Attribute]:
    return [
        Attribute(match[1], match.span(), (match.start(2) + 1, match.end(2) - 1))
        for match in _ATTRIBUTE.finditer(text, tag.start, tag.content_start)
    ]


def namespace_declarations(text: str, tag: Tag) -> str:
    """The tag's own `xmlns` attributes, which a copy of it needs too."""
    declarations = (a for a in attributes_of(text, tag) if a.name.partition(":")[0] == "xmlns")
    return "".join(f" {text[slice(*attribute.span)]}" for attribute in declarations)


def error_at(text: str, tag: Tag, file_name: str, cause: str) -> InputError:
    return InputError(file_name, cause, *line_and_column(text, tag.start))


def ends_line(splice: Splice, offset: int) -> bool:
    return _REST_IS_BLANK.match(splice.text, offset) is not None


def add_lines(splice: Splice, offset: int, indent: str, lines: Sequence[str]) -> None:
    """Add markup at `offset`: as whole lines if nothing else follows on that line."""
    if ends_line(splice, offset):
        splice.add_lines_after(offset, indent, lines)
    else:
        splice.insert(offset, "".join(line.strip() for line in lines))


def add_sibling(splice: Splice, tag: Tag, lines: Sequence[str]) -> None:
    add_lines(splice, tag.end, splice.indent_at(tag.start), lines)


def set_content(splice: Splice, tag: Tag, content: str) -> None:
    if tag.is_empty_tag:
        splice.replace((tag.end - 2, tag.end), f">{content}</{tag.name}>")
    else:
        splice.replace((tag.content_start, tag.content_end), content)


def indent_step(splice: Splice, tag: Tag) -> str:
    return "\t" if "\t" in splice.indent_at(tag.start) else "  "
