"""Find the stanzas and clauses of an OBO file (OBO Flat File Format 1.4, section 3)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column

# Version 1.2 lets a backslash carry a line on.
_LINE = re.compile(r"[^\\\r\n]*(?:\\(?:\r\n|.|\Z)[^\\\r\n]*)*", re.DOTALL)
_START = re.compile(r"[ \t]*(?:\[(?P<kind>\w+)\]|(?P<tag>[^\s:!\[]+)[ \t]*:[ \t]*|(?=!)|\Z)")
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"', re.DOTALL)
# Up to a comment or to the qualifiers, which look like `{source="PMID:1"}`.
_UNQUOTED = re.compile(r'(?:[^\\!{]+|\\.|\{(?![^\s="{}]+\s*=))*', re.DOTALL)
_WORD = re.compile(r'\s*((?:[^\s\\!\[{"]|\\.)+)')
_LANGUAGE = re.compile(r'[{,]\s*(?:\w+:)?lang(?:uage)?\s*=\s*"([A-Za-z]{2,3}(?:-\w+)*)"')
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "W": " ", "\n": "", "\r": "", "\r\n": ""}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


@dataclass(slots=True)
class Clause:
    """A line such as `synonym: "cap" EXACT []`. Its value is read as the tag requires."""

    tag: str
    start: int
    value_start: int
    value: str

    @property
    def end(self) -> int:
        return self.value_start + len(self.value)

    @property
    def unquoted(self) -> str:
        found = _UNQUOTED.match(self.value)
        return unescaped(found[0] if found else "").strip()

    def words(self, offset: int = 0) -> list[str]:
        """The identifiers and keywords from there on, up to anything else."""
        words = []
        while found := _WORD.match(self.value, offset):
            words.append(unescaped(found[1]))
            offset = found.end()
        return words

    def quoted(self) -> re.Match[str] | None:
        """The first string, if only words come before it."""
        offset = 0
        while found := _WORD.match(self.value, offset):
            offset = found.end()
        return _QUOTED.match(self.value, len(self.value) - len(self.value[offset:].lstrip()))

    def language(self, offset: int) -> str:
        """That of a qualifier such as `{language="de"}`, which some ontologies use."""
        found = _LANGUAGE.search(self.value, offset)
        return found[1] if found else ""


@dataclass(slots=True)
class Stanza:
    kind: str  # empty for the header
    start: int
    clauses: list[Clause] = field(default_factory=list)

    def tagged(self, tag: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.tag == tag]

    def first_word(self, tag: str) -> str:
        return next((word for clause in self.tagged(tag) for word in clause.words()), "")


def stanzas(text: str, name: str) -> Iterator[Stanza]:
    """The header, which may be empty, and then each stanza."""
    stanza = Stanza("", 0)
    for line in _LINE.finditer(text):
        if not line[0]:
            continue
        start = _START.match(line[0])
        if start is None:
            raise error_at(text, line.start(), name, "expected `tag: value` or a [Term]")
        if start["kind"]:
            yield stanza
            stanza = Stanza(start["kind"], line.start())
        elif start["tag"]:
            value = line[0][start.end() :]
            stanza.clauses.append(
                Clause(start["tag"], line.start(), line.end() - len(value), value)
            )
    yield stanza


def error_at(text: str, offset: int, name: str, cause: str) -> InputError:
    return InputError(name, f"OBO syntax error: {cause}", *line_and_column(text, offset))


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(\r\n|.)", lambda found: _UNESCAPED.get(found[1], found[1]), text, flags=re.S)


def escaped(text: str) -> str:
    """For use between quotation marks."""
    return text.translate(_ESCAPES)
