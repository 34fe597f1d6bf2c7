"""Small words, numbers and markup come through, whatever the model makes of them."""

from dataclasses import replace

import pytest

from ontotrans import Translator
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.rules import faults
from ontotrans.translation.types import Request
from tests.scripted import ENGLISH, HintedEngine, ScriptedEngine, hybrid, scripted_translator, texts


def codes(pipeline, label):
    [found] = pipeline.translate([Request(label)])
    return {flag.code for flag in found.flags}


@pytest.mark.parametrize(
    ("label", "wrong", "right"),
    [
        ("Sales excluding returns", "Umsatz zzgl. Retouren", "Umsatz ohne Retouren"),
        ("Sales including returns", "Umsatz der Retouren", "Umsatz einschließlich Retouren"),
        ("Cannot be reclassified", "Nicht umgegliedert", "Nicht umgliederbar"),
        ("Never married", "Nicht verheiratet", "Nie verheiratet"),
        ("Loans other than bonds", "Kredite sonstige als Anleihen", "Kredite außer Anleihen"),
        ("Due unless waived", "Fällig, sofern erlassen", "Fällig, sofern nicht erlassen"),
        ("Revenue up, costs down", "Umsatz, Kosten gesunken", "Umsatz gestiegen, Kosten gesunken"),
        ("Revenue up, costs down", "Umsatz gestiegen, Kosten", "Umsatz gestiegen, Kosten gesunken"),
        ("Gross of reinsurance", "Rückdeckungshöchstbetrag", "Vor Rückversicherung"),
        ("Gains net of fees", "Gewinne aus Gebühren", "Gewinne abzüglich Gebühren"),
        ("Profit before interest", "Gewinn nach Zinsen", "Gewinn vor Zinsen"),
        ("Profit after interest", "Gewinn vor Zinsen", "Gewinn nach Zinsen"),
    ],
)
def test_a_small_word_that_turns_the_meaning_is_kept_or_flagged(label, wrong, right):
    assert texts(hybrid({label: [wrong, right]}), label) == [right]

    class Stubborn(ScriptedEngine):
        def outputs(self, text):
            return super().outputs(label)

    found = scripted_translator(engine=Stubborn({label: wrong})).translate_labels([label])[0]
    assert any(flag.endswith("was lost") for flag in found.flags)


@pytest.mark.parametrize(
    ("label", "asked"),
    [
        ("Revenue excl. fees", "Revenue excluding fees"),
        ("Incl fees, w/o interest", "Including fees, without interest"),
        ("Accum. losses b/f", "Accumulated losses brought forward"),
    ],
)
def test_short_forms_are_spelled_out_for_the_model(label, asked):
    engine = ScriptedEngine()
    scripted_translator(engine=engine).translate_labels([label])[0]
    assert engine.asked[0] == asked


def test_a_term_beside_a_small_word_does_not_hide_it():
    label, answers = (
        "Revenue up, costs down",
        ["Umsatz, Kosten sinken", "Mehr Umsatz, weniger Kosten"],
    )
    assert texts(hybrid({label: answers}, glossary=[("revenue", "Umsatz")]), label) == answers[1:]


def test_a_short_form_that_the_glossary_has_stays():
    pipeline = hybrid(glossary=[("excl.", "exkl.")])
    assert texts(pipeline, "Revenue excl. fees") == ["Revenueung exkl. feesung"]


@pytest.mark.parametrize(
    ("language", "label", "answer", "expected"),
    [
        ("de", "1,000 shares", "1,000 Aktien", "1.000 Aktien"),
        ("de", "From 1,000 to 2,500.50", "Von 1,000 bis 2,500.50", "Von 1.000 bis 2.500,50"),
        ("de", "Over 1,000", ["Über tausend", "Über 1,000"], "Über 1.000"),
        ("de", "Over 2,500.50", "Über 2,500,50", "Über 2.500,50"),
        ("de", "Par value 0.125", "Nennwert 0.125", "Nennwert 0,125"),
        ("de", "From 1.5 to 2.5 %", "Von 1.5 bis 2.5 %", "Von 1,5 bis 2,5 %"),
        ("de", "EUR 1,000.50", "", "EUR 1.000,50"),
        ("de-CH", "Over 2,500.50", "Über 2.500,50", "Über 2’500.50"),
        ("fr", "Over 2,500.50", "Plus de 2,500.50", "Plus de 2\u202f500,50"),
        ("de", "Items in IAS 1.54", "Posten in IAS 1,54", "Posten in IAS 1.54"),
        ("de", "See section 3.1 of 2020", "Siehe 3.1 von 2020", "Siehe 3.1 von 2020"),
        ("de", "3.1 Industry 4.0", "", "3.1 Industryung 4.0"),
        ("de", "0.5 at www.a.org/0.5", "", "0,5 atung www.a.org/0.5"),
    ],
)
def test_only_quantities_follow_the_targets_conventions(language, label, answer, expected):
    engine = ScriptedEngine({label: answer} if answer else {})
    translator = Translator("en", language, model=engine, finance=False)
    assert translator.translate_labels([label])[0].text.replace("'", "’") == expected


