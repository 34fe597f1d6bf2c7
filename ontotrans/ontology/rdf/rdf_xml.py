"""RDF/XML.

lxml reads the XML, and Oxigraph gets it back without entities, comments and CDATA sections, some
of which its own XML reader refuses.
"""

import contextlib
import functools
import io
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyoxigraph as ox
from lxml import etree

from ontotrans.errors import InputError
from ontotrans.files.xml import Element, escape_attribute, escape_text, lineage, parse_xml
from ontotrans.ontology.properties import KNOWN_PREFIXES, RDF, SKOSXL, local_part
from ontotrans.ontology.rdf import xml_scan
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.marks import MARK_PREDICATE, Marks, NoPlaceError
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph, Waiting
from ontotrans.ontology.rdf.triples import (
    BASE,
    Triple,
    from_oxigraph,
    is_blank,
    relative_to_file,
)
from ontotrans.ontology.rdf.xml_batches import RDF_ROOT, Batch, batches

_PARSE_TYPE = f"{{{RDF}}}parseType"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_MARK_TAG = "{{{}:}}{}".format(*MARK_PREDICATE.rsplit(":", 1))


class _Place(NamedTuple):
    """A property element, or an attribute of any element."""

    element: Element
    attribute: str | None = None
    is_node: bool = False


class RdfXml:
    def __init__(self, name: str) -> None:
        self._name = name

    def parse(self, source: Source) -> Graph:
        parts = batches(source.blocks(), self._name)
        try:
            first = next(parts)
            prefixes = {prefix or "": iri for prefix, iri in first.root.nsmap.items()}
            return Graph(list(_triples(itertools.chain([first], parts))), prefixes)
        except (InputError, SyntaxError) as error:
            # A batch does not know its place in the file, so the whole is read again.
            text = source.text()
            root = parse_xml(text, self._name)
            if isinstance(error, InputError):
                raise
            element = list(root.iter("*"))[_failing_element(root)]
            tag = xml_scan.Tags(text, root, self._name)[element]
            raise xml_scan.error_at(text, tag, self._name, _cause(error)) from error

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        with self._explained():
            yield from _triples(batches(blocks, self._name))

    def escape_character(self, character: str) -> str:
        return f"&#{ord(character)};"

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterator[str]:
        triples, waiting = iter(graph.triples), Waiting(edits)
        for batch in batches(source.blocks(), self._name):
            root = batch.root
            writer = _Writer(Splice(batch.text), root, xml_scan.Tags(batch.text, root, self._name))
            marks = _marked(root, edits)
            with self._explained():
                marks.collect(_parser(root), triples)
            writer.add(waiting.take(marks.found), marks)
            for triple in filter(edits.replacements.__contains__, marks.found):
                for place in marks.places_of(triple):
                    writer.replace(place, edits.replacements[triple])
            yield batch.own_part(writer.splice.result())

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            raise InputError(self._name, _cause(error)) from error


def _cause(error: SyntaxError) -> str:
    return f"RDF/XML syntax error: {error.msg}"


def _parser(root: Element) -> ox.QuadParser:
    # Lenient, because `xml:lang=""` is valid and strict mode refuses it.
    xml = etree.tostring(root, encoding="utf-8")
    return ox.parse(xml, ox.RdfFormat.RDF_XML, base_iri=BASE, lenient=True)


def _triples(parts: Iterable[Batch]) -> Iterator[Triple]:
    return from_oxigraph(itertools.chain.from_iterable(_parser(part.root) for part in parts))


class _TagByTag(io.RawIOBase):
    """Hands out XML one tag at a time, and counts the elements begun."""

    def __init__(self, xml: bytes) -> None:
        self._pieces = (match[0] for match in re.finditer(rb"[^>]{0,999}>|[^>]{1,999}", xml))
        self.elements = 0

    def read(self, size: int = -1) -> bytes:
        piece = next(self._pieces, b"")
        self.elements += len(re.findall(rb"<(?!/)", piece))
        return piece


