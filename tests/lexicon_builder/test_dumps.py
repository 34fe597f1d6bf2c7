import bz2
import gzip
import io
import itertools
import lzma
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon_builder.dumps import bzip2_blocks, pieces
from lexicon_builder.dumps.sql_dump import open_sql
from lexicon_builder.errors import DumpError
from lexicon_builder.wiki.pages import Members, Page
from tests.lexicon_builder import finance_wiki
from tests.lexicon_builder.dump_writing import langlinks_dump, multistream, sql_dump, xml_dump

PAGES = finance_wiki.pages()
XML = xml_dump(PAGES)
LANGLINKS = langlinks_dump(finance_wiki.langlink_rows())
TWO = {"Bank": "[[Debt]] [[Category:Banking]]", "Category:Upkeep": "{{Some template}}"}
BANK = langlinks_dump([(1, "de", "Bank")])


def everything(index):
    titles = list(PAGES)
    return (
        index.pages(titles),
        index.links(titles),
        index.redirects_to(titles),
        index.translations(titles, "de"),
        index.members("Accounting"),
    )


def in_streams(data, size):
    return b"".join(bz2.compress(data[i : i + size]) for i in range(0, len(data), size))


def split():
    titles = list(PAGES)
    halves = [{title: PAGES[title] for title in half} for half in (titles[:20], titles[20:])]
    return [bz2.compress(xml_dump(halves[1], first=21)), xml_dump(halves[0]), LANGLINKS]


FORMS = {
    "gz": [gzip.compress(XML), gzip.compress(LANGLINKS)],
    "bz2": [bz2.compress(XML), bz2.compress(LANGLINKS)],
    "xz": [lzma.compress(XML), lzma.compress(LANGLINKS)],
    "multistream": [multistream(PAGES), LANGLINKS, bz2.compress(b"600:1:Balance sheet\n")],
    "unaligned": [in_streams(XML, 333) + bz2.compress(b""), in_streams(LANGLINKS, 50)],
    "split": split(),
    "twice": [XML, XML, LANGLINKS],
    "windows": [b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n"), LANGLINKS.replace(b"\n", b"\r\n")],
    "unknown": [XML.replace(b"<revision>", b"<new><id>9</id></new><revision><newer/>"), LANGLINKS],
    "between": [XML.replace(b"  <page>", b"<logitem/><page>"), LANGLINKS],
    "no-ns": [XML.replace(b"<ns>", b"<x>").replace(b"</ns>", b"</x>"), LANGLINKS],
    "in-text": [xml_dump(finance_wiki.pages(with_langlinks=True))],
    "row-per-line": [XML, langlinks_dump(finance_wiki.langlink_rows(), row_separator=",\n")],
}


@pytest.mark.parametrize("files", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("piece_bytes", [97, 1 << 20])
def test_every_form_of_a_dump_gives_the_same_index(files, piece_bytes, index_of, monkeypatch):
    expected = everything(index_of(XML, LANGLINKS))
    monkeypatch.setattr(pieces, "PLAIN_BYTES", piece_bytes)
    monkeypatch.setattr(pieces, "BZIP2_BYTES", piece_bytes * 7)
    assert everything(index_of(*files)) == expected


def test_two_processes_give_the_index_of_one(index_of, monkeypatch):
    monkeypatch.setattr(pieces, "BZIP2_BYTES", 500)
    files = multistream(PAGES), LANGLINKS
    assert everything(index_of(*files, jobs=2)) == everything(index_of(*files))


def test_what_the_index_knows(finance):
    pages = finance.pages(["Asset", "Equity", "Straight-line method", "Absent"])
    assert pages == {
        "Asset": Page("Asset", ("Accounting", "Accounting stubs")),
        "Equity": Page("Equity", is_disambiguation=True),
        "Straight-line method": Page("Straight-line method", (), "Depreciation", True),
    }
    assert finance.links(["Asset"]) == {"Asset": ("Balance sheet", "Fixed asset", "Goodwill")}
    assert finance.redirects_to(["Depreciation", "Trade"]) == {"Trade": ("Commerce",)}
    assert finance.members("Calculating tools") == Members(("Abacus", "Slide rule"), ("Puzzles",))
    assert finance.members("Calculating tools", most=2) is None
    assert finance.members("Checked in May") == Members()


NOISE = random.Random(1).randbytes(350_000)
BLOCKS = bz2.compress(NOISE, 1) + bz2.compress(b"and a second stream")


@settings(max_examples=10)
@given(st.lists(st.integers(0, len(BLOCKS)), max_size=4))
def test_any_ranges_of_a_bzip2_file_add_up_to_its_content(cuts):
    cuts = [0, *sorted(cuts), len(BLOCKS)]
    ranges = itertools.pairwise(cuts)
    parts = [b"".join(bzip2_blocks.read_blocks(io.BytesIO(BLOCKS), *span)) for span in ranges]
    assert b"".join(parts) == NOISE + b"and a second stream"


@pytest.mark.parametrize("cut", [0, 140_000, 160_000])
def test_a_block_mark_by_chance_loses_nothing(cut, monkeypatch):
    real, chance = bzip2_blocks._marks, BLOCKS[150_000:150_008]

    def marks(data, mark):
        at = data.find(chance) if mark == bzip2_blocks._BLOCK_MARK else -1
        return sorted(real(data, mark) + ([at * 8] if at >= 0 else []))

    monkeypatch.setattr(bzip2_blocks, "_marks", marks)
    spans = (0, cut), (cut, len(BLOCKS))
    parts = [b"".join(bzip2_blocks.read_blocks(io.BytesIO(BLOCKS), *span)) for span in spans]
    assert b"".join(parts) == NOISE + b"and a second stream"


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="_")), max_size=9))
def test_any_text_survives_the_sql_dump(titles):
    rows = [(number, "de", title) for number, title in enumerate(titles)]
    dump = langlinks_dump(rows)
    assert open_sql(Path("x"), dump).rows(dump, 0)["table_langlink"] == rows