def test_a_built_in_term_may_stand_for_its_number():
    terms = TermIndex.of_pairs([("tier 1 capital", "Kernkapital")], ENGLISH)
    pipeline = hybrid()
    pipeline = replace(pipeline, knowledge=replace(pipeline.knowledge, built_in_terms=terms))
    assert texts(pipeline, "Net tier 1 capital") == ["Netung Kernkapital"]


@pytest.mark.parametrize(
    ("label", "script", "expected"),
    [
        ("Of type xsd:date", {"Of type X1": "Vom Typ X1"}, "Vom Typ xsd:date"),
        ("See ex:Thing, GO:0008150", {"See X1, X2": "Zu X1, X2"}, "Zu ex:Thing, GO:0008150"),
        ("See [[Offer]] here", {"See X1 here": "Siehe X1"}, "Siehe [[Offer]]"),
        ("<b>Total assets</b>", {"Total assets": "Bilanzsumme"}, "<b>Bilanzsumme</b>"),
        ("All <i>net</i> sums", {"All X1 net X2 sums": "Die X1 Summe X2 da"}, "<i>Summe</i> da"),
        ("Assets<br/>current", {"Assets X1 current": "Aktiva X1 laufend"}, "Aktiva<br/>laufend"),
        ("Net&nbsp;sum", {"Net X1 sum": "Reine X1 Summe"}, "Reine&nbsp;Summe"),
        (
            "Research &amp; development",
            {"Research and development": "Forschung und Entwicklung"},
            "Forschung &amp; Entwicklung",
        ),
    ],
)
def test_markup_stays_as_it_is_with_its_spacing(label, script, expected):
    assert texts(hybrid(script), label)[0].endswith(expected)


def test_an_entity_that_has_no_place_left_is_flagged():
    assert "placeholders" in codes(hybrid({"Profit and loss": "Ergebnis"}), "Profit &amp; loss")


def test_tags_in_the_wrong_order_lose():
    script = {"The X1 net X2 sum": ["Die X2 reine X1 Summe", "Die X1 reine X2 Summe"]}
    assert texts(hybrid(script), "The <i>net</i> sum") == ["Die <i>reine</i> Summe"]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("0003 - Disclosure - Leases (Tables)", "0003 - Angaben - Leasing (Tabellen)"),
        ("[8326] Disclosure - Leases", "[8326] Angaben - Leasing"),
        ("Disclosure - Leases - 1 - 5 years", "Angaben - Leasing - 1 - 5 Jahre"),
    ],
)
def test_the_parts_of_a_role_title_are_translated_one_by_one(label, expected):
    script = {"Disclosure": "Angaben", "Leases": "Leasing", "(Tables)": "(Tabellen)"}
    script |= {"(tables)": "(Tabellen)", "1 - 5 years": "1 - 5 Jahre"}
    script |= {"Leases - 1 - 5 years": "Leasing - 1 - 5 Jahre"}
    assert texts(hybrid(script), label) == [expected]


@pytest.mark.parametrize(
    "label", ["Forderungen aus Lieferungen und Leistungen", "Rückstellungen", "Steuern (IFRS)"]
)
def test_a_label_that_is_german_already_stays_and_is_flagged(label):
    assert (texts(hybrid(), label), codes(hybrid(), label)) == ([label], {"translated"})


@pytest.mark.parametrize("label", ["Noteholder", "Loans from Müller", "Young", "Gift"])
def test_an_english_label_that_looks_german_is_translated(label):
    assert texts(hybrid(), label) != [label]


@pytest.mark.parametrize(
    ("label", "translation", "codes"),
    [
        ("Unrealised and realised gains", "Nicht realisierte und realisierte Gewinne", []),
        ("Earned and realised gains", "Realisierte und realisierte Gewinne", ["repetition"]),
        ("Debtors, amounts owed by banks", "Forderungen, Forderungen an Banken", []),
        ("Other debtors, receivables", "Sonstige Forderungen, Forderungen", ["repetition"]),
        ("Internal carbon fee", "Interne CO2-Abgabe", []),
        ("Internal carbon fee", "Interne CO2-Abgabe 2", ["added number"]),
        ("Transfer not affecting profit", "Erfolgsneutrale Übertragung", []),
        ("Interest not payable until maturity", "Erst bei Fälligkeit zu zahlende Zinsen", []),
    ],
)
def test_what_only_looks_like_a_fault_is_none(label, translation, codes):
    task = hybrid().knowledge.tasks.task(label)
    assert [fault.code for fault in faults(task, translation)] == codes


@pytest.mark.parametrize(
    ("label", "term"),
    [
        ("Lemons n.e.c.", "a. n. g."),
        ("Lemons YoY", "gegenüber dem Vorjahr"),
        ("Lemons in CET1 capital", "hartes Kernkapital"),
    ],
)
def test_a_built_in_term_may_translate_a_short_form(label, term):
    [found] = scripted_translator(engine=HintedEngine(), finance=True).translate_labels([label])
    assert found.text.endswith(term)
