"""Damaged dumps, endless records, and titles that look like markup."""

import bz2
import csv
import gzip
import io
import os
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from lexicon_builder.dumps import pieces
from lexicon_builder.dumps.sql_dump import open_sql
from lexicon_builder.dumps.xml_dump import open_xml
from lexicon_builder.errors import DumpError
from lexicon_builder.wiki.site import Site
from ontotrans.terms.loading import load_terms
from tests.damage import damaged_copies
from tests.lexicon_builder.dump_writing import langlinks_dump, sql_dump, xml_dump, xml_header

PAGES = {
    "Bank": "[[Debt|debts]] [[Category:Banking]] [[de:Bank]] <!-- [[Hidden]] -->",
    "Category:Banking": "__HIDDENCAT__",
    "Lender": "#REDIRECT [[Bank#Loans]]",
}
XML = xml_dump(PAGES)
LANGLINKS = langlinks_dump([(1, "de", "O'Bank"), (2, "fr", "a\\b"), (3, "it", "(c),")])
TABLES = {
    "langlinks": LANGLINKS,
    "row-per-line": langlinks_dump([(1, "de", "Bank"), (2, "fr", "")], row_separator=",\n"),
    "page": sql_dump(
        "page", "page_id page_namespace page_title page_is_redirect", [(1, 0, "A", 0)]
    ),
    "redirect": sql_dump("redirect", "rd_from rd_namespace rd_title", [(1, 0, "A"), (2, 14, "B")]),
}
ELEMENTS = [
    b"<%b>%b</%b>" % (tag, content, tag)
    for tag in (b"page", b"title", b"ns", b"id", b"revision", b"text", b"redirect")
    for content in (b"", b"1")
]


def is_refused(data, opener):
    """Whatever is not refused must be rows that the index can store."""
    try:
        if not (dump := opener(Path("dump"), data)):
            return True
        dump.check_end(data)
        rows = dump.rows(data, 0)
    except DumpError as error:
        assert str(error).startswith("dump: ")
        assert "\n" not in str(error)
        assert len(str(error)) < 500
        return True
    cells = [cell for table in rows.values() for row in table for cell in row]
    assert all(abs(cell) < 2**63 for cell in cells if isinstance(cell, int))
    return False


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_damaged_table_is_read_or_refused(table):
    copies = damaged_copies(table, 600, [b"(", b")", b",", b"''", b"_binary ", b"),("])
    assert {is_refused(copy, open_sql) for copy in copies} == {True, False}


def test_a_damaged_xml_dump_is_read_or_refused():
    copies = damaged_copies(XML, 3000, ELEMENTS)
    assert {is_refused(copy, open_xml) for copy in copies} == {True, False}


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [("langlinks", b"INSERT INTO", b"INSERT INT0"), ("row-per-line", b"\n(1,", b"\n1,")],
)
def test_rows_on_a_damaged_line_are_not_passed_over(table, old, new):
    assert is_refused(TABLES[table].replace(old, new), open_sql)


@settings(max_examples=50)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"], exclude_characters=":")))
def test_any_title_survives_the_xml_dump(text):
    title = f"A{text}Z"
    dump = xml_dump({title: "[[Category:Kept]]"})
    rows = open_xml(Path("dump"), dump).rows(dump, 0)
    assert [row[2] for row in rows["page"]] == [title.replace("_", " ")]
    assert rows["named_membership"] == [(1, "Kept")]


@pytest.mark.parametrize(
    "written", ["a%EF%BF%BFb", "a\udcffb", "a|b", "a&#124;b", "&#" + "9" * 5000 + ";"], ids=range(5)
)
def test_what_no_wiki_takes_for_a_title_is_never_asked_for(written):
    assert Site("", "").title(written) in (None, "&")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("kind", ["xml", "sql"])
def test_an_endless_record_is_refused(kind, pack, index_of, monkeypatch):
    monkeypatch.setattr(pieces, "LONGEST_RECORD_BYTES", 1 << 20)
    monkeypatch.setattr(pieces, "PLAIN_BYTES", 1 << 18)
    start = xml_header().encode() + b"<page><text>" if kind == "xml" else LANGLINKS + b"('"
    endless = pack(start + b"x" * (2 << 20))
    with pytest.raises(DumpError, match=r"file0: .*byte.* over 1 MB"):
        index_of(endless, LANGLINKS if kind == "xml" else XML)


