"""What a label gets from the labels around it."""

import pytest

from ontotrans.ontology.properties import OWL
from ontotrans.pack import pack_for
from ontotrans.review.details import read_details
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.knowledge.senses import Senses
from ontotrans.translation.types import Request
from tests.ontology.graphs import HEAD
from tests.review.files import row
from tests.scripted import ENGLISH, HintedEngine, choice, hybrid, scripted_translator, texts, under

ONLY_THE_MODEL = ["neural"]
HOUSE_TERM = [
    Pair("Pension provisions", "Pension Vorsorgen"),
    Pair("Tax provisions", "Steuer Vorsorgen"),
    Pair("Provisions for losses", "Vorsorgen für Verluste"),
    Pair("Tax losses", "Steuer Verluste"),
]


def test_a_term_is_learned_from_approved_labels_and_overrules_the_lexicon():
    pipeline = hybrid(lexicon=[("provisions", "Rückstellungen")], sources=ONLY_THE_MODEL)
    assert texts(pipeline, "Warranty provisions") == ["Warrantyung Rückstellungen"]
    assert texts(pipeline, "Warranty provisions", pairs=HOUSE_TERM) == ["Warrantyung Vorsorgen"]


def test_the_memory_teaches_as_the_file_does():
    pipeline = hybrid(memory=tuple(HOUSE_TERM), sources=ONLY_THE_MODEL)
    assert texts(pipeline, "Warranty provisions") == ["Warrantyung Vorsorgen"]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (under("Current assets"), "Vorräte"),
        (under("Securities"), "Aktien"),
        (under("Items", siblings=("Bonds", "Securities")), "Aktien"),
        (under(definition="Raw materials and goods in the warehouse"), "Vorräte"),
        (under("Items"), "Lager"),
    ],
)
def test_the_place_chooses_the_sense(context, expected):
    pipeline = hybrid({"Stocks": "Lager"}, senses=Senses(pack_for("en", "de").senses, ENGLISH))
    assert texts(pipeline, Request("Stocks", context)) == [expected]


@pytest.mark.parametrize(
    ("kind", "expected"), [("ObjectProperty", "verursacht"), ("Class", "Ursachen")]
)
def test_the_label_of_a_relation_is_a_verb(write, tmp_path, kind, expected):
    path = write("in.ttl", HEAD + f'ex:a a <{OWL}{kind}> ; rdfs:label "causes" .')
    engine = HintedEngine({"Causes": ["Ursachen", "Verursacht"]})
    review = tmp_path / "review.tsv"
    scripted_translator(engine=engine, finance=True).translate_file(path, review=review)
    assert row(review, "causes")["translation_value"] == expected
    [details] = read_details(review).rows.values()
    assert details.is_relation == (kind == "ObjectProperty")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("employs", "beschäftigt"),
        ("is based on", "basiert auf"),
        ("limits", "begrenzt"),
        ("Employs", "Beschäftigt"),
        ("waiver", "Verzicht"),
        ("wallet", "Wallet"),
        ("directly held share", "Direkt gehaltener Anteil"),
    ],
)
def test_a_verb_gets_no_capital_that_its_source_lacks(label, expected):
    script = {label.capitalize(): expected[0].upper() + expected[1:]}
    assert texts(hybrid(script), label) == [expected]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Loans, current, gross", "Loansung, kurzfristig, brutto"),
        ("Tax expense, current", "Taxung expenseung, laufend"),
        ("Loans, current year", "Loansung, currentung yearung"),
    ],
)
def test_a_word_alone_after_a_comma_has_a_sense_of_its_own(label, expected):
    assert texts(hybrid(senses=Senses(pack_for("en", "de").senses, ENGLISH)), label) == [expected]


def test_a_label_that_is_a_built_in_term_keeps_its_plural():
    translator = scripted_translator(engine=HintedEngine(), finance=True)
    assert translator.translate_labels(["Tax havens"])[0].text == "Steueroasen"


def test_one_label_can_have_two_senses_in_one_run():
    places = Request("Stocks", under("Current assets")), Request("Stocks", under("Securities"))
    assert texts(hybrid(senses=Senses(pack_for("en", "de").senses, ENGLISH)), *places) == [
        "Vorräte",
        "Aktien",
    ]


def test_the_glossary_overrules_a_sense():
    pipeline = hybrid(
        senses=Senses(pack_for("en", "de").senses, ENGLISH), glossary=[("Stocks", "Bestände")]
    )
    assert texts(pipeline, Request("Stocks", under("Current assets"))) == ["Bestände"]


def test_an_elliptical_label_is_read_with_its_nearest_whole_ancestor():
    script = {
        "Of which secured": "Von denen gesichert",
        "Bonds, of which secured": "Anleihen, davon gesichert",
    }
    task, _ = choice(hybrid(script), Request("Of which secured", under("Of which listed", "Bonds")))
    assert task.drafts["in context"].text == "Davon gesichert"


