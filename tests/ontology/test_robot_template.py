import pytest

from tests.ontology.test_hierarchy import context_of
from tests.scripted import scripted_translator

SCRIPT = {"Invoice": "Rechnung", "Bill": "Beleg", "Note": "Zettel", "A claim.": "Ein Anspruch."}


def table(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def translated(path, **options):
    [output] = scripted_translator(SCRIPT).translate_file(path, **options).files
    return [line.split("\t") for line in output.read_text().splitlines()]


@pytest.mark.parametrize("heading", ["Label", "Preferred wording"])
@pytest.mark.parametrize("string", ["AL rdfs:label@en", "LABEL", "A rdfs:label"])
def test_the_new_column_has_a_template_string_for_the_language(write, heading, string):
    rows = ("Term", heading), ("ID", string), ("EX:1", "invoice")
    new = [row[2:] for row in translated(write("a.tsv", table(*rows)))]
    assert new == [[f"{heading} (de)"], ["AL rdfs:label@de"], ["Rechnung"]]


def test_each_chosen_column_gets_its_own_and_a_rerun_fills_them(write):
    head = (
        ("Id", "Name", "Also", "Meaning", "Note"),
        ("ID", "LABEL", "A skos:altLabel SPLIT=;", "AL IAO:0000115@en", ">A rdfs:comment"),
    )
    path = write("a.tsv", table(*head, ("EX:1", "invoice", "bill; note", "A claim.", "x")))
    rows = translated(path, definitions=True, in_place=True)
    assert rows[1][5:] == ["AL rdfs:label@de", "AL skos:altLabel@de SPLIT=|", "AL IAO:0000115@de"]
    assert rows[2][5:] == ["Rechnung", "Beleg|Zettel", "Ein Anspruch."]
    path.write_text(path.read_text().replace("Beleg", "Quittung") + "EX:2\tbill\n")
    assert translated(path, in_place=True)[2:] == [
        [*rows[2][:6], "Quittung|Zettel", "Ein Anspruch."],
        ["EX:2", "bill", "", "", "", "Beleg", ""],
    ]
    assert translated(path, retranslate=True)[2] == rows[2]


def test_a_row_without_an_id_is_a_note_and_a_parent_may_be_named_by_its_label(write):
    head = ("Id", "Name", "Parent"), ("ID", "AL rdfs:label@en", "SC %"), ("", "Some notes", "")
    path = write(
        "a.tsv", table(*head, ("EX:1", "sales note", ""), ("EX:2", "bill", "'sales note'"))
    )
    assert translated(path)[2] == ["", "Some notes", ""]
    assert context_of(path, "EX:2").parents == ("sales note",)


def test_a_title_above_the_template_is_passed_over(write):
    rows = ("Our terms",), ("",), ("Id", "Label"), ("ID", "LABEL"), ("EX:1", "invoice")
    assert [row[2] for row in translated(write("a.tsv", table(*rows)))[3:]] == [
        "AL rdfs:label@de",
        "Rechnung",
    ]
