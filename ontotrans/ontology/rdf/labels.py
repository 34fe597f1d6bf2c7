"""Read the labels and the hierarchy out of a graph."""

import functools
import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.hierarchy import choose_definitions
from ontotrans.ontology.inventory import is_prose, option_for
from ontotrans.ontology.properties import (
    DEFINITION_PROPERTIES,
    LABEL_PROPERTIES,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOSXL,
    TITLE_PROPERTIES,
    XL_PROPERTIES,
    XSD,
    compact_name,
    local_part,
    names_property,
)
from ontotrans.ontology.rdf.syntax import Graph
from ontotrans.ontology.rdf.triples import Literal, Triple, is_blank, relative_to_file

_TO_PARENT = {
    RDFS + "subClassOf",
    RDFS + "subPropertyOf",
    RDFS + "domain",
    SKOS + "broader",
    SKOS + "topConceptOf",
}
_THING = OWL + "Thing"
_TO_CHILD = {SKOS + "narrower", SKOS + "hasTopConcept"}
# "Part of", in whichever namespace an ontology defines it.
_PART_OF = ("partOf", "isPartOf", "part_of", "BFO_0000050")
_CONCEPT_TYPES = {
    RDFS + "Class",
    RDF + "Property",
    SKOS + "Concept",
    OWL + "Class",
    OWL + "ObjectProperty",
    OWL + "DatatypeProperty",
    OWL + "NamedIndividual",
}
# Blank nodes, and the terms of the vocabularies themselves.
_NO_CONCEPTS = ("_:", RDF, RDFS, OWL, XSD)
_DEPRECATED_TYPES = (OWL + "DeprecatedClass", OWL + "DeprecatedProperty")


class Linked(NamedTuple):
    """The place of a SKOS-XL label. That of any other is its triple."""

    link: Triple  # from the concept to the label's resource
    literal: Triple


class _Ids(dict[str, str]):
    """What labels and review files call each node."""

    def __missing__(self, node: str) -> str:
        return self.setdefault(node, relative_to_file(node) or "<>")


