"""The OBO format, with fastobo as the second reader."""

import random

import fastobo
import pytest

from ontotrans import InputError, OutputError
from ontotrans.ontology.document import Reading
from ontotrans.ontology.opening import read_as_given
from tests.ontology.graphs import added_lines
from tests.ontology.test_fuzzing import NEW, ROUNDS, damaged, edited, rewritten, text_from
from tests.ontology.test_hierarchy import context_of
from tests.scripted import scripted_translator

OBO = "http://purl.obolibrary.org/obo/"
SCRIPT = {"Cap": "Hut", "Pileus": "Pileus", "A lid.": "Ein Deckel."}
HEADER = "format-version: 1.2\nontology: ex\n"
CAP = """
[Term]
id: EX:1 ! the first
name: cap {source="a!b"} ! a comment
def: "A lid." [EX:me]
synonym: "pileus" EXACT []
xref: OTHER:1
is_a: EX:2
"""


def translate(path, **options):
    options.setdefault("properties", "hasExactSynonym")
    return scripted_translator(SCRIPT).translate_file(path, **options)


def labels_of(path):
    return [(x.text, x.language) for x in read_as_given(path, Reading()).labels]


def synonyms(path):
    """As fastobo reads them: the term, the type and the text."""
    return sorted(
        (str(frame.id), str(clause.synonym.type), clause.synonym.desc)
        for frame in fastobo.load(str(path), threads=1)
        for clause in frame
        if clause.raw_tag() == "synonym"
    )


def test_translations_are_typed_synonyms_and_property_values(write):
    summary = translate(write("a.obo", HEADER + CAP), definitions=True)
    [output] = summary.files
    assert added_lines(HEADER + CAP, output.read_text()) == [
        'synonymtypedef: name_in_de "name in German"\n',
        'synonymtypedef: synonym_in_de "synonym in German"\n',
        'synonym: "Hut" EXACT name_in_de []\n',
        'synonym: "Pileus" EXACT synonym_in_de []\n',
        'property_value: def_in_de "Ein Deckel." xsd:string\n',
    ]
    assert ("EX:1", "name_in_de", "Hut") in synonyms(output)
    assert "OBO has no language tags" in summary.notices[0]
    assert not read_as_given(output, Reading()).notices


def test_a_rerun_finds_its_labels_and_another_language_does_not_translate_them(write):
    [output] = translate(write("a.obo", HEADER + CAP), definitions=True).files
    before = output.read_text()
    assert translate(output, in_place=True, definitions=True).kept == 3
    assert output.read_text() == before
    swiss = scripted_translator(target="fr-CH")
    for _ in range(2):
        summary = swiss.translate_file(output, in_place=True, properties="hasExactSynonym")
    assert (summary.found, summary.kept) == (2, 2)
    assert len(synonyms(output)) == 5


def test_any_property_value_can_be_translated(write):
    path = write("a.obo", f'{HEADER}{CAP}property_value: IAO:0000111 "cap" xsd:string\n')
    for _ in range(2):
        translate(path, in_place=True, properties="IAO:0000111")
    assert path.read_text().count('property_value: IAO_0000111_in_de "Hut" xsd:string\n') == 1


@pytest.mark.parametrize(
    ("header", "clause", "expected"),
    [
        ('synonymtypedef: Spanish "Spanish synonym" EXACT', 'synonym: "x" EXACT Spanish []', "es"),
        ('synonymtypedef: OMO:1 "latin term"', 'synonym: "x" EXACT OMO:1 []', "la"),
        ('synonymtypedef: OMO:1 "UK spelling"', 'synonym: "x" EXACT OMO:1 []', ""),
        ("", 'synonym: "x" EXACT [] {source="a", language="de"}', "de"),
        ("", 'exact_synonym: "x" []', ""),
    ],
)
def test_a_synonyms_type_may_tell_its_language(write, header, clause, expected):
    path = write("a.obo", f"{HEADER}{header}\n[Term]\nid: EX:1\nname: cap\n{clause}\n")
    inventory = read_as_given(path, Reading()).inventory
    assert [tag for name, tag in inventory if name.endswith("ExactSynonym")] == [expected]


