"""The rules of translating, against an engine that does what each test needs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontotrans.engines.engine import UNKNOWN
from ontotrans.translation.sources.tidying import tidy
from tests.ontology.graphs import HEAD
from tests.scripted import GERMAN, ScriptedEngine, scripted_translator


def translate(label, script=None, **options):
    return scripted_translator(script, **options).translate_labels([label])[0]


@pytest.mark.parametrize(
    "code", ["H76", "EUR", "ALL", "3.1.2", "IFRS 9", "{0}", "https://example.org/a", "-"]
)
def test_a_code_is_copied(code):
    found = translate(code)
    assert (found.text, found.origin, found.flags) == (code, "copy", ())


@pytest.mark.parametrize(
    "code",
    [
        "H76 ",
        "H76 - ",
        "3.1.2 ",
        "7b. ",
        "a) ",
        "IV. ",
        "J - ",
        "V.01  ",
        "1200 ",
        "[210000] ",
        "A. I. ",
    ],
)
def test_a_code_in_front_is_copied_and_hidden_from_the_engine(code):
    engine = ScriptedEngine({"Cash": "Kasse"})
    assert translate(f"{code}Cash", engine=engine).text == f"{code}Kasse"
    assert engine.asked == ["Cash"]


@pytest.mark.parametrize(
    "label",
    [
        "10 year bonds",
        "10-year bond",
        "100 largest firms",
        "2 or more",
        "1st quarter",
        "5 - 10 years",
        "A loan",
        "CO2 output",
    ],
)
def test_a_leading_quantity_is_part_of_the_label(label):
    engine = ScriptedEngine()
    translate(label, engine=engine)
    assert engine.asked[0] == label


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("hasFixedAssetsTotal", "Has fixed assets total"),
        ("Gross_Profit", "Gross profit"),
        ("hasISINCode", "Has ISIN code"),
        ("GmbH shares", "GmbH shares"),
    ],
)
def test_an_identifier_is_split_into_words(label, words):
    assert translate(label, {words: "Wort ISIN GmbH"}).text == "Wort ISIN GmbH"


@pytest.mark.parametrize("marker", ["[abstract]", "[heading]", "[text block]", "[Member] [Axis]"])
def test_a_marker_is_copied(marker):
    assert translate(f"Cash {marker}", {"Cash": "Kasse"}).text == f"Kasse {marker}"


def test_words_in_square_brackets_are_translated():
    assert translate("Cash [coins only]").text == "Cashung [Coinsung onlyung]"


@pytest.mark.parametrize(
    ("option", "row"),
    [
        ("glossary", "[heading]\t[Titel]"),
        ("glossary", "heading\tTitel"),
        ("memory", "Tax [heading]\tSteuer [Titel]"),
    ],
)
def test_the_glossary_or_the_memory_translates_a_marker(write, option, row):
    assert translate("Cash [heading]", **{option: write("t.tsv", row)}).text == "Cashung [Titel]"


def test_the_memory_serves_a_label_under_another_code(write):
    found = translate("7. cash [total]", memory=write("m.tsv", "1. Cash\t1. Kasse"))
    assert (found.text, found.origin) == ("7. Kasse [total]", "memory")


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("Die Kasse.", "Kasse"),
        ("„Kasse“", "Kasse"),
        ("Das flüssige Geld", "Flüssiges Geld"),
        (["Kasse Kasse", "Kasse"], "Kasse"),
        (["", "...", "kasse"], "Kasse"),
        (f"{UNKNOWN}nderung", "Änderung"),
        ("Älpreise", "Ölpreise"),
        ("Önderung", "Änderung"),
        (f"{UNKNOWN}ffentliche Kasse", "Öffentliche Kasse"),
        ([f"Kass{UNKNOWN}", "Kasse"], "Kasse"),
    ],
)
def test_a_short_label_gains_nothing_and_loses_nothing(answers, expected):
    found = translate("Cash", {"Cash": answers})
    assert (found.text, found.flags) == (expected, ())


def test_with_no_answer_the_source_stays_and_is_flagged():
    found = translate("Cash", {"Cash": []})
    assert (found.text, found.flags) == ("Cash", ("left in the source language",))


def test_a_sentence_keeps_its_article_and_full_stop():
    sentence = "Companies must pay tax."
    assert translate(sentence, {sentence: "Die Firmen zahlen"}).text == "Die Firmen zahlen."


def test_styles_of_casing_are_translated_once():
    engine = ScriptedEngine({"Other VAT assets": "andere VAT-Werte"})
    labels = ["Other VAT Assets", "OTHER VAT ASSETS", "other vat assets", "Other VAT assets"]
    found = scripted_translator(engine=engine).translate_labels(labels)
    assert {translation.text for translation in found} == {"Andere VAT-Werte"}
    assert engine.asked == ["Other VAT assets"]


def test_a_lower_case_label_starts_in_lower_case_unless_with_a_noun():
    script = {"Of which cash": "Davon Kasse", "Cash": "Kasse"}
    assert translate("of which cash", script).text == "davon Kasse"
    assert translate("cash", script).text == "Kasse"


@pytest.mark.parametrize(
    "span",
    [
        "§ 266",
        "< 1",
        "{0}",
        "%s",
        "%(name)s",
        "https://example.org/a?b=c",
        "½",
        "Ärzte",
        "C:\\temp\\a",
    ],
)
def test_what_the_engine_would_lose_is_masked(span):
    found = translate(f"Cash for {span} only", {"Cash for X1 only": "Nur für X1"})
    assert (found.text, found.flags) == (f"Nur für {span}", ())


def test_a_mask_never_collides_with_the_label():
    assert translate("Cash X1 {0}").text == "Cashung X1 {0}"


@pytest.mark.parametrize("answer", ["Mehrwertsteuer 19", "VAT 91", "VAT 1,9", "VAT 19 von 2007"])
def test_a_changed_acronym_or_number_is_tried_again_with_masks(answer):
    script = {"Rate of VAT at 19": answer, "Rate of X1 at X2": "X1-Satz von X2"}
    assert translate("Rate of VAT at 19", script).text == "VAT-Satz von 19"


@pytest.mark.parametrize("number", ["1.000,50", "1 000,50", "1,000.50"])
def test_a_number_is_spelled_as_the_target_language_does(number):
    assert translate("Over 1,000.50", {"Over 1,000.50": f"Über {number}"}).text == "Über 1.000,50"


def test_an_engine_that_drops_masks_gets_the_pieces_and_the_label_is_flagged():
    script = {"Cash X1 tax": "Kassensteuer", "Cash": "Kasse", "tax": "Steuer"}
    found = translate("Cash {0} tax", script)
    assert found.text == "Kasse {0} Steuer"
    assert found.flags == ("translated in pieces; check the word order",)


@pytest.mark.parametrize("answer", ["Zunahme der Kasse", "Zunahme (Zunahme) der Kasse"])
def test_both_halves_of_a_sign_alternative_are_kept(answer):
    label = "Increase (decrease) in cash"
    script = {label: answer, "Increase": "Zunahme", "decrease": ["Zunahme", "Abnahme"]}
    assert translate(label, script | {"in cash": "der Kasse"}).text == "Zunahme (Abnahme) der Kasse"


def test_every_sentence_and_line_is_translated_within_the_window():
    engine = ScriptedEngine(window=40)
    text = "Cash is money, e.g. Coins. It is counted daily; it is locked away, and stays.\nOne more"
    found = translate(text, engine=engine)
    assert max(map(len, engine.asked)) <= 40
    assert "Cash is money, e.g. Coins." in engine.asked
    assert found.text.lower().replace("ung", "") == text.lower()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ({"Other provisions": ["Andere Regeln", "Andere Rückstellungen"]}, "Andere Rückstellungen"),
        ({"Other Rückstellung": "Weitere Rückstellungen"}, "Weitere Rückstellungen"),
        (
            {"Other Rückstellung": "Andere Rückfälle", "Other X1": "Übrige X1"},
            "Übrige Rückstellung",
        ),
        ({"Other Rückstellung": "Rückfall", "Other X1": "Übrige"}, "Otherung Rückstellung"),
    ],
)
def test_a_glossary_term_appears_whatever_the_engine_does(write, script, expected):
    found = translate(
        "Other provisions", script, glossary=write("g.tsv", "provision\tRückstellung")
    )
    assert found.text == expected
    assert ('"Rückstellung" may need another ending' in found.flags) == expected.endswith("ung")


def test_a_term_with_characters_that_the_engine_lacks_survives(write):
    glossary = write("g.tsv", "change\tÄnderung ½")
    assert translate("Net change", glossary=glossary).text == "Netung Änderung ½"


def test_a_term_overrides_an_acronym_but_not_a_url(write):
    glossary = write("g.tsv", "VAT\tUSt\nexample\tBeispiel")
    assert (
        translate("VAT at www.example.org", glossary=glossary).text == "USt atung www.example.org"
    )


def test_the_memory_wins_over_the_glossary_and_the_label_is_flagged(write):
    files = {
        "memory": write("m.tsv", "Net cash\tNettogeld"),
        "glossary": write("g.tsv", "cash\tKasse"),
    }
    found = translate("Net cash", **files)
    assert (found.text, found.flags) == (
        "Nettogeld",
        ('glossary term not used: "cash" is "Kasse"',),
    )


def test_a_lexicon_term_is_preferred_and_not_forced(write):
    lexicon = write("l.tsv", "stocks\tVorräte")
    assert (
        translate("Net stocks", {"Net stocks": ["Aktien", "Vorräte"]}, lexicon=lexicon).text
        == "Vorräte"
    )
    found = translate("Net stocks", {"Net stocks": "Aktien"}, lexicon=lexicon)
    assert (found.text, found.flags) == ("Aktien", ('found no translation of "stocks"',))


@pytest.mark.parametrize(
    ("answers", "second"), [(["Schulden", "Pflichten"], "Pflichten"), (["Schulden"], "Schulden")]
)
def test_siblings_stay_different_or_are_flagged_and_a_label_stays_the_same(write, answers, second):
    body = """ex:a rdfs:label "Debts" ; skos:broader ex:top .
