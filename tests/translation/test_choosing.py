from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontotrans.engines.engine import Output
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.sources import SOURCES
from ontotrans.translation.types import Candidate, Request
from tests.scripted import choice, hybrid, texts, under

KNOWN = [
    ("Receivables from shareholders", "Forderungen gegen Gesellschafter"),
    ("Liabilities to banks", "Verbindlichkeiten gegenüber Banken"),
    ("Loans to employees", "Darlehen an Mitarbeiter"),
    ("receivables", "Forderungen"),
    ("shareholders", "Gesellschafter"),
    ("employees", "Mitarbeiter"),
    ("banks", "Banken"),
]


APPROVED = [Pair(*pair) for pair in KNOWN]


def candidates(label, **options):
    return choice(hybrid(**options), label, APPROVED)[1]


def test_every_source_gives_candidates():
    found = candidates("Receivables from employees")
    first = {name: its.text for its in found for name, gap in its.sources.items() if gap == 0}
    assert first["neural"] == "Forderungen fromung Mitarbeiter"
    assert first["phrase"] == first["repair"] == "Forderungen gegen Mitarbeiter"


def test_the_phrase_engine_is_spared_where_no_approved_label_bears_on_a_sound_draft():
    task, _ = choice(hybrid(built_in=KNOWN), "Receivables from employees")
    assert list(task.drafts) == ["neural"]


def test_a_low_confidence_is_flagged_once():
    pipeline = hybrid({"Tolls": ["Maut"]})
    for doubtful, flags in [(0.0, ()), (1.0, ("low confidence",))]:
        its = replace(pipeline, weights=replace(pipeline.weights, doubtful=doubtful))
        assert its.translate([Request("Tolls")])[0].messages == flags


def test_a_new_source_is_one_function():
    def toy(tasks, knowledge, progress):
        return [[Candidate("Darlehen über 5 Jahre")] for _ in tasks]

    pipeline = hybrid(sources={**SOURCES, "toy": toy})
    pipeline.knowledge.model.outputs = lambda text: []
    assert texts(pipeline, "Loans over 5 years") == ["Darlehen über 5 Jahre"]
    [found] = pipeline.translate([Request("Loans over 7 years")])
    assert found.flags  # its candidates are held to the same rules


def test_a_repaired_approved_label_beats_a_poor_model():
    pairs = [Pair(*pair) for pair in KNOWN]
    assert texts(hybrid(), "Receivables from employees", pairs=pairs) == [
        "Forderungen gegen Mitarbeiter"
    ]


def test_no_score_outweighs_the_glossary():
    pipeline = hybrid(built_in=KNOWN, glossary=[("employees", "Belegschaft")])
    [found] = pipeline.translate([Request("Receivables from employees")])
    assert all("Belegschaft" in text for text in (found.text, *found.alternatives))


def test_no_score_outweighs_a_lost_number():
    script = {"Loans over 5 years": ["Darlehen über Jahre", "Darlehen über 5 Jahre"]}
    assert texts(hybrid(script), "Loans over 5 years") == ["Darlehen über 5 Jahre"]


def test_the_winner_has_a_neural_score_wherever_it_came_from():
    best, *_ = candidates("Receivables from employees")
    assert "neural" not in best.sources
    assert best.features["neural score"] == -0.3


def test_a_label_that_no_source_can_translate_is_kept_and_flagged():
    script = {"Cash": [], "Cash.": []}
    [found] = hybrid(script).translate([Request("Cash")])
    assert found.text == "Cash"
    assert "left in the source language" in found.messages


def test_agreement_makes_a_label_surer_and_says_so():
    label, right = "Receivables from employees", "Forderungen gegen Mitarbeiter"
    [agreed] = hybrid({label: right}).translate([Request(label)], APPROVED)
    [alone] = hybrid({label: "Quittungen der Halter"}).translate([Request(label)], APPROVED)
    assert agreed.confidence > alone.confidence
    assert "both engines agree" in agreed.reasons
    assert "the engines disagree" in alone.reasons


def test_a_label_with_nothing_else_to_say_still_has_a_reason():
    [found] = hybrid({"Tolls": ["Maut"]}).translate([Request("Tolls")])
    assert found.reasons == ("no approved label confirms it",)


def test_a_label_does_not_get_the_translation_of_its_parent():
    pipeline = hybrid({"Liabilities": ["Passiva", "Verbindlichkeiten"]})
    child = Request("Liabilities", context=under("Equity and liabilities"))
    approved = [Pair("Equity and liabilities", "Passiva")]
    assert texts(pipeline, child, pairs=approved) == ["Verbindlichkeiten"]