def test_a_bzip2_bomb_is_refused_before_it_is_unpacked(index_of):
    terabyte = bz2.compress(LANGLINKS) + bz2.compress(b"x" * 10**7) * 10**5
    with pytest.raises(DumpError, match=r"file1: .* over 64 MB"):
        index_of(XML, terabyte)


TRICKS = [
    "<script>alert(1)</script>",
    "]]></text></svg><img src=x onerror=alert(1)>",
    "{{ 7 * 7 }}",
    "x'); DROP TABLE page; --",
    '"quoted',
    "=1+1",
    "@SUM(A1)",
]
UNWRITABLE = ["tab\there", "line\nbreak", "nul\0", "escape\x1b[2J", "none\uffff"]


def test_titles_from_tables_stay_text_in_every_file(command, write, tmp_path):
    names = list(enumerate([*TRICKS, *UNWRITABLE], 1))
    pages = [(n, 0, name, 0) for n, name in names] + [(99, 0, "Plain", 0)]
    pages += [(100 + n, 14, name, 0) for n, name in names]
    members = [(page[0], "Top") for page in pages] + names
    links = [(n, "de", name) for n, name in names] + [(99, "de", "nul\0")]
    tables = {
        "page": ("page_id page_namespace page_title page_is_redirect", pages),
        "categorylinks": ("cl_from cl_to", members),
        "langlinks": ("ll_from ll_lang ll_title", links),
    }
    dumps = [write(name, sql_dump(name, *table)) for name, table in tables.items()]
    options = "--category Top --method literal -o l.tsv --report r.html --graph g.xml"
    assert command(*options.split(), "--dump", *dumps)[0] == 0

    terms = load_terms([tmp_path / "l.tsv"], "en", "de")[0]
    assert sorted(terms.pairs()) == sorted(zip(TRICKS, TRICKS, strict=True))
    cells = csv.reader(io.StringIO((tmp_path / "l.tsv").read_text("utf-8")), "excel-tab")
    assert not [cell for row in cells for cell in row if cell.startswith(("=", "@"))]
    page = html.parse(tmp_path / "r.html")
    assert set(TRICKS) <= set(page.xpath("//td/text()"))
    assert not page.xpath("//script[contains(., 'alert')] | //img")
    assert set(nx.read_graphml(tmp_path / "g.xml")) == {"Top", *TRICKS}


@pytest.mark.skipif(os.name != "posix", reason="these are no names on Windows")
@pytest.mark.parametrize("name", ["it's'; --", "file:a?mode=memory", "caf\udce9"], ids=range(3))
def test_any_name_will_do_for_an_index(name, command, labels_file, finance_dumps):
    arguments = labels_file, "--index", name, "-o", "-", "-q"
    assert "Bilanz" in command(*arguments, "--dump", *finance_dumps)[1]
    assert "Bilanz" in command(*arguments)[1]


def test_a_dump_cannot_name_a_file_outside_the_cache(command, write, tmp_path):
    dump = write("pages.xml", xml_dump({"Bank": PAGES["Bank"]}, name="../..\\" + "x" * 300))
    assert command("--category", "Banking", "--dump", dump, "-o", "-")[0] == 0
    assert [path.parent.name for path in tmp_path.rglob("*.sqlite")] == ["wikipedia"]


def test_a_label_is_one_value_of_an_api_request(command, serve, write):
    general = {"wikiid": "enwiki", "lang": "en", "case": "", "server": "", "articlepath": "/$1"}
    url, requests = serve(lambda _: {"query": {"general": general, "namespaces": {}}})
    command(write("l.txt", "en\nTax&action=edit\nRent|Special:Export\n"), "--api", url, "-o", "-")
    assert [request.query["action"] for request in requests] == ["query", "query"]
    asked = requests[1].query["titles"].split("|")
    assert {"Tax&action=edit", "Rent"} <= set(asked)
    assert "Special:Export" not in asked
