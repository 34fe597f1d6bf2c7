import json
from pathlib import Path

import pytest

from ontotrans.cli.main import main
from ontotrans.page.glossary_file import glossary_change
from ontotrans.project.taught_terms import overridden, with_taught_terms
from ontotrans.review.language_pair import LanguagePair
from ontotrans.terms.loading import describe_conflicts, load_terms
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.rules import glossary_faults
from ontotrans.translation.types import Request
from tests.scripted import GERMAN, choice, hybrid, texts

FORBIDDEN = "en\tde\tstatus\nsupplier\tZulieferer\tforbidden\n"
NAMES = "en\tde\tstatus\nSAP\t\tdo-not-translate, case-sensitive\nApple\tApple\tcase-sensitive\n"
MESSAGE = 'the glossary forbids "Zulieferer" for "supplier"'


@pytest.fixture
def load(write):
    return lambda text, name="terms.tsv": load_terms([write(name, text)], "en", "de")


def tbx(english="", german="", concept=""):
    return f"""<?xml version="1.0"?><martif><text><body><termEntry>{concept}
    <langSet xml:lang="en"><tig><term>supplier</term>{english}</tig></langSet>
    <langSet xml:lang="de"><tig><term>Zulieferer</term>{german}</tig></langSet>
    </termEntry></body></text></martif>"""


def note(name, text):
    return f'<termNote type="{name}">{text}</termNote>'


def codes(glossary, label, translation):
    return [flag.code for flag in glossary_faults(glossary, label, GERMAN, translation)]


@pytest.mark.parametrize(
    "text",
    [
        FORBIDDEN,
        "Status\tde\ten\nDo not use \tZulieferer\tsupplier\n",
        "en\tde\tForbidden\nsupplier\tZulieferer\tTRUE\n",
        "en\tde\tforbidden\nsupplier\t\tZulieferer\n",
        tbx(german=note("administrativeStatus", "forbidden")),
        tbx(german=note("administrativeStatus", "deprecatedTerm-admn-sts")),
        tbx(german=note("normativeAuthorization", "supersededTerm")),
        tbx(german=note("usageStatus", "notRecommended")),
        tbx(german="<administrativeStatus>obsolete</administrativeStatus>"),
    ],
)
def test_each_way_to_forbid_a_word(load, text):
    glossary, notices = load(text)
    assert (glossary.pairs(), notices) == ([], [])
    assert [ban.targets for ban in glossary.forbidden("Suppliers")] == [("Zulieferer",)]


def test_a_deprecated_source_term_keeps_its_translation(load):
    glossary, _ = load(tbx(english=note("administrativeStatus", "deprecatedTerm-admn-sts")))
    assert (glossary.pairs(), glossary.forbidden("supplier")) == ([("supplier", "Zulieferer")], [])


def test_tbx_notes_stand_on_a_term_or_on_its_concept(load):
    kept = '<descrip type="Translation needed">No</descrip>'
    [entry] = load(tbx(english=note("caseSensitive", "true"), concept=kept))[0].entries
    assert (entry.targets, entry.is_kept, entry.is_case_sensitive) == (("supplier",), True, True)


def test_other_columns_and_values_change_nothing_and_a_typo_gets_a_notice(load):
    rows = "a\tA\tapproved\tforbidden\tno\nb\tB\tforbiden\t\t\n"
    glossary, [notice] = load(f"en\tde\tstatus\tcomment\tforbidden\n{rows}")
    assert glossary.pairs() == [("a", "A"), ("b", "B")]
    assert "terms.tsv:3: 'forbiden' under 'status' is not understood" in notice


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ("ascus\tAscus; Schlauch", 'write "Ascus|Schlauch"'),
        ("ascus\tAscus, Schlauch", 'write "Ascus|Schlauch"'),
        ("ascus; theca\tAscus", "its own entry"),
        ("profit or loss\tGewinn/Verlust", None),
        ("ascus\tAscus|Schlauch", None),
    ],
)
def test_a_cell_that_looks_like_a_list_gets_a_notice(load, row, advice):
    notices = load(f"en\tde\n{row}\n")[1]
    assert [advice in notice for notice in notices] == ([True] if advice else [])


@pytest.mark.parametrize(
    ("label", "translation", "expected"),
    [
        ("Supplier address", "Anschrift des Lieferanten", []),
        ("Supplier address", "Anschrift des Zulieferers", ["forbidden"]),
        ("Supplier address", "Zuliefereranschrift", ["forbidden"]),
        ("Contractor", "Zulieferer", []),
        ("Car suppliers", "Autozulieferer", []),
        ("Car suppliers and suppliers", "Autozulieferer und Zulieferer", ["forbidden"]),
        ("Mobile phone", "Handy", ["forbidden"]),
        ("SAP licences", "SAP-Lizenzen", []),
        ("SAP licences", "Sap-Lizenzen", ["glossary"]),
    ],
)
def test_the_rule(load, label, translation, expected):
    more = "car supplier\tAutozulieferer\n\tHandy\tforbidden\nSAP\t\tdo not translate\n"
    assert codes(load(FORBIDDEN + more)[0], label, translation) == expected