class GraphReader:
    def __init__(self, name: str, graph: Graph, reading: Reading) -> None:
        self._name = name
        self._graph = graph
        self._reading = reading
        self._by_predicate: dict[str, list[Triple]] = defaultdict(list)
        self._triples = graph.triples  # a file may state one twice
        for triple in self._triples:
            self._by_predicate[triple.predicate].append(triple)
        self._ids = _Ids(_stable_blank_ids(self._triples, reading.source_language))
        # The first type statement of each named concept, by its id.
        self.concepts: dict[str, Triple] = {}
        for triple in self._by_predicate.get(RDF + "type", ()):
            if triple.object in _CONCEPT_TYPES and not triple.subject.startswith(_NO_CONCEPTS):
                self.concepts.setdefault(self._ids[triple.subject], triple)

    def ontology(self) -> Ontology:
        choice, prefixes = self._reading.properties, self._graph.prefixes
        chosen = LABEL_PROPERTIES | {
            predicate
            for predicate in self._by_predicate
            if choice.includes(predicate, predicate in DEFINITION_PROPERTIES, prefixes)
        } - {SKOSXL + "literalForm"}
        schemes = set(self._of_type(SKOS + "ConceptScheme"))
        titled = (
            triple for name in TITLE_PROPERTIES for triple in self._by_predicate.get(name, ())
        )
        titles = {triple for triple in titled if triple.subject in schemes}
        labels, notices = self._labels(chosen, titles)
        return Ontology(
            labels=tuple(labels),
            parents=self._parents(),
            deprecated=self._deprecated(),
            relations=frozenset(self._ids[x] for x in self._of_type(OWL + "ObjectProperty")),
            names=self._names(),
            inventory=self._inventory(),
            notices=(*self._graph.notices, *notices),
            definitions=self._definitions(),
            left_out=self._left_out(chosen, titles),
            unused_names=self._unused_names(),
            iris=(*self._of_type(OWL + "Ontology"), *self._iris_in(OWL + "versionIRI")),
            imports=tuple(self._iris_in(OWL + "imports")),
        )

    def _inventory(self) -> Counter[tuple[str, str]]:
        inventory: Counter[tuple[str, str]] = Counter()
        for predicate, triples in self._by_predicate.items():
            stated = dict.fromkeys(t for t in triples if isinstance(t.object, Literal))
            values = (value for _, _, value, _ in stated if isinstance(value, Literal))
            for language, count in Counter(x.language for x in values if not x.datatype).items():
                inventory[predicate, language] = count
        return inventory

    def _definitions(self) -> dict[str, str]:
        found = (
            (self._ids[subject], value.text, value.language)
            for predicate in DEFINITION_PROPERTIES
            for subject, _, value, _ in self._by_predicate.get(predicate, ())
            if isinstance(value, Literal) and not value.datatype
        )
        return choose_definitions(found, self._reading.source_language)

    def _is_named(self, predicate: str, names: tuple[str, ...]) -> bool:
        return any(names_property(name, predicate, self._graph.prefixes) for name in names)

    def _unused_names(self) -> frozenset[str]:
        options = {
            "--property": self._reading.properties.named,
            "--parent-property": self._reading.parent_properties,
        }
        return frozenset(
            f"{option} {name}"
            for option, names in options.items()
            for name in names
            if not any(self._is_named(predicate, (name,)) for predicate in self._by_predicate)
        )

    def _of_type(self, iri: str) -> list[str]:
        return [t.subject for t in self._by_predicate.get(RDF + "type", ()) if t.object == iri]

    def _iris_in(self, predicate: str) -> list[str]:
        values = (triple.object for triple in self._by_predicate.get(predicate, ()))
        return [relative_to_file(x) for x in values if isinstance(x, str) and not is_blank(x)]

    def _left_out(self, chosen: Collection[str], titles: set[Triple]) -> Counter[tuple[str, str]]:
        """The source texts of other properties, where their subjects have no translation."""
        source = primary_subtag(self._reading.source_language)
        target, matches = self._reading.target_language, functools.cache(tag_matches)
        found: Counter[tuple[str, str]] = Counter()
        for predicate, triples in self._by_predicate.items():
            texts = [
                (triple.subject, value)
                for triple in (triples if predicate not in chosen else ())
                if isinstance(value := triple.object, Literal)
                and not value.datatype
                and triple not in titles
            ]
            done = {subject for subject, value in texts if matches(value.language, target)}
            count = sum(
                subject not in done and is_prose(predicate, text, language)
                for subject, (text, language, _) in dict.fromkeys(texts)
                if not language or matches(language, source)
            )
            if count:
                name = compact_name(predicate, self._graph.prefixes)
                found[name, option_for(name, predicate in DEFINITION_PROPERTIES)] = count
        return found

    def _labels(
        self, chosen: Collection[str], titles: set[Triple]
    ) -> tuple[list[Label], list[str]]:
        forms: dict[str | Literal, list[Triple]] = defaultdict(list)
        for triple in dict.fromkeys(self._by_predicate.get(SKOSXL + "literalForm", ())):
            forms[triple.subject].append(triple)
        quoted = {t.object for t in self._by_predicate.get(OWL + "annotatedTarget", ())}
        labels = []
        not_text = 0
        for triple in dict.fromkeys(
            t for t in self._triples if t.predicate in chosen or (titles and t in titles)
        ):
            subject, predicate = self._ids[triple.subject], triple.predicate
            # Other statements may point to a label resource, so it is never removed.
            is_link = predicate in XL_PROPERTIES
            for stated in forms.get(triple.object, [triple]) if is_link else [triple]:
                value = stated.object
                if isinstance(value, Literal) and not value.datatype:
                    text, language, _ = value
                    place = triple if stated is triple else Linked(triple, stated)
                    flags = not is_link, value in quoted
                    labels.append(Label(subject, predicate, text, language, place, *flags))
                else:
                    not_text += 1
        notice = f"{not_text} label(s) are not plain text (typed values, markup or links) and stay"
        return labels, [notice] if not_text else []

    def _parents(self) -> Mapping[str, list[str]]:
        names = _PART_OF + self._reading.parent_properties
        parents: dict[str, list[str]] = defaultdict(list)
        for predicate, triples in self._by_predicate.items():
            upward = predicate in _TO_PARENT or self._is_named(predicate, names)
            for subject, _, value, _ in triples if upward or predicate in _TO_CHILD else ():
                if isinstance(value, str) and value not in (subject, _THING):
                    child, parent = (subject, value) if upward else (value, subject)
                    parents[self._ids[child]].append(self._ids[parent])
        return {child: list(dict.fromkeys(its)) for child, its in parents.items()}

    def _deprecated(self) -> frozenset[str]:
        flagged = [
            triple
            for triple in self._by_predicate.get(OWL + "deprecated", ())
            if isinstance(triple.object, Literal) and triple.object.text.strip() in ("true", "1")
        ]
        types = self._by_predicate.get(RDF + "type", ())
        flagged += [triple for triple in types if triple.object in _DEPRECATED_TYPES]
        return frozenset(self._ids[triple.subject] for triple in flagged)

    def _names(self) -> tuple[Label, ...]:
        return tuple(
            Label(
                subject,
                SKOS + "prefLabel" if typed.object == SKOS + "Concept" else RDFS + "label",
                unquote(local_part(subject)),
                "",
            )
            for subject, typed in self.concepts.items()
        )


def _stable_blank_ids(triples: list[Triple], source_language: str) -> dict[str, str]:
    """Ids made from what is said about each blank node, leaving out what a translation adds."""
    facts: dict[str, list[object]] = defaultdict(list)
    source = primary_subtag(source_language)
    # A literal is a tuple, so its slice is never a string.
    with_blanks = (t for t in triples if t.subject[:2] == "_:" or t.object[:2] == "_:")
    for subject, predicate, value, _ in dict.fromkeys(with_blanks):
        if predicate in XL_PROPERTIES:
            if is_blank(subject):
                facts.setdefault(subject, [])
            continue
        if is_blank(subject):
            tag = value.language if isinstance(value, Literal) else ""
            if not tag or tag_matches(tag, source):
                facts[subject].append((predicate, "" if is_blank(value) else tuple(value)))
        if isinstance(value, str) and is_blank(value):
            facts[value].append(("" if is_blank(subject) else subject, predicate))
    ids = {}
    twins: Counter[str] = Counter()
    for node, known in facts.items():
        digest = hashlib.sha256("\n".join(sorted(map(ascii, known))).encode()).hexdigest()[:12]
        twins[digest] += 1
        ids[node] = f"_:{digest}" + (f"-{twins[digest]}" if twins[digest] > 1 else "")
    return ids
