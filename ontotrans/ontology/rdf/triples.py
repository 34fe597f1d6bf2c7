"""Triples as plain tuples, parsed by Oxigraph."""

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyoxigraph as ox

from ontotrans.ontology.properties import RDF, XSD

# Stands in for the file's own address, so that ids do not depend on where the file lies.
_BASE_FOLDER = "/" + "_/" * 8
_BASE_AUTHORITY = "x-relative://file"
BASE = f"{_BASE_AUTHORITY}{_BASE_FOLDER}_"

# Such a literal may carry its language in its text: "Tax@en".
PLAIN_LITERAL = RDF + "PlainLiteral"
_TAG_IN_TEXT = re.compile(r"@((?:[A-Za-z]{2,3}(?:-[A-Za-z0-9]+)*)?)\Z")
_TEXT_TYPES = (XSD + "string", RDF + "langString", RDF + "dirLangString", PLAIN_LITERAL)


class Literal(NamedTuple):
    text: str
    language: str = ""  # lower case
    datatype: str = ""  # empty for text


class Triple(NamedTuple):
    subject: str  # an IRI, or `_:` and a blank node's name
    predicate: str
    object: str | Literal
    graph: str = ""


def is_blank(node: str | Literal) -> bool:
    return isinstance(node, str) and node.startswith("_:")


def literal(text: str, language: str = "", datatype: str = "") -> Literal:
    """One with its language in its text stays as it is written. `untangled` reads it."""
    if datatype == PLAIN_LITERAL and not language and _TAG_IN_TEXT.search(text):
        return Literal(text, "", datatype)
    return Literal(text, language.lower(), "" if datatype in _TEXT_TYPES else datatype)


def untangled(value: Literal) -> Literal:
    """`"Tax"@en` for `"Tax@en"^^rdf:PlainLiteral`."""
    text, _, language = value.text.rpartition("@")
    return Literal(text, language.lower())


def opaque(subject: str, text: str) -> Triple:
    """Stands for a statement that has nothing to do with labels, so that the proof covers it."""
    return Triple(subject, "urn:x-ontotrans:statement", Literal(text, "", RDF + "XMLLiteral"))


def relative_to_file(iri: str) -> str:
    """Undo `BASE`: the IRI as the file would write it."""
    if not iri.startswith(_BASE_AUTHORITY):
        return iri
    if iri == BASE or iri.startswith((BASE + "#", BASE + "?")):
        return iri.removeprefix(BASE)
    path = iri.removeprefix(_BASE_AUTHORITY)
    if not path.startswith("/_/"):
        return path
    folder, name = re.fullmatch("([^#?]*/)(.*)", path).groups()  # type: ignore[union-attr]
    return f"{posixpath.relpath(folder, _BASE_FOLDER)}/".removeprefix("./") + name


def from_oxigraph(quads: Iterable[ox.Quad]) -> Iterator[Triple]:
    """Blank nodes are numbered as they appear, so that two parses of a text agree on them."""
    blank_names: dict[str, str] = {}
    iris: dict[str, str] = {}  # one string for all the uses of an IRI
    tags = functools.cache(str.lower)

    def node(term: object) -> str:
        if isinstance(term, ox.BlankNode):
            return blank_names.setdefault(term.value, f"_:{len(blank_names)}")
        if isinstance(term, ox.Triple):
            return f"<<{node(term.subject)} {term.predicate} {node(term.object)}>>"
        return term.value if isinstance(term, ox.NamedNode) else str(term)

    # This loop runs for every triple of every parse, so the usual terms need no call.
    shared, make, named, text, default = (
        iris.setdefault,
        tuple.__new__,
        ox.NamedNode,
        ox.Literal,
        ox.DefaultGraph,
    )
    value: str | Literal
    for s, p, o, g in quads:
        subject = shared(iri := s.value, iri) if type(s) is named else node(s)
        if type(o) is named:
            value = shared(iri := o.value, iri)
        elif type(o) is not text:
            value = node(o)
        elif language := o.language:
            value = make(Literal, (o.value, tags(language), ""))
        else:
            value = literal(o.value, "", shared(iri := o.datatype.value, iri))
        graph = "" if type(g) is default else node(g)
        yield make(Triple, (subject, shared(iri := p.value, iri), value, graph))
