"""What a syntax does for `RdfDocument`, and the edits that it is asked to make."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from ontotrans.errors import OutputError
from ontotrans.ontology.properties import RDF, SKOSXL
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.triples import Literal, Triple


@dataclass(frozen=True)
class Graph:
    triples: list[Triple]
    prefixes: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    has_tags: bool = True  # whether other tools see the languages of its labels too


class Addition(NamedTuple):
    """A new label."""

    # The triple that it goes with: the source label, its SKOS-XL link, or else the subject's type.
    anchor: Triple
    predicate: str
    text: str
    language: str
    resource: str | None = None  # for SKOS-XL, the new label resource

    @property
    def subject(self) -> str:
        return self.anchor.subject

    @property
    def is_beside_label(self) -> bool:
        return isinstance(self.anchor.object, Literal)

    def triples(self) -> list[Triple]:
        subject, _, _, graph = self.anchor
        value = Literal(self.text, sys.intern(self.language.lower()))
        if self.resource is None:
            return [Triple(subject, self.predicate, value, graph)]
        return [
            Triple(subject, self.predicate, self.resource, graph),
            Triple(self.resource, RDF + "type", SKOSXL + "Label", graph),
            Triple(self.resource, SKOSXL + "literalForm", value, graph),
        ]


@dataclass(frozen=True)
class Edits:
    additions: Sequence[Addition]
    # A literal triple's new text, or None to remove the triple.
    replacements: Mapping[Triple, str | None]

    @cached_property
    def anchors(self) -> dict[Triple, tuple[int, ...]]:
        """The triples that must be found in the text, each with the numbers of its additions."""
        anchors: dict[Triple, tuple[int, ...]] = dict.fromkeys(self.replacements, ())
        for number, addition in enumerate(self.additions):
            anchors[addition.anchor] = (*anchors.get(addition.anchor, ()), number)
        return anchors

    @cached_property
    def anchor_texts(self) -> set[str]:
        return {value.text for _, _, value, _ in self.anchors if isinstance(value, Literal)}

    @cached_property
    def need_predicates(self) -> bool:
        """Whether some addition has no literal to stand beside."""
        return not all(addition.is_beside_label for addition in self.additions)


class Waiting:
    """Hands out each addition once, though a text may state its anchor twice."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._is_taken = bytearray(len(edits.additions))

    def take(self, anchors: Iterable[Triple]) -> list[Addition]:
        """Those of these distinct anchors, in the order of the edits."""
        by_anchor, is_taken = self._edits.anchors, self._is_taken
        numbers = sorted(n for anchor in anchors for n in by_anchor[anchor] if not is_taken[n])
        for number in numbers:
            is_taken[number] = True
        return [self._edits.additions[number] for number in numbers]


def no_escape(name: str, character: str) -> OutputError:
    """For a syntax that can write a character only as itself."""
    cause = f"its encoding has no {character!r}, which a translation needs"
    return OutputError(f"{name}: {cause}; save it as UTF-8")


class Syntax(Protocol):
    def parse(self, source: Source) -> Graph: ...

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        """Those of an edited text, one by one."""

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterable[str]:
        """In blocks, the text with the edits made and every other character where it was."""

    def escape_character(self, character: str) -> str:
        """How to write, inside a literal, a character that the file's encoding lacks."""
