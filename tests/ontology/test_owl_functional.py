"""OWL's functional syntax, with py-horned-owl as the second reader."""

import pyhornedowl
import pytest

from ontotrans import InputError
from tests.ontology.graphs import PREFIXES, added_lines
from tests.ontology.test_hierarchy import context_of
from tests.scripted import scripted_translator

HEAD = "".join(f"Prefix({prefix}:=<{iri}>)\n" for prefix, iri in PREFIXES.items())
SCRIPT = {"Cash": "Kasse", "Stocks": "Vorräte", "Assets": "Aktiva"}


def ontology(axioms):
    return f"# A comment (\n{HEAD}Ontology(<http://example.org/o>\n{axioms}\n)\n"


def axioms_of(path):
    return set(pyhornedowl.open_ontology_from_string(path.read_text(), "ofn").get_components())


@pytest.mark.parametrize(
    ("axioms", "added"),
    [
        ('AnnotationAssertion(rdfs:label ex:a "Cash")', "AnnotationAssertion(rdfs:label ex:a"),
        (
            'AnnotationAssertion(Annotation(ex:by "me") skos:prefLabel\n ex:a "Cash"@en) # )',
            "AnnotationAssertion(skos:prefLabel ex:a",
        ),
        ('Annotation(rdfs:label "Cash"^^xsd:string)', "Annotation(rdfs:label"),
        (
            'HasKey(ex:a () (ex:k))\nAnnotationAssertion(rdfs:label _:x "Cash")',
            "AnnotationAssertion(rdfs:label _:x",
        ),
        ("Declaration(Class(ex:Cash))", "AnnotationAssertion(rdfs:label ex:Cash"),
    ],
)
def test_a_label_is_an_axiom_on_a_line_of_its_own(write, axioms, added):
    path = write("a.owl", ontology(axioms))
    [output] = scripted_translator(SCRIPT).translate_file(path, labels_from_names=True).files
    assert added_lines(path.read_text(), output.read_text()) == [f'{added} "Kasse"@de)\n']
    assert len(axioms_of(output) - axioms_of(path)) == 1


def test_subclass_axioms_are_the_hierarchy(write):
    labels = (
        'AnnotationAssertion(rdfs:label ex:a "Cash")AnnotationAssertion(rdfs:label ex:b "Assets")'
    )
    links = "SubClassOf(ex:a ex:b) SubClassOf(ex:a ObjectMinCardinality(1 ex:p))"
    path = write("a.ofn", ontology(labels + links))
    assert context_of(path, PREFIXES["ex"] + "a").parents == ("Assets",)


@pytest.mark.parametrize(
    ("axioms", "message"),
    [
        ('AnnotationAssertion(rdfs:label ex:a "Cash)', r":10:37: .*this \" has no partner"),
        ('AnnotationAssertion(rdfs:label no:a "Cash")', ":10:32: .*prefix no: is not declared"),
        ('AnnotationAssertion(rdfs:label "Cash")', ":10:1: .*needs a property, a subject"),
        ("Declaration(Class(ex:a)", r":9:1: .*Ontology\( is never closed"),
        ("A(" * 300, "nested deeper than the limit"),
    ],
)
def test_an_error_has_its_place(write, axioms, message):
    with pytest.raises(InputError, match=message):
        scripted_translator().translate_file(write("a.ofn", ontology(axioms)))


def test_a_real_import_module_gains_only_its_labels(shared_data, tmp_path):
    path = shared_data / "ontologies/obo/omo_import.ofn.owl"
    summary = scripted_translator().translate_file(path, output := tmp_path / "out.owl")
    assert len(added_lines(path.read_text(), output.read_text())) == summary.translated > 50
    assert len(axioms_of(output) - axioms_of(path)) == summary.translated