@pytest.mark.parametrize(("parent", "word"), [("Liabilities", "gegenüber"), ("Claims", "gegen")])
def test_the_parent_chooses_the_preposition_and_the_opening_stays(parent, word):
    script = {
        "Of which: to banks": "Davon: an Banken",
        "Liabilities, of which: to banks": "Schulden, davon gegenüber Banken",
        "Claims, of which: to banks": "Ansprüche, davon gegen Banken",
    }
    found = texts(hybrid(script), Request("Of which: to banks", under(parent)))
    assert found == [f"Davon: {word} Banken"]


def test_a_nested_label_keeps_its_translation_in_a_longer_one():
    pipeline = hybrid({"Fixed assets": "Anlagevermögen"}, sources=ONLY_THE_MODEL)
    found = texts(pipeline, "Sale of fixed assets", "Fixed assets")
    assert found == ["Saleung ofung Anlagevermögen", "Anlagevermögen"]


def test_the_roles_of_a_concept_agree_even_against_the_model():
    script = {"Stocks": "Vorräte", "Stocks, total": ["Aktien, Summe", "Vorräte, Summe"]}
    roles = Request("Stocks", roles=("Stocks, total",)), Request("Stocks, total", roles=("Stocks",))
    assert texts(hybrid(script), *roles) == ["Vorräte", "Vorräte, Summe"]


def test_siblings_stay_different_and_the_second_choice_is_doubted():
    script = {"Loans": "Darlehen", "Advances": ["Darlehen", "Vorschüsse"]}
    requests = [Request(label, sibling_groups=("assets",)) for label in script]
    loans, advances = hybrid(script).translate(requests)
    assert (loans.text, advances.text) == ("Darlehen", "Vorschüsse")
    assert advances.alternatives == ("Darlehen",)
    assert advances.confidence < loans.confidence


def test_the_order_of_the_labels_changes_nothing():
    labels = ["Sale of fixed assets", "Fixed assets", "Tax provisions, net", "Other fixed assets"]
    forwards = texts(hybrid(), *labels, pairs=HOUSE_TERM)
    assert texts(hybrid(), *reversed(labels), pairs=HOUSE_TERM) == forwards[::-1]


HEADED = [
    Pair("Bonds", "Anleihen"),
    Pair("Loans", "Darlehen"),
    Pair("Notes", "Wechsel"),
    Pair("of which secured", "Anleihen, davon gesichert", under("Bonds")),
    Pair("of which listed", "Anleihen, davon notiert", under("Bonds")),
    Pair("of which overdue", "Darlehen, davon überfällig", under("Loans")),
]


def test_a_file_that_repeats_the_parent_gets_the_new_labels_own_parent():
    request = Request("of which secured", under("Notes"))
    [found] = hybrid().translate([request], HEADED)
    assert found.text == "Wechsel, davon gesichert"
    assert "davon gesichert" in found.alternatives


def test_a_repeated_parent_may_itself_be_new():
    requests = Request("of which secured", under("Drafts")), Request("Drafts")
    found = texts(hybrid({"Drafts": "Tratten"}), *requests, pairs=HEADED)
    assert found == ["Tratten, davon gesichert", "Tratten"]


def test_a_label_in_another_position_repeats_no_parent():
    request = Request("Interest", under("Notes"))
    assert texts(hybrid({"Interest": "Zinsen"}), request, pairs=HEADED) == ["Zinsen"]


def test_a_second_run_asks_only_for_what_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path))
    requests = [Request("Fixed assets"), Request("Sale of fixed assets"), Request("Loans")]
    first = hybrid(use_cache=True).translate(requests)
    again = hybrid(use_cache=True)
    assert again.translate([*requests, Request("Bonds")])[:3] == first
    assert set(again.knowledge.model.asked) == {"Bonds"}


@pytest.mark.parametrize(
    "change",
    [
        {"glossary": [("loans", "Kredite")]},
        {"lexicon": [("loans", "Kredite")]},
        {"memory": (Pair("Loans", "Kredite"), Pair("Other loans", "Sonstige Kredite"))},
    ],
)
def test_a_saved_choice_is_not_reused_after_the_terms_changed(change, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path))
    assert "Kredite" not in texts(hybrid(use_cache=True), "Bank loans")[0]
    assert "Kredite" in texts(hybrid(use_cache=True, **change), "Bank loans")[0]


def test_among_thousands_of_equal_sources_the_same_parent_decides():
    pairs = [Pair("Other", f"Sonstige {n}", under(f"Group {n}")) for n in range(2000)]
    [found] = hybrid().translate([Request("Other", under("Group 1777"))], pairs)
    assert found.text == "Sonstige 1777"
    assert len(found.alternatives) < 10


def test_the_other_items_of_a_list_choose_the_sense():
    pipeline = hybrid(senses=Senses(pack_for("en", "de").senses, ENGLISH))
    found = texts(pipeline, "Current account; exports", "Current account; overdraft")
    assert [text.partition(";")[0] for text in found] == ["Leistungsbilanz", "Kontokorrentkonto"]
