"""A server with OpenAI's chat completions on loopback, whose replies a test writes."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ontotrans.translation.llm.trial import known_pairs

TRIAL = {source: targets[0] for source, targets in known_pairs("en", "de")}


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def said(content, finish_reason="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def as_json(pairs):
    return json.dumps({"translations": [{"id": id_, "text": text} for id_, text in pairs]})


def made_up(text):
    """The translation of an unscripted text. Those of `ScriptedEngine` end in "ung"."""
    return re.sub(r"\b([A-Za-z][a-z]+)\b", r"\1heit", text)


class LlmServer(ThreadingHTTPServer):
    """It passes the trial, and answers other labels from `script`, in which a list is used up.

    `fault` gets the labels of each request besides the trial's, and may return another reply.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.script, self.fault = {}, lambda labels: None
        self.bodies, self.keys = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that has given up waiting is no error."""

    @property
    def batches(self):
        """The labels of each request, without the trial's."""
        found = ([x for x in labels_in(body) if x["text"] not in TRIAL] for body in self.bodies)
        return [labels for labels in found if labels]

    @property
    def texts(self):
        return [label["text"] for labels in self.batches for label in labels]

    def translation(self, label):
        text = label["text"]
        found = self.script.get(text, TRIAL.get(text, made_up(text)))
        return found if isinstance(found, str) else found.pop(0) if found[1:] else found[0]

    def pairs(self, labels):
        return [(label["id"], self.translation(label)) for label in labels]

    def reply(self, body):
        self.bodies.append(body)
        labels = labels_in(body)
        is_trial = all(label["text"] in TRIAL for label in labels)
        return (None if is_trial else self.fault(labels)) or said(as_json(self.pairs(labels)))


def labels_in(body):
    return json.loads(body["messages"][-1]["content"])["labels"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._write(Reply({"data": []}))

    def do_POST(self):
        self.server.keys.append(self.headers["Authorization"])
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._write(self.server.reply(body))

    def _write(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
