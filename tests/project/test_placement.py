import pytest

from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.properties import SKOS
from ontotrans.project.placement import place
from ontotrans.project.plan import Scope, make_plan
from ontotrans.review.babelon import ReviewFile
from ontotrans.translation.types import Proposal

CASH = Label("a", SKOS + "prefLabel", "Cash", "en")
SYNONYM = Label("a", SKOS + "altLabel", "Kasse", "de")


def placed(proposal):
    plan = make_plan("in", Ontology((CASH, SYNONYM)), Reading(), Scope(), ReviewFile())
    return place(plan, {CASH: proposal}).placed[CASH]


@pytest.mark.parametrize(("before", "after"), [(0.9, 0.05), (0.01, 0.01), (None, None)])
def test_a_substitute_does_not_inherit_the_confidence_in_the_first_choice(before, after):
    found = placed(Proposal("Kasse", "model", (), ("Bargeld",), before, ("the engines agree",)))
    assert (found.text, found.confidence, found.reasons) == ("Bargeld", after, ())


def test_a_first_choice_that_is_free_keeps_its_confidence():
    proposal = Proposal("Geld", "model", (), ("Bargeld",), 0.9, ("the engines agree",))
    assert placed(proposal) == proposal
