"""The download, against a model hub of the tests' own on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

TRANSLATE = "-m", "ontotrans", "translate", "--engine", "neural", "--quiet", "--no-cache"
NAME = "Helsinki-NLP/opus-mt-en-de"
OFFER = {
    "title": "Adding safetensors",
    "num": 7,
    "author": {"name": "SFconvertbot"},
    "createdAt": "2024-01-01T00:00:00.000Z",
    "status": "open",
    "repo": {"name": NAME, "type": "model"},
    "isPullRequest": True,
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        path = unquote(urlsplit(self.path).path)
        revision = "refs/pr/7" if "refs/pr/7" in path else "main"
        files = self.server.revisions.get(revision, {}) if NAME in path else {}
        commit = hashlib.sha1(revision.encode()).hexdigest()
        if path.endswith("/discussions"):
            offers = (
                [OFFER | {"status": self.server.status}]
                if "refs/pr/7" in self.server.revisions
                else []
            )
            body = json.dumps({"count": len(offers), "start": 0, "discussions": offers}).encode()
        elif "/commits/" in path:
            parent = hashlib.sha1(self.server.parent).hexdigest()
            about = {"authors": [], "date": OFFER["createdAt"], "title": "", "message": ""}
            body = json.dumps([{"id": its, **about} for its in (commit, parent)]).encode()
        elif path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": NAME, "sha": commit, "siblings": siblings}).encode()
        else:
            self.server.downloads.append(path)
            body = files[path.rpartition("/")[2]]
        self.send_response(200 if files else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tiny_marian):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.revisions = {"main": {f.name: f.read_bytes() for f in tiny_marian.iterdir()}}
        server.downloads, server.status, server.parent = [], "open", b"main"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(hub, tmp_path):
    environment = os.environ | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub/models"),
        "HF_HUB_OFFLINE": "0",
        "ONTOTRANS_CACHE": str(tmp_path / "cache"),
        "NO_PROXY": "127.0.0.1",
    }

    def run(*arguments, program=TRANSLATE):
        command = [sys.executable, *program, *arguments]
        return subprocess.run(
            command, input="Cash\n", env=environment, capture_output=True, text=True
        )

    return run


def close(hub):
    hub.shutdown()
    hub.server_close()


def test_a_model_downloads_with_progress_on_first_use_and_then_works_offline(hub, run):
    program = (
        "import ontotrans; steps = {};"
        f"ontotrans.Translator(engine='neural', model={NAME!r},"
        "progress=lambda step, *_: steps.update({step: 1}))"
        ".translate_labels(['Cash']); print(*steps, sep='|')"
    )
    first = run(program=("-c", program))
    assert first.stdout == f"Downloading {NAME} (MB)|Converting the model|Translating\n", (
        first.stderr
    )
    close(hub)
    assert run("--model", NAME).stdout == "Kasse\n"


def test_safetensors_come_only_from_an_open_request_on_the_head_and_are_found_offline(hub, run):
    whole = hub.revisions["main"]
    stray = {"pytorch_model.bin": b"pickle", "other.safetensors": b""}
    hub.revisions = {"main": {"config.json": whole["config.json"], **stray}}
    hub.revisions["refs/pr/7"] = whole | hub.revisions["main"]
    fetch = (
        "from ontotrans.engines.neural.hub import original_folder;"
        f"print(original_folder({NAME!r}, lambda *_: None) / 'model.safetensors', end='')"
    )
    for hub.status, hub.parent in (("closed", b"main"), ("open", b"older")):
        assert "pickled ones are never loaded; if you trust" in run(program=("-c", fetch)).stderr
    hub.parent = b"main"
    weights = run(program=("-c", fetch)).stdout
    assert Path(weights).read_bytes() == whole["model.safetensors"]
    assert not any(path.endswith(".bin") for path in hub.downloads)
    close(hub)
    assert run(program=("-c", fetch)).stdout == weights


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["--to", "zu"],
            "no model for en to zu: the hub does not offer Helsinki-NLP/opus-mt-en-zu",
        ),
        (["--model", "some/typo"], "some/typo is no folder, and the model hub does not offer it"),
        (["--model", "./typo"], "./typo: no such model folder"),
    ],
)
def test_a_model_that_does_not_exist_gives_one_line(run, arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr


def test_an_unreachable_hub_gives_one_line(hub, run):
    close(hub)
    result = run()
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "the model hub is unreachable" in result.stderr
