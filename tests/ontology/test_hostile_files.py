"""Files past a limit, and files that point at things that are none of their business."""

import json
import os
import select
import socket
import subprocess
import sys
import zipfile

import pytest

from ontotrans import InputError, OutputError
from tests.ontology.graphs import HEAD, PREFIXES, rdf_xml
from tests.ontology.taxonomies import arc, labelled, link, linkbase, locator, resource, schema
from tests.scripted import scripted_translator

LABEL = PREFIXES["rdfs"] + "label"
CASH = 'ex:a rdfs:label "Cash" .\n'
CLASS = '<owl:Class rdf:about="a"><rdfs:label>{}</rdfs:label></owl:Class>'
MANY = 100_000

# A crash or a hang must not take the tests with it, so one child opens all the files.
CAPPED = """
import json, resource, sys
from pathlib import Path
from ontotrans.errors import OntotransError
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.opening import open_document

resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        document = open_document(Path(path), Reading(), Destination())
        document.render([Change(label, "Neu") for label in document.ontology.labels])
        answer = f"{len(document.ontology.labels)} label(s) added"
    except OntotransError as error:
        answer = str(error)
    print(json.dumps([Path(path).name, answer]), flush=True)
"""


def nested(start, middle, end, depth=MANY):
    return start * depth + middle + end * depth


def laughs(root):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE {root} [<!ENTITY e0 "ha">{levels}]>'


def json_ld(**entries):
    return json.dumps({"@id": "a", LABEL: "Cash", **entries})


def turtle(value):
    return f"{HEAD}{CASH}ex:a ex:p {value} ."


