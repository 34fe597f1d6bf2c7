"""Whatever a server does, no label is lost or given another's translation."""

import json
import threading
import time

import pytest

from ontotrans import ModelError, OntotransError, Translator
from tests.llm_server import LlmServer, Reply, as_json, made_up, said

LABELS = ["Cash", "Goodwill of subsidiaries", "Inventories", "Other reserves", "Wages"]
RIGHT = list(map(made_up, LABELS))
KEY = "sk-0123456789abcdef"


def texts(translator, labels=LABELS):
    return [found.text for found in translator.translate_labels(labels)]


def cut_off(server, labels):
    return said(as_json(server.pairs(labels))[:-9], "length")


FAULTS = {
    "429": lambda server, labels: Reply({"error": {"message": "slow down"}}, 429),
    "500": lambda server, labels: Reply({"error": "failed"}, 500),
    "502 as a page": lambda server, labels: Reply(b"<html>Bad gateway</html>", 502),
    "503": lambda server, labels: Reply({"message": "the queue is full"}, 503),
    "overflow": lambda server, labels: Reply(
        {"error": {"message": "too much", "type": "exceed_context_size_error"}}, 400
    ),
    "cut off": cut_off,
    "prose": lambda server, labels: said("Sure! Here are {your} translations."),
    "no content": lambda server, labels: said(None),
    "content of another type": lambda server, labels: said([1]),
    "no completion": lambda server, labels: Reply([]),
    "broken off": lambda server, labels: Reply(b"{", headers={"Content-Length": 99}),
    "no ids": lambda server, labels: said(as_json([])),
    "invented ids": lambda server, labels: said(
        as_json((n, text) for n, (_, text) in enumerate(server.pairs(labels)))
    ),
    "doubled ids": lambda server, labels: said(
        as_json([*server.pairs(labels), *((label["id"], "Anderes") for label in labels)])
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(server, translator, fault):
    server.fault = lambda labels: len(server.batches) == 1 and FAULTS[fault](server, labels)
    assert texts(translator()) == RIGHT


@pytest.mark.parametrize("fault", FAULTS)
def test_after_a_lasting_fault_the_offline_translation_is_flagged(server, translator, fault):
    server.fault = lambda labels: FAULTS[fault](server, labels)
    found = translator().translate_labels(LABELS)
    assert [x.text for x in found] == [text.replace("heit", "ung") for text in RIGHT]
    assert all(x.flags[-1].startswith("big gave no answer: ") for x in found)


@pytest.mark.parametrize("fault", ["500", "overflow", "cut off", "prose"])
def test_splitting_finds_the_one_label_that_fails(server, translator, fault):
    def fails_for_one(labels):
        return "Inventories" in [x["text"] for x in labels] and FAULTS[fault](server, labels)

    server.fault = fails_for_one
    assert texts(translator()) == [*RIGHT[:2], "Inventoriesung", *RIGHT[3:]]


def test_only_a_missing_label_is_asked_for_again(server, translator):
    server.fault = lambda labels: labels[1:] and said(as_json(server.pairs(labels[1:])))
    assert texts(translator()) == RIGHT
    assert server.texts == [*LABELS, "Cash"]


@pytest.mark.parametrize(
    "form", ["```json\n%s\n```", "Here {it} is: %s Enjoy!", '<think>{"translations": []}</think>%s']
)
def test_json_is_found_among_other_words(server, translator, form):
    server.fault = lambda labels: said(form % as_json([("x", "Mehr"), *server.pairs(labels)[::-1]]))
    assert texts(translator()) == RIGHT
    assert len(server.batches) == 1


@pytest.mark.parametrize(
    "form",
    [
        lambda text: json.dumps(json.loads(text)["translations"]),
        lambda text: [{"type": "thinking", "thinking": []}, {"type": "text", "text": text}],
    ],
    ids=["only the list", "content in parts"],
)
def test_a_reply_of_another_shape_is_read(server, translator, form):
    server.fault = lambda labels: said(form(as_json(server.pairs(labels))))
    assert texts(translator()) == RIGHT


def test_retry_after_is_obeyed(server, translator):
    times = []

    def busy_once(labels):
        times.append(time.monotonic())
        return len(times) == 1 and Reply({}, 429, {"Retry-After": "0.3"})

    server.fault = busy_once
    assert texts(translator()) == RIGHT
    assert times[1] - times[0] >= 0.3


def test_a_wait_of_hours_is_not_sat_out(server, translator):
    server.fault = lambda labels: Reply({}, 429, {"Retry-After": "7200"})
    [found] = translator().translate_labels(["Cash"])
    assert "a wait of 120 minutes" in found.flags[-1]


def test_a_request_that_takes_too_long_is_split(server, translator):
    done = threading.Event()
    server.fault = lambda labels: len(labels) == len(LABELS) and done.wait() and None
    assert texts(translator(llm_timeout=0.5)) == RIGHT
    done.set()


def test_a_server_that_keeps_failing_is_left_alone(server, translator):
    server.fault = lambda labels: Reply({}, 500)
    asking = translator(llm_jobs=1)
    found = asking.translate_labels([f"Reserve {number}" for number in range(100)])
    assert all("gave no answer: HTTP 500" in x.flags[-1] for x in found)
    assert len(server.batches) < 20
    assert "big was asked no more" in asking.notices[-1]


@pytest.mark.parametrize("field", ["response_format", "temperature", "max_tokens"])
def test_a_field_that_the_server_refuses_is_left_out(server, translator, field):
    refusal = Reply({"error": {"message": f"'{field}' is not supported with this model"}}, 400)
    server.fault = lambda labels: field in server.bodies[-1] and refusal
    assert texts(translator()) == RIGHT


def test_a_model_that_thinks_first_gets_room_for_it(server, translator):
    server.fault = lambda labels: "max_tokens" in server.bodies[-1] and said("", "length")
    assert texts(translator()) == RIGHT


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply({"error": {"message": f"Incorrect key {KEY}"}}, 401), "refuses the key in ONTO"),
        (Reply({"error": f"model 'big' not found for {KEY}"}, 404), r"has no model big .*\*\*\*"),
        (Reply({"message": "The model `big` does not exist."}, 400), "has no model big"),
        (Reply([{"error": {"message": "API key not valid."}}], 400), "refuses the key in ONTO"),
        (Reply({"error": "Incorrect API key provided: sk***ef"}, 400), "refuses the key in ONTO"),
        (Reply({"error": {"message": '"big" does not support chat'}}, 400), "no model for chats"),
        (Reply(b"404 page not found", 404), "up to and including /v1"),
    ],
)
def test_what_no_retry_mends_ends_the_run(server, translator, monkeypatch, reply, error):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", KEY)
    server.reply = lambda body: reply
    with pytest.raises(ModelError, match=error) as raised:
        texts(translator())
    assert KEY not in str(raised.value)
    assert server.keys == [f"Bearer {KEY}"]


