import pytest

from ontotrans.languages import language_for
from ontotrans.ontology.document import Label, Ontology
from ontotrans.ontology.properties import RDFS, SKOS, SKOSXL
from ontotrans.quality.checking.checker import Checker
from ontotrans.quality.checking.findings import USUAL_CHECKS
from ontotrans.terms.entries import Entry
from ontotrans.terms.matching import TermIndex

LABEL, PREF, ALT = RDFS + "label", SKOS + "prefLabel", SKOS + "altLabel"
TERMS = {
    "provision": ("Rückstellung",),
    "asset": ("Vermögensgegenstand", "Vermögenswert"),
    "fixed assets": ("Anlagevermögen",),
}


def check(labels, only=USUAL_CHECKS, target="de", terms=None, deprecated_too=False, **ontology):
    entries = [Entry(source, targets, "g", 1) for source, targets in (terms or {}).items()]
    checker = Checker("en", target, TermIndex(entries, language_for("en")), only, deprecated_too)
    return checker.check(Ontology(tuple(Label(*x) for x in labels), **ontology)).findings


def pairs(*texts, target="de"):
    return [
        label
        for number, (source, translation) in enumerate(texts)
        for label in [
            (f"c{number}", LABEL, source, "en"),
            (f"c{number}", LABEL, translation, target),
        ]
    ]


def places(findings):
    return [(found.check, found.concept) for found in findings]


@pytest.mark.parametrize(
    ("kind", "source", "target", "cause"),
    [
        ("missing", "Cash", " ", "is empty"),
        ("untranslated", "Liabilities", "Liabilities", "copy"),
        ("untranslated", "OTHER LIABILITIES", "OTHER LIABILITIES", "copy"),
        ("untranslated", "Knitted mittens", "Knitted mittens", "copy"),
        ("untranslated", "Other liabilities to banks", "Sonstige liabilities an Banken", "liabil"),
        ("untranslated", "Manufacture of mittens", "Herstellung von mittens", '"mittens"'),
        ("glossary", "Tax provisions", "Steuerrücklagen", '"provision" is "Rückstellung"'),
        ("glossary", "hasTaxProvisions", "hat Steuerrücklagen", "Rückstellung"),
        ("numbers", "Due after 5 years", "Fällig nach 3 Jahren", "has 5 and the translation 3"),
        ("numbers", "Due in 30 days", "Fällig in Tagen", "lacks 30"),
        ("numbers", "Loans over 5 years", "Darlehen über Jahre", "lacks 5"),
        ("numbers", "Level 3", "Stufe", "lacks 3"),
        ("numbers", "Under § 6 rules", "Nach Regeln", "lacks 6"),
        ("numbers", "Rate of 1.5", "Satz von 15", "1.5"),
        ("numbers", "Over 1,000 euros", "Über 10.000 Euro", "1,000"),
        ("placeholders", "Total for {year}", "Summe für {Jahr}", '"{year}" is lost; "{Jahr}" is'),
        ("placeholders", "%s of %s", "%s von", '"%s" is lost'),
        ("placeholders", "Page {0}", "Seite {1}", '"{0}" is lost'),
    ],
)
def test_a_fault_gives_one_finding_with_its_cause(kind, source, target, cause):
    [found] = check(pairs((source, target)), terms=TERMS)
    assert (found.check, found.concept, found.source) == (kind, "c0", source)
    assert found.label == target.strip()
    assert cause in found.cause


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Private equity", "Private Equity"),
        ("Return on investment", "Return on Investment"),
        ("Leasing", "Leasing"),
        ("Hyperinflation", "Hyperinflation"),
        ("EBITDA", "EBITDA"),
        ("H76", "H76"),
        ("GDP", "BIP"),
        ("Other liabilities", "Sonstige Schulden (other liabilities)"),
        ("Tax provisions and other provisions", "Steuer- und sonstige Rückstellungen"),
        ("Other assets", "Sonstige Vermögenswerte"),
        ("Fixed assets", "Anlagevermögen"),
        ("See http://example.org/asset", "Siehe http://example.org/asset"),
        ("Over 1,000.50 euros", "Über 1.000,50 Euro"),
        ("Over 1,000,000 euros", "Über 1\u202f000\u202f000 Euro"),
        ("Over 10000 francs", "Über 10’000 Franken"),
        ("Due within 1 year", "Fällig binnen eines Jahres"),
        ("2nd pillar", "Zweite Säule"),
        ("At 31/01/2020", "Am 31.1.2020"),
        ("Section 266 items", "Posten nach §266"),
        ("Items under § 266", "Posten nach §266"),
        ("Narrow strip", "Band von weniger als 600 mm"),
        ("{0} of {1}", "{1}: {0}"),
    ],
)
def test_a_right_translation_gives_none(source, target):
    assert check(pairs((source, target)), terms=TERMS) == ()