@pytest.mark.parametrize(("term", "count"), [("Meldung", 0), ("Bericht", 1)])
def test_a_near_match_counts_only_if_it_keeps_to_the_glossary(term, count):
    approved = [Pair("Date of the last report sent", "Datum des letzten Berichts")]
    task, _ = choice(hybrid(glossary=[("report", term)]), "Date of the last report", approved)
    assert len(task.near) == count


def test_a_long_term_does_not_make_a_translation_too_long():
    term = "Verbindlichkeiten aus Lieferungen und Leistungen"
    pipeline = hybrid({"Age of ": ["Gliederung der "]}, lexicon=[("payables", term)])
    [found] = pipeline.translate([Request("Age of payables")])
    assert (found.text, found.flags) == (f"Gliederung der {term}", ())


def test_a_disputed_memory_is_less_sure_than_a_plain_one():
    pairs = [Pair("Cash", "Kasse"), Pair("Stocks", "Aktien"), Pair("Stocks", "Vorräte")]
    plain, disputed = hybrid().translate([Request("Cash"), Request("Stocks")], pairs)
    assert plain.reasons == ("an approved label has the same source",)
    assert plain.confidence > disputed.confidence


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(
    ["loans", "to", "banks", "of which", "(net)", "5", "–", "EU", "{0}", "", "§ 3", ",", "é"]
), max_size=6).map(" ".join), max_size=5))  # fmt: skip
def test_any_labels_get_one_proposal_each_with_a_probability(known_hybrid, labels):
    found = known_hybrid.translate([Request(label) for label in labels])
    assert len(found) == len(labels)
    for label, proposal in zip(labels, found, strict=True):
        assert 0 <= proposal.confidence <= 1
        assert bool(proposal.text.strip()) == bool(label.strip())
        assert proposal.text.count("{0}") == label.count("{0}")


@pytest.fixture(scope="module")
def known_hybrid():
    return hybrid(built_in=KNOWN)


def test_a_long_hint_that_the_draft_ignores_is_made_binding():
    pipeline = hybrid(lexicon=[("own shares", "eigene Anteile")])
    model, follow = pipeline.knowledge.model, pipeline.knowledge.model.answer

    def answer(marked):
        is_bound = any(part.mode == "constraint" for part in marked.markup)
        return follow(marked) if is_bound else [Output("Kauf von Aktien")]

    model.answer = answer
    task, _ = choice(pipeline, "Purchase of own shares")
    assert task.drafts["bound"].text.endswith("eigene Anteile")


def test_a_source_that_skips_a_task_cannot_shift_the_others():
    pipeline = hybrid(sources={"short": lambda tasks, *_: [[Candidate("Schulden")]]})
    with pytest.raises(ValueError, match="shorter"):
        texts(pipeline, "Cash", "Debt")


def test_the_names_in_a_term_are_not_left_untranslated():
    term = ("Trinidad and Tobago dollar", "Trinidad-und-Tobago-Dollar")
    [found] = hybrid(lexicon=[term]).translate([Request(term[0])])
    assert (found.text, found.flags) == (term[1], ())


def test_a_short_term_does_not_make_a_translation_too_short():
    term = ("Consolidated statements of financial position", "Konzernbilanz")
    [found] = hybrid(lexicon=[term]).translate([Request(term[0])])
    assert (found.text, found.flags) == ("Konzernbilanz", ())


@pytest.mark.parametrize(("words", "chosen"), [(3, 1), (20, 0)])
def test_only_in_a_long_text_may_a_lost_bracket_beat_a_far_worse_candidate(words, chosen):
    label = "Cash (net) " + " ".join(f"it{letter}em" for letter in "abcdefghijklmnopqrst"[:words])
    rest = " ".join(f"Pos{letter}ten" for letter in "abcdefghijklmnopqrst"[:words])
    answers = [f"Kasse netto {rest}", f"Geld (netto) {rest}"]

    def source(tasks, knowledge, progress):
        scores = zip(answers, (-0.1, -6.0), strict=True)
        return [[Candidate(text, score, neural_score=score) for text, score in scores]]

    [found] = hybrid(sources={"neural": source}).translate([Request(label)])
    assert found.text == answers[chosen]
    assert ("brackets" in {flag.code for flag in found.flags}) == (chosen == 0)