def test_a_word_that_is_both_due_and_forbidden_is_a_conflict(load):
    [notice] = describe_conflicts(load(FORBIDDEN + "supplier\tZulieferer\n")[0])
    assert "terms.tsv:2 forbids" in notice


def test_another_candidate_wins_and_no_hint_has_the_word(load):
    script = {"Supplier address": ["Zuliefereradresse", "Anschrift des Lieferanten"]}
    plain = hybrid(script, lexicon=[("supplier", "Zulieferer")])
    pipeline = plain.with_glossary(load(FORBIDDEN)[0])
    approved = [Pair(f"Supplier {n}", f"Zulieferer {n}") for n in ("A", "B", "C", "addresses")]
    assert choice(plain, "Supplier address", approved)[0].hints
    task, candidates = choice(pipeline, "Supplier address", approved)
    assert candidates[0].text == "Anschrift des Lieferanten"
    assert [ban.targets for ban in task.forbidden] == [("Zulieferer",)]
    assert "Zulieferer" not in repr((task.hints, task.offered, task.learned, task.near))


def test_a_forbidden_word_that_cannot_be_avoided_is_flagged(load):
    pipeline = hybrid({"Supplier": "Zulieferer"}, sources=["neural"])
    requests = [Request("Supplier"), Request("Main supplier")]
    found = pipeline.with_glossary(load(FORBIDDEN)[0]).translate(
        requests, [Pair("Main supplier", "Hauptzulieferer")]
    )
    assert [its.messages for its in found] == [(MESSAGE,), (MESSAGE,)]


def test_case_is_judged_as_the_label_was_written(load):
    glossary = load(NAMES + "apple\tApfel\n")[0]
    pipeline = hybrid().with_glossary(glossary)
    labels = "Tree sap", "apple trees", "Shares In Apple", "SAP", "APPLE TREES"
    found = [[t.targets for t in pipeline.knowledge.tasks.task(text).terms] for text in labels]
    assert found == [[], [("Apfel",)], [("Apple",)], [("SAP",)], [("Apfel",)]]
    assert texts(pipeline, "apple", "Apple") == ["Apfel", "Apple"]
    assert describe_conflicts(glossary) == []


def test_check_reports_a_forbidden_word_where_it_stands(write, capsys):
    rows = "Supplier address\tAnschrift des Lieferanten\nSupplier name\tName des Zulieferers\n"
    files = write("labels.tsv", f"en\tde\n{rows}"), "--glossary", write("terms.tsv", FORBIDDEN)
    assert main(["check", *map(str, files), "--json"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(its["source"], its["cause"]) for its in findings] == [("Supplier name", MESSAGE)]


def test_a_taught_term_leaves_the_other_kinds_whole(load, write, tmp_path):
    glossary = load(NAMES + "supplier\tZulieferer\tforbidden\n")[0]
    taught = overridden(glossary, [("supplier", "Lieferant"), ("Apple", "Apple Inc.")], "en")
    assert codes(taught, "Supplier", "Zulieferer") == ["glossary", "forbidden"]
    assert [term.targets for term in taught.find("sap, SAP, apple, Apple")] == [
        ("SAP",),
        ("Apple Inc.",),
    ]
    write("review.glossary.de.tsv", "en\tde\tstatus\nphone\tHandy\tforbidden\n")
    both = with_taught_terms(glossary, tmp_path / "review.tsv", "en", "de")
    assert codes(both, "Supplier phone", "Handy des Zulieferers") == ["forbidden"] * 2


def test_the_page_changes_no_row_of_another_kind(write, tmp_path):
    text = NAMES + "supplier\tZulieferer\tforbidden\n"
    path, own = Path(write("terms.tsv", text)), tmp_path / "own.tsv"

    def changed(*entry):
        change = glossary_change([path], own, LanguagePair("en", "de"), *entry)
        return change.path, change.after.decode()

    assert changed("supplier", "Lieferant") == (path, text + "supplier\tLieferant\t\n")
    assert changed("apple", "Apfel") == (path, text + "apple\tApfel\t\n")
    assert changed("Apple", "Apple AG") == (path, text.replace("\tApple\t", "\tApple AG\t"))
    assert changed("SAP", "SAP SE") == (own, "en\tde\nSAP\tSAP SE\n")
