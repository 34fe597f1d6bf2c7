"""The same table gives the same result, however it was saved."""

import csv
import gzip
import io
import random
import unicodedata

import openpyxl
import pytest

from ontotrans import InputError
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.opening import open_document
from ontotrans.review.babelon import read_review_file
from ontotrans.terms.loading import read_term_file

PAIRS = [
    ("provision", "Rückstellung"),
    ("plant, equipment", "Anlagen, Geräte"),
    ("loans; secured", "Darlehen; besichert"),
    ('"Big" cash', '"Große" Kasse'),
    ('so-called "goodwill"', "„Firmenwert“"),
    ("owner's equity", "Eigenkapital"),
    ("'tis café money", "Café-Geld"),
    ("fees in €", "Gebühren in €"),
    ("- of which: tax", "- davon: Steuern"),
    ("name", "Name"),
    ("in|out", "ein/aus"),
]
ENGLISH = ["en", "EN", "en-GB", "English", "Englisch", "English (United States)", "label_en", "eng"]
GERMAN = ["de", "DE", "de-DE", "de_DE", "Deutsch", "German", "Deutsch (Deutschland)", "Term (de)"]
TITLES = [
    [],
    [["Our terms"]],
    [["English"], []],
    [["Terms, version 2; final"], []],
    [["Exported", "2024-01-01"], ["By", "Jo"], []],
    [["Texts", "", "Other"]],
    [[f"Note {number}"] for number in range(15)],
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEEDS = range(80)


def saved(chance, header, rows):
    """A file's name and bytes."""
    order = chance.sample(range(len(header)), len(header))
    table = [[row[column] for column in order] for row in [header, *rows]]
    for _ in range(chance.choice([0, 0, 2])):
        table.insert(chance.randint(1, len(table)), chance.choice([[], [""] * len(header)]))
    table = [*chance.choice(TITLES), *table]
    if chance.random() < 0.3:
        table = [[f" {cell}  " for cell in row] for row in table]
    if chance.random() < 0.2:
        table = [row + [""] * (len(header) + 2 - len(row)) for row in table]
    separator, end = chance.choice("\t,;|"), chance.choice(["\n", "\r\n", "\r"])
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    mark = chance.choice("\"'") if quoting == csv.QUOTE_ALL else '"'
    text = io.StringIO(newline="")
    style = {"delimiter": separator, "quotechar": mark, "quoting": quoting, "lineterminator": end}
    csv.writer(text, **style).writerows(table)
    text = text.getvalue().removesuffix(chance.choice(["", end]))
    if quoting == csv.QUOTE_ALL and chance.random() < 0.3:
        text = text.replace(f"{mark}{separator}{mark}", f"{mark} {separator} {mark}")
    if separator != "\t" and chance.random() < 0.1:
        text = f"sep={separator}{end}{text}"
    encoding = chance.choice(ENCODINGS)
    if encoding != "cp1252":
        text = unicodedata.normalize(chance.choice(["NFC", "NFD"]), text)
    name = str(chance.getrandbits(32)) + chance.choice([".csv", ".tsv", ".txt"])
    data = text.encode(encoding)
    return (f"{name}.gz", gzip.compress(data)) if chance.random() < 0.1 else (name, data)


def some_pairs(chance):
    return chance.sample(PAIRS, chance.randint(1, len(PAIRS)))


def terms(path, target="de"):
    return [(e.source, *e.targets) for e in read_term_file(path, "en", target).entries]


def opened(path):
    return open_document(path, Reading(), Destination(in_place=True))


def test_term_files(write):
    for seed in SEEDS:
        chance = random.Random(seed)
        pairs, width = some_pairs(chance), chance.choice([2, 3])
        header = [chance.choice(ENGLISH), chance.choice(GERMAN), "note"][:width]
        path = write(*saved(chance, header, [[*pair, "x"][:width] for pair in pairs]))
        assert terms(path) == pairs, seed


def test_label_lists_are_read_and_get_their_translations(write):
    for seed in SEEDS:
        chance = random.Random(seed)
        pairs = some_pairs(chance)
        header = [chance.choice([*ENGLISH, "Label"]), "note", chance.choice([*GERMAN, "other"])]
        path = write(*saved(chance, header, [[source, "x", ""] for source, _ in pairs]))
        document = opened(path)
        labels = document.ontology.labels
        assert [(x.subject, x.text) for x in labels] == [(s, s) for s, _ in pairs], seed
        data = document.render([Change(x, dict(pairs)[x.text]) for x in labels])[path]
        path = write(f"new{path.name}", data)
        texts = [label.text for label in opened(path).ontology.labels]
        assert texts == [text for pair in pairs for text in pair], seed


def test_review_files_are_read_and_written_back(write):
    header = "subject_id predicate_id source_language source_value translation_language"
    header += " translation_value translation_status"
    for seed in SEEDS:
        chance = random.Random(seed)
        pairs = some_pairs(chance)
        spelt = chance.choice([str, str.upper, lambda name: name.replace("_", " ").title()])
        rows = [[s, "rdfs:label", "en", s, "de", t, "OFFICIAL"] for s, t in pairs]
        path = write(*saved(chance, list(map(spelt, header.split())), rows))
        expected = [((s, "rdfs:label", s, "de"), t, True) for s, t in pairs]
        for _ in range(2):
            file = read_review_file(path)
            assert [(r.key, r.translation, r.is_approved) for r in file.rows] == expected, seed
            path = write(f"new{path.stem}.tsv", file.render())
            assert terms(path) == pairs, seed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Glossary, version 2\nen,de\ncash,Kasse\n", [("cash", "Kasse")]),
        ("Translation;Term\nKasse;cash\n", [("cash", "Kasse")]),
        ("en,de-AT,de-DE\ncash,Kassa,Kasse\n", [("cash", "Kasse")]),
        ("loans, secured;Darlehen\n", [("loans, secured", "Darlehen")]),
        ("stocks, Vorräte|Lager\n", [("stocks", "Vorräte|Lager")]),
        ("en;de\n'a; b';Kasse\ntax;Steuer\n", [("a; b", "Kasse"), ("tax", "Steuer")]),
        ("en;de\n'Big' cash;'Groß'\n", [("'Big' cash", "'Groß'")]),
        ("en;de\n'cash';Kasse\n'tax';Steuer\n", [("'cash'", "Kasse"), ("'tax'", "Steuer")]),
    ],
)
def test_what_could_be_read_in_two_ways_is_read_as_it_was_meant(write, text, expected):
    assert terms(write("terms.csv", text)) == expected


