import pytest

from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Reading
from ontotrans.ontology.hierarchy import Hierarchy
from ontotrans.ontology.opening import open_document
from ontotrans.ontology.slots import find_slots
from tests.ontology.graphs import HEAD
from tests.scripted import scripted_translator

LABELS = 'ex:top rdfs:label "Current assets" . ex:a rdfs:label "Stocks" . ex:b rdfs:label "Cash" .'


def context_of(path, subject, **reading):
    ontology = open_document(path, Reading(**reading), Destination()).ontology
    slots = find_slots(ontology.labels, "en", "de")
    return Hierarchy(ontology.parents, slots, ontology.definitions).context_of(subject)


@pytest.mark.parametrize(
    "links",
    [
        *(
            f"ex:a {link} ex:top . ex:b {link} ex:top ."
            for link in ("rdfs:subClassOf", "rdfs:subPropertyOf", "rdfs:domain", "skos:broader")
        ),
        "ex:top skos:narrower ex:a, ex:b .",
        "ex:a ex:partOf ex:top . ex:top skos:narrower ex:b .",
    ],
)
def test_a_label_knows_its_parents_and_siblings(write, links):
    context = context_of(write("in.ttl", HEAD + LABELS + links), "http://example.org/a")
    assert (context.parents, context.siblings) == (("Current assets",), ("Cash",))


def test_a_label_knows_its_definition_although_that_is_not_translated(write):
    notes = """ex:a rdfs:comment "Added in 2020"@en ;
    skos:definition "Waren"@de, "Goods\\n held"@en-GB .
    ex:b rdfs:comment "Geld"@de, "Money at hand" . ex:top skos:definition "Aktiva"@de ."""
    path = write("in.ttl", HEAD + LABELS + notes)
    found = [context_of(path, f"http://example.org/{x}").definition for x in ("a", "b", "top")]
    assert found == ["Goods held", "Money at hand", ""]


def test_the_user_names_further_parent_properties(write):
    path = write("in.ttl", HEAD + LABELS + "ex:a ex:under ex:top .")
    assert context_of(path, "http://example.org/a").parents == ()
    context = context_of(path, "http://example.org/a", parent_properties=("ex:under",))
    assert context.parents == ("Current assets",)


def test_ancestors_pass_through_unlabelled_concepts_and_cycles(write):
    links = "ex:a skos:broader ex:x . ex:x skos:broader ex:top . ex:top skos:broader ex:b, ex:a ."
    context = context_of(write("in.ttl", HEAD + LABELS + links), "http://example.org/a")
    assert context.ancestors == ("Current assets", "Cash")


def test_context_decides_between_two_remembered_translations(write):
    body = """ex:assets rdfs:label "Assets", "Aktiva"@de .
    ex:equity rdfs:label "Equity", "Kapital"@de .
    ex:a rdfs:label "Stocks", "Aktien"@de ; skos:broader ex:equity .
    ex:b rdfs:label "Stocks", "Vorräte"@de ; skos:broader ex:assets .
    ex:c rdfs:label "Stocks" ; skos:broader ex:assets ."""
    summary = scripted_translator().translate_file(write("in.ttl", HEAD + body))
    assert 'ex:c rdfs:label "Vorräte"@de' in summary.files[0].read_text()
    assert summary.flagged == 1


@pytest.mark.parametrize("name", ["xEBRv7.0.owl", "xEBRv7.0.nt"])
def test_in_xebr_stocks_are_under_current_assets(shared_data, name):
    path = shared_data / "ontologies/monnet" / name
    context = context_of(path, "http://www.dfki.de/lt/xebr.owl#StocksPresentation")
    assert any(parent.startswith("Current assets") for parent in context.parents)
    assert any(sibling.startswith("Current investments") for sibling in context.siblings)


def test_the_context_stays_small_however_wide_the_hierarchy(write):
    body = "".join(
        f'ex:p{n} rdfs:label "P{n}" . ex:hub skos:broader ex:p{n} .'
        f'ex:c{n} rdfs:label "C{n}" ; skos:broader ex:hub .'
        for n in range(500)
    )
    context = context_of(write("in.ttl", HEAD + body), "http://example.org/c100")
    assert context.siblings == tuple(f"C{n}" for n in range(90, 111) if n != 100)
    assert context.ancestors == tuple(f"P{n}" for n in range(50))
