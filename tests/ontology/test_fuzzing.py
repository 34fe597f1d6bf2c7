"""Seeded files in unusual layouts, whole and damaged. `FUZZ_ROUNDS=50` tries 50 times as many."""

import json
import os
import random
import re
from xml.sax.saxutils import escape, quoteattr

import pyhornedowl
import pytest
import rdflib
from lxml import etree
from rdflib.compare import isomorphic

from ontotrans import InputError, OutputError
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.opening import open_document
from ontotrans.ontology.rdf import blocks, turtle_batches, xml_batches
from tests.ontology import taxonomies
from tests.ontology.graphs import HEAD, PREFIXES, file_graph, rdf_xml

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
EX, XL = rdflib.Namespace(PREFIXES["ex"]), rdflib.Namespace(PREFIXES["xl"])
AWKWARD = ['"', "'", '"""', "\\", "&", "<", "]]>", "\n", "#", " ; ", ". ", ",", "[", "ä", "😀", "a"]
NEW = 'neu "<&\\\n😀 '


def text_from(dice):
    return "x" + "".join(dice.choices(AWKWARD, k=dice.randrange(3)))


def node_from(dice, names, depth=0):
    """A name or None, and (property, values). A value is a node, or a text and its language."""

    def literals(*languages):
        return [(text_from(dice), dice.choice(languages)) for _ in range(dice.randint(1, 3))]

    def label_resource():
        return dice.choice([None, next(names)]), [("xl:literalForm", literals("en")[:1])]

    pairs = [
        ("rdfs:label", literals("en", "de", "")),
        ("skos:altLabel", literals("en", "de", "fr")),
        ("ex:note", literals("en", "")),
        ("xl:prefLabel", [label_resource()]),
    ]
    pairs += [("ex:part", [node_from(dice, names, depth + 1)])] if depth < 2 else []
    return dice.choice([None, next(names), next(names)]), dice.sample(pairs, dice.randint(1, 3))


def is_node(value):
    return isinstance(value[1], list)


def flattened(nodes):
    queue = [(name or f"_:top{n}", pairs) for n, (name, pairs) in enumerate(nodes)]
    for subject, pairs in queue:
        for predicate, values in pairs:
            for value in values:
                if is_node(value):
                    queue.append((value[0] or f"_:b{len(queue)}", value[1]))
                yield subject, predicate, queue[-1][0] if is_node(value) else value


def iri(name):
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


def turtle(dice, nodes, has_graphs=False):
    def gap():
        return dice.choice([" ", " ", "\n", "\n  ", "\r\n\t", " # a ; \"b' . [\n"])

    def joined(separator, parts):
        return (
            "".join(x + dice.choice(["", gap()]) + separator + gap() for x in parts[:-1])
            + parts[-1]
        )

    def term(value):
        if not is_node(value):
            quote = dice.choice(['"', "'", '"""', "'''"])
            text = re.sub(rf"[\\{quote[0]}]", r"\\\g<0>", value[0])
            text = text if len(quote) == 3 else text.replace("\n", "\\n").replace("x", "\\u0078")
            return f"{quote}{text}{quote}" + (value[1] and f"@{value[1]}")
        if value[0] is None:
            return f"[{gap()}{body(value[1])}{gap()}]"
        nodes.append(value)
        return dice.choice([value[0], f"<{iri(value[0])}>"])

    def body(pairs):
        verbs = [name + gap() + joined(",", list(map(term, its))) for name, its in pairs]
        verbs += dice.choice([[], [], ['ex:n (1.5 "x" [ ex:n .5 ]), ex:a.b\\#c, 1']])
        return joined(";", verbs) + dice.choice(["", " ;", " ;;"])

    text = HEAD
    for name, pairs in nodes:
        statement = f"{name or '[]'}{gap()}{body(pairs)}"
        statement = dice.choice([statement] if name else [statement, f"[{statement[2:]} ]"])
        stopless = statement + gap()
        statement = f"{stopless}.{gap()}"
        if has_graphs:
            start = dice.choice(["ex:g", f"<{iri('ex:g')}>", f"GRAPH{gap()}ex:g", "graph ex:g"])
            inside = dice.choice([statement, stopless, f"ex:n ex:n 1 .{gap()}{statement}"])
            statement = f"{start}{gap()}{{{gap()}{inside}}}{gap()}"
        text += statement + dice.choice(["", "", "PREFIX p: <p.>\n"])
    return text


