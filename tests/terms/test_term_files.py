import unicodedata

import openpyxl
import pytest

from ontotrans import InputError
from ontotrans.terms.loading import describe_conflicts, load_terms, read_term_file

EXPECTED = [("provision", ("Rückstellung",)), ("plant, equipment", ("Sachanlagen",))]
TSV = "en\tde\nprovision\tRückstellung\nplant, equipment\tSachanlagen\n"


def pairs(path):
    return [(entry.source, entry.targets) for entry in read_term_file(path, "en", "de").entries]


@pytest.mark.parametrize(
    "content",
    [
        TSV,
        TSV.encode("utf-16"),
        TSV.encode("cp1252"),
        "\ufeff" + TSV.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", TSV),
        TSV.removeprefix("en\tde\n"),
        "Our terms\n\n" + TSV.replace("\t", " \t ") + "\t\n",
        TSV.replace("\t", ";").replace("en;de", "English;Deutsch"),
        TSV.replace("en\tde", "Source\tTarget"),
        'note,DE-de,Label (EN)\n,Rückstellung,provision\nx,Sachanlagen,"plant, equipment"\n',
    ],
)
@pytest.mark.parametrize("name", ["terms.tsv", "terms.csv"])
def test_a_table_gives_the_same_terms_however_it_was_saved(write, name, content):
    assert pairs(write(name, content)) == EXPECTED


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for line in TSV.splitlines():
        book.active.append(line.split("\t"))
    book.save(tmp_path / "terms.xlsx")
    assert pairs(tmp_path / "terms.xlsx") == EXPECTED


def test_a_first_entry_that_names_a_language_is_no_header(write):
    assert pairs(write("terms.tsv", "English\tEnglisch\n")) == [("English", ("Englisch",))]


def test_tbx_puts_the_preferred_term_first_and_leaves_out_the_deprecated(write):
    def term(text, status):
        note = f'<termNote type="administrativeStatus">{status}Term-admn-sts</termNote>'
        return f"<tig><term>{text}</term>{note}</tig>"

    german = term("Lager", "admitted") + term("Aktien", "deprecated") + term("Vorräte", "preferred")
    tbx = f"""<martif><text><body><termEntry><langSet xml:lang="EN">{term("stocks", "")}</langSet>
    <langSet xml:lang="de-DE">{german}</langSet></termEntry></body></text></martif>"""
    assert pairs(write("terms.tbx", tbx)) == [("stocks", ("Vorräte", "Lager"))]


def test_tmx_is_read_without_its_inline_codes(write):
    tmx = """<tmx version="1.4"><body><tu>
    <tuv xml:lang="en"><seg>Net <bpt i="1">&lt;b></bpt><hi>cash</hi></seg></tuv>
    <tuv lang="DE"><seg>Nettokasse</seg></tuv></tu></body></tmx>"""
    assert pairs(write("memory.tmx", tmx)) == [("Net cash", ("Nettokasse",))]


def test_xliff_gives_its_finished_translations_in_either_direction(write):
    def unit(source, target, state=""):
        sides = f"<source>{source}</source><target {state}>{target}</target>"
        return f'<trans-unit id="{source}">{sides}</trans-unit>\n'

    units = unit("cash", "Kasse") + unit("tax", "Zoll", 'state="needs-review-translation"')
    xliff = f"""<xliff><file source-language="en-US" target-language="de">{units}</file>
    <file source-language="de" target-language="en">{unit("Schuld", "debt")}</file>
    <file source-language="fr" target-language="de">{unit("caisse", "Kasse")}</file></xliff>"""
    glossary, [notice] = load_terms([write("a.xlf", xliff)], "en", "de")
    assert glossary.pairs() == [("cash", "Kasse"), ("debt", "Schuld")]
    assert "a.xlf:2: 1 translation(s) are left out, as they are not marked as finished" in notice
    with pytest.raises(InputError, match="no entry has both 'en' and 'it'; languages: de, en, en"):
        read_term_file(write("a.xlf", xliff), "en", "it")


@pytest.mark.parametrize(
    ("name", "language", "count"),
    [
        ("tbx/iate-export.tbx", "de", 1),
        ("tbx/microsoft-en-ug-first50.tbx", "ug", 50),
        ("tbx/sdlx-en-de.tbx.xz", "de", 194),
        ("tbx/tbx-basic-v2.tbx", "de", 5),
        ("tbx/tbx-basic-v3-dca.tbx", "es", 55),
        ("tbx/tbx-basic-v3-dct.tbx", "es", 55),
        ("tbx/uppercase-language-codes.tbx", "de", 1),
        ("tmx/dgt-22019D0391.tmx", "de", 19),
        ("tmx/mymemory.tmx", "ru", 113),
        ("tmx/sample-document.tmx", "fr", 2),
        ("xliff/oasis-2.1-everything-core.xlf", "fr", 1),
        ("xliff/oasis-2.1-withGlossary.xlf", "fr", 2),
        ("xliff/symfony-validators.de.xlf", "de", 116),
        ("xliff/trados.sdlxliff", "fr", 3),
    ],
)
def test_real_term_files_load(shared_data, name, language, count):
    assert len(read_term_file(shared_data / "formats" / name, "en", language).entries) == count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("en\tfr\ncash\tcaisse\n", r"terms\.tsv:1: the header must name the languages"),
        ("es\tfr\ncaja\tcaisse\n", "the header must name the languages"),
        ("English\tDefinition\ncash\tcoins\n", "the header must name the languages"),
        ("cash\tKasse\ntax\tSteuer\tnote\n", r"terms\.tsv:2: without a header there must be two"),
        ("en\tde\ncash\t\n", "no entry has both"),
        ("<?xml version='1.0'?><html/>", "neither TBX nor TMX"),
    ],
)
def test_a_file_that_holds_no_such_terms_is_explained(write, content, message):
    with pytest.raises(InputError, match=message):
        pairs(write("terms.tsv", content))


def test_a_half_filled_row_is_reported(write):
    path = write("terms.tsv", TSV + "cash\t\n")
    assert load_terms([path], "en", "de")[1] == [f"{path}:4: left out, it lacks 'en' or 'de'"]


def test_alternatives_are_allowed_and_a_conflict_is_reported_with_both_lines(write):
    first = write("a.tsv", "en\tde\nstocks\tVorräte|Lager\ninterest\tZinsen\n")
    second = write("b.tsv", "Interest\tAnteil\nstocks\tLager\n")
    glossary, _ = load_terms([first, second], "en", "de")
    assert glossary.whole("stocks").targets == ("Vorräte", "Lager")
    [conflict] = describe_conflicts(glossary)
    assert f'"Zinsen" ({first}:3) and "Anteil" ({second}:1)' in conflict
