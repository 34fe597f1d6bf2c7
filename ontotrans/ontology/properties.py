"""Which properties hold labels, and how users name a property."""

from collections.abc import Mapping
from dataclasses import dataclass

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
DCTERMS = "http://purl.org/dc/terms/"
DC = "http://purl.org/dc/elements/1.1/"
OBO = "http://purl.obolibrary.org/obo/"

KNOWN_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "skosxl": SKOSXL,
    "dcterms": DCTERMS,
    "dct": DCTERMS,
    "dc": DC,
    "obo": OBO,
}

# In the order in which they claim a text that SKOS allows only one of them (S13).
SKOS_LABEL_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
XL_PROPERTIES = frozenset(SKOSXL + kind for kind in SKOS_LABEL_KINDS)
LABEL_PROPERTIES = XL_PROPERTIES | {RDFS + "label", *(SKOS + kind for kind in SKOS_LABEL_KINDS)}
# Those that say most exactly what a concept means come first.
DEFINITION_PROPERTIES = (
    SKOS + "definition",
    OBO + "IAO_0000115",
    RDFS + "definition",  # no part of RDFS, but ontologies use it
    RDFS + "comment",
    DCTERMS + "description",
    DC + "description",
    SKOS + "scopeNote",
)


@dataclass(frozen=True)
class PropertyChoice:
    """What to translate beyond labels."""

    definitions: bool = False
    named: tuple[str, ...] = ()

    def includes(self, iri: str, is_definition: bool, prefixes: Mapping[str, str]) -> bool:
        if is_definition and self.definitions:
            return True
        return any(names_property(name, iri, prefixes) for name in self.named)


def names_property(name: str, iri: str, prefixes: Mapping[str, str]) -> bool:
    """Whether `name`, an IRI, a prefixed name or a bare local name, stands for `iri`."""
    prefix, colon, rest = name.strip("<>").partition(":")
    if not colon:
        return prefix == local_part(iri)
    namespaces = (prefix + colon, prefixes.get(prefix), KNOWN_PREFIXES.get(prefix))
    return any(namespace is not None and namespace + rest == iri for namespace in namespaces)


def local_part(iri: str) -> str:
    return iri.rstrip("#/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def short_name(iri: str) -> str:
    """`rdfs:label` for its IRI. An IRI outside the known vocabularies stays as it is."""
    for prefix, namespace in KNOWN_PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def skos_kind(iri: str) -> str | None:
    """`prefLabel`, `altLabel` or `hiddenLabel`, for SKOS and SKOS-XL alike."""
    kind = iri.removeprefix(SKOS).removeprefix(SKOSXL)
    return kind if kind in SKOS_LABEL_KINDS else None


def is_synonym(iri: str) -> bool:
    return skos_kind(iri) in ("altLabel", "hiddenLabel")