def trig(dice, nodes):
    return turtle(dice, nodes, has_graphs=True)


def ntriples(dice, nodes, graph=""):
    def term(value):
        if isinstance(value, str):
            return value if value.startswith("_:") else f"<{iri(value)}>"
        return json.dumps(value[0], ensure_ascii=False) + (value[1] and f"@{value[1]}")

    ends = [" .\n", " .\r\n", ' . # a . "\n', " .\n\n"]
    lines = [" ".join(map(term, triple)) + graph + dice.choice(ends) for triple in flattened(nodes)]
    return "".join(dice.sample(lines + lines[:1], len(lines) + 1))


def nquads(dice, nodes):
    return ntriples(dice, nodes, f" <{iri('ex:g')}>")


def named_graph(path):
    """All that the file says, which must be said in `ex:g`."""
    syntax = {".trig": "trig", ".nq": "nquads"}[path.suffix]
    dataset = rdflib.Dataset()
    dataset.parse(data=path.read_bytes(), format=syntax, publicID=PREFIXES["ex"])
    assert {graph for *_, graph in dataset.quads()} <= {EX.g}
    return dataset.graph(EX.g)


def xml_gap(dice):
    return dice.choice(["", "\n", "\n", "\r\n", "\n  ", "<!-- \n<a> -->\n", "<?pi <b>?>"])


def xml_text(dice, text):
    return dice.choice([escape(text), escape(text) if "]" in text else f"<![CDATA[{text}]]>"])


def rdfxml(dice, nodes):
    def value_of(name, value):
        if not is_node(value):
            language = value[1] and f' xml:lang="{value[1]}"'
            return f"<{name}{language}>{xml_text(dice, value[0])}</{name} >"
        if value[0] is None and dice.random() < 0.5:
            return f'<{name} rdf:parseType="Resource">{body(value[1])}</{name}>'
        return f"<{name}>{xml_gap(dice)}{element(*value)}</{name}>"

    def body(pairs):
        return "".join(xml_gap(dice) + value_of(name, x) for name, its in pairs for x in its)

    def element(name, pairs):
        attributes = f" rdf:about='{iri(name)}'" if name else ""
        (first, [value, *others]), *rest = pairs
        if value[1] == "":
            attributes += f"\n {first}={quoteattr(value[0])}"
            pairs = [(first, others), *rest]
        tag, content = dice.choice(["rdf:Description", "ex:C"]), body(pairs)
        return f"<{tag}{attributes}" + (f">{content}{xml_gap(dice)}</{tag}>" if content else "/>")

    return rdf_xml("".join(element(*node) + xml_gap(dice) for node in nodes))


def json_ld(dice, nodes):
    def value_of(value):
        if is_node(value):
            return object_of(*value)
        if value[1]:
            return {"@value": value[0], "@language": value[1]}
        return dice.choice([value[0], {"@value": value[0]}])

    def entry(name, values):
        if name == "skos:altLabel" and dice.random() < 0.5:
            return "alt", {tag: [x for x, its in values if its == tag] for _, tag in values}
        written = list(map(value_of, values))
        shapes = [written, {"@set": written}] + (written if len(written) == 1 else [])
        return dice.choice([name, iri(name)]), dice.choice(shapes)

    def object_of(name, pairs):
        entries = [entry(*pair) for pair in pairs] + ([("@id", name)] if name else [])
        return dict(dice.sample(entries, len(entries)))

    context = PREFIXES | {"alt": {"@id": "skos:altLabel", "@container": "@language"}}
    document = {"@context": context, "@graph": [object_of(*node) for node in nodes]}
    return json.dumps(document, indent=dice.choice([None, 1, "\t"]), ensure_ascii=len(nodes) > 2)


def owl_xml(dice, nodes):
    def term(value):
        if not isinstance(value, str):
            language = value[1] and f' xml:lang="{value[1]}"'
            return f"<Literal{language}>{xml_text(dice, value[0])}</Literal>"
        if value.startswith("_:"):
            return f'<AnonymousIndividual nodeID="{value[2:]}"/>'
        return f"<IRI>{iri(value)}</IRI>"

    axioms = "".join(
        f'<AnnotationAssertion>{xml_gap(dice)}<AnnotationProperty IRI="{iri(predicate)}"/>'
        f"{term(subject)}{xml_gap(dice)}{term(value)}</AnnotationAssertion>{xml_gap(dice)}"
        for subject, predicate, value in flattened(nodes)
    )
    return f'<Ontology xmlns="{PREFIXES["owl"]}" xml:base="http://e/">{axioms}</Ontology>'


