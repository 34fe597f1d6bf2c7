import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

from ontotrans.cli.main import main
from ontotrans.terms.loading import load_pairs
from tests.review.files import candidate, edit, make, row, rows, save, states

AWKWARD = ["=SUM(A1)", "+49 30", "-5", "@home", "1.10", "TRUE", "#N/A", '"a" <b> & c', "two\nlines"]
STORED = Path(__file__).with_name("format-1")
FORMATS = pytest.mark.parametrize("name", ["out.xlf", "out.xlsx"])


@pytest.fixture(autouse=True)
def review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make(Path("review.tsv"), {"Cash": "Kasse", "Tax": "Steuer", "Debt": "Schuld"})


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def fails(capsys):
    def fails(line):
        before = Path("review.tsv").read_bytes()
        assert main(line.split()) == 2
        assert Path("review.tsv").read_bytes() == before
        return capsys.readouterr().err

    return fails


def translate(name, source, text=None, is_final=False):
    """Work on a file as a translator's tool would."""
    if name.endswith(".xlsx"):
        workbook = openpyxl.load_workbook(name)
        [cells] = [cells for cells in workbook.active.iter_rows() if cells[0].value == source]
        cells[1].value = text or cells[1].value
        cells[2].value = "OFFICIAL" if is_final else cells[2].value
        workbook.save(name)
    else:
        tree = etree.parse(name)
        [target] = [s.getnext() for s in tree.iter("{*}source") if s.text == source]
        target.text = text or target.text
        target.set("state", "final" if is_final else target.get("state"))
        tree.write(name)


@FORMATS
def test_awkward_labels_come_back_unchanged(run, review, name):
    make(review, {text: text for text in AWKWARD})
    before = review.read_bytes()
    run("export", review, "-o", name)
    assert run("import", review, name)["unchanged"] == len(AWKWARD)
    assert review.read_bytes() == before
    save(review, [each | {"translation_value": "other"} for each in rows(review)])
    run("import", review, name, "--approve")
    assert states(review) == dict.fromkeys(AWKWARD, ("other", "CANDIDATE"))


def test_every_cell_of_the_workbook_is_text(run, review):
    make(review, {text: text for text in AWKWARD})
    run("export", review, "-o", "out.xlsx")
    cells = [c for its in openpyxl.load_workbook("out.xlsx").active["A2:B10"] for c in its]
    assert [cell.value for cell in cells[1::2]] == AWKWARD
    assert {(c.data_type, c.number_format, c.quotePrefix) for c in cells} == {("s", "@", True)}


@FORMATS
def test_a_translators_edits_and_approvals_arrive(run, review, name):
    run("export", review, "-o", name)
    translate(name, "Cash", "- Bargeld")
    translate(name, "Tax", is_final=True)
    result = run("import", review, name, "--translator", "agency")
    assert (result["edited"], result["confirmed"], result["unchanged"]) == (1, 1, 1)
    assert list(states(review).values()) == [
        ("- Bargeld", "UNDER_REVIEW"),
        ("Steuer", "OFFICIAL"),
        ("Schuld", "CANDIDATE"),
    ]
    assert row(review, "Cash")["translator"] == "agency"
    assert run("import", review, name)["unchanged"] == 3
    run("import", review, name, "--approve")
    assert {status for _, status in states(review).values()} == {"OFFICIAL"}


@FORMATS
def test_what_was_decided_since_the_export_is_not_overwritten_in_silence(run, review, name):
    edit(review, "Debt", status="OFFICIAL")
    run("export", review, "-o", name)
    translate(name, "Cash", "Geld")
    edit(review, "Cash", "Bargeld", "UNDER_REVIEW")
    edit(review, "Tax", "Abgabe", "OFFICIAL")
    edit(review, "Debt", status="UNDER_REVIEW")
    before = review.read_bytes()
    [conflict] = run("import", review, name)["conflicts"]
    assert conflict.endswith('"Geld" for "Cash" is not taken; the row was edited as "Bargeld"')
    assert review.read_bytes() == before
    run("import", review, name, "--overwrite")
    assert [text for text, _ in states(review).values()] == ["Geld", "Abgabe", "Schuld"]


@FORMATS
def test_a_translation_of_a_source_that_has_changed_is_left_out(run, review, name):
    run("export", review, "-o", name)
    translate(name, "Cash", "Geld")
    edit(review, "Cash", source_value="Cash flow")
    [problem] = run("import", review, name)["left_out"]
    assert 'no row has the source "Cash"' in problem
    assert states(review)["Cash flow"] == ("Kasse", "CANDIDATE")


def test_a_formula_a_wrong_status_and_shifted_ids_are_reported_by_row(run, review):
    run("export", review, "-o", "out.xlsx")
    workbook = openpyxl.load_workbook("out.xlsx")
    sheet = workbook.active
    sheet["B2"], sheet["C3"], sheet["J4"] = "=A2", "fine", sheet["J2"].value
    workbook.save("out.xlsx")
    problems = run("import", review, "out.xlsx")["left_out"]
    for line, cause in enumerate(
        ["the translation is a formula", "the status 'fine'", "no row"], 2
    ):
        assert problems[line - 2].startswith(f"out.xlsx:{line}: {cause}")


def test_a_plain_table_is_matched_by_source_and_adds_its_comment(run, review, write):
    edit(review, "Cash", comment="ours")
    returned = write("back.csv", "English;Deutsch;Comment\nCash;Bargeld;theirs\n")
    run("import", review, returned)
    run("import", review, returned)
    assert row(review, "Cash")["comment"] == '[ontotrans: was "Kasse"] ours theirs'