def test_columns_are_found_by_name(index_of):
    table = sql_dump("langlinks", "ll_title ll_new ll_lang ll_from", [("O'Bank),(", None, "de", 1)])
    assert index_of(xml_dump(TWO), table).translations(["Bank"], "de") == {"Bank": "O'Bank),("}


MEMBERSHIPS = [(1, "Added_by_template"), (1, "Upkeep"), (99, "Of_no_page")]
OLD_LAYOUT = [sql_dump("categorylinks", "cl_from cl_to", MEMBERSHIPS)]
NEW_LAYOUT = [
    sql_dump("categorylinks", "cl_from cl_sortkey cl_target_id", [(1, "\n", 7), (1, "", 8)]),
    sql_dump(
        "linktarget",
        "lt_id lt_namespace lt_title",
        [(7, 14, "Added_by_template"), (8, 14, "Upkeep"), (9, 0, "Bank")],
    ),
]


@pytest.mark.parametrize("layout", [OLD_LAYOUT, NEW_LAYOUT], ids=["old", "new"])
@pytest.mark.parametrize(
    "hiding",
    [
        sql_dump("page_props", "pp_page pp_propname pp_value", [(2, "hiddencat", "")]),
        sql_dump("categorylinks", "cl_from cl_to", [(2, "Hidden_categories")]),
    ],
    ids=["page_props", "membership"],
)
def test_tables_show_what_templates_do(layout, hiding, index_of):
    index = index_of(xml_dump(TWO), BANK, hiding, *layout)
    assert index.pages(["Bank"])["Bank"].categories == ("Added by template", "Banking")


def test_tables_alone_make_an_index(index_of):
    rows = [(1, 0, "Bank", 0), (2, 0, "Credit_house", 1), (3, 1, "Bank", 0), (4, 0, "Teller", 1)]
    redirects = [(2, 0, "Bank", "", None), (4, 0, "Bank", "", "Staff")]
    index = index_of(
        sql_dump("page", "page_id page_namespace page_title page_is_redirect", rows),
        sql_dump("redirect", "rd_from rd_namespace rd_title rd_interwiki rd_fragment", redirects),
        *OLD_LAYOUT,
        BANK,
    )
    assert index.redirects_to(["Bank"]) == {"Bank": ("Credit house",)}
    assert index.members("Upkeep").articles == ("Bank",)
    assert index.site.language == "en"


def damaged(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 0x55]) + data[middle + 1 :]


