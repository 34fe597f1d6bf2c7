import gzip
import io
import lzma
import sys
from pathlib import Path

import pytest

from ontotrans.errors import InputError
from ontotrans.files import streaming
from ontotrans.files.archives import pack_zip
from ontotrans.training.corpora.parallel import read_pairs
from tests.training.corpora.samples import ENGLISH, GERMAN, ONTOLOGY, PAIRS, TABBED, TMX, lines


def pairs(*paths):
    return list(read_pairs(paths, "en", "de"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.tsv", TABBED),
        ("c.txt", TABBED),
        ("c.en-de", TABBED),
        ("c.en-de.txt", TABBED),
        ("c.tsv.xz", lzma.compress(TABBED.encode())),
        ("c.tsv", TABBED.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("c.tsv", TABBED.encode("cp1252")),
        ("c.tsv", "en\tde\n" + TABBED),
        ("c.tsv", "source\ttarget\n" + TABBED),
        ("c.tsv", "Deutsch\tEnglish\n" + lines(f"{de}\t{en}" for en, de in PAIRS)),
        ("c.tsv", "Our terms\t\n\nen\tde\n" + TABBED),
        ("c.tsv", lines(f'"{en}"\t"{de}"' for en, de in PAIRS)),
        ("c.csv", TABBED.replace("\t", ";")),
        ("c.tmx.gz", gzip.compress(TMX.encode())),
        ("c.xml", TMX),
        ("c.ttl", ONTOLOGY),
        ("c", ONTOLOGY),
    ],
    ids=range(17),
)
def test_every_kind_of_file_gives_the_same_pairs(write, name, content):
    assert pairs(write(name, content)) == PAIRS


@pytest.mark.parametrize(
    "names",
    [
        ("c.en", "c.de"),
        ("c.de-en.eng.gz", "c.de-en.deu"),
        ("en.txt", "de.txt"),
        ("c_en.txt", "c_de.txt"),
    ],
)
def test_two_files_are_paired_by_their_names(write, tmp_path, names):
    english, german = write(names[0], ENGLISH), write(names[1], GERMAN + "\n\n")
    assert pairs(english, german) == pairs(german, english) == pairs(english) == PAIRS
    assert pairs(tmp_path) == PAIRS


def test_a_name_without_its_language_stands_for_both_files(write, tmp_path):
    write("c.en", ENGLISH), write("c.de", GERMAN), write("c.fr", "Actifs\n")
    assert pairs(tmp_path / "c") == pairs(tmp_path) == PAIRS


def test_two_files_with_other_names_are_source_and_target(write):
    assert pairs(write("train.src", ENGLISH), write("train.tgt", GERMAN)) == PAIRS


def test_two_files_named_for_one_language_are_no_pair(write):
    with pytest.raises(InputError, match="has no translation"):
        pairs(write("a.en", ENGLISH), write("b.en", ENGLISH))


def test_a_folder_is_read_in_depth_without_its_notes(write, tmp_path):
    write("a/one.tsv", "Cash\tKasse\n"), write("b/c/two.tsv", "Debt\tSchulden\n")
    write("README.md", "About this."), write("a/.DS_Store", b"\0")
    (tmp_path / "b/up").symlink_to(tmp_path)
    assert pairs(tmp_path, tmp_path / "a/one.tsv") == [("Cash", "Kasse"), ("Debt", "Schulden")]


def test_quotation_marks_in_parallel_text_are_text(write):
    rows = [('"Stop', '"Halt'), ('now," he said.', 'jetzt", sagte er.')]
    assert pairs(write("c.tsv", lines(map("\t".join, rows)))) == rows


def test_a_spreadsheets_quoting_is_undone(write):
    assert pairs(write("c.tsv", '"The ""A"" share"\tDie A-Aktie\n')) == [
        ('The "A" share', "Die A-Aktie")
    ]


def test_pairs_with_an_empty_side_are_left_out_without_shifting_the_rest(write):
    files = write("c.en", "Cash\n\nDebt\n"), write("c.de", "Kasse\nLeer\nSchul\u00adden\n")
    assert pairs(*files) == [("Cash", "Kasse"), ("Debt", "Schulden")]


def test_alternatives_in_a_term_file_are_pairs_of_their_own(write):
    assert pairs(write("t.tsv", "en\tde\nCash\tKasse|Bargeld\n")) == [
        ("Cash", "Kasse"),
        ("Cash", "Bargeld"),
    ]


def test_text_tokenised_by_moses_is_joined_again(write):
    row = "the bank &apos;s long @-@ term debt ( net ) , &quot; as is &quot; .\tdie Schulden .\n"
    assert pairs(write("c.tsv", row)) == [
        ('the bank\'s long-term debt (net), "as is".', "die Schulden.")
    ]


def test_synonyms_of_an_ontology_are_no_pairs(write):
    more = (
        'ex:c0 skos:altLabel "Belongings"@en, "Aktiva"@de .\nex:x rdfs:label "Only English"@en .\n'
    )
    assert pairs(write("o.ttl", ONTOLOGY + more)) == PAIRS


def test_standard_input_is_read_once_and_named_in_errors(monkeypatch):
    def piped(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return pairs(Path("-"))

    assert piped(TABBED) == piped(TMX) == piped(ONTOLOGY) == PAIRS
    with pytest.raises(InputError, match=r"^<stdin>:7: "):
        piped(TABBED + "no tab\n")


@pytest.mark.parametrize("longer", ["en", "de"])
def test_files_of_different_lengths_are_an_error_at_the_first_surplus_line(write, longer):
    texts = {"en": ENGLISH, "de": GERMAN}
    texts[longer] += "\nmore\n"
    with pytest.raises(InputError, match=rf"c\.{longer}:7: .* has 8 lines, and .*c\.\w\w has 6"):
        pairs(*(write(f"c.{code}", text) for code, text in texts.items()))


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"c.tsv": lines(f"{de}\t{en}" for en, de in PAIRS)}, "c.tsv:1"),
        ({"c.tsv": "de\ten\n" + TABBED}, "c.tsv:2"),
        ({"c.en": GERMAN, "c.de": ENGLISH}, "c.en:1"),
        ({"first.txt": GERMAN, "second.txt": ENGLISH}, "first.txt:1"),
        ({"c.tsv": TABBED * 500 + lines(f"{de}\t{en}" for en, de in PAIRS * 500)}, "c.tsv:[34]0"),
    ],
)
def test_swapped_languages_are_an_error_with_the_place(write, files, place):
    with pytest.raises(InputError, match=f"{place}.*: the languages are swapped"):
        pairs(*(write(name, text) for name, text in files.items()))


