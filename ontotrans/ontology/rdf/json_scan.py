"""A tree of JSON values with their places in the text."""

import json
import re
from dataclasses import dataclass, field

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column
from ontotrans.files.limits import MAX_NESTING, check_nesting
from ontotrans.ontology.rdf.splice import Span

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\],]|[^\s:,{{}}\[\]"]+')
_NEXT_BRACKET = re.compile(rf'(?:[^"{{}}\[\]]+|{_STRING}){{0,1000}}(?:([{{\[])|([}}\]]))?')


@dataclass(eq=False, slots=True)
class Node:
    kind: str  # the first character: `{`, `[`, `"`, or that of a number or constant
    start: int
    end: int
    parent: "Node | None" = None
    key: str | None = None
    key_start: int | None = None
    children: list["Node"] = field(default_factory=list)
    commas: list[int] = field(default_factory=list)

    @property
    def entry(self) -> Span:
        """The value, with its key if it has one."""
        return self.start if self.key_start is None else self.key_start, self.end

    def member(self, key: str) -> "Node | None":
        return next((child for child in self.children if child.key == key), None)


def load_json(text: str, name: str) -> object:
    _check_depth(text, name)
    try:
        return json.loads(text, parse_int=float)  # `int` refuses thousands of digits
    except json.JSONDecodeError as error:
        cause = f"JSON syntax error: {error.msg}"
        raise InputError(name, cause, error.lineno, error.colno) from error


def _check_depth(text: str, name: str) -> None:
    depth = 0
    for match in _NEXT_BRACKET.finditer(text):
        if match.lastindex == 2:
            depth -= 1
        elif match.lastindex and (depth := depth + 1) > MAX_NESTING:
            check_nesting(depth, name, line_and_column(text, match.start(1))[0])


def scan(text: str) -> Node:
    """The tree of a text that `load_json` has accepted."""
    top = parent = Node("[", 0, len(text))
    key = None
    for token in _TOKEN.finditer(text):
        kind = token[0][0]
        if kind == ",":
            parent.commas.append(token.start())
        elif kind in "}]":
            parent.end = token.end()
            parent = parent.parent or top
        elif parent.kind == "{" and key is None:
            key = token
        else:
            node = Node(kind, *token.span(), parent if parent is not top else None)
            if key:
                node.key, node.key_start, key = json.loads(key[0]), key.start(), None
            parent.children.append(node)
            if kind in "{[":
                parent = node
    return top.children[0]