def owl_graph(path):
    """rdflib reads no OWL/XML. These files hold only assertions, each of which is one triple."""

    def term(element):
        if element.tag.endswith("Literal"):
            return rdflib.Literal(element.text, next(iter(element.values()), None))
        blank = element.get("nodeID")
        return rdflib.BNode(blank) if blank else rdflib.URIRef(element.get("IRI") or element.text)

    graph = rdflib.Graph()
    for axiom in etree.parse(
        path, etree.XMLParser(remove_comments=True, remove_pis=True)
    ).getroot():
        first, subject, *value = map(term, axiom)
        graph.add((subject, first, *value) if value else (subject, rdflib.RDF.type, first))
    return graph


def functional(dice, nodes):
    def gap():
        return dice.choice([" ", " ", "\n", "\r\n\t", ' # a ) " (\n'])

    def term(value):
        if isinstance(value, str):
            return value if value.startswith("_:") else dice.choice([value, f"<{iri(value)}>"])
        return '"' + re.sub(r'["\\]', r"\\\g<0>", value[0]) + '"' + (value[1] and f"@{value[1]}")

    notes = ["", "", 'Annotation(rdfs:label "no") ']
    axioms = "".join(
        f"AnnotationAssertion({dice.choice(notes)}{term(predicate)}{gap()}{term(subject)}{gap()}"
        f"{term(value)}){dice.choice(['', gap()])}"
        for subject, predicate, value in flattened(nodes)
    )
    prefixes = "".join(f"Prefix({name}:=<{its}>){gap()}" for name, its in PREFIXES.items())
    return f"{prefixes}Ontology(<http://e/>{gap()}{axioms})"


def functional_graph(path):
    """As py-horned-owl reads the assertions."""

    def term(node):
        kind = type(node).__name__
        if "Literal" in kind:
            return rdflib.Literal(node.literal, getattr(node, "lang", None))
        if kind == "IRI":
            return rdflib.URIRef(str(node))
        return rdflib.BNode(node.first) if kind == "AnonymousIndividual" else term(node.first)

    graph = rdflib.Graph()
    ontology = pyhornedowl.open_ontology_from_string(path.read_bytes().decode(), "ofn")
    for axiom in (found.component for found in ontology.get_axioms()):
        if hasattr(axiom, "ann"):
            graph.add((term(axiom.subject), term(axiom.ann.ap), term(axiom.ann.av)))
        else:
            graph.add((term(axiom.i), rdflib.RDF.type, term(axiom.ce)))
    return graph


WRITERS = {".ttl": turtle, ".nt": ntriples, ".rdf": rdfxml, ".jsonld": json_ld, ".owx": owl_xml}
WRITERS |= {".trig": trig, ".nq": nquads, ".ofn": functional}
READERS = {".owx": owl_graph, ".trig": named_graph, ".nq": named_graph, ".ofn": functional_graph}


def file_from(dice, suffix):
    names = (f"ex:n{number}" for number in range(10_000))
    return WRITERS[suffix](dice, [node_from(dice, names) for _ in range(dice.randint(1, 5))])


def edited(path, **destination):
    """Each English label gains a German one. An old German one is removed or rewritten."""
    document = open_document(path, Reading(), Destination(**destination))
    labels = document.ontology.labels
    changes = [Change(x, f"{NEW}{x.language}{x.text}") for x in labels if x.language in ("", "en")]
    changes += [Change(x, rewritten(x.text), x) for x in labels if x.language == "de"]
    return document.render(changes)


def rewritten(text):
    return None if len(text) % 2 else f"{text}!"


