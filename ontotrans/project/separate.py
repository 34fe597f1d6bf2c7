"""New labels as an RDF file of their own, which an ontology can import or be merged with."""

from collections.abc import Iterable
from pathlib import Path

import pyoxigraph as ox

from ontotrans.errors import OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.ontology.properties import KNOWN_PREFIXES
from ontotrans.ontology.rdf.triples import Literal, Triple, is_blank

_FORMATS = {
    **dict.fromkeys((".ttl", ".turtle", ".n3"), ox.RdfFormat.TURTLE),
    **dict.fromkeys((".rdf", ".rdfs", ".owl", ".xml", ".skos"), ox.RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), ox.RdfFormat.JSON_LD),
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
}


def names_rdf_file(path: Path) -> bool:
    return path == STANDARD_STREAM or _suffix(path) in _FORMATS


def as_rdf_file(path: Path) -> Path:
    """A name that we choose. The labels of `fao.obo` go into RDF/XML, as `fao.de.owl`."""
    return path if names_rdf_file(path) else path.with_name(f"{plain_name(path.name).stem}.owl")


def check_names_rdf_file(path: Path) -> None:
    if not names_rdf_file(path):
        raise OutputError(
            f"{path}: --separate writes RDF; end the name in .ttl, .rdf, .owl, .nt or .jsonld"
        )


def has_iri(subject: str) -> bool:
    """Another file cannot name a blank node, or an IRI that is relative to the input."""
    try:
        ox.NamedNode(subject)
    except ValueError:
        return False
    return True


def labels_file(triples: Iterable[Triple], path: Path) -> bytes:
    """In the syntax that the name asks for, which is Turtle on standard output."""
    syntax = _FORMATS.get(_suffix(path), ox.RdfFormat.TURTLE)
    triples = list(dict.fromkeys(triples))
    quads = dict.fromkeys(
        ox.Quad(
            _node(subject),
            ox.NamedNode(predicate),
            ox.Literal(value.text, language=value.language)
            if isinstance(value, Literal)
            else _node(value),
            _node(graph) if graph and syntax.supports_datasets else ox.DefaultGraph(),
        )
        for subject, predicate, value, graph in triples
    )
    predicates = {triple.predicate for triple in triples}
    prefixes = {
        prefix: namespace
        for namespace, prefix in {its: p for p, its in reversed(KNOWN_PREFIXES.items())}.items()
        if any(predicate.startswith(namespace) for predicate in predicates)
    }
    data = ox.serialize(quads, format=syntax, prefixes=prefixes) or b""
    return compress_for(path, data.rstrip(b"\n") + b"\n")


def _node(name: str) -> ox.NamedNode | ox.BlankNode:
    if has_iri(name) and not is_blank(name):
        return ox.NamedNode(name)
    return ox.BlankNode("b" + name.encode().hex())


def _suffix(path: Path) -> str:
    return plain_name(path.name).suffix.lower()