def test_ids_parents_and_obsolete_terms_are_those_of_the_owl_form(write):
    path = write(
        "a.obo",
        f"{HEADER}idspace: MY http://example.org/\n{CAP}relationship: part_of MY:3\n"
        "[Term]\nid: EX:2\nname: organ\nis_obsolete: true\n[Term]\nid: MY:3\nname: fruitbody\n"
        "[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\n[Typedef]\nid: near\nname: near",
    )
    ontology = read_as_given(path, Reading())
    subjects = [f"{OBO}{x}" for x in ("EX_1", "EX_2", "BFO_0000050", "ex#near")]
    assert {label.subject for label in ontology.labels} == {*subjects, "http://example.org/3"}
    assert ontology.deprecated == {f"{OBO}EX_2"}
    context = context_of(path, f"{OBO}EX_1")
    assert (context.parents, context.definition) == (("organ", "fruitbody"), "A lid.")


@pytest.mark.parametrize(
    ("name", "text"),
    [(r"a\: b\Wc \! \{d\}", "a: b c ! {d}"), ("{a}-b ! c", "{a}-b"), ("a \\\nb", "a b")],
)
def test_a_name_is_unescaped(write, name, text):
    assert labels_of(write("a.obo", f"[Term]\nid: EX:1\nname: {name}\n")) == [(text, "")]


def test_a_file_without_a_header_gets_one(write):
    [output] = translate(write("a.txt", CAP.lstrip())).files
    assert ("EX:1", "name_in_de", "Hut") in synonyms(output)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Term]\nname: cap\n", r"a\.obo:3:1: OBO syntax error: this \[Term\] has no id"),
        ("[Term]\nid: EX:1\ncap\n", r"a\.obo:5:1: .*expected `tag: value`"),
        ('[Term]\nid: EX:1\ndef: "cap []\n', r"a\.obo:5:6: .*between quotation marks"),
    ],
)
def test_an_error_has_its_place(write, text, message):
    with pytest.raises(InputError, match=message):
        translate(write("a.obo", HEADER + text))


def test_an_encoding_that_cannot_hold_the_translation_is_refused(write):
    path = write("a.obo", (HEADER + CAP.replace("first", "café")).encode("cp1252"))
    with pytest.raises(OutputError, match="save it as UTF-8"):
        edited(path)


def obo_from(dice):
    """A file, and the synonyms that `edited` should leave in it."""

    def escaped(text, special):
        return "".join("\\n" if x == "\n" else "\\" * (x in special) + x for x in text)

    def end():
        return dice.choice(["", "", " ! a [b", ' {source="x"}', ' {a="!"} ! c'])

    header = ["format-version: 1.4", 'synonymtypedef: name_in_de "name in German"', "ontology: ex"]
    lines, expected = header[:1] + dice.sample(header[1:], dice.randrange(3)), []
    for number in range(dice.randint(1, 4)):
        # fastobo cannot read a string that ends in a backslash.
        name, old = f"{text_from(dice)}z", f"{text_from(dice)}z"
        clauses = ["name: " + escaped(name, '\\"!{'), "xref: A:1", 'def: "a ! b" [A:1]']
        expected.append((f"EX:{number}", "name_in_de", NEW + name))
        if dice.random() < 0.6:
            clauses.append('synonym: "' + escaped(old, '\\"') + '" EXACT name_in_de [A:1]')
            expected += [(f"EX:{number}", "name_in_de", new)] if (new := rewritten(old)) else []
        lines += ["", dice.choice(["[Term]", "[Typedef]"]), f"id: EX:{number}"]
        lines += [clause + end() for clause in dice.sample(clauses, len(clauses))]
    newline = dice.choice(["\n", "\r\n"])
    return newline.join(lines) + newline, sorted(expected)


def test_in_any_layout_fastobo_finds_the_changes_and_nothing_else(write):
    def other_clauses(path):
        frames = fastobo.load(str(path), threads=1)
        return [str(x) for frame in frames for x in frame if x.raw_tag() != "synonym"]

    for seed in range(60 * ROUNDS):
        text, expected = obo_from(random.Random(seed))
        output = write("out.obo", *edited(path := write("in.obo", text)).values())
        assert (synonyms(output), other_clauses(output)) == (expected, other_clauses(path)), seed


def test_a_damaged_file_is_done_or_refused_by_name(write):
    outcomes = set()
    for seed in range(200 * ROUNDS):
        dice = random.Random(seed)
        path = write("in.obo", damaged(dice, obo_from(dice)[0]))
        try:
            outcomes.add(len(edited(path)))
        except InputError as error:
            assert str(error).startswith(str(path)), seed
            outcomes.add("refused")
    assert outcomes == {1, "refused"}
