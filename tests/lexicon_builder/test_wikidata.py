import itertools
import json
from types import SimpleNamespace

import pytest

from lexicon_builder import web
from lexicon_builder.api import client


def item(labels, description="", **aliases):
    return {
        "labels": {code: {"value": text} for code, text in labels.items()},
        "descriptions": {"en": {"value": description}} if description else [],
        "aliases": {code: [{"value": text}] for code, text in aliases.items()} or [],
    }


ITEMS = {
    "Heron": item({"en": "heron", "de": "Reiher"}, "bird", en="hern", de="Reihervogel"),
    "Crane": item({"en": "crane", "de": "Crane"}, "Wikimedia disambiguation page"),
    "Marsh": item({"en": "Marsh", "de": "Marsh"}, "town"),
    "Grebe": item({"en": "grebe", "mul": "Podiceps"}),
    "Asset": item({"en": "asset", "de": "Aktivum"}),
}


def wikidata(request):
    assert (request.query["action"], request.query["sites"]) == ("wbgetentities", "enwiki")
    titles = request.query["titles"].split("|")
    assert len(titles) <= 50
    entities = {}
    for number, title in enumerate(titles, 1):
        if title in ITEMS:
            links = {"enwiki": {"title": title}}
            entities[f"Q{number}"] = {"id": f"Q{number}", "sitelinks": links, **ITEMS[title]}
        else:
            entities[str(-number)] = {"site": "enwiki", "title": title, "missing": ""}
    return {"entities": entities, "success": 1}


def pairs(lexicon):
    return [tuple(line.split("\t")[:2]) for line in lexicon.splitlines()[1:]]


@pytest.fixture
def birds(write):
    others = [f"Bird{number}" for number in range(120)]
    return write("l.txt", "\n".join(["en", "Herons of the marsh", "Cranes", "Grebes", *others]))


def test_alone_it_gives_labels_and_aliases_but_no_names(serve, command, birds):
    url, requests = serve(wikidata)
    lexicon = command(birds, "--wikidata", url, "-o", "-")[1]
    assert pairs(lexicon) == [
        ("grebe", "Podiceps"),
        ("heron", "Reiher"),
        ("hern", "Reiher"),
        ("heron", "Reihervogel"),
    ]
    assert (command(birds, "--wikidata", url, "-o", "-")[1], len(requests)) == (lexicon, 3)


def test_with_wikipedia_its_label_leads_the_title(serve, command, labels_file, finance_dumps):
    url, _ = serve(wikidata)
    found = pairs(command(labels_file, "--dump", *finance_dumps, "--wikidata", url, "-o", "-")[1])
    assert [de for en, de in found if en.lower() == "asset"] == ["Aktivum", "Vermögenswert"]


def test_it_has_terms_where_no_article_is_linked(
    serve, command, labels_file, finance_dumps, monkeypatch
):
    monkeypatch.setitem(ITEMS, "Asset", item({"en": "asset", "nb": "eiendel"}))
    arguments = "--dump", *finance_dumps, "--wikidata", serve(wikidata)[0], "--to", "nb"
    assert pairs(command(labels_file, *arguments, "-o", "-")[1]) == [("asset", "eiendel")]


def test_a_real_reply(serve, command, write, shared_data):
    url, _ = serve(lambda _: json.loads((shared_data / "wikidata/wbgetentities.json").read_bytes()))
    labels = write("l.txt", "en\nBooks by Douglas Adams\n")
    lexicon = command(labels, "--wikidata", url, "--keep-names", "--to", "ru", "-o", "-")[1]
    assert pairs(lexicon)[0] == ("Douglas Adams", "Дуглас Адамс")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"query": {}}, "not in the form of Wikibase"),
        ({"entities": {"Q1": {"sitelinks": {"enwiki": 1}}}}, "not in the form of Wikibase"),
        ({"error": {"code": "badvalue", "info": "no such action"}}, "refused a query: badvalue"),
    ],
)
def test_another_kind_of_server_is_one_line(reply, message, serve, command, birds):
    status, _, error = command(birds, "--wikidata", serve(lambda _: reply)[0], "-o", "-", "-q")
    assert (status, error.count("\n"), message in error) == (2, 1, True)


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when the client waits, and loopback counts as Wikimedia."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(client, "time", clock)
    monkeypatch.setattr(client, "is_wikimedia", lambda url: True)
    monkeypatch.setattr(client, "_NEXT_TURN", client._Turn())
    monkeypatch.setattr(web, "wait", lambda seconds: setattr(clock, "now", clock.now + seconds))
    return clock


@pytest.mark.parametrize(
    ("contact", "seconds_to_reply", "gap"),
    [((), 0, 6.3), (("--contact", "a@b.example"), 0, 0.315), (("--contact", "a@b.example"), 2, 7)],
)
def test_wikimedias_pace_holds_over_its_hosts(
    contact, seconds_to_reply, gap, clock, serve, command, birds
):
    starts = []

    def answer(request):
        starts.append(clock.now)
        clock.now += seconds_to_reply
        return wikidata(request)

    for _ in range(2):
        summary = command(birds, "--wikidata", serve(answer)[0], *contact, "-o", "-")[2]
    assert [b - a for a, b in itertools.pairwise(starts)] == pytest.approx([gap] * 5)
    assert ("3 requests take 19 seconds without it" in summary) == (not contact)


def test_only_wikimedias_hosts_are_paced():
    hosts = "de.wikipedia.org", "www.wikidata.org", "wikidata.org", "notwikipedia.org", "127.0.0.1"
    assert [client.is_wikimedia(f"https://{host}/") for host in hosts] == [1, 1, 1, 0, 0]