def test_no_server_is_an_error_before_any_model_is_loaded():
    with LlmServer() as gone:
        pass
    with pytest.raises(ModelError, match=f"{gone.host}: no server answers"):
        Translator(model="no such folder", llm="big", llm_url=gone.url)


def test_a_redirect_is_not_followed(server, translator):
    with LlmServer() as other:
        server.reply = lambda body: Reply({}, 307, {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(ModelError, match="redirects elsewhere"):
            texts(translator())
        assert other.keys == []


def test_a_key_that_the_server_repeats_is_written_nowhere(
    server, translator, monkeypatch, tmp_path
):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", KEY)
    server.script["Cash"] = f"Kasse {KEY}"
    server.fault = lambda labels: labels[-1]["text"] == "Wages" and Reply({"error": KEY}, 500)
    assert KEY not in repr(translator().translate_labels(LABELS))
    [cache] = tmp_path.glob("replies/*")
    assert b"Kasse" in cache.read_bytes() and KEY.encode() not in cache.read_bytes()


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"llm": "big"}, "--llm needs --llm-url"),
        ({"llm_url": "http://127.0.0.1/v1"}, "--llm-url needs --llm"),
        ({"dry_run": True}, "--dry-run needs --llm"),
        ({"llm": "big", "llm_url": "localhost:11434"}, "must be an address such as"),
        ({"llm": "big", "llm_url": "http://me:secret@127.0.0.1/v1"}, "no name or password"),
        ({"llm": "big", "llm_url": "x", "llm_jobs": 0}, "--llm-jobs must be from 1"),
        ({"llm": "big", "llm_url": "x", "llm_budget": -1}, "0 or more"),
    ],
)
def test_wrong_options_are_named(options, error):
    with pytest.raises(OntotransError, match=error):
        Translator(finance=False, **options)


def test_with_no_other_source_a_server_that_answers_nothing_is_an_error(server, no_local_model):
    server.fault = lambda labels: Reply({"error": "the model needs more memory"}, 500)
    with pytest.raises(ModelError, match=r"big gave no answer.*needs more memory"):
        texts(Translator("en", "sw", llm="big", llm_url=server.url))