def test_a_country_may_be_named_in_words(write):
    path = write("a.csv", "en,Deutsch,Deutsch (Schweiz)\nsize,Größe,Grösse\n")
    assert terms(path, "de-CH") == [("size", "Grösse")]
    ontology = open_document(path, Reading("en", "de-CH"), Destination()).ontology
    assert [label.text for label in ontology.labels] == ["size", "Grösse"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en\tde\tDE\ncash\tKasse\tGeld\n", r":1: columns 2 and 3 are both headed 'de'"),
        ('en\tde\n"a ""b"""\tc\n"Big" cash\tKasse\n', r":3: a quotation mark is not closed"),
        (
            "".join(f"{german}\t{english}\n" for english, german in PAIRS[:3] + PAIRS[5:8]),
            r':1: the languages are swapped: "Rückstellung" .* add a header',
        ),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        terms(write("terms.tsv", text))


def test_a_date_is_no_term_and_a_sheet_that_is_left_out_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["en", "de"], ["cash", "Kasse"], ["tax", "#NAME?"], ["March 1", 45352]):
        book.active.append(row)
    book.active["B4"].number_format = "d. mmm"
    book.create_sheet("More").append(["debt", "Schuld"])
    book.save(tmp_path / "a.xlsx")
    file = read_term_file(tmp_path / "a.xlsx", "en", "de")
    assert ([entry.source for entry in file.entries], file.incomplete_lines) == (["cash"], (3, 4))
    assert "sheet 'More' is left out" in file.notices[0]