def test_xliff_2_with_segments_and_inline_codes_is_read(run, review, write):
    make(review, {"Cash. Due {0}": "", "Tax. Debt": ""})
    units = """<unit id="1"><originalData><data id="d">{0}</data></originalData>
    <segment state="final"><source>Cash.</source><target>Kasse.</target></segment>
    <ignorable><source> </source></ignorable>
    <segment state="final"><source>Due <ph id="p" dataRef="d"/></source>
    <target><mrk id="m">Fällig</mrk> <ph id="p" dataRef="d"/></target></segment></unit>
    <unit id="2"><segment><source>Tax. </source><target>Steuer. </target></segment>
    <segment><source>Debt</source></segment></unit>"""
    head = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de-DE">'
    result = run("import", review, write("back.xlf", f"{head}<file>{units}</file></xliff>"))
    assert states(review)["Cash. Due {0}"] == ("Kasse. Fällig {0}", "OFFICIAL")
    assert "only some of its segments" in result["left_out"][0]


@pytest.mark.parametrize(
    ("name", "language"), [("symfony-validators.de.xlf", "de"), ("trados.sdlxliff", "fr")]
)
def test_other_tools_xliff_is_read(run, review, shared_data, name, language):
    path = shared_data / "formats/xliff" / name
    pairs = {
        "".join(unit.find("{*}source").itertext()): "".join(target.itertext()).strip()
        for unit in etree.parse(path).iter("{*}trans-unit")
        if (target := unit.find("{*}target")) is not None and "".join(target.itertext()).strip()
    }
    save(review, [candidate(source, "", translation_language=language) for source in pairs])
    assert run("import", review, path)["edited"] == len(pairs) > 0
    assert {source: text for source, (text, _) in states(review).items()} == pairs


def test_tmx_has_the_approved_rows_and_serves_as_a_memory(run, review, fails):
    assert "no row is approved" in fails("export review.tsv -o out.tmx")
    edit(review, "Tax", "Steuer & <Zoll>", "OFFICIAL")
    run("export", review, "-o", "out.tmx")
    assert load_pairs([Path("out.tmx")], "en", "de") == [("Tax", "Steuer & <Zoll>")]


def test_rows_not_in_use_stay_at_home_and_only_open_leaves_out_the_approved(run, review):
    edit(review, "Cash", comment="[ontotrans: removed from the ontology]")
    edit(review, "Tax", status="OFFICIAL")
    assert run("export", review, "-o", "out.xlf")["rows"] == 2
    assert run("export", review, "-o", "out.xlf", "--only-open")["rows"] == 1


def test_one_of_several_languages_is_exported(run, review):
    save(review, [*rows(review), candidate("Cash", "Caisse", translation_language="fr")])
    assert "also has rows in fr" in run("export", review, "-o", "out.xlf")["notices"][0]
    assert run("export", review, "-o", "out.xlf", "--to", "fr")["rows"] == 1


@pytest.mark.parametrize("name", ["returned.xlf", "returned.xlsx"])
def test_files_of_format_1_still_come_back(run, review, name):
    shutil.copy(STORED / "review.tsv", review)
    assert run("import", review, STORED / name)["left_out"] == []
    assert states(review)["Tax"] == ("Abgabe", "UNDER_REVIEW")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export review.tsv -o out.pdf", "name it .xlf"),
        ("export none.tsv -o out.xlf", "none.tsv: no such file"),
        ("export review.tsv -o out.xlf --to fr", "no row is in 'fr'; it has de"),
        ("import review.tsv cut.xlf", "cut.xlf:1:"),
        ("import review.tsv french.xlf", "it is in fr, not in de"),
        ("import review.tsv other.csv", "none of its 1 label(s) is in review.tsv"),
        ("import review.tsv bare.csv", "no header has both"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(fails, write, line, cause):
    write("cut.xlf", "<xliff><file>")
    write("french.xlf", '<xliff><file target-language="fr"><trans-unit/></file></xliff>')
    write("other.csv", "en,de\nLoan,Kredit\n")
    write("bare.csv", "Cash,Geld\n")
    assert cause in fails(line)


@pytest.mark.parametrize("cell", [{"source_language": ""}, {"translation_language": "d\x01e"}])
def test_no_file_goes_out_that_could_not_come_back(fails, review, cell):
    save(review, [candidate("Cash", "Kasse", **cell)])
    assert "is no language tag" in fails("export review.tsv -o out.xlf")


def test_our_own_xliff_serves_as_a_memory_of_the_approved_rows_only(run, review):
    edit(review, "Tax", status="OFFICIAL")
    edit(review, "Debt", status="UNDER_REVIEW")
    run("export", review, "-o", "out.xlf")
    assert load_pairs([Path("out.xlf")], "en", "de") == [("Tax", "Steuer")]


def test_a_files_name_stays_text_in_xliff(run, review):
    run("export", review.rename('<a b="c">\x01.tsv'), "-o", "out.xlf")
    assert etree.parse("out.xlf").find("{*}file").get("original") == '<a b="c"> .tsv'


def test_no_column_of_the_workbook_holds_a_formula_and_escapes_stay_text(run, review):
    cells = dict.fromkeys(("subject_id", "predicate_id", "comment"), "=1+1")
    save(review, [candidate("a_x0041_", "b_x0042_", **cells)])
    run("export", review, "-o", "out.xlsx")
    written = [cell for cell in openpyxl.load_workbook("out.xlsx").active[2] if cell.value]
    assert [cell.data_type for cell in written if cell.value == "=1+1"] == ["s"] * 3
    assert run("import", review, "out.xlsx")["unchanged"] == 1


def test_a_label_that_a_spreadsheet_has_spoilt_is_noticed(run, review):
    edit(review, "Tax", "#NAME?")
    [notice] = run("export", review, "-o", "out.xlf")["notices"]
    assert "1 label(s) have become a spreadsheet's error, such as #NAME? for ex:Tax" in notice
