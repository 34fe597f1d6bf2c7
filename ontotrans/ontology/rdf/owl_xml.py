"""OWL/XML: the axioms that matter here are read as the triples that they stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from lxml import etree

from ontotrans.files.xml import (
    XML_BASE,
    Element,
    escape_attribute,
    escape_text,
    language_of,
    local_name,
    parse_xml,
)
from ontotrans.ontology.properties import KNOWN_PREFIXES, OWL, RDF, SKOSXL
from ontotrans.ontology.rdf import xml_scan
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.marks import NoPlaceError
from ontotrans.ontology.rdf.owl_functional import ASSERTIONS, axiom_triple
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph
from ontotrans.ontology.rdf.triples import PLAIN_LITERAL, Literal, Triple, is_blank, literal, opaque


class OwlXml:
    def __init__(self, name: str) -> None:
        self._name = name

    def parse(self, source: Source) -> Graph:
        axioms = _Axioms(source.text(), self._name)
        return Graph([triple for triple, _ in axioms], axioms.prefixes)

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        return (triple for triple, _ in _Axioms("".join(blocks), self._name))

    def escape_character(self, character: str) -> str:
        return f"&#{ord(character)};"

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterable[str]:
        text = source.text()
        axioms = _Axioms(text, self._name)
        tags = xml_scan.Tags(text, axioms.root, self._name)
        places: dict[Triple, list[Element]] = defaultdict(list)
        for triple, axiom in zip(graph.triples, [*axioms.root, axioms.root], strict=True):
            if triple in edits.anchors:
                places[triple].append(axiom)
        splice = Splice(text)
        for addition in edits.additions:
            has_model = addition.is_beside_label or addition.resource
            anchor = places[addition.anchor][0] if has_model else axioms.root[-1]
            writer = _AxiomWriter(splice, tags, anchor)
            xml_scan.add_sibling(splice, tags[anchor], writer.lines_for(addition))
        for triple, new_text in edits.replacements.items():
            for axiom in places[triple]:
                if new_text is None:
                    splice.delete((tags[axiom].start, tags[axiom].end))
                else:
                    xml_scan.set_content(splice, tags[axiom[-1]], escape_text(new_text))
        return splice.blocks()


def _operands(axiom: Element) -> list[Element]:
    return [child for child in axiom if local_name(child) != "Annotation"]


class _Axioms:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self.root = parse_xml(text, name)
        declared = self.root.iterfind(f"{{{OWL}}}Prefix")
        self.prefixes = {prefix.get("name", ""): prefix.get("IRI", "") for prefix in declared}

    def __iter__(self) -> Iterator[tuple[Triple, Element]]:
        for axiom in self.root:
            triple = self._triple(axiom)
            if triple is None:
                xml = etree.tostring(axiom, encoding="unicode", with_tail=False)
                triple = opaque("", xml)
            yield triple, axiom
        yield Triple(self.root.get("ontologyIRI", ""), RDF + "type", OWL + "Ontology"), self.root

    def _triple(self, axiom: Element) -> Triple | None:
        kind, operands = local_name(axiom), _operands(axiom)
        terms = [self._term(operand) for operand in operands]
        if kind in ASSERTIONS and len(terms) != 3:
            raise self._error(axiom, f"{kind} needs a property, a subject and a value")
        if kind == "Import":
            terms = [(axiom.text or "").strip()]
        declared = local_name(operands[0]) if operands else ""
        return axiom_triple(kind, terms, declared, self.root.get("ontologyIRI", ""))

    def _term(self, element: Element) -> str | Literal | None:
        kind, text = local_name(element), element.text or ""
        if kind == "Literal":
            datatype = element.get("datatypeIRI", "")
            is_tagged = datatype in ("", PLAIN_LITERAL, RDF + "langString")
            if (written := literal(text, "", datatype)).datatype or not is_tagged:
                return written
            return literal(text, language_of(element))
        if kind == "AnonymousIndividual":
            return "_:" + element.get("nodeID", "").removeprefix("_:")
        short = text.strip() if kind == "AbbreviatedIRI" else element.get("abbreviatedIRI")
        if short is not None:
            prefix, _, local = short.rpartition(":") if ":" not in short else short.partition(":")
            namespace = self.prefixes.get(prefix) or KNOWN_PREFIXES.get(prefix)
            if namespace is None:
                raise self._error(element, f"the prefix {prefix}: is not declared")
            return namespace + local
        iri = text.strip() if kind == "IRI" else element.get("IRI")
        if iri is None or ":" in iri.partition("/")[0].partition("#")[0]:
            return iri
        base = self.root.get(XML_BASE, "")
        try:
            return base.partition("#")[0] + iri if iri.startswith("#") else urljoin(base, iri)
        except ValueError as error:
            raise self._error(element, f"{iri!r} and the base {base!r} make no IRI") from error

    def _error(self, element: Element, cause: str) -> Exception:
        tag = xml_scan.Tags(self._text, self.root, self._name)[element]
        return xml_scan.error_at(self._text, tag, self._name, f"OWL/XML syntax error: {cause}")


class _AxiomWriter:
    """Writes new axioms in the manner of an existing one."""

    def __init__(self, splice: Splice, tags: xml_scan.Tags, model: Element) -> None:
        self._text = splice.text
        self._tags = tags
        self._model = model
        tag = tags[model]
        self._prefix = tag.name.removesuffix(local_name(model))
        self._declarations = xml_scan.namespace_declarations(splice.text, tag)
        self._step = splice.indent_at(tag.start) or "    "
        self._is_one_line = not any(end in splice.text[tag.start : tag.end] for end in "\r\n")

    def lines_for(self, addition: Addition) -> list[str]:
        language = f' xml:lang="{addition.language}"'
        value = self._element("Literal", language, escape_text(addition.text))
        kind = local_name(self._model)
        if addition.is_beside_label:
            return self._axiom(kind, *self._copied_operands(), value)
        if addition.resource is None:
            return self._annotation(addition.predicate, addition.subject, value)
        if kind not in ASSERTIONS:
            raise NoPlaceError(addition.subject)
        label_class = self._entity("Class", SKOSXL + "Label")
        individual = self._entity("NamedIndividual", addition.resource)
        form = SKOSXL + "literalForm"
        if kind == "AnnotationAssertion":
            link = self._axiom(
                kind, *self._copied_operands(), self._entity("IRI", addition.resource)
            )
            content = self._annotation(form, addition.resource, value)
        else:
            link = self._axiom(kind, *self._copied_operands(), individual)
            form_property = self._entity("DataProperty", form)
            content = self._axiom("DataPropertyAssertion", form_property, individual, value)
        return [*link, *self._axiom("ClassAssertion", label_class, individual), *content]

    def _annotation(self, predicate: str, subject: str, value: str) -> list[str]:
        operands = self._entity("AnnotationProperty", predicate), self._entity("IRI", subject)
        return self._axiom("AnnotationAssertion", *operands, value)

    def _copied_operands(self) -> list[str]:
        tags = [self._tags[operand] for operand in _operands(self._model)[:-1]]
        return [self._text[tag.start : tag.end] for tag in tags]

    def _entity(self, kind: str, node: str) -> str:
        if is_blank(node):
            return self._element("AnonymousIndividual", f' nodeID="{node.removeprefix("_:")}"')
        if kind == "IRI":
            return self._element(kind, "", escape_text(node))
        return self._element(kind, f' IRI="{escape_attribute(node)}"')

    def _element(self, kind: str, attributes: str, content: str = "") -> str:
        name = self._prefix + kind
        return f"<{name}{attributes}>{content}</{name}>" if content else f"<{name}{attributes}/>"

    def _axiom(self, kind: str, *operands: str) -> list[str]:
        start, end = f"<{self._prefix}{kind}{self._declarations}>", f"</{self._prefix}{kind}>"
        if self._is_one_line:
            return ["".join([start, *operands, end])]
        return [start, *(self._step + operand for operand in operands), end]
