"""Telling the formats apart, and naming those that are not read."""

import pytest

from ontotrans import InputError, OutputError
from tests.ontology.graphs import PREFIXES, added_lines
from tests.scripted import scripted_translator

LABEL = f"<http://e/a> <{PREFIXES['rdfs']}label>"
GRAPH = '{"graphs": [{"id": "x", "nodes": [{"id": "EX:1", "lbl": "cash"}]}]}'
ODS = b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet"
INLINE = '<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"></html>'


def translate(path, *output, **options):
    return scripted_translator({"Cash": "Kasse"}).translate_file(path, *output, **options)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.owl",
            "## A\nPrefix: ex: <http://e/>\nClass: ex:A",
            "Manchester.*robot convert .*a-converted.ofn",
        ),
        ("a.txt", "Ontology: <http://e/>\n", "Manchester"),
        ("a.json", GRAPH, "OBO Graphs JSON.*runoak -i obograph:"),
        ("a.rj", '{"http://e/a": {"http://e/p": [{"type": "literal"}]}}', "RDF/JSON.*riot"),
        ("a.xml", '<?xml version="1.0"?><!-- a --><TriX xmlns="x"/>', "TriX.*riot --syntax=trix"),
        ("a.n3", "{ ?a a <b> } => { ?a a <c> } .", "N3 with rules.*eye"),
        ("a.hdt", b"$HDT\x01\0", "HDT.*hdt2rdf"),
        ("a.jelly", b"\0\1\0\0\0\xff", "Jelly.*jelly-cli"),
        ("a.yaml", "id: x\n", "YAML.*yq"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0", "old binary kind.*soffice"),
        ("a.ods", ODS, "OpenDocument.*soffice"),
        ("a.owl", "<!DOCTYPE html>\n<title>404</title>", "a web page.*rapper"),
        ("a.xhtml", INLINE, "XBRL report.*--attach"),
        ("a.tbx", '<martif type="TBX"/>', "TBX.*--glossary"),
        ("a.dat", "what is this", "the format is none of: .*OBO"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_what_to_do(write, name, content, message):
    with pytest.raises(InputError, match=message):
        translate(write(name, content), properties="lbl")


@pytest.mark.parametrize("name", ["a", "a.owl", "a.ttl"])
@pytest.mark.parametrize(
    ("text", "added"),
    [
        (f'{LABEL} "Cash" <http://e/g> .\n', f'{LABEL} "Kasse"@de <http://e/g> .\n'),
        (f'<http://e/g> {{\n  {LABEL} "Cash" .\n}}\n', f'  {LABEL} "Kasse"@de .\n'),
        (f'GRAPH <http://e/g> {{\n  {LABEL} "Cash"\n}}\n', f'  {LABEL} "Kasse"@de .\n'),
    ],
)
def test_a_label_in_a_named_graph_stays_there_under_any_file_name(write, name, text, added):
    [output] = translate(write(name, text)).files
    assert added_lines(text, output.read_text()) == [added]


@pytest.mark.parametrize(
    ("name", "dialect"), [("a.trig", "TriG"), ("a", "TriG"), ("a.ttl", "TriG")]
)
def test_an_error_is_that_of_the_dialect_that_was_meant(write, name, dialect):
    with pytest.raises(InputError, match=rf":3:\d+: {dialect} syntax error"):
        translate(write(name, f'<http://e/g> {{\n{LABEL} "Cash" .\n{LABEL} . }}'))


@pytest.mark.parametrize(("name", "output"), [("a.nq", "b.nt"), ("a.nt", "b.obo")])
def test_an_outputs_name_must_not_promise_another_format(write, tmp_path, name, output):
    with pytest.raises(OutputError, match="keeps the input's format"):
        translate(write(name, f'{LABEL} "Cash" .\n'), tmp_path / output)


@pytest.mark.parametrize("first", ["Ontology (computing)", "Prefix (phone)", "Class: first"])
def test_a_list_of_labels_is_not_taken_for_owl(write, first):
    assert translate(write("a.txt", f"{first}\nCash\n")).translated == 2