def test_synonyms_are_no_pairs_and_need_no_translation():
    labels = [("a", ALT, "Top 100", "en"), ("a", ALT, "Spitze", "de"), ("b", ALT, "Cash", "en")]
    assert check(labels) == ()


def test_a_label_is_missing_by_property_and_in_any_regional_form():
    labels = [
        ("a", PREF, "Cash", "en-GB"),
        ("a", PREF, "Kasse", "DE-at"),
        ("a", LABEL, "Cash", ""),
        (SKOS + "Concept", LABEL, "Concept", "en"),
    ]
    assert [(f.check, f.concept, f.property) for f in check(labels)] == [
        ("missing", "a", "rdfs:label")
    ]


def test_deprecated_concepts_are_checked_on_request():
    labels, old = [("a", LABEL, "Cash", "en")], frozenset("a")
    assert check(labels, deprecated=old) == ()
    assert places(check(labels, deprecated=old, deprecated_too=True)) == [("missing", "a")]


def test_of_several_sources_a_translation_need_fit_only_one():
    labels = [("a", LABEL, "Top 100", "en"), *pairs(("Best", "Beste"))]
    labels += [("c0", LABEL, "Top 100", "en"), ("a", LABEL, "Die besten 200", "de")]
    assert places(check(labels)) == [("numbers", "a")]


def test_the_file_itself_shows_which_words_its_language_translates():
    copy = ("Mittens", "Mittens")
    others = [("Red mittens", "Moufles rouges"), ("Blue mittens", "Moufles bleues")]
    assert check(pairs(copy, target="fr"), target="fr") == ()
    found = check(pairs(copy, *others, target="fr"), target="fr")
    assert places(found) == [("untranslated", "c0")]


def test_in_a_file_of_copies_none_passes_as_a_loan_word():
    texts = [(word, word) for word in ("Mittens", "Hats", "Socks", "Boots", "Scarves")]
    assert len(check(pairs(*texts, target="fr"), target="fr")) == 5


def test_the_rarer_translation_of_a_source_is_reported():
    [found] = check(pairs(("Stocks", "Aktien"), ("stocks", "Vorräte"), ("Stocks", "Vorräte")))
    assert (found.check, found.label) == ("inconsistent", "Aktien")
    assert '"Vorräte" at c1' in found.cause


def test_a_translation_may_inflect_or_add_its_context_or_differ_by_region():
    assert check(pairs(("Other", "Sonstiges"), ("Other", "sonstiges Vermögen"))) == ()
    assert check(pairs(("Other", "sonstige"), ("Other", "Sonstiger Ertrag"))) == ()
    assert check([*pairs(("January", "Januar")), ("c0", LABEL, "Jänner", "de-AT")]) == ()


def test_only_siblings_with_different_sources_may_not_share_a_label():
    labels = pairs(("Net sales", "Umsatz"), ("Sales", "Umsatz"), ("Turnover", "Umsatz"))
    [found] = check(labels, parents={"c0": ["p", "q"], "c1": ["p", "q"], "c2": ["r"]})
    assert (found.check, found.concept) == ("siblings", "c0")
    assert "c1" in found.cause
    same = pairs(("Write-downs", "Abschreibungen"), ("Write downs", "Abschreibungen"))
    assert check(same, parents={"c0": ["p"], "c1": ["p"]}) == ()


def test_s13_is_about_the_very_same_literal():
    labels = [
        ("a", PREF, "Kasse", "de"),
        ("a", SKOSXL + "altLabel", "Kasse", "DE"),
        ("b", PREF, "Kasse", "de"),
        ("b", ALT, "kasse", "de"),
        ("b", ALT, "Kasse", "de-CH"),
        ("b", LABEL, "Kasse", "de"),
    ]
    assert places(check(labels)) == [("skos-s13", "a")]


def test_s14_counts_by_language_tag():
    labels = [
        ("a", PREF, "Caisse", "fr"),
        ("a", PREF, "Argent", "FR"),
        ("b", PREF, "Kasse", "de"),
        ("b", SKOSXL + "prefLabel", "Kasse", "de"),
        ("b", PREF, "Kassa", "de-AT"),
    ]
    assert places(check(labels)) == [("skos-s14", "a")]
