"""Find the statements, predicates and objects in Turtle, TriG or N-Quads that is valid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontotrans.ontology.rdf.splice import Span

_FLAGS = re.VERBOSE | re.DOTALL | re.ASCII
_IRI = r"<[^<>\r\n]*>"
_COMMENT = r"\#[^\r\n]*"
_NUMBER = r"[+-]?(?:\d+\.\d*[eE][+-]?\d+|(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?)"
_PLAIN = r"""[^\s"'<>\#;,\[\](){}|~\\.]"""
_NAME = rf"(?:{_PLAIN}+|\\.)(?:{_PLAIN}+|\\.|\.+(?={_PLAIN}|\\))*"
_GAP = rf"\s*(?:{_COMMENT}[\r\n]\s*)*"
# The closing marks are optional, so that a text that lacks them is scanned once and not again.
_STRING = "|".join(
    [rf"{q * 3}[^{q}\\]*(?:(?:\\.|{q}(?!{q * 2}))[^{q}\\]*)*(?:{q * 3})?" for q in "\"'"]
    + [rf"{q}[^{q}\\\r\n]*(?:\\.[^{q}\\\r\n]*)*{q}?" for q in "\"'"]
)
_OPEN = r"<<\(?|\{\||[\[(]"
_CLOSE = r"\)?>>|\|\}|[\])]"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<term>{_IRI}|{_NUMBER}|@[a-z]+|{_NAME})
    |(?P<separator>[;,.~])
    |(?P<literal>(?P<string>{_STRING})(?:{_GAP}(?:@[A-Za-z][\w-]*|\^\^{_GAP}(?:{_IRI}|{_NAME})))?)
    |(?P<open>{_OPEN})|(?P<close>{_CLOSE})|(?P<brace>[{{}}])|{_COMMENT}|.|\Z)""",
    _FLAGS,
)
# These two skip what lies between their finds inside the regex engine. It keeps a record of each
# repetition, hence the bound.
_NEXT_STRING = re.compile(
    rf"""(?:[^"'<\#\\.]+|{_IRI}|(?P<stop>\.)\s|<<|{_COMMENT}|\\.|[<.]){{0,1000}}
    (?P<string>{_STRING})?""",
    _FLAGS,
)
_NEXT_BRACKET = re.compile(
    rf"""(?:[^"'<>\#\\\[\](){{|]+|{_IRI}|{_STRING}|{_COMMENT}|\\.){{0,1000}}
    (?:(?P<open>{_OPEN})|(?P<close>{_CLOSE})|(?P<unclosed>(?!{_IRI})<))?""",
    _FLAGS,
)
# How many tokens follow the directives that end without a full stop.
_DIRECTIVE_LENGTHS = {"prefix": 2, "base": 1, "version": 1}


@dataclass(eq=False, slots=True)
class Verb:
    """A predicate and its objects."""

    predicate: Span
    is_nested: bool
    objects: list[Span]
    commas: list[int]
    semicolons: list[int]


@dataclass(slots=True)
class String:
    verb: Verb
    quoted: Span
    object: Span  # with its language or datatype


@dataclass(slots=True)
class Statement:
    start: int
    subject: Span | None = None  # None if it is written in brackets
    end: int = 0  # after the full stop
    has_stop: bool = True  # in TriG, the last statement of a graph needs none
    graph: Span | None = None  # the fourth term in N-Quads
    # Each by the offset at which it starts.
    verbs: dict[int, Verb] = field(default_factory=dict)
    strings: dict[int, String] = field(default_factory=dict)


@dataclass(slots=True)
class _Level:
    has_verbs: bool
    start: int
    verb: Verb | None = None
    expects: str = "predicate"


def too_deep_at(text: str, limit: int) -> int | None:
    """The offset of the first bracket past the limit. The text need not be valid."""
    if sum(map(text.count, ("[", "(", "<<", "{"))) <= limit:
        return None
    depth = 0
    for match in _NEXT_BRACKET.finditer(text):
        if match.lastgroup == "close":
            depth = max(0, depth - 1)
        elif match.lastgroup == "open" and (depth := depth + 1) > limit:
            return match.start("open")
    return None


def unclosed_iri_at(text: str) -> int | None:
    """The offset of a `<` after which the line ends, or another begins, before any `>`."""
    found = (match for match in _NEXT_BRACKET.finditer(text) if match.lastgroup == "unclosed")
    return next((match.start("unclosed") for match in found), None)


def strings(text: str) -> Iterator[tuple[int, int, int]]:
    """Each string's start and end, and an offset before it from which `statements` can read."""
    entry = 0
    for match in _NEXT_STRING.finditer(text):
        start, end = match.span("string")
        entry = max(entry, match.end("stop"))
        if start >= 0:
            yield start, end, entry


def statements(text: str, offset: int = 0) -> Iterator[Statement]:
    """From an offset that lies between two statements."""
    level = _Level(True, offset, expects="subject")
    outer: list[_Level] = []
    statement = Statement(offset)
    tokens_to_skip = 0
    span = (offset, offset)
    for token in _TOKEN.finditer(text, offset):
        if (kind := token.lastgroup) is None:
            continue
        previous, span = span, token.span(kind)
        if kind == "brace":  # what came before an opening one was the graph's name
            if token[kind] == "}" and level.expects != "subject":
                statement.end, statement.has_stop = previous[1], False
                yield statement
            level.verb, level.expects = None, "subject"
            continue
        if level.expects == "subject":
            word = token[kind].lower()
            if tokens_to_skip:
                tokens_to_skip -= 1
                continue
            if word == "graph":
                continue
            if word.lstrip("@") in _DIRECTIVE_LENGTHS:
                tokens_to_skip = _DIRECTIVE_LENGTHS[word.lstrip("@")] + word.startswith("@")
                continue
            statement = Statement(span[0], span if kind == "term" else None)
            level.expects = "predicate"
            if kind == "term":
                continue
        if kind == "open":
            outer.append(level)
            level = _Level(token[kind] in ("[", "{|"), span[0])
        elif kind == "close" and outer:
            start, level = level.start, outer.pop()
            _add_object(level, (start, span[1]))
        elif not level.has_verbs:
            continue
        elif kind == "separator":
            if (separator := token[kind]) == ".":
                statement.end = span[1]
                level.verb, level.expects = None, "subject"
                yield statement
            elif level.verb and separator == ",":
                level.verb.commas.append(span[0])
                level.expects = "object"
            elif level.verb and separator == ";":
                level.verb.semicolons.append(span[0])
                level.expects = "predicate"
        elif level.expects == "predicate":
            level.verb = statement.verbs[span[0]] = Verb(span, bool(outer), [], [], [])
            level.expects = "object"
        elif level.expects == "separator" and text[previous[0]] != "~":
            statement.graph = span
        else:
            _add_object(level, span)
            if kind == "literal" and level.verb:
                statement.strings[span[0]] = String(level.verb, token.span("string"), span)


def _add_object(level: _Level, span: Span) -> None:
    if level.verb is None:
        return
    if level.expects == "object":
        level.verb.objects.append(span)
        level.expects = "separator"
    elif level.expects == "separator":  # an annotation belongs to the object before it
        level.verb.objects[-1] = (level.verb.objects[-1][0], span[1])