def with_edits(old):
    new = rdflib.Graph()
    for subject, predicate, value in old:
        is_label = predicate in (rdflib.RDFS.label, rdflib.SKOS.altLabel)
        if not is_label or value.language != "de":
            new.add((subject, predicate, value))
        elif text := rewritten(str(value)):
            new.add((subject, predicate, rdflib.Literal(text, "de")))
        if is_label and value.language in (None, "en"):
            german = rdflib.Literal(f"{NEW}{value.language or ''}{value}", "de")
            new.add((subject, predicate, german))
        if predicate == XL.prefLabel:
            is_blank = isinstance(value, rdflib.BNode)
            resource = rdflib.BNode() if is_blank else rdflib.URIRef(f"{value}-de")
            german = rdflib.Literal(f"{NEW}en{old.value(value, XL.literalForm)}", "de")
            new.add((subject, predicate, resource)).add((resource, rdflib.RDF.type, XL.Label))
            new.add((resource, XL.literalForm, german))
    return new


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that these files are cut in as many places as large ones."""
    monkeypatch.setattr(blocks, "_BLOCK_LENGTH", 61)
    monkeypatch.setattr(xml_batches, "BATCH_LENGTH", 450)
    monkeypatch.setattr(xml_batches, "_HEADS_PER_BATCH", 1)
    monkeypatch.setattr(turtle_batches, "BATCH_LENGTH", 100)


@pytest.mark.parametrize("suffix", WRITERS)
def test_in_any_layout_the_output_is_the_input_graph_with_the_changes(write, suffix):
    read = READERS.get(suffix, file_graph)
    for seed in range(40 * ROUNDS):
        path = write(f"in{seed}{suffix}", file_from(random.Random(seed), suffix))
        output = write("out" + suffix, *edited(path).values())
        assert isomorphic(read(output), with_edits(read(path))), path


def labels_added(path):
    document = open_document(path, Reading(), Destination())
    labels = [x for x in document.ontology.labels if x.property != str(XL.prefLabel)]
    return document.render([Change(x, f"{NEW}{n}") for n, x in enumerate(labels[::2])])


@pytest.mark.parametrize("suffix", [".ttl", ".nt", ".trig", ".nq"])
def test_turtle_in_batches_is_written_as_it_is_by_marks(write, monkeypatch, suffix):
    files = {f"in{n}{suffix}": file_from(random.Random(n), suffix) for n in range(40 * ROUNDS)}
    # Of mixed line ends, each batch would take its own first.
    paths = [write(name, re.sub(r"\r\n?|\n", "\r\n", text)) for name, text in files.items()]
    in_batches = list(map(labels_added, paths))
    monkeypatch.setattr("ontotrans.ontology.rdf.turtle.paired_literals", lambda *_: None)
    assert list(map(labels_added, paths)) == in_batches


@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("12", "ex:a ex:size 12 ."),
        ("true", "ex:a owl:deprecated true ."),
        ("1.2", 'VERSION "1.2"'),
        ("Cash", 'ex:a ex:says <<( ex:b rdfs:label "Cash" )>> .'),
        ("Cash", r'ex:a ex:note "C\u0061sh", """Cash"""^^ex:code .'),
    ],
)
def test_a_value_that_is_spelt_like_a_label_is_not_taken_for_it(write, text, before):
    source = f'{HEAD}{before}\nex:b rdfs:label "{text}" .\nex:c ex:note "{text}" .\n'
    [written] = labels_added(write("in.ttl", source)).values()
    assert written.decode().splitlines()[-2].startswith("ex:b rdfs:label ")
    assert written.decode().splitlines()[-2].endswith('0"@de .')


def test_rdf_xml_in_batches_is_written_as_it_is_whole(write, monkeypatch):
    body = '<ex:C rdf:about="{0}">\n  <rdfs:label>Cash {0}</rdfs:label>\n</ex:C>\n'
    text = rdf_xml("".join(map(body.format, range(200)))).replace("\n", "\r\n")
    text = re.sub(r'(?=<ex:C rdf:about="\d+0")', "<!--" + "\r\n<ex:C>" * 9 + " -->\r\n", text)
    assert len(list(xml_batches.batches(blocks.blocks_of(text), "in.rdf"))) > 3
    with pytest.raises(InputError, match=r"in\.rdf:603:\d+: XML syntax error"):
        edited(write("in.rdf", text.replace("Cash 150", "&")))
    in_batches = edited(path := write("in.rdf", text))
    monkeypatch.setattr(xml_batches, "BATCH_LENGTH", len(text))
    assert edited(path) == in_batches


DEBRIS = [*"\"'<>[](){}.,;:#\\&%@^ \n0", "<<", ">>", "{|", "|}", '"""', "<!--", "\ue0000\ue001"]
DEBRIS += [
    "\\ud800",
    "%00",
    "../",
    "//[",
    "_:",
    "null",
    "@graph",
    "@list",
    "@id",
    "@context",
    "@type",
]