def _failing_element(root: Element) -> int:
    """Oxigraph gives no position for RDF/XML, so see how far it reads before it stops."""
    xml = _TagByTag(etree.tostring(root, encoding="utf-8"))
    try:
        list(ox.parse(xml, ox.RdfFormat.RDF_XML, base_iri=BASE, lenient=True))  # type: ignore[arg-type]
    except SyntaxError:
        return xml.elements - 1
    return 0


def _role(element: Element) -> str:
    """`root`, `node` or `property`, or `markup` inside an XML literal."""
    role = "root"
    parent = None
    for step in reversed(list(lineage(element))):
        parse_type = None if parent is None else parent.get(_PARSE_TYPE)
        if parse_type not in (None, "Resource", "Collection"):
            return "markup"
        if parent is not None or step.tag != RDF_ROOT:
            role = "property" if role == "node" or parse_type == "Resource" else "node"
        parent = step
    return role


def _marked(root: Element, edits: Edits) -> Marks[_Place]:
    """Plant the marks in the tree."""
    marks: Marks[_Place] = Marks(edits)
    wanted, with_predicates = edits.anchor_texts, edits.need_predicates
    for element in list(root.iter("*")):
        if not wanted.isdisjoint(element.values()):
            _mark_attributes(element, marks)
        if (text := element.text or "") in wanted and _holds_literal(element, text):
            element.text = marks.mark(_Place(element)) + text
        if with_predicates and _role(element) == "property":
            marker = etree.Element(_MARK_TAG)
            marker.text = marks.mark(_Place(element))
            element.addprevious(marker)
    return marks


def _mark_attributes(element: Element, marks: Marks[_Place]) -> None:
    role = _role(element)
    for name in map(str, element.keys() if role in ("node", "property") else ()):
        if name.startswith("{") and not name.startswith((_XML, f"{{{RDF}}}")):
            mark = marks.mark(_Place(element, name, role == "node"))
            element.set(name, mark + element.get(name, ""))


def _holds_literal(element: Element, text: str) -> bool:
    if len(element):
        return False
    if text.strip():  # only a property has words; a mark inside an XML literal does no harm
        return True
    names = {name for name in map(str, element.attrib) if not name.startswith(_XML)}
    return names <= {f"{{{RDF}}}datatype", f"{{{RDF}}}ID"} and _role(element) == "property"


