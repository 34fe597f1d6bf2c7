import json
import tarfile

import networkx as nx
import pytest
from lxml import html

from ontotrans.terms.loading import load_terms
from tests.lexicon_builder.dump_writing import xml_dump
from tests.ontology import taxonomies


def test_the_three_files_and_the_summary(command, labels_file, finance_dumps, tmp_path):
    xml, langlinks = finance_dumps
    status, output, _ = command(
        *(labels_file, "--dump", xml, "--langlinks", langlinks, "--index", "wiki.sqlite"),
        *("-o", "lexicon.tsv", "--report", "report.html", "--graph", "graph.graphml", "--json"),
    )
    summary = json.loads(output)
    assert (status, summary["labels"], summary["labels_touched"]) == (0, 16, 9)
    lines = (tmp_path / "lexicon.tsv").read_text().splitlines()
    assert lines[0] == "en\tde\tscore\tarticle\tcategories\torigin"
    assert len(lines) - 1 == summary["entries"]

    terms, notices = load_terms([tmp_path / "lexicon.tsv"], "en", "de")
    assert ([m.targets for m in terms.find("Other provisions")], notices) == (
        [("Rückstellung",)],
        [],
    )
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    assert sum(kept for _, kept in graph.nodes(data="kept")) == summary["categories"]
    assert graph.edges["Accounting", "Calculating tools"]["relation"] == "subcategory"
    page = html.parse(tmp_path / "report.html").getroot()
    assert "9 of 16" in page.text_content()
    assert "Accounting" in page.xpath("//tr[@class='threshold'][1]/preceding-sibling::tr/td/text()")
    assert "Calculating tools" in page.xpath("//svg/g[@class='rejected']/text/text()")

    assert command(labels_file, "--index", "wiki.sqlite", "-o", "-", "-q")[1:] == (
        "\n".join(lines) + "\n",
        "",
    )


def test_titles_stay_text(command, write, tmp_path):
    title = "\"Q\" & 'A' onload=x"
    text = f"[[Category:{title}]] [[de:&lt;b&gt;{title}]]"
    dump = write("pages.xml", xml_dump({title: text}))
    arguments = "--dump", dump, "-o", "l.tsv", "--report", "r.html", "--graph", "g.xml"
    assert command("--category", title, "--keep-names", *arguments)[0] == 0
    assert load_terms([tmp_path / "l.tsv"], "en", "de")[0].whole(title).targets == (f"<b>{title}",)
    assert f"<b>{title}" in html.parse(tmp_path / "r.html").xpath("//td/text()")
    assert list(nx.read_graphml(tmp_path / "g.xml")) == [title]


def test_identifiers_are_matched_as_words(command, write, finance_dumps):
    labels = write("names.txt", "en\nhasFixedAssets\n")
    assert "Anlagevermögen" in command(labels, "--dump", *finance_dumps, "-o", "-")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("labels.csv", "--dump FILE... (or --index FILE) reads dumps that you have, --download"),
        ("--dump pages.xml labels.csv", "name an ONTOLOGY (before --dump or --api)"),
        ("labels.csv --dump pages.xml --api http://127.0.0.1/", "either --dump or --api"),
        ("labels.csv --index x --langlinks langlinks.sql", "--langlinks goes with --dump"),
        ("labels.csv --index absent.sqlite", "absent.sqlite: the index does not exist"),
        ("labels.csv --index pages.xml", "pages.xml: is no Wikipedia index"),
        ("labels.csv --api labels.csv", "'labels.csv' is no http or https address"),
        ("labels.csv --dump pages.xml", "add --langlinks with enwiki-DATE-langlinks.sql.gz"),
        ("absent.rdf --dump pages.xml", "absent.rdf: "),
        ("labels.csv --dump pages.xml --to en-GB", "the same language"),
        ("labels.csv --dump pages.xml --report pages.xml", "another of this command's files"),
        ("labels.csv --dump pages.xml --graph old.tsv", "another of this command's files"),
        ("labels.csv --dump pages.xml -o x.xlsx", "a lexicon is TSV"),
        ("labels.csv --dump pages.xml langlinks.sql --index old.tsv/x", "cannot be written"),
    ],
)
def test_bad_usage_is_one_line(arguments, message, command, labels_file, finance_dumps, write):
    earlier = write("old.tsv", "earlier")
    status, output, error = command("-o", earlier, *arguments.split())
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert earlier.read_text() == "earlier"


def test_nothing_is_tied_to_finance(command, write, shared_data):
    labels = write("labels.txt", "en\nSymphonies by Joseph Haydn\nOperas by Antonio Salieri\n")
    dump = shared_data / "wikipedia/xml/enwiki-classical-composers-export.xml.xz"
    status, lexicon, summary = command(labels, "--dump", dump, "-o", "-")
    assert status == 0
    assert "Wolfgang Amadeus Mozart\t" in lexicon
    assert "names of people and places are kept" in summary


def test_uk_gaap_on_the_constructed_wiki(command, shared_data, tmp_path):
    with tarfile.open(shared_data / "ontologies/xbrl/uk-gaap-2009.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    dumps = (shared_data / "wikipedia/constructed").iterdir()
    status, lexicon, _ = command("uk-gaap-2009", "--dump", *dumps, "-o", "-")
    sources = {line.split("\t")[0] for line in lexicon.splitlines()}
    assert status == 0
    assert len(sources) > 40
    assert {"Balance sheet", "Equity", "Audit"} <= sources
    assert not sources & {"A", "France", "Texas", "Gold", "Year", "Derivative"}


def test_a_file_with_the_name_of_a_translation_is_not_in_the_way(command, finance_dumps, write):
    link = taxonomies.labelled("Assets", taxonomies.resource("Balance sheet", "l"))
    write("lab.de.xml", labels := taxonomies.linkbase(link))
    arguments = "--category", "Accounting", "--dump", *finance_dumps, "-o", "-"
    assert command(write("lab.xml", labels), *arguments)[0] == 0
