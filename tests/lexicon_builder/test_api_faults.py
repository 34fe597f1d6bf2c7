"""The API client against a server that misbehaves."""

import contextlib
import email.utils
import json
import lzma
import socket
import time

import pytest

from lexicon_builder.api import cache
from lexicon_builder.api.client import ApiClient
from lexicon_builder.api.live_wiki import LiveWiki
from lexicon_builder.errors import LexiconError
from lexicon_builder.wiki.pages import Page

GOOD = {"batchcomplete": True, "query": {"pages": []}}
GENERAL = {"wikiid": "enwiki", "lang": "en", "case": "", "server": "", "articlepath": "/$1"}
SITE = {"query": {"general": GENERAL, "namespaces": {}}}


@pytest.fixture
def client_of(serve, waits):
    with contextlib.ExitStack() as stack:

        def client_of(*replies, budget=50, **options):
            """The last reply is repeated."""
            queue = list(replies)
            url, requests = serve(lambda _: queue.pop(0) if queue[1:] else queue[0])
            client = ApiClient(f"{url}/api.php", budget, **options)
            return stack.enter_context(contextlib.closing(client)), requests

        yield client_of


def test_requests_follow_the_rules(client_of):
    client, requests = client_of(SITE, GOOD, contact="jürgen@example.org")
    LiveWiki(client).pages([f"Title {number}" for number in range(120)])
    assert [len(r.query["titles"].split("|")) for r in requests[1:]] == [50, 50, 20]
    for request in requests:
        assert request.query["maxlag"] == "5"
        assert request.headers["User-Agent"].startswith("ontotrans/")
        assert "(j%C3%BCrgen@example.org;" in request.headers["User-Agent"]


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        ((200, {"Retry-After": 7}, {"error": {"code": "maxlag", "info": "9 s lagged"}}), [7, 7]),
        ((429, {"Retry-After": 30}, b"Too many"), [30, 30]),
        ((503, {"Retry-After": "soon"}, b""), [1, 2]),
        ({"error": {"code": "internal_api_error_DBQueryError"}}, [1, 2]),
        ((200, {"Content-Length": 500}, b'{"query'), [1, 2]),
        (b'{"query', [1, 2]),
    ],
)
def test_a_passing_fault_is_waited_out(fault, seconds, client_of, waits):
    client, _ = client_of(fault, fault, GOOD)
    assert list(client.query({})) == [GOOD["query"]]
    assert (waits, client.requests) == (seconds, 3)


def test_retry_after_may_be_a_date(client_of, waits):
    date = email.utils.formatdate(time.time() + 600, usegmt=True)
    list(client_of((429, {"Retry-After": date}, b""), GOOD)[0].query({}))
    assert waits == [pytest.approx(600, abs=60)]


@pytest.mark.parametrize(
    ("reply", "message", "count"),
    [
        ({"error": {"code": "readapidenied", "info": "Log in"}}, "readapidenied: Log in", 1),
        (b"<html>Main page</html>", "is no MediaWiki API", 1),
        ([1, 2], "is no MediaWiki API", 1),
        ((403, {}, b""), "HTTP 403.*--contact", 1),
        ((503, {}, b""), "HTTP 503.*run the same command later", 8),
        ((429, {"Retry-After": 7200}, b""), "a wait of 120 minutes", 1),
        ({**GOOD, "continue": {"continue": "||"}}, "repeats its continuation", 2),
    ],
)
def test_a_lasting_fault_is_an_error(reply, message, count, client_of):
    client, requests = client_of(reply)
    with pytest.raises(LexiconError, match=message):
        list(client.query({}))
    assert len(requests) == count


def test_a_reply_of_another_form_is_an_error(client_of):
    wiki = LiveWiki(client_of(SITE, {"query": {"pages": {"1": {}}}})[0])
    with pytest.raises(LexiconError, match="not in the form of MediaWiki"):
        wiki.pages(["Bank"])


def test_retries_count_against_the_budget(client_of):
    client, requests = client_of((503, {}, b""), budget=3)
    with pytest.raises(LexiconError, match="budget of 3 requests is used up; raise"):
        list(client.query({}))
    assert len(requests) == 3


def test_a_server_that_is_not_there(waits):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = ApiClient(f"http://127.0.0.1:{closed.getsockname()[1]}/api.php", 9)
        with pytest.raises(LexiconError, match="no connection"):
            LiveWiki(client)


def test_normalised_and_redirected_titles_are_traced_back(client_of):
    query = {
        "normalized": [{"from": "Cxeko", "to": "Ĉeko"}],
        "redirects": [{"from": "Abroad", "to": "de:Bank", "tointerwiki": "de"}],
        "pages": [
            {"ns": 0, "title": "Ĉeko", "pageprops": {"disambiguation": ""}},
            {"title": "Bad", "invalid": True},
        ],
    }
    wiki = LiveWiki(client_of(SITE, {"query": query})[0])
    assert wiki.pages(["Cxeko", "Ĉeko", "Abroad", "Bad"]) == {
        "Cxeko": Page("Cxeko", redirect="Ĉeko"),
        "Ĉeko": Page("Ĉeko", is_disambiguation=True),
        "Abroad": Page("Abroad", redirect=""),
    }


def test_only_good_and_fresh_replies_come_from_the_cache(client_of, tmp_path, monkeypatch):
    client, requests = client_of({"error": {"code": "bad"}}, GOOD, cache_folder=tmp_path)
    with pytest.raises(LexiconError):
        list(client.query({}))
    assert list(client.query({})) == list(client.query({})) == [GOOD["query"]]
    assert len(requests) == 2
    monkeypatch.setattr(cache, "LIFETIME_SECONDS", -1)
    with contextlib.closing(ApiClient(client.url, 9, cache_folder=tmp_path)) as later:
        list(later.query({}))
    assert len(requests) == 3


def test_a_damaged_cache_starts_again(client_of, write, tmp_path):
    write(cache.FILE_NAME, "not a database" * 99)
    notices = []
    client, _ = client_of(GOOD, cache_folder=tmp_path, announce=notices.append)
    assert [*client.query({}), *client.query({})] == [GOOD["query"]] * 2
    assert (client.requests, client.cached_replies) == (1, 1)
    assert "was damaged, and starts empty" in notices[0]


def test_a_recorded_continuation_of_wikipedia_is_followed(shared_data, client_of):
    recorded = json.loads(
        lzma.decompress((shared_data / "wikipedia/api/links.json.xz").read_bytes())
    )
    replies = [json.loads(x["response"]["body"]["string"]) for x in recorded["interactions"]]
    client, requests = client_of(*replies)
    assert list(client.query({"prop": "links"})) == [reply["query"] for reply in replies]
    assert replies[0]["continue"].items() <= requests[1].query.items()