OTHER_PAGES = [(1, 0, "Other", 0), (2, 0, "Pages", 0)]
BAD = {
    "cut xml": ([XML[:-900], LANGLINKS], "file0: the file is cut off"),
    "cut after a page": ([XML[:-13], LANGLINKS], "file0: the file is cut off"),
    "cut bz2": ([bz2.compress(XML)[:-30], LANGLINKS], "file0: the file is cut off"),
    "cut at a stream": ([bz2.compress(XML[:-13]), LANGLINKS], "file0: the file is cut off"),
    "cut gz": ([gzip.compress(XML)[:-30], LANGLINKS], "file0: the file is cut off"),
    "cut sql": ([XML, LANGLINKS[:-120]], "file1: the file is cut off"),
    "cut at a line": ([XML, LANGLINKS.rpartition(b"INSERT")[0]], "file1: the file is cut off"),
    "damaged bz2": ([damaged(multistream(PAGES)), LANGLINKS], "file0: corrupt .* byte"),
    "damaged gz": ([XML, damaged(gzip.compress(LANGLINKS))], "file1: corrupt .* byte"),
    "bad xml": ([XML.replace(b"Pillory</title>", b"Pillory</tilte>"), LANGLINKS], "'Pillory'"),
    "bad id": ([XML.replace(b"<id>2<", b"<id>x<"), LANGLINKS], "at the page 'Asset'"),
    "bad row": ([XML, LANGLINKS.replace(b"(3,'de',", b"(3,")], "is no row of `langlinks`"),
    "no langlinks": ([XML], "--langlinks with enwiki-DATE-langlinks.sql.gz"),
    "other wiki": ([XML, langlinks_dump([], name="frwiki")], "from frwiki, but .* from enwiki"),
    "other ids": ([XML, langlinks_dump([(999, "de", "X")])], "no interlanguage link belongs"),
    "other pages": (
        [
            XML,
            LANGLINKS,
            sql_dump("page", "page_id page_namespace page_title page_is_redirect", OTHER_PAGES),
        ],
        "file2: its pages are not those of",
    ),
    "no linktarget": ([XML, LANGLINKS, NEW_LAYOUT[0]], "add enwiki-DATE-linktarget.sql.gz"),
    "no pages": ([LANGLINKS], "add its pages-articles XML dump"),
    "no articles": ([xml_dump({}), LANGLINKS], "has no articles"),
    "other table": ([XML, sql_dump("imagelinks", "il_from", [])], "`imagelinks` is of no use"),
    "no dump": ([b"<html>Not found</html>"], "neither a MediaWiki XML dump nor an SQL dump"),
    "empty": ([b""], "file0: is empty"),
    "absent": ([Path("absent.xml")], "absent.xml: cannot be read"),
    "doctype": ([b"<!DOCTYPE x>" + XML, LANGLINKS], "has a DOCTYPE"),
}


@pytest.mark.parametrize(("files", "message"), BAD.values(), ids=BAD)
def test_a_bad_dump_says_what_to_do_and_leaves_no_index(files, message, index_of, tmp_path):
    with pytest.raises(DumpError, match=message):
        index_of(*files)
    assert not list(tmp_path.rglob("wiki.sqlite*"))


@pytest.mark.parametrize(
    ("name", "title", "german"),
    [
        ("enwiki-yago-intext-langlinks.xml.xz", "Valladolid", "Valladolid"),
        ("enwiki-classical-composers-export.xml.xz", "Leopold Kozeluch", "Leopold Koželuh"),
    ],
)
def test_real_old_dumps(name, title, german, shared_data, index_of):
    index = index_of(shared_data / "wikipedia/xml" / name)
    assert index.translations([title], "de") == {title: german}
    assert index.pages([title])[title].categories


@pytest.mark.parametrize("name", ["dewiki-yago.xml.xz", "*shortened.bz2"])
def test_real_new_dumps_need_the_langlinks_table(name, shared_data, index_of):
    with pytest.raises(DumpError, match=r"wiki-DATE-langlinks\.sql\.gz"):
        index_of(*(shared_data / "wikipedia/xml").glob(name))


def test_a_real_multistream_dump(shared_data, index_of):
    folder = shared_data / "wikipedia/multistream"
    listed = bz2.decompress(next(folder.glob("*index*")).read_bytes()).decode().splitlines()
    titles = {int(number): title for _, number, title in (x.split(":", 2) for x in listed)}
    table = langlinks_dump([(number, "de", str(number)) for number in titles], name="elwikivoyage")
    found = index_of(*folder.iterdir(), table).translations(titles.values(), "de")
    assert found == {title: str(number) for number, title in titles.items() if ":" not in title}
    assert found


@pytest.mark.parametrize(
    ("name", "table", "count"),
    [
        ("sql/avwiki-latest-langlinks.sql.gz", "table_langlink", 350_320),
        ("sql/mtwiki-20160111-redirect.sql.gz", "table_redirect", 2667),
        ("aawiki/aawiki-20260101-categorylinks.sql.gz", "numbered_membership", 156),
    ],
)
def test_real_tables_have_their_documented_rows(name, table, count, shared_data):
    data = gzip.decompress((shared_data / "wikipedia" / name).read_bytes())
    dump = open_sql(Path(name), data)
    dump.check_end(data[-4096:])
    assert len(dump.rows(data, 0)[table]) == count
