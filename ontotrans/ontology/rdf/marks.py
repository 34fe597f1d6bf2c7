"""Find where in the text a triple was written.

Parsers give triples without positions, and working out what a piece of text means takes a whole
parser: prefixes, bases, contexts, blank nodes. So a syntax only scans its text, and numbers the
places in a scratch copy: a mark at the start of a literal, and a marker triple before a predicate.
The real parser reads the copy. It gives the same triples in the same order, with the numbers.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

import pyoxigraph as ox

from ontotrans.ontology.rdf.syntax import Addition, Edits
from ontotrans.ontology.rdf.triples import Literal, Triple

MARK_PREDICATE = "urn:x-ontotrans:mark"

_MARK = re.compile("\ue000([0-9]{1,12})\ue001")

Place = TypeVar("Place")


class NoPlaceError(Exception):
    """The text has a triple in a form that cannot be edited."""


class Marks(Generic[Place]):
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._places: list[Place] = []
        # The anchors that the copy has, in its order.
        self.found: dict[Triple, list[Place]] = {}
        self._subjects: dict[Triple, Hashable] = {}
        self._first_predicates: dict[Hashable, Place] = {}
        self._latest_predicates: dict[Hashable, Place] = {}

    def mark(self, place: Place) -> str:
        self._places.append(place)
        return f"\ue000{len(self._places) - 1}\ue001"

    def collect(self, marked: Iterable[ox.Quad], triples: Iterable[Triple]) -> None:
        """`triples` are those of the text itself. Only as many are taken as the copy has."""
        anchors = self._edits.anchors
        quads = self._without_markers(marked) if self._edits.need_predicates else marked
        for quad, triple in zip(quads, triples, strict=False):
            if triple not in anchors:
                continue
            places = self.found.setdefault(triple, [])
            if isinstance(triple.object, Literal):
                places += self._places_in(quad)
            else:
                subject = self._subjects[triple] = quad.subject, quad.graph_name
                if subject in self._latest_predicates:
                    places.append(self._latest_predicates[subject])

    def places_of(self, triple: Triple) -> list[Place]:
        """Every place where the triple is stated."""
        if not (places := self.found.get(triple)):
            raise NoPlaceError(triple.subject)
        return places

    def knows_subject(self, addition: Addition) -> bool:
        return self._subjects.get(addition.anchor) in self._first_predicates

    def place_for(self, addition: Addition) -> Place:
        """The source label's literal, the SKOS-XL link, or some predicate of the subject."""
        if self.found.get(addition.anchor) or addition.resource or not self.knows_subject(addition):
            return self.places_of(addition.anchor)[0]
        return self._first_predicates[self._subjects[addition.anchor]]

    def _without_markers(self, marked: Iterable[ox.Quad]) -> Iterator[ox.Quad]:
        marker = ox.NamedNode(MARK_PREDICATE)
        for quad in marked:
            if quad.predicate == marker and (places := self._places_in(quad)):
                subject = quad.subject, quad.graph_name
                self._first_predicates.setdefault(subject, places[0])
                self._latest_predicates[subject] = places[0]
            else:
                yield quad

    def _places_in(self, quad: ox.Quad) -> list[Place]:
        value = quad.object
        if not isinstance(value, ox.Literal) or not (match := _MARK.match(value.value)):
            return []
        return self._places[int(match[1]) : int(match[1]) + 1]
