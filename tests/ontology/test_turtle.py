import pytest

from ontotrans import InputError, OutputError
from ontotrans.ontology.rdf.turtle import Turtle
from tests.ontology.graphs import HEAD, added_lines
from tests.scripted import scripted_translator

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"


@pytest.fixture
def translated(write):
    def translated(body, **options):
        path = write("in.ttl", HEAD + body)
        summary = scripted_translator({"Cash": "Kasse"}).translate_file(path, **options)
        return summary.files[0].read_bytes().decode().removeprefix(HEAD)

    return translated


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (
            'ex:a a ex:C ;\n  rdfs:label "Cash"@en ; # note\n  ex:n 1 .\n',
            '  rdfs:label "Kasse"@de ;\n',
        ),
        ('ex:a a ex:C ;\n\trdfs:label "Cash"@en .\n', '\trdfs:label "Kasse"@de ;\n'),
        ('ex:a rdfs:label "Cash",\n    "Kas"@nl;\n  ex:n 1.\n', '  rdfs:label "Kasse"@de;\n'),
        ("ex:a rdfs:label 'Cash' . # a . in \"it\"\n", 'ex:a rdfs:label "Kasse"@de .\n'),
        (f'<a> {LABEL} """Cash"""^^xsd:string .\n', f'<a> {LABEL} "Kasse"@de .\n'),
        ('_:x rdfs:label "C\\u0061sh".\n', '_:x rdfs:label "Kasse"@de .\n'),
        ('ex:a ex:p [\n  rdfs:label "Cash"\n] .\n', '  rdfs:label "Kasse"@de ;\n'),
        (
            "PREFIX r: <http://www.w3.org/2000/01/rdf-schema#>\n"
            'BASE <http://b/>\n<a> r:label "Cash" .\n',
            '<a> r:label "Kasse"@de .\n',
        ),
        (
            'ex:a.b\\#c ex:list ("Cash" [ ex:n .5 ] 1.5e3) ; rdfs:label "Cash" .\n',
            'ex:a.b\\#c rdfs:label "Kasse"@de .\n',
        ),
        ('ex:b ex:n 1._:a rdfs:label "Cash" .\n', '_:a rdfs:label "Kasse"@de .\n'),
        (
            '<< [] a "Cash" >> a 1 . <a> rdfs:label "Cash" .\n',
            '<a> rdfs:label "Kasse"@de .\n',
        ),
        ('VERSION "1.2"\n<a> rdfs:label "Cash" .\n', '<a> rdfs:label "Kasse"@de .\n'),
        ('ex:a rdfs:label "Cash" {| ex:by "me" |} .\n', 'ex:a rdfs:label "Kasse"@de .\n'),
        (
            '<http://example.org/a|b> rdfs:label "Cash" .\n',
            '<http://example.org/a|b> rdfs:label "Kasse"@de .\n',
        ),
    ],
)
def test_a_label_is_one_added_line(translated, body, line):
    assert added_lines(body, translated(body)) == [line]


def test_a_blank_node_on_one_line_gains_the_label_inside(translated):
    expected = '[ rdfs:label "Cash" ; rdfs:label "Kasse"@de ] ex:n 1 .'
    assert translated('[ rdfs:label "Cash" ] ex:n 1 .') == expected


def test_literals_that_libraries_rewrite_are_untouched(translated):
    body = '''@base <http://example.org/b/> .
<a> ex:n "01"^^xsd:integer, +1.0E0, "2020-01-01T00:00:00+00:00"^^xsd:dateTime ;
    ex:text """two "quoted"
lines""" ;
    rdfs:label "Cash"@EN .
'''
    assert added_lines(body, translated(body)) == ['    rdfs:label "Kasse"@de ;\n']


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            'ex:a rdfs:label "Cash",\n  "A"@de,\n  "B"@de ; # c\n  ex:n 1 .\n',
            'ex:a rdfs:label "Cash",\n  "Kasse"@de ; # c\n  ex:n 1 .\n',
        ),
        (
            'ex:a rdfs:label "Cash" .\nex:a rdfs:label "A"@de .\nex:a rdfs:label "B"@de .\n',
            'ex:a rdfs:label "Cash" .\nex:a rdfs:label "Kasse"@de .\n',
        ),
        (
            'ex:a rdfs:label "Kasse"@de ;\n  rdfs:label "B"@de ;\n  rdfs:label "Cash" .\n',
            'ex:a rdfs:label "Kasse"@de ;\n  rdfs:label "Cash" .\n',
        ),
        (
            'ex:a rdfs:label "Cash", "A"@de .\nex:a rdfs:label "A"@de .\n',
            'ex:a rdfs:label "Cash", "Kasse"@de .\nex:a rdfs:label "Kasse"@de .\n',
        ),
    ],
)
def test_replacing_touches_only_the_old_labels(translated, body, expected):
    assert translated(body, retranslate=True) == expected


def test_a_syntax_error_names_file_line_and_column(write):
    with pytest.raises(InputError, match=r"in\.ttl:9:17: Turtle syntax error"):
        scripted_translator().translate_file(write("in.ttl", HEAD + "\nex:a rdfs:label Cash ."))


def test_an_iri_that_is_not_closed_swallows_no_label(write):
    body = 'ex:a ex:p <b .\nex:c rdfs:label "Tax" ; ex:p <d> .\nex:a rdfs:label "Cash" .'
    with pytest.raises(InputError, match=r"in\.ttl:8:11: .* no closing >"):
        scripted_translator().translate_file(write("in.ttl", HEAD + body))


def test_n3_beyond_turtle_is_refused_with_its_place(write):
    with pytest.raises(InputError, match=r"in\.n3:8:1: "):
        scripted_translator().translate_file(write("in.n3", HEAD + "{ ?x a ex:C } => { } ."))


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("ex:n 1", "ex:n 2"),
        lambda text: text.replace("@de", "@fr"),
        lambda text: text + "ex:extra ex:n 1 .",
        lambda text: text + "broken",
    ],
)
def test_a_writer_that_changes_anything_else_is_caught(write, tmp_path, monkeypatch, damage):
    splice = Turtle.splice
    monkeypatch.setattr(Turtle, "splice", lambda *arguments: [damage("".join(splice(*arguments)))])
    path = write("in.ttl", HEAD + 'ex:a rdfs:label "Cash" ; ex:p [ ex:n 1 ] .')
    with pytest.raises(OutputError, match="nothing was written"):
        scripted_translator().translate_file(path)
    assert list(tmp_path.iterdir()) == [path]