def test_swapped_languages_are_noticed_in_other_pairs_of_languages(write):
    rows = [
        "Dettes envers les fournisseurs\tDeudas con los proveedores",
        "Impôts et autres charges\tImpuestos y otros gastos",
        "Chiffre d'affaires de l'exercice\tCifra de negocios del ejercicio",
    ]
    path = write("c.tsv", lines(rows))
    assert len(list(read_pairs([path], "fr", "es"))) == 3
    with pytest.raises(InputError, match="stands as Spanish, but reads as French"):
        list(read_pairs([path], "es", "fr"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.tsv", "", "c.tsv: the corpus is empty"),
        ("c.txt", "\n \n", "c.txt: the corpus is empty"),
        ("c.tsv", "en\tde\n", "c.tsv: the corpus is empty"),
        ("c.tsv.gz", gzip.compress(b""), "the corpus is empty"),
        ("c.tsv.xz", lzma.compress(TABBED.encode())[:-30], "damaged or cut off"),
        ("c.en", ENGLISH, "c.en:1: this text has no translation"),
        ("c.tsv", TABBED + "a\tb\tc\n", "c.tsv:7: .* this row has 3"),
        ("c.tsv", "en\tfr\nCash\tCaisse\n", "c.tsv:1: the header must name"),
        ("c.tsv", "it\tfr\nCassa\tCaisse\n", "c.tsv:1: the header must name"),
        ("o.ttl", ONTOLOGY.replace("@de", "@fr"), "no concept .* languages: en, fr"),
        ("m.arpa", "\\data\\\nngram 1=3\n", "is a language model"),
        ("c.zip", pack_zip({"c.en": b"Cash", "c.de": b"Kasse"}), "c.zip: .* unpack this one"),
    ],
    ids=range(12),
)
def test_a_file_with_no_pairs_says_why(write, name, content, message):
    with pytest.raises(InputError, match=message):
        pairs(write(name, content))


def test_a_missing_file_and_an_empty_folder_are_errors(tmp_path):
    with pytest.raises(InputError, match="gone: no such file"):
        pairs(tmp_path / "gone")
    with pytest.raises(InputError, match="the corpus is empty"):
        pairs(tmp_path)


def test_a_missing_file_of_two_is_named(write, tmp_path):
    with pytest.raises(InputError, match=r"c\.de: no such file"):
        pairs(write("c.en", ENGLISH), tmp_path / "c.de")


def test_lines_are_counted_across_blocks(write, monkeypatch):
    monkeypatch.setattr(streaming, "_BLOCK_BYTES", 50)
    assert pairs(write("c.tsv", TABBED)) == PAIRS
    with pytest.raises(InputError, match=r"c.tsv:7:4: byte 0xFF"):
        pairs(write("c.tsv", TABBED.encode() + "Ä\tä".encode() + b"\xff\n"))


def test_the_real_corpora_give_their_documented_numbers_of_pairs(shared_data):
    assert len(pairs(shared_data / "parallel/domain")) == 5500 + 4000 + 2219 + 2416
    assert len(pairs(shared_data / "labels/train/stw-economics.tsv")) == 6240
    assert len(pairs(shared_data / "ontologies/xbrl/de-fi-2012.tar.xz")) >= 729
    with pytest.raises(InputError, match="swapped"):
        list(read_pairs([shared_data / "parallel/terms/eurovoc.tsv.xz"], "de", "en"))