@dataclass(frozen=True)
class _Writer:
    splice: Splice
    root: Element
    tags: xml_scan.Tags

    def add(self, additions: list[Addition], marks: Marks[_Place]) -> None:
        without_siblings: dict[_Place, list[Addition]] = defaultdict(list)
        for addition in additions:
            if not addition.is_beside_label and not marks.knows_subject(addition):
                self._add_description(self.root[-1] if len(self.root) else self.root, [addition])
            elif (place := marks.place_for(addition)).attribute:
                without_siblings[_Place(place.element, None, place.is_node)].append(addition)
            else:
                self._add_sibling(place.element, addition)
        for place, its_additions in without_siblings.items():
            self._add_to_attributes(place, its_additions)

    def _add_sibling(self, element: Element, addition: Addition) -> None:
        tag = self.tags[element]
        parent = element.getparent()
        assert parent is not None
        step = xml_scan.indent_step(self.splice, tag)
        xml_scan.add_sibling(self.splice, tag, _property_lines(parent, addition, step))

    def _add_to_attributes(self, place: _Place, additions: list[Addition]) -> None:
        """Add labels to a subject whose source labels are attributes."""
        element, tag = place.element, self.tags[place.element]
        step = xml_scan.indent_step(self.splice, tag)
        lines = [line for new in additions for line in _property_lines(element, new, step)]
        if place.is_node and not tag.is_empty_tag:
            indent = self.splice.indent_at(tag.start) + step
            xml_scan.add_lines(self.splice, tag.content_start, indent, lines)
        elif self.root.tag == RDF_ROOT and not is_blank(additions[0].subject):
            top = next(e for e in [element, *element.iterancestors()] if e.getparent() is self.root)
            self._add_description(top, additions)
        elif place.is_node:
            xml_scan.set_content(self.splice, tag, "".join(lines))
        else:
            self._nest_description(element, lines)

    def _add_description(self, after: Element, additions: list[Addition]) -> None:
        subject = additions[0].subject
        if self.root.tag != RDF_ROOT:
            raise NoPlaceError(subject)
        step = xml_scan.indent_step(self.splice, self.tags[after])
        name, declaration = _qualified(self.root, RDF + "Description")
        about = _rdf_attribute(self.root, "about", relative_to_file(subject))
        body = [step + x for new in additions for x in _property_lines(self.root, new, step)]
        lines = [f"<{name}{declaration}{about}>", *body, f"</{name}>"]
        xml_scan.add_sibling(self.splice, self.tags[after], lines)

    def replace(self, place: _Place, text: str | None) -> None:
        tag = self.tags[place.element]
        if place.attribute:
            attribute = self._attribute(place.element, place.attribute)
            if text is None:
                self.splice.delete(attribute.span)
            else:
                self.splice.replace(attribute.value, escape_attribute(text))
        elif text is None:
            self.splice.delete((tag.start, tag.end))
        else:
            xml_scan.set_content(self.splice, tag, escape_text(text))

    def _attribute(self, element: Element, name: str) -> xml_scan.Attribute:
        for attribute in xml_scan.attributes_of(self.splice.text, self.tags[element]):
            prefix, _, local = attribute.name.rpartition(":")
            if name == f"{{{element.nsmap.get(prefix)}}}{local}":
                return attribute
        raise NoPlaceError(name)

    def _nest_description(self, element: Element, lines: list[str]) -> None:
        """A property element with property attributes can have no children: move them down."""
        tag = self.tags[element]
        moved = ""
        for key in map(str, element.attrib):
            if not key.startswith(_XML) and key != f"{{{RDF}}}ID":
                attribute = self._attribute(element, key)
                written = self.splice.text[slice(*attribute.span)]
                moved += " " + re.sub(r"^([^=]*:)resource(?=\s*=)", r"\1about", written)
                self.splice.delete(attribute.span)
        name, declaration = _qualified(element, RDF + "Description")
        content = f"<{name}{declaration}{moved}>{''.join(lines)}</{name}>"
        xml_scan.set_content(self.splice, tag, content)


def _property_lines(parent: Element, addition: Addition, step: str) -> list[str]:
    def literal(predicate: str) -> str:
        name, declaration = _qualified(parent, predicate)
        text = escape_text(addition.text)
        return f'<{name}{declaration} xml:lang="{addition.language}">{text}</{name}>'

    if addition.resource is None:
        return [literal(addition.predicate)]
    link, link_declaration = _qualified(parent, addition.predicate)
    node, node_attributes = _qualified(parent, SKOSXL + "Label")
    if not is_blank(addition.resource):
        node_attributes += _rdf_attribute(parent, "about", relative_to_file(addition.resource))
    return [
        f"<{link}{link_declaration}>",
        f"{step}<{node}{node_attributes}>",
        f"{step * 2}{literal(SKOSXL + 'literalForm')}",
        f"{step}</{node}>",
        f"</{link}>",
    ]


def _qualified(scope: Element, iri: str) -> tuple[str, str]:
    """An element name for the IRI inside `scope`, and the declaration that it needs, if any."""
    return _qualified_among(tuple(scope.nsmap.items()), iri)


@functools.lru_cache(maxsize=64)
def _qualified_among(namespaces: tuple[tuple[str | None, str], ...], iri: str) -> tuple[str, str]:
    for prefix, namespace in namespaces:
        local = iri.removeprefix(namespace)
        if local != iri and re.fullmatch(r"[^\W\d][\w.-]*", local):
            return f"{prefix}:{local}" if prefix else local, ""
    local = local_part(iri)
    namespace = iri.removesuffix(local)
    prefix = next((p for p, known in KNOWN_PREFIXES.items() if known == namespace), "ns")
    return f"{prefix}:{local}", f' xmlns:{prefix}="{escape_attribute(namespace)}"'


def _rdf_attribute(scope: Element, local: str, value: str) -> str:
    prefix = next((p for p, iri in scope.nsmap.items() if p and iri == RDF), None)
    declaration = "" if prefix else f' xmlns:rdfns="{RDF}"'
    return f'{declaration} {prefix or "rdfns"}:{local}="{escape_attribute(value)}"'