def damaged(dice, text):
    for _ in range(dice.choice([1, 1, 2, 4])):
        words = list(re.finditer(r'"[^"\n]*"|[\w@:]+|\S', text))
        if not words:
            break
        start, end = dice.choice(words).span()
        inside = dice.randint(start, end)
        debris, other = dice.choice(DEBRIS), dice.choice(words)[0]
        text = dice.choice(
            [
                text[:start] + text[end:],
                text[:start] + other + text[end:],
                text[:start] + f'"{debris}"' + text[end:],
                text[:inside] + debris + text[inside:],
                text[:inside] + debris + text[inside + 1 :],
                text[:inside],
            ]
        )
    return text


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_is_done_or_refused_by_name(write, suffix):
    outcomes = set()
    for seed in range(200 * ROUNDS):
        dice = random.Random(seed)
        path = write("in" + suffix, damaged(dice, file_from(dice, suffix)))
        try:
            outcomes.add(len(edited(path)))
        except (InputError, OutputError) as error:
            assert str(error).startswith(str(path)), seed
            outcomes.add("refused")
    assert outcomes == {1, "refused"}


def taxonomy_from(dice):
    """Its files, and the German labels that `edited` should give it."""
    links, german = [], []
    for concept in taxonomies.CONCEPTS:
        resources = []
        for role in dice.sample(["label", "terseLabel", "totalLabel"], dice.randint(1, 3)):
            text, language = text_from(dice), dice.choice(["en", "en", "de", "fr"])
            resources.append(
                xml_gap(dice) + taxonomies.resource(xml_text(dice, text), "l", role, language)
            )
            new = {"en": f"{NEW}en{text}", "de": rewritten(text), "fr": None}[language]
            german += [(concept, role, new)] if new else []
        links.append(taxonomies.labelled(concept, *resources))
    links.append(taxonomies.labelled("Cash", taxonomies.resource("x", "l", "verboseLabel")))
    german.append(("Cash", "verboseLabel", f"{NEW}enx"))
    german.append((taxonomies.SHEET_ROLE, "label", f"{NEW}11 - Balance Sheet"))
    files = {
        "t.xsd": taxonomies.schema("links/lab.xml", "links/pre.xml"),
        "links/lab.xml": taxonomies.linkbase(*links),
        "links/pre.xml": taxonomies.presentation(),
    }
    return files, sorted(german)


@pytest.mark.parametrize(("attach", "entry"), [(False, "t.de.xsd"), (True, "t.xsd")])
def test_arelle_finds_the_changes_in_any_taxonomy(write, tmp_path, attach, entry):
    for seed in range(4 * ROUNDS):
        files, german = taxonomy_from(random.Random(seed))
        for name, text in files.items():
            write(f"{seed}/{name}", text)
        for path, data in edited(
            tmp_path / f"{seed}/t.xsd", attach=attach, in_place=attach
        ).items():
            write(path, data)
        assert taxonomies.arelle_view(tmp_path / f"{seed}/{entry}") == ([], german)


@pytest.mark.parametrize("attach", [False, True])
def test_a_damaged_taxonomy_or_earlier_output_is_done_or_refused(write, tmp_path, attach):
    files, _ = taxonomy_from(random.Random(0))
    entry, *_ = [write(name, text) for name, text in files.items()]
    files |= {path: data.decode() for path, data in edited(entry).items()}
    outcomes = set()
    for seed in range(200 * ROUNDS):
        dice = random.Random(seed)
        victim = dice.choice(list(files))
        for name, text in files.items():
            write(name, damaged(dice, text) if name == victim else text)
        try:
            document = open_document(entry, Reading(), Destination(None, attach, attach=attach))
            sources = [x for x in document.ontology.labels if x.language == "en"]
            written = document.render([Change(x, "Neu") for x in sources])
            outcomes.add(all(path.parent in (tmp_path, tmp_path / "links") for path in written))
        except (InputError, OutputError) as error:
            assert str(error).startswith(str(tmp_path)), seed
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
