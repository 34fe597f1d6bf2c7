"""Which properties hold labels, and how users name a property."""

import re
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
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
SHACL = "http://www.w3.org/ns/shacl#"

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
# Users may write these too. `short_name` does not, because stored files have what it wrote.
_WELL_KNOWN_PREFIXES = {
    "oboInOwl": OBO_IN_OWL,
    "oio": OBO_IN_OWL,
    "sh": SHACL,
    "shacl": SHACL,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "schema": "http://schema.org/",
    "sdo": "https://schema.org/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "prov": "http://www.w3.org/ns/prov#",
    "vann": "http://purl.org/vocab/vann/",
    "xkos": "http://rdf-vocabulary.ddialliance.org/xkos#",
}
_OBO_TERM = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_(\w+)", re.ASCII)

# In the order in which they claim a text that SKOS allows only one of them (S13).
SKOS_LABEL_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
XL_PROPERTIES = frozenset(SKOSXL + kind for kind in SKOS_LABEL_KINDS)
OBO_SYNONYMS = frozenset(
    f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Exact", "Related", "Broad", "Narrow")
)
# A title is a label only if a concept scheme has it.
TITLE_PROPERTIES = frozenset((DCTERMS + "title", DC + "title"))
# These became labels after the first release, and `check` looks at them only if it is asked to.
LATER_LABEL_PROPERTIES = TITLE_PROPERTIES | {SHACL + "name", OBO_IN_OWL + "hasExactSynonym"}
LABEL_PROPERTIES = (LATER_LABEL_PROPERTIES - TITLE_PROPERTIES).union(
    XL_PROPERTIES, [RDFS + "label"], (SKOS + kind for kind in SKOS_LABEL_KINDS)
)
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
    own = [prefixes[prefix] + rest] if prefix in prefixes else []
    # schema.org is written both ways.
    return iri in own or iri.replace("https:", "http:") in (
        start.replace("https:", "http:") for start in spellings(name)
    )


def spellings(name: str) -> list[str]:
    """What a name may stand for: itself, an IRI by a well-known prefix, or one of OBO's ids."""
    prefix, colon, rest = (name := name.strip("<>")).partition(":")
    namespace = KNOWN_PREFIXES.get(prefix) or _WELL_KNOWN_PREFIXES.get(prefix)
    return [name, namespace + rest if namespace and colon else f"{OBO}{prefix}_{rest}"]


def compact_name(iri: str, prefixes: Mapping[str, str] | None = None) -> str:
    """The name that people and Babelon's tools know, such as `HP:0000001` or `sh:name`."""
    if term := _OBO_TERM.fullmatch(iri):
        return f"{term[1]}:{term[2]}"
    namespace = iri.removesuffix(name := local_part(iri))
    tables = (KNOWN_PREFIXES, _WELL_KNOWN_PREFIXES, prefixes or {})
    found = (prefix for table in tables for prefix, its in table.items() if its == namespace)
    return f"{prefix}:{name}" if (prefix := next(filter(None, found), None)) else iri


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
    return iri in OBO_SYNONYMS or skos_kind(iri) in ("altLabel", "hiddenLabel")
