"""Imports, namespaces, memories, and labels in a file of their own."""

import shutil
from pathlib import Path

import pytest
import rdflib

from ontotrans import InputError, OutputError
from ontotrans.review.details import read_details
from tests.ontology import taxonomies
from tests.project.modules import REVIEW, german, module, project, translate, tree
from tests.review.files import edit, rows

CATALOG = '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{}</catalog>'
BASE = '<uri name="http://example.org/base" uri="lib/my%20base.ttl"/>'
MAIN = """ex:main owl:imports ex:base .
ex:own rdfs:label "Cash" ; rdfs:subClassOf ex:debt .
ex:debt rdfs:label "Debt"@en ."""
OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://example.org/m">
<Import>http://example.org/base</Import>
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>
<IRI>http://example.org/own</IRI><Literal>Cash</Literal></AnnotationAssertion>
</Ontology>"""


@pytest.fixture
def library():
    module("lib/top.ttl", 'ex:top rdfs:label "Money" . ex:x rdfs:label "Cash", "Barmittel"@de .')
    module(
        "lib/my base.ttl",
        """ex:base owl:imports <../lib/top.ttl>, ex:main .
        ex:debt rdfs:label "Debt"@en, "Verbindlichkeit"@de ; rdfs:subClassOf ex:top .""",
    )
    return tree("lib")


@pytest.mark.parametrize(
    "entries",
    [
        BASE,
        '<group xml:base="lib/"><uri name="http://example.org/base" uri="my base.ttl"/></group>',
        '<rewriteURI uriStartString="http://example.org/base" rewritePrefix="lib/my base.ttl"/>',
        '<nextCatalog catalog="next.xml"/><nextCatalog catalog="catalog-v001.xml"/>',
    ],
)
def test_imports_give_context_and_translations_and_stay_as_they_are(write, library, entries):
    write("catalog-v001.xml", CATALOG.format(entries))
    write("next.xml", CATALOG.format(BASE))
    main = module("src/main.ttl", "ex:main a owl:Ontology . " + MAIN)
    summary = translate(main, in_place=True, retranslate=True, review=REVIEW)
    assert (german(main), summary.kept, summary.notices) == (["Barmittel"], 1, ())
    [own] = [its for its in read_details(REVIEW).rows.values() if its.proposed]
    assert own.path == ("Money", "Debt")
    assert tree("lib") == library


def test_owl_xml_has_imports_too(write, library):
    write("catalog-v001.xml", CATALOG.format(BASE))
    assert "Barmittel" in translate(write("main.owx", OWL_XML)).files[0].read_text()


@pytest.mark.parametrize(
    ("catalog", "notice"),
    [
        (CATALOG.format(""), "1 import(s) give no context"),
        (
            CATALOG.format(BASE.replace("lib/", "http://127.0.0.1:9/")),
            "1 import(s) give no context",
        ),
        (CATALOG.format(BASE), "an import is not used: "),
        ("<catalog", "a catalog is not used: "),
    ],
)
def test_an_import_that_cannot_be_read_costs_only_a_notice(write, catalog, notice):
    write("catalog-v001.xml", catalog)
    module("lib/my base.ttl", "ex:broken")
    summary = translate(module("main.ttl", MAIN))
    assert summary.translated == 2
    assert summary.notices[0].startswith(notice)


def test_an_ontology_alone_cannot_name_a_file_outside_its_folder(library):
    body = f"ex:m owl:imports <../lib/top.ttl>, <{Path('lib/top.ttl').resolve().as_uri()}> ."
    summary = translate(module("src/main.ttl", body + 'ex:a rdfs:label "Cash" .'))
    assert german(summary.files[0]) == ["Kasse"]


@pytest.mark.parametrize("namespace", ["http://purl.obolibrary.org/obo/FAO_", "obo:FAO_", "FAO:"])
def test_a_namespace_keeps_foreign_terms_out_and_their_rows_as_they_are(namespace):
    body = '<http://purl.obolibrary.org/obo/FAO_1> rdfs:label "Cash" . ex:b rdfs:label "Tax" .'
    translate(module("in.ttl", body), review=REVIEW)
    before = REVIEW.read_bytes()
    summary = translate("in.ttl", review=REVIEW, namespaces=namespace)
    assert (german("in.de.ttl"), summary.found) == (["Kasse"], 1)
    assert REVIEW.read_bytes() == before


def test_a_namespace_that_nothing_is_in_is_an_error():
    with pytest.raises(InputError, match=r"no concept is in urn:typo; it has http://example\.org/"):
        translate(project(), namespaces=["urn:typo"])


@pytest.mark.parametrize("memory", ["old/a.ttl", "old", "only-german.ttl"])
def test_an_ontology_or_a_folder_is_a_memory(memory):
    module("old/a.ttl", 'ex:renamed rdfs:label "Cash", "Barmittel"@de .')
    module("only-german.ttl", 'ex:cash rdfs:label "Barmittel"@de .')
    assert translate(project(), memory=memory).from_memory == 1
    assert german("onto.de/core.ttl") == ["Barmittel", "Schuld"]


@pytest.mark.parametrize("memory", ["old/t.xsd", "old", "old.zip", "alone/lab/de.xml"])
def test_a_taxonomy_a_package_or_a_linkbase_is_a_memory(write, memory):
    def labels(text, language):
        resource = taxonomies.resource(text, "l", language=language)
        return taxonomies.linkbase(taxonomies.labelled("Cash", resource))

    write("old/t.xsd", taxonomies.schema("lab/en.xml", "lab/de.xml"))
    write("new/t.xsd", taxonomies.schema("lab/en.xml"))
    for folder in ("old", "new"):
        write(f"{folder}/lab/en.xml", labels("Cash", "en"))
    for folder in ("old", "alone"):
        write(f"{folder}/lab/de.xml", labels("Barmittel", "de"))
    shutil.make_archive("old", "zip", "old")
    assert translate("new/t.xsd", memory=memory).from_memory == 1
    assert ">Barmittel<" in Path("new/en.de.xml").read_text()


@pytest.mark.parametrize(
    "table",
    [
        "id\tlabel\tde\n1\tCash\tBarmittel\n",
        "Id\tName\tName (de)\nID\tLABEL\tAL rdfs:label@de\nEX:1\tCash\tBarmittel\n",
    ],
    ids=["label list", "ROBOT template"],
)
def test_a_translated_table_is_a_memory(write, table):
    translate(project(), memory=write("old.tsv", table))
    assert german("onto.de/core.ttl") == ["Barmittel", "Schuld"]


def test_a_memory_that_cannot_help_is_reported():
    with pytest.raises(InputError, match="no labels in 'de'; its languages: untagged"):
        translate(project(), memory="onto/core.ttl")
    module("other.ttl", 'ex:unknown rdfs:label "Barmittel"@de .')
    assert "for no concept of the input" in translate("onto", memory="other.ttl").notices[0]


@pytest.mark.parametrize("output", [None, "de.rdf", "de.nt", "de.jsonld"])
def test_the_separate_file_and_the_input_together_are_the_usual_output(output):
    body = """ex:a skos:prefLabel "Cash" ; skos:altLabel "Money" .
    ex:b xl:prefLabel ex:b-en . ex:b-en xl:literalForm "Tax"@en .
    ex:c rdfs:label "Debt", "Schulden"@de ."""
    source = module("in.ttl", body)
    whole = rdflib.Graph().parse(translate(source, "whole.ttl").files[0])
    [labels] = translate(source, output, separate=True).files
    assert labels == Path(output or "in.de.ttl")
    assert set(rdflib.Graph().parse(labels)) == set(whole) - set(rdflib.Graph().parse(source))


def test_a_folder_gives_a_folder_of_separate_files_or_one_that_it_imports():
    translate(project(), separate=True)
    assert set(tree("onto.de")) == {"core.de.ttl", "law/tax.de.ttl"}
    module("onto/all.ttl", "ex:all owl:imports <german.ttl> .")
    translate("onto", "onto/german.ttl", separate=True, review=REVIEW)
    edit(REVIEW, "Tax", "Abgabe", "OFFICIAL")
    translate("onto", "onto/german.ttl", separate=True, review=REVIEW, only_approved=True)
    assert german("onto/german.ttl") == ["Abgabe"]
    assert len(rows(REVIEW)) == 3
    translate(sorted(Path("onto").glob("*.ttl")), "onto/german.ttl", separate=True)
    assert german("onto/german.ttl") == ["Kasse", "Schuld"]


def test_the_typed_synonyms_of_an_obo_file_become_tagged_labels(write):
    terms = "[Term]\nid: EX:1\nname: Cash\n\n[Term]\nid: EX:2\nname: Tax\n"
    source = write("a.obo", f'{terms}synonym: "Abgabe" EXACT name_in_de []\n')
    translate(source, in_place=True, review=REVIEW)
    edit(REVIEW, "Cash", "Bargeld", "OFFICIAL")
    translate(source, "de.ttl", separate=True, review=REVIEW, only_approved=True)
    assert german("de.ttl") == ["Bargeld"]
    translate(source, "de.ttl", separate=True)
    assert german("de.ttl") == ["Abgabe", "Kasse"]


def test_a_label_that_no_other_file_can_name_is_reported():
    source = module("in.ttl", '[] rdfs:label "Cash" . ex:a rdfs:label "Tax" .')
    summary = translate(source, separate=True)
    assert german("in.de.ttl") == ["Steuer"]
    assert "1 label(s) are left out" in summary.notices[0]


@pytest.mark.parametrize("options", [{"in_place": True}, {"output": "in.ttl"}, {"output": "x.csv"}])
def test_separate_labels_never_replace_the_input(options):
    before = module("in.ttl", 'ex:a rdfs:label "Tax" .').read_bytes()
    with pytest.raises(OutputError):
        translate("in.ttl", separate=True, **options)
    assert tree(".") == {"in.ttl": before}
