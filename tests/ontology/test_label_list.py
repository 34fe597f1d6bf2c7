import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference

from ontotrans import InputError, OutputError
from ontotrans.terms.loading import load_pairs
from tests.ontology.test_hierarchy import context_of
from tests.scripted import scripted_translator

SCRIPT = {"Cash": "Kasse", "Plant, equipment": "Anlagen, Geräte", "Formula": "=Formel"}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "Cash\nCash\n", "en\tde\nCash\tKasse\nCash\tKasse\n"),
        ("a.csv", "Cash\nTerm\nEnglish\n", "en,de\nCash,Kasse\nTerm,Termung\nEnglish,Englishung\n"),
        ("a.csv", "id,name,lang\n1,Cash,en\n", "id,name,lang,de\n1,Cash,en,Kasse\n"),
        ("a.tsv", "id\ten\n1\tCash\n", "id\ten\tde\n1\tCash\tKasse\n"),
        (
            "a.csv",
            'Label,n\r\n"Plant, equipment",01\r\n',
            'Label,n,de\r\n"Plant, equipment",01,"Anlagen, Geräte"\r\n',
        ),
        (
            "a.csv",
            "\ufeffEnglish;note\nCash\n\n;x",
            "\ufeffEnglish;note;German\nCash;;Kasse\n\n;x;",
        ),
        (
            "a.csv",
            'de,en,note\n,Cash,"two\nlines"\nGeld,Money,\n',
            'de,en,note\nKasse,Cash,"two\nlines"\nGeld,Money,\n',
        ),
        ("a.csv", "My list\n\nen;n\nCash;1\n", "My list\n\nen;n;de\nCash;1;Kasse\n"),
        ("a.csv", "sep=;\nen\nCash\n", "sep=;\nen;de\nCash;Kasse\n"),
        ("a.csv", "label\nPlant, equipment\n", 'label,de\n"Plant, equipment","Anlagen, Geräte"\n'),
        ("a.tsv", 'en\tn\n"Big" cash\t1\n', 'en\tn\tde\n"Big" cash\t1\t"Bigung" cashung\n'),
    ],
)
def test_a_list_gets_a_column_and_nothing_else_changes(write, name, text, expected):
    [output] = scripted_translator(SCRIPT).translate_file(write(name, text)).files
    assert output.read_bytes().decode() == expected
    [again] = scripted_translator(SCRIPT).translate_file(output).files
    assert again.read_bytes() == output.read_bytes()


@pytest.mark.parametrize("text", ["1,Cash\n", "Loans, secured\n", "id,x,lang\n1,Cash,en\n"])
def test_a_list_whose_labels_cannot_be_told_is_an_error(write, text):
    with pytest.raises(InputError, match=r"a\.csv:1: no column is headed .* --column"):
        scripted_translator().translate_file(write("a.csv", text))


def test_the_user_names_the_column(write):
    path = write("a.csv", "n,Wording\n1,Cash\n")
    [output] = scripted_translator(SCRIPT).translate_file(path, column="wording").files
    assert output.read_text() == "n,Wording,de\n1,Cash,Kasse\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,en\n1,Cash\n2,Plant, equipment\n", r"a\.csv:3: this row has 3 cells"),
        ('id,en\n1,"Cash\n2,Tax\n', r"a\.csv:2: a quotation mark is not closed"),
    ],
)
def test_a_broken_row_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        scripted_translator().translate_file(write("a.csv", text))


def test_a_translation_that_the_encoding_cannot_hold_is_an_error(write):
    path = write("a.csv", "en;note\nCash;é\n".encode("cp1252"))
    with pytest.raises(OutputError, match="save it as UTF-8"):
        scripted_translator(memory=write("m.tsv", "Cash\t≤")).translate_file(path)


def test_a_parent_column_is_the_hierarchy(write):
    path = write("a.csv", "id,en,parent\n1,Assets,\n2,Cash,1\n3,Stocks,1\n")
    assert context_of(path, "2").siblings == ("Stocks",)


def test_a_workbook_keeps_its_other_sheets_formulas_and_charts(tmp_path):
    book = openpyxl.Workbook()
    for row in (["en", "n"], ["Cash", 1], [], ["Formula", "=B2+1"]):
        book.active.append(row)
    book.active["A1"].font = openpyxl.styles.Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(book.active, 2, 2, 2, 4))
    book.active.add_chart(chart)
    book.create_sheet("Notes").append(["some", "notes"])
    book.save(tmp_path / "a.xlsx")

    summary = scripted_translator(SCRIPT).translate_file(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(summary.files[0]).active
    assert list(sheet.values) == [
        ("en", "n", "de"),
        ("Cash", 1, "Kasse"),
        (None, None, None),
        ("Formula", "=B2+1", "=Formel"),
    ]
    assert sheet["C4"].data_type == "s"
    assert summary.notices == ("sheet 'Notes' has no label column",)
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(summary.files[0]) as new:
        changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]


def test_a_region_gets_a_column_of_its_own(write):
    path = write("a.csv", "en,de\nCash,Geld\n")
    [output] = scripted_translator(SCRIPT, target="de-CH").translate_file(path).files
    assert output.read_text() == "en,de,de-CH\nCash,Geld,Kasse\n"


def test_merged_cells_formulas_and_values_that_are_no_text_are_left_and_named(tmp_path):
    book = openpyxl.Workbook()
    rows = [("en", "de"), ("Section", None), ("Cash", "=A1"), (True, None), ("=A1", None)]
    for row in [*rows, ["Cash"]]:
        book.active.append(row)
    book.active.merge_cells("A2:B2")
    book.save(tmp_path / "a.xlsx")
    summary = scripted_translator(SCRIPT).translate_file(tmp_path / "a.xlsx")
    assert list(openpyxl.load_workbook(summary.files[0]).active.values) == [
        *rows,
        ("Cash", "Kasse"),
    ]
    assert summary.notices[0].endswith(": 2, 3, 4, 5")


@pytest.mark.parametrize("text", ["=1+1", "+1", "- davon", "@Name"])
@pytest.mark.parametrize("table", ["en,n\nCash,1\n", "en\nCash\n", 'en\tn\nCash\t"a" b\n'])
def test_a_translation_is_no_formula_in_a_text_file(write, table, text):
    translator = scripted_translator(memory=write("m.tsv", f"en\tde\nCash\t{text}\n"))
    [output] = translator.translate_file(write("a.csv", table)).files
    assert output.read_text().endswith((f'," {text}"\n', f"\t {text}\n"))
    assert load_pairs([output], "en", "de") == [("Cash", text)]


def test_no_column_is_added_beyond_excels_last(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["B2"] = "en", "Cash", "a note"
    book.active["XFD1"] = "far out"
    book.save(path := tmp_path / "a.xlsx")
    [output] = scripted_translator(SCRIPT).translate_file(path).files
    assert [cell.value for cell in openpyxl.load_workbook(output).active["C"]] == ["de", "Kasse"]
    book.active.append([1] * 16_384)
    book.save(path)
    with pytest.raises(OutputError, match="uses all of Excel's 16,384 columns"):
        scripted_translator(SCRIPT).translate_file(path)
