"""Tell the formats apart, by content first and by name where content cannot."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.archives import is_archive
from ontotrans.files.compression import plain_name
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile, input_name, read_input
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.xml import Element, looks_like_xml
from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Document, Ontology, Reading
from ontotrans.ontology.label_list import LabelList
from ontotrans.ontology.other_formats import refuse_by_content, refuse_by_name
from ontotrans.ontology.properties import OWL, RDF
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.document import RdfDocument
from ontotrans.ontology.rdf.json_ld import JsonLd
from ontotrans.ontology.rdf.obo import Obo
from ontotrans.ontology.rdf.owl_functional import OwlFunctional
from ontotrans.ontology.rdf.owl_xml import OwlXml
from ontotrans.ontology.rdf.rdf_xml import RdfXml
from ontotrans.ontology.rdf.syntax import Syntax
from ontotrans.ontology.rdf.turtle import Turtle
from ontotrans.ontology.rdf.xml_batches import RDF_ROOT, batches
from ontotrans.ontology.xbrl.attaching import AttachedDocument
from ontotrans.ontology.xbrl.bases import read_bases
from ontotrans.ontology.xbrl.document import XbrlDocument
from ontotrans.ontology.xbrl.layout import Layout, archive_layout, file_layout, folder_layout
from ontotrans.ontology.xbrl.names import LINKBASE, SCHEMA

_FORMATS = (
    "RDF/XML, Turtle, N-Triples, TriG, N-Quads, JSON-LD, OWL/XML, OWL's functional syntax, OBO, "
    "XBRL, and label lists in CSV, TSV or xlsx"
)
_TAXONOMIES = (XbrlDocument, AttachedDocument)
_COMMENTS = r"\s*(?:[#!][^\r\n]*[\r\n]\s*(?!\s)){0,10000}"
_TURTLE_START = re.compile(
    rf"{_COMMENTS}(?:@prefix|@base|(?i:prefix\s+\S*:|base|graph)\s*<|<[^\s<>]*>\s*(?:[<{{]|a\s)"
    r"|_:\S+\s+[<{]|\{\s*(?:<|_:))"
)
_FUNCTIONAL_START = re.compile(
    rf"{_COMMENTS}(?:Prefix\s*\([^\s(]*\s*=|Ontology\s*\(\s*(?:[<#]|\w+\())"
)
_OBO_START = re.compile(
    rf"{_COMMENTS}(?:(?:format|data)-version\s*:|\[(?:Term|Typedef|Instance)\]\s)"
)
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_KINDS = {
    **dict.fromkeys((".rdf", ".rdfs", ".owx", ".xml", ".xsd"), "xml"),
    **dict.fromkeys((".ttl", ".turtle", ".n3", ".nt"), "turtle"),
    **dict.fromkeys((".json", ".jsonld"), "json"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".trig", ".nq"), "turtle"),
    ".xlsx": "xlsx",
    ".obo": "obo",
    ".ofn": "functional",
}


def open_document(
    path: Path, reading: Reading, destination: Destination, file: InputFile | None = None
) -> Document:
    """`file` is the content of `path`, if the caller has read it already."""
    with collection_paused():
        document = _open(path, reading, destination, file)
    if (reading.bases or destination.attach) and not isinstance(document, _TAXONOMIES):
        option = "--attach" if destination.attach else "--base"
        raise InputError(input_name(path), f"{option} is for XBRL, and this is no taxonomy")
    for label in document.ontology.labels:
        check_label_length(label.text, input_name(path))
    return document


def read_as_given(path: Path, reading: Reading) -> Ontology:
    """For jobs that write no labels: no earlier output beside the file counts, or is in the way."""
    reading = replace(reading, is_for_writing=False)
    with tempfile.TemporaryDirectory() as nowhere:
        return open_document(path, reading, Destination(Path(nowhere))).ontology


def _open(
    path: Path, reading: Reading, destination: Destination, file: InputFile | None
) -> Document:
    if path.is_dir():
        return _taxonomy(folder_layout(path, destination, reading.target_language), reading)
    file = file or read_input(path)
    refuse_by_content(file)
    try:
        return _open_file(path, file, reading, destination)
    except InputError:
        refuse_by_name(file)
        raise


def _open_file(path: Path, file: InputFile, reading: Reading, destination: Destination) -> Document:
    language = reading.target_language
    if is_workbook(file.data):
        return LabelList(file, reading, _output(path, destination, language, "xlsx"))
    if is_archive(file.data):
        return _taxonomy(archive_layout(path, file, destination, language), reading)
    name = file.name
    decoded = decode(file.data, name)
    kind = _kind(file, decoded.text)
    source = Source(file.data, decoded.encoding, decoded.byte_order_mark)
    del decoded  # the text would stay in memory beside the bytes and the graph
    if kind == "table":
        return LabelList(file, reading, _output(path, destination, language, kind))
    syntax: Syntax
    if kind == "xml":
        root = next(batches(source.blocks(), name)).root
        if root.tag in (LINKBASE, SCHEMA):
            return _taxonomy(file_layout(path, file, root, destination, language), reading)
        syntax = _xml_syntax(root, name)
        del root
    else:
        syntax = _text_syntax(kind, file, reading)
    return RdfDocument(name, source, syntax, reading, _output(path, destination, language, kind))


def _taxonomy(layout: Layout, reading: Reading) -> Document:
    layout.store.published = read_bases(reading.bases)
    return (AttachedDocument if layout.attaches else XbrlDocument)(layout, reading)


def _text_syntax(kind: str, file: InputFile, reading: Reading) -> Syntax:
    if kind == "json":
        return JsonLd(file.name, reading.contexts)
    if kind == "obo":
        return Obo(file.name, reading.target_language if reading.is_for_writing else None)
    return OwlFunctional(file.name) if kind == "functional" else Turtle(file.name, file.suffix)


def _xml_syntax(root: Element, name: str) -> Syntax:
    has_rdf_attribute = any(RDF in str(attribute) for attribute in root.attrib)
    if root.tag == f"{{{OWL}}}Ontology" and not has_rdf_attribute:
        return OwlXml(name)
    if root.tag == RDF_ROOT or RDF in root.nsmap.values():
        return RdfXml(name)
    cause = f"the root element {root.tag} belongs to none of: {_FORMATS}"
    raise InputError(name, cause, root.sourceline)  # type: ignore[arg-type]


def _output(path: Path, destination: Destination, language: str, kind: str) -> Path:
    """The output has the input's format, so its name must not promise another."""
    output = destination.file_for(path, language)
    suffix = plain_name(output.name).suffix.lower()
    own = plain_name(path.name).suffix.lower()
    has_graphs = own in (".trig", ".nq")  # which Turtle and N-Triples cannot hold
    if suffix != own and suffix in _KINDS and (has_graphs or _KINDS[suffix] != kind):
        raise OutputError(f"{output}: the output keeps the input's format, which is not {suffix}")
    return output


def _kind(file: InputFile, text: str) -> str:
    if not text or text.isspace():
        raise InputError(file.name, "the file is empty")
    if looks_like_xml(text):
        return "xml"
    starts = {
        "json": _JSON_START,
        "turtle": _TURTLE_START,
        "functional": _FUNCTIONAL_START,
        "obo": _OBO_START,
    }
    if by_content := next((kind for kind, start in starts.items() if start.match(text)), None):
        return by_content
    # `.owl` files come in every syntax.
    by_name = {".owl": "xml", ".txt": "table", "": "table", **_KINDS}.get(file.suffix, "")
    if by_name in (*starts, "table") or (by_name == "xml" and text.lstrip().startswith("<")):
        return by_name
    raise InputError(file.name, f"the format is none of: {_FORMATS}")