ex:b rdfs:label "Liabilities" ; skos:broader ex:top .
ex:c rdfs:label "Liabilities" .
ex:d rdfs:label "DEBTS"@en, "Schulden"@de ; skos:broader ex:top ."""
    translator = scripted_translator({"Liabilities": answers})
    summary = translator.translate_file(write("in.ttl", HEAD + body))
    text = summary.files[0].read_text()
    assert 'ex:a rdfs:label "Schulden"@de' in text
    assert all(f'ex:{name} rdfs:label "{second}"@de' in text for name in "bc")
    assert summary.flagged == 2


PIECES = [
    *"()[]{}<>%§.,:;-_\"'\n\t 1ßİ½",
    "Cash",
    "OF",
    "a",
    "X1",
    " ",
    "e\u0301",
    "\x0b",
    "http://a.b",
]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_label_that_is_not_blank_gives_one_that_is_not_blank(label):
    assert bool(translate(label).text.strip()) == bool(label.strip())


def test_a_long_label_that_comes_back_untranslated_is_tried_as_a_sentence():
    label = "Listed shares held as fixed assets"
    found = translate(label, {label: label, f"{label}.": "Notierte Aktien im Anlagevermögen."})
    assert (found.text, found.flags) == ("Notierte Aktien im Anlagevermögen", ())


def test_a_name_that_is_copied_keeps_its_capitals_and_is_flagged():
    found = translate("Saint Lucia", {"Saint lucia": "Saint lucia"})
    assert (found.text, found.flags) == ("Saint Lucia", ("left in the source language",))


def test_an_optional_plural_is_a_plural_and_a_dotted_abbreviation_survives():
    script = {
        "Other branches n.e.c.": "Andere Zweige n.c.",
        "Other branches X1": "Andere Zweige X1",
    }
    assert translate("Other branch(es) n.e.c.", script).text == "Andere Zweige n.e.c."


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is owned by Acme Ltd.", "The shares are not listed."],
        ["The firm pays tax.", "It pays fees."],
        ["Taxes esp. the fees of St. Lucia, e.g. The Pitons."],
        ["Unreal. losses"],
    ],
)
@pytest.mark.parametrize("case", [str, lambda text: text.replace(". It", ". it")])
def test_sentences_are_told_from_abbreviations(sentences, case):
    engine = ScriptedEngine()
    translate(case(" ".join(sentences)), engine=engine)
    assert set(engine.asked[: len(sentences)]) == set(sentences)


def test_a_wrapped_label_is_translated_whole_and_a_list_item_by_item():
    assert translate("Fixed\n   Assets", {"Fixed assets": "Anlagen"}).text == "Anlagen"
    assert translate("Cash\n- Tax\n- Loans").text == "Cashung\n- Taxung\n- Loansung"


@pytest.mark.parametrize(
    ("label", "script", "expected", "flags"),
    [
        ("Non-cash items", {"Not cash items": "Nicht bare Posten"}, "Nicht bare Posten", ()),
        ("Due 2020", {"Due X1": "Fällig X1"}, "Fällig 2020", ()),
        (
            "Non-cash items",
            {"Not cash items": "Bare Posten"},
            "Bare Posten",
            ("a negation was lost",),
        ),
    ],
)
def test_a_lost_negation_or_all_words_lost_is_tried_again(label, script, expected, flags):
    found = translate(label, {"Non-cash items": "Bare Posten", "Due 2020": "2020"} | script)
    assert (found.text, found.flags) == (expected, flags)


def test_an_unknown_word_in_square_brackets_is_copied_and_flagged():
    script = {"Cash": "Kasse"}
    assert translate("Cash [secured]", script).flags == ('"[secured]" was copied as a marker',)
    assert translate("Cash [Total]", script).flags == translate("Cash [EUR]", script).flags == ()


def test_a_masked_acronym_keeps_its_plural():
    script = {"Loans to SMEs": "Kredite an KMU", "Loans to X1": "Kredite an X1"}
    assert translate("Loans to SMEs", script).text == "Kredite an SMEs"


def test_a_term_that_occurs_twice_is_used_twice(write):
    script = {"Interest on interest": "Interesse an Zinsen", "Zins on Zins": "Zins auf Zinsen"}
    found = translate("Interest on interest", script, glossary=write("g.tsv", "interest\tZins"))
    assert found.text == "Zins auf Zinsen"


def test_a_remembered_acronym_is_not_the_word_that_it_spells(write):
    memory = write("m.tsv", "IT\tEDV")
    assert [translate(label, memory=memory).text for label in ("IT", "it")] == ["EDV", "Itung"]


@pytest.mark.parametrize(
    ("label", "items"),
    [
        ("Net cash; other assets", {"Net cash", "Other assets"}),
        ("Net cash, Other assets, Tax", {"Net cash", "Other assets", "Tax"}),
        ("Net cash: other assets: tax", {"Net cash", "Other assets", "Tax"}),
        ("Net cash: of which banks", {"Net cash: of which banks"}),
        ("Of which: other assets", {"Of which: other assets"}),
        ("Less: other assets", {"Less: other assets"}),
        ("Net cash, other assets", {"Net cash, other assets"}),
        ("Net Cash, Other Assets", {"Net cash, other assets"}),
        ("Net cash &gt; other", {"Net cash X1 other"}),
        ("Net cash (tax; other)", {"Net cash (tax; other)"}),
        ("Net cash in Spain, Italy", {"Net cash in Spain, Italy"}),
    ],
)
def test_the_items_of_a_list_are_translated_apart(label, items):
    engine = ScriptedEngine()
    translate(label, engine=engine)
    assert set(engine.asked) == items


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("‘Other’ assets", "‘Sonstige’ Werte", "‘Sonstige’ Werte"),
        ("Minus five", "-5", "-5"),
        ("Cash", "- Kasse", "Kasse"),
        ("Amount in millions", "Betrag in Mio.", "Betrag in Mio."),
        ("Taxes etc.:", "Steuern usw.", "Steuern usw.:"),
    ],
)
def test_tidying_keeps_the_signs_that_mean_something(source, output, expected):
    assert tidy(source, output, GERMAN) == expected
