"""What holds for every RDF syntax."""

import bz2
import codecs
import gzip
import lzma

import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic
from rdflib.namespace import RDFS, SKOS

from ontotrans import InputError
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.opening import open_document
from tests.ontology.graphs import HEAD, SYNTAXES, added_lines, file_graph, rdf_xml
from tests.scripted import scripted_translator

TURTLE = HEAD + '# café\nex:a rdfs:label "Cash"@en .\n'
XML = '<!-- café -->\n<owl:Class rdf:about="a">\n<rdfs:label>Cash</rdfs:label>\n</owl:Class>'
JSON = f'{{\n"@id": "café",\n"{RDFS.label}": [\n"Cash",\n1]}}\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("suffix", [".ttl", ".rdf", ".jsonld"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "iso-8859-1"),
    ],
)
def test_encoding_mark_and_line_ends_are_kept(write, suffix, mark, encoding, newline):
    prolog = (
        f'<?xml version="1.0" encoding="{encoding.removesuffix("-le").removesuffix("-be")}"?>\n'
    )
    text = {".ttl": TURTLE, ".rdf": rdf_xml(XML, prolog=prolog), ".jsonld": JSON}[suffix]
    text = text.replace("\n", newline)
    path = write("in" + suffix, mark + text.encode(encoding))
    memory = write("memory.tsv", "Cash\tKäße ≤")
    output = scripted_translator(memory=memory).translate_file(path).files[0]
    assert output.read_bytes().startswith(mark)
    [line] = added_lines(text, output.read_bytes()[len(mark) :].decode(encoding))
    assert "Käße" in line
    assert line[len(line.rstrip()) :] == newline
    assert open_document(output, Reading(), Destination()).ontology.labels[-1].text == "Käße ≤"


@pytest.mark.parametrize("text", [TURTLE, rdf_xml(XML), JSON, f'<a:b> <{RDFS.label}> "Cash" .'])
@pytest.mark.parametrize("name", ["in.owl", "in.ttl", "in.txt", "in"])
def test_the_syntax_is_told_by_content(write, text, name):
    assert scripted_translator().translate_file(write(name, text)).translated == 1


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_a_compressed_input_gives_a_compressed_output(write, suffix, module):
    path = write("in.ttl" + suffix, module.compress(TURTLE.encode()))
    [output] = scripted_translator().translate_file(path).files
    assert output.name == "in.de.ttl" + suffix
    assert '"Cashung"@de' in module.decompress(output.read_bytes()).decode()
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged or cut off"):
        scripted_translator().translate_file(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.rdf", b" \n", "the file is empty"),
        ("in.rdf", b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        ("in.ttl", "# ä\n#".encode() + b"\xff", r"in\.ttl:2:2: byte 0xFF is not valid UTF-8"),
        ("in.owl", b"Prefix(:=<http://a/>)", "OWL functional syntax error"),
        ("in.xml", b"<?xml version='1.0'?><html/>", "the root element html"),
        ("in.pdf", b"words", "the format is none of"),
    ],
)
def test_a_file_of_another_kind_is_explained(write, name, content, message):
    with pytest.raises(InputError, match=message):
        scripted_translator().translate_file(write(name, content))


AWKWARD = [
    '"',
    "'",
    '"""',
    "\\",
    "&",
    "<",
    "]]>",
    "\n",
    "\r",
    "\t",
    "#",
    ";",
    ".",
    ",",
    " ",
    "ä",
    "😀",
]
texts = st.lists(st.sampled_from([*AWKWARD, "a", "b"]), max_size=5).map(lambda x: "x" + "".join(x))
nodes = st.sampled_from(
    [*map(rdflib.BNode, "abc"), *map(rdflib.URIRef, ["http://e/a", "http://e/b"])]
)
literals = st.builds(rdflib.Literal, texts, lang=st.sampled_from([None, "en", "de", "de", "fr"]))
triples = st.one_of(
    st.tuples(nodes, st.sampled_from([RDFS.label, SKOS.altLabel, RDFS.comment]), literals),
    st.tuples(nodes, st.just(SKOS.broader), nodes),
)


@pytest.mark.parametrize("suffix", SYNTAXES)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(statements=st.lists(triples, min_size=1, max_size=12), text=texts, removes=st.booleans())
def test_the_output_is_the_input_graph_with_the_changes(write, suffix, statements, text, removes):
    graph = rdflib.Graph()
    for statement in statements:
        graph.add(statement)
    path = write("in" + suffix, graph.serialize(format=SYNTAXES[suffix], auto_compact=removes))
    expected = file_graph(path)
    document = open_document(path, Reading(), Destination())
    labels = document.ontology.labels
    sources = {(x.subject, x.property): x for x in labels if x.language in ("", "en")}
    changes = [Change(source, f"new {text}") for source in sources.values()]
    for old in labels:
        if old.language == "de" and (source := sources.get((old.subject, old.property))):
            changes.append(Change(source, None if removes else f"{old.text} {text}!", old))

    for subject, predicate, value in list(expected):
        if predicate in (RDFS.label, SKOS.altLabel) and value.language in (None, "en"):
            for old in [o for o in expected.objects(subject, predicate) if o.language == "de"]:
                if not old.startswith("new ") and not old.endswith("!"):
                    expected.remove((subject, predicate, old))
                    if not removes:
                        expected.add((subject, predicate, rdflib.Literal(f"{old} {text}!", "de")))
            expected.add((subject, predicate, rdflib.Literal(f"new {text}", "de")))
    output = write("out" + suffix, document.render(changes)[document.output])
    assert isomorphic(file_graph(output), expected)
