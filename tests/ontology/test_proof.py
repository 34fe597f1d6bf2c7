import random

import pytest
import rdflib
from rdflib.compare import isomorphic

from ontotrans.ontology.rdf.isomorphism import are_isomorphic
from ontotrans.ontology.rdf.proof import is_old_graph_with_edits
from ontotrans.ontology.rdf.syntax import Addition, Edits
from ontotrans.ontology.rdf.triples import Literal, Triple

CASH, OLD, GONE = (Triple("_:0", "p", Literal(x, "en")) for x in ("Cash", "Old", "Gone"))
KASSE, NEW = Triple("_:0", "p", Literal("Kasse", "de")), Triple("_:0", "p", Literal("New", "en"))
EDITS = Edits([Addition(CASH, "p", "Kasse", "de")], {OLD: "New", GONE: None})


@pytest.mark.parametrize(
    ("written", "is_right"),
    [
        ([CASH, KASSE, NEW], True),
        ([NEW, KASSE, CASH, CASH], True),
        ([triple._replace(subject="_:9") for triple in (CASH, KASSE, NEW)], True),
        ([CASH, NEW], False),
        ([CASH, KASSE], False),
        ([CASH, KASSE, OLD], False),
        ([CASH, KASSE, NEW, GONE], False),
        ([CASH, KASSE._replace(subject="_:1"), NEW], False),
        ([CASH, KASSE._replace(graph="g"), NEW], False),
    ],
)
def test_only_the_intended_graph_is_accepted(written, is_right):
    assert is_old_graph_with_edits([CASH, OLD, GONE], EDITS, lambda: written) == is_right


def forest(dice):
    """Small, and with nodes that look alike, so that two are often the same."""
    names = [f"_:{n}" for n in dice.sample(range(9), 5)]
    triples = [Triple(dice.choice(["s", *names[:n]]), "p", name) for n, name in enumerate(names)]
    return dice.sample(triples, len(triples))


def graph_of(triples):
    graph = rdflib.Graph()
    for triple in triples:
        graph.add(tuple(rdflib.BNode(x) if "_" in x else rdflib.URIRef(x) for x in triple[:3]))
    return graph


def test_rdflib_agrees_on_which_graphs_are_the_same():
    dice = random.Random(0)
    pairs = [(forest(dice), forest(dice)) for _ in range(400)]
    expected = [isomorphic(*map(graph_of, pair)) for pair in pairs]
    assert [are_isomorphic(*pair) for pair in pairs] == expected
    assert set(expected) == {True, False}


def test_rings_whose_nodes_all_look_alike_are_told_apart():
    def ring(names):
        return [
            Triple(f"_:{a}", "p", f"_:{b}")
            for a, b in zip(names, names[1:] + names[0], strict=True)
        ]

    assert not are_isomorphic(ring("abcdef"), ring("abc") + ring("def"))
    assert are_isomorphic(ring("abcdef"), sorted(ring("fbdcae")))