DEEP, ONE = "nested deeper than the limit of 256", "1 label(s) added"
XML_STEP = '<ex:p rdf:parseType="Resource">', "</ex:p>"
CASES = {
    "brackets.ttl": (lambda: turtle(nested("[ ex:p ", "1", "]")), f":9: it is {DEEP}"),
    "lists.ttl": (lambda: turtle(nested("(", "", ")")), DEEP),
    "terms.ttl": (lambda: turtle(nested("<<( <a> <b> ", "1", ")>>")), DEEP),
    "deepest.ttl": (lambda: turtle(nested("<<( <a> <b> ", "1", ")>>", 256)), ONE),
    "quoted.ttl": (lambda: turtle(f'"{"[" * 999}", <{"(" * 999}> #{"[" * 999}\n'), ONE),
    "unclosed.ttl": (lambda: turtle("[], " * 999 + '"' + '\\"' * MANY), "syntax error"),
    "blank.ttl": (lambda: " " * 10_000_000 + HEAD + CASH, ONE),
    "long.ttl": (lambda: turtle(f'1 ; rdfs:label "{"a" * 32_768}"'), "for a label is 32,767"),
    "huge.ttl": (lambda: turtle(f'"{"a" * 17_000_000}"'), "limit of 16 MiB"),
    "twins.ttl": (
        lambda: HEAD + '[] xl:prefLabel [ xl:literalForm "Cash" ] .\n' * 500,
        "500 label(s) added",
    ),
    "arrays.jsonld": (lambda: '{"a:p":\n' + nested("[", "", "]") + "}", f"2: it is {DEEP}"),
    "deepest.jsonld": (lambda: nested('{"a:p":', json_ld(), "}", 250), ONE),
    "digits.jsonld": (lambda: json_ld()[:-1] + f', "a:p": {"1" * 5000}}}', ONE),
    "huge.jsonld": (lambda: json_ld(**{"a:p": "a" * 17_000_000}), "limit of 16 MiB"),
    "terms.jsonld": (
        lambda: json_ld(**{"@context": {f"t{n}": f"t{n + 1}:x" for n in range(MANY)}}),
        DEEP,
    ),
    "cycle.jsonld": (
        lambda: json_ld(**{"@context": {f"t{n}": f"t{(n + 1) % MANY}" for n in range(MANY)}}),
        "is defined by means of itself",
    ),
    "elements.rdf": (lambda: rdf_xml(f"<ex:C>{nested(XML_STEP[0], '', XML_STEP[1])}</ex:C>"), DEEP),
    "laughs.rdf": (lambda: rdf_xml(CLASS.format("&e9;"), prolog=laughs("rdf:RDF")), "entities"),
    "repeats.rdf": (
        lambda: rdf_xml(
            (CLASS.format("&e;") + "\n") * 20_000,
            prolog=f'<!DOCTYPE rdf:RDF [<!ENTITY e "{"a" * 20_000}">]>',
        ),
        "entities expand past the limit",
    ),
    "laughs.owx": (
        lambda: f'{laughs("Ontology")}<Ontology xmlns="{PREFIXES["owl"]}">&e9;</Ontology>',
        "entities",
    ),
    "arcs.xml": (
        lambda: linkbase(link(*[locator("Cash", "c"), resource("Cash", "l"), arc("c", "l")] * 999)),
        "997,002,999 relationships, past the limit",
    ),
    "long.xml": (lambda: linkbase(labelled("Cash", resource("a" * 32_768, "l"))), "for a label"),
    "address.xsd": (lambda: schema("http://[x/a.xml"), "'http://[x/a.xml' is no valid address"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    pytest.importorskip("resource", reason="this system has no caps on memory and time")
    folder = tmp_path_factory.mktemp("hostile")
    for name, (content, _) in CASES.items():
        (folder / name).write_text(content())
    command = [sys.executable, "-c", CAPPED, *(str(folder / name) for name in CASES)]
    child = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (child.returncode, child.stderr) == (0, ""), child.stdout
    return dict(map(json.loads, child.stdout.splitlines()))


@pytest.mark.parametrize("name", CASES)
def test_under_caps_a_file_is_done_or_refused_with_the_limit(answers, name):
    assert CASES[name][1] in answers[name]


@pytest.fixture
def url():
    """Of a server that must never be called."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/a"
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize("is_remote", [False, True])
def test_no_reference_is_followed(write, url, is_remote):
    def outcome(name, text):
        try:
            summary = scripted_translator().translate_file(write(f"in/{name}", text))
        except InputError as error:
            return error.cause
        return "".join(file.read_text() for file in summary.files)

    def secret(name, content):
        return url if is_remote else write(name, content).as_uri()

    dtd = secret("a.dtd", '<!ENTITY x "Secret">')
    for declaration in (
        f'SYSTEM "{dtd}"',
        f'[<!ENTITY % p SYSTEM "{dtd}"> %p;]',
        f'[<!ENTITY x SYSTEM "{secret("a.txt", "Secret")}">]',
    ):
        text = rdf_xml(CLASS.format("&x;"), prolog=f"<!DOCTYPE rdf:RDF {declaration}>")
        assert "external entities are never loaded" in outcome("a.rdf", text)
    context = secret("a.json", json.dumps({"@context": {"name": LABEL}}))
    for written in (context, {"@import": context}, {"a:p": {"@id": "a:p", "@context": context}}):
        text = json.dumps({"@context": written, "a:p": {"name": "Cash"}})
        assert "nothing is fetched" in outcome("a.jsonld", text)
    imported = secret("a.ttl", HEAD + 'ex:b rdfs:label "Secret" .')
    assert "Secret" not in outcome("a.ttl", f"{HEAD}{CASH}<> owl:imports <{imported}> .")
    labels = secret("a.xml", linkbase(labelled("Cash", resource("Secret", "l"))))
    assert "Secret" not in outcome("t.xsd", schema(labels))


@pytest.fixture
def secret(write):
    text = linkbase(labelled("Cash", resource("Secret", "l")), schema_href="../tax/t.xsd")
    return write("private/en.xml", text)


@pytest.mark.parametrize("given", ["tax", "tax/t.xsd"])
@pytest.mark.parametrize("way", ["relative", "absolute", "file link", "folder link", "base"])
def test_a_taxonomy_cannot_reach_out_of_its_folder(write, tmp_path, secret, way, given):
    href = {"relative": "../private/en.xml", "absolute": secret, "folder link": "up/en.xml"}
    text = schema(href.get(way, "en.xml"))
    if way == "base":
        text = text.replace("<xs:appinfo>", '<xs:appinfo xml:base="../private/">')
    write("tax/t.xsd", text)
    if way == "file link":
        (tmp_path / "tax/en.xml").symlink_to(secret)
    if way == "folder link":
        (tmp_path / "tax/up").symlink_to(secret.parent)
    summary = scripted_translator().translate_file(tmp_path / given)
    assert not any("Secret" in file.read_text() for file in summary.files)
    assert "1 file(s) lie outside the taxonomy's folder" in summary.notices[0]


def test_the_working_folder_counts_as_the_taxonomys_unless_it_is_home(
    write, tmp_path, secret, monkeypatch
):
    entry = write("tax/t.xsd", schema("../private/en.xml"))
    monkeypatch.chdir(tmp_path)
    assert scripted_translator().translate_file(entry, tmp_path / "a").translated == 2
    monkeypatch.setenv("HOME", str(tmp_path))
    assert scripted_translator().translate_file(entry, tmp_path / "b").translated == 1


@pytest.mark.parametrize(
    ("given", "planted"),
    [
        ("tax/a.ttl", "tax/a.de.ttl"),
        ("tax/t.xsd", "tax/t.de.xsd"),
        ("tax/t.xsd", "tax/t-labels.de.xml"),
        ("tax", "tax.de"),
    ],
)
def test_nothing_is_written_through_a_link_beside_the_input(write, tmp_path, given, planted):
    write("tax/a.ttl", HEAD + CASH)
    write("tax/t.xsd", schema())
    (tmp_path / planted).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OutputError, match="is a symbolic link"):
        scripted_translator().translate_file(tmp_path / given)
    assert not (tmp_path / "elsewhere").exists()


def test_a_package_stays_inside_itself_and_inside_its_output(tmp_path, secret):
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        archive.writestr("tax/t.xsd", schema(secret, "../../private/en.xml"))
    assert scripted_translator().translate_file(tmp_path / "p.zip").translated == 1
    (tmp_path / "out").mkdir()
    (tmp_path / "out/tax").symlink_to(secret.parent)
    with pytest.raises(OutputError, match="leads out of"):
        scripted_translator().translate_file(tmp_path / "p.zip", tmp_path / "out")
    assert list(secret.parent.iterdir()) == [secret]


def test_a_pipe_among_the_files_is_not_waited_for(write, tmp_path):
    entry = write("tax/t.xsd", schema("en.xml"))
    os.mkfifo(tmp_path / "tax/en.xml")
    assert "not here" in scripted_translator().translate_file(entry.parent).notices[0]
