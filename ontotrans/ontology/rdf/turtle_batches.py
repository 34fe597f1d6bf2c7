"""Cut Turtle between statements, and find its literals there without parsing it again.

The parser gives literals in the order of the text, so the nth string with a wanted text is the nth
triple with one. Where a file has strings that are no literals, or the reverse, marks are needed.
"""

import re
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from ontotrans.ontology.properties import XSD
from ontotrans.ontology.rdf import turtle_scan
from ontotrans.ontology.rdf.blocks import extended
from ontotrans.ontology.rdf.marks import NoPlaceError
from ontotrans.ontology.rdf.syntax import Edits
from ontotrans.ontology.rdf.triples import Literal, Triple

BATCH_LENGTH = 1 << 18  # characters

_LINE_ENDS = re.compile(r"[ \t]*\r?\n")
_WRITTEN_BARE = {XSD + name for name in ("integer", "decimal", "double", "boolean")}
_VERSIONS = ("1.1", "1.2", "1.2-basic")  # the strings that a `VERSION` directive may have

# The offset of a string or a predicate, and one from which to scan for its statement.
Place = tuple[int, int]


def paired_literals(triples: list[Triple], edits: Edits) -> list[Triple] | None:
    """The triples with an anchor's text. None if those may not be the strings with one."""
    wanted = edits.anchor_texts
    if edits.need_predicates or not wanted.isdisjoint(_VERSIONS):
        return None
    literals = []
    for triple in triples:
        value = triple.object
        if not isinstance(value, Literal):
            if value.startswith("<<"):  # a triple term may hold strings
                return None
        elif value.text in wanted:
            if value.datatype in _WRITTEN_BARE:
                return None
            literals.append(triple)
    return literals


def located_batches(
    blocks: Iterable[str], literals: list[Triple], edits: Edits
) -> Iterator[tuple[str, dict[Triple, list[Place]]]]:
    """The text of each batch, and the places of the anchors in it."""
    wanted, anchors, remaining = edits.anchor_texts, edits.anchors, iter(literals)
    for text, strings in _batches(iter(blocks)):
        found: dict[Triple, list[Place]] = {}
        for start, end, entry in strings:
            if (content := _content(text[start:end])) not in wanted:
                continue
            if (triple := next(remaining, None)) is None:
                raise NoPlaceError(repr(content))
            if triple in anchors:
                found.setdefault(triple, []).append((start, entry))
        yield text, found


def _batches(blocks: Iterator[str]) -> Iterator[tuple[str, list[tuple[int, int, int]]]]:
    """Whole lines that are whole statements, with their strings."""
    text, length = "", BATCH_LENGTH
    while len(text := extended(text, blocks, length)) >= length:
        strings = list(turtle_scan.strings(text))
        ends = (_LINE_ENDS.match(text, entry) for _, _, entry in reversed(strings) if entry)
        if line_end := next(filter(None, ends), None):
            cut = line_end.end()
            yield text[:cut], [string for string in strings if string[0] < cut]
            text, length = text[cut:], BATCH_LENGTH
        else:
            length *= 2
    yield text, list(turtle_scan.strings(text))


def _content(string: str) -> str:
    if "\\" in string:
        [quad] = ox.parse(f"_:s a {string} .", ox.RdfFormat.TURTLE, lenient=True)
        assert isinstance(quad.object, ox.Literal)
        return quad.object.value
    return string[3:-3] if string.startswith(('"""', "'''")) else string[1:-1]
