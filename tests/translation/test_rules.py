"""Translating, `check` and the page judge a translation alike."""

import pytest

from ontotrans.ontology.document import Label, Ontology
from ontotrans.ontology.properties import RDFS
from ontotrans.page.marks import Terms
from ontotrans.quality.checking.checker import Checker
from ontotrans.terms.matching import TermIndex
from ontotrans.translation import rules
from tests.scripted import ENGLISH, GERMAN, hybrid

GLOSSARY = [("provisions", "Rückstellungen"), ("interest", "Zins")]
SHARED = ("glossary", "numbers", "placeholders")


@pytest.fixture(scope="module")
def knowledge():
    return hybrid(glossary=GLOSSARY).knowledge


@pytest.mark.parametrize(
    ("source", "translation", "code"),
    [
        ("Due within 1 year", "Fällig innerhalb eines Jahres", None),
        ("Loans over 5 years", "Darlehen über fünf Jahre", None),
        ("Loans over 5 years", "Darlehen über Jahre", "numbers"),
        ("Loans over 5 years", "Darlehen über sechs Jahre", "numbers"),
        ("Bonds of 30 years", "Dreißigjährige Anleihen", None),
        ("Due within 1 year", "Fällige Einlagen im Jahr", "numbers"),
        ("The last three months", "Die letzten 3 Monate", None),
        ("The last three months", "Die letzten vier Monate", "numbers"),
        ("The two parties", "Beide Parteien", None),
        ("Two ten-year bonds", "Zwei Zehnjahresanleihen", None),
        ("Twenty-one days", "Einundzwanzig Tage", None),
        ("One hundred and twenty-three thousand", "Einhundertdreiundzwanzigtausend", None),
        ("Forty-two thousand shares", "42.000 Aktien", None),
        ("One hundred and twenty-three thousand", "Hundertzwanzigtausend", "numbers"),
        ("Over 2 trillion dollars", "Über 2 Billionen Dollar", None),
        ("Over 2 trillion dollars", "Über 2 Billiarden Dollar", "numbers"),
        ("Over 2 billion dollars", "Über 2 Billionen Dollar", "numbers"),
        ("Over 2.5 million euros", "Über 2,5 Mio. Euro", None),
        ("Over 2.5 million euros", "Über 2.500.000 Euro", None),
        ("Over 1,000.50 euros", "Über 1.000,50 Euro", None),
        ("Over 1,000 euros", "Über 10.000 Euro", "numbers"),
        ("Tax provisions and pension provisions", "Steuer- und Pensionsrückstellungen", None),
        ("Other provisions and tax provisions", "Sonstige und steuerliche Rückstellungen", None),
        ("Tax provisions", "Steuerrücklagen", "glossary"),
        ("Interest on interest", "Interesse an Zinsen", "glossary"),
        ("See http://example.org/interest", "Siehe http://example.org/interest", None),
        ("Total for {year}", "Summe für {Jahr}", "placeholders"),
        ("Total for the year", "Summe für <b>das Jahr</b>", "placeholders"),
    ],
)
def test_all_three_agree(knowledge, source, translation, code):
    faults = rules.faults(knowledge.tasks.task(source), translation)
    assert {fault.code for fault in faults} == {code} - {None}
    assert bool(rules.gravity(faults)) == (code in SHARED)

    labels = Label("a", RDFS + "label", source, "en"), Label("a", RDFS + "label", translation, "de")
    report = Checker("en", "de", knowledge.glossary, SHARED).check(Ontology(labels))
    assert {found.check for found in report.findings} == {code}.intersection(SHARED)

    terms = Terms(knowledge.glossary, TermIndex([], ENGLISH), None, GERMAN)
    kinds = {kind for _, kind, _ in terms.marked(source, translation)[0]}
    assert ("missing" in kinds) == (code == "glossary")
