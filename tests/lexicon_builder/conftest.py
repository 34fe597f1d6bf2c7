import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from lexicon_builder import web
from lexicon_builder.dumps.dump_set import open_dumps
from lexicon_builder.index.building import build_index
from lexicon_builder.index.reading import WikiIndex
from ontotrans.cli.main import main
from tests.lexicon_builder import finance_wiki


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    seconds = []
    monkeypatch.setattr(web, "wait", seconds.append)
    return seconds


@pytest.fixture
def index_of(tmp_path):
    """Takes paths, or the contents of files."""
    opened = []

    def index_of(*files, jobs=1):
        folder = tmp_path / f"index{len(opened)}"
        folder.mkdir(exist_ok=True)
        paths = [folder / f"file{n}" if isinstance(f, bytes) else f for n, f in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            if isinstance(file, bytes):
                path.write_bytes(file)
        build_index(open_dumps(paths), folder / "wiki.sqlite", jobs)
        opened.append(WikiIndex(folder / "wiki.sqlite"))
        return opened[-1]

    yield index_of
    for index in opened:
        index.close()


@pytest.fixture
def finance_dumps(tmp_path):
    return finance_wiki.write_dumps(tmp_path)


@pytest.fixture
def finance(index_of, finance_dumps):
    return index_of(*finance_dumps)


@pytest.fixture
def labels_file(write):
    return write("labels.csv", "en\n" + "\n".join(finance_wiki.LABELS) + "\n")


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs build-lexicon, and gives its status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path / "cache"))

    def command(*arguments):
        status = main(["build-lexicon", *map(str, arguments)])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def serve():
    """Serves on loopback. `answer(request)` gives a body, or a status, headers and a body."""
    with contextlib.ExitStack() as stack:

        def serve(answer):
            requests = []

            class Handler(BaseHTTPRequestHandler):
                def do_GET(self):
                    posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                    self.query = dict(parse_qsl(posted or urlsplit(self.path).query))
                    requests.append(self)
                    reply = answer(self)
                    status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
                    body = body if isinstance(body, bytes) else json.dumps(body).encode()
                    self.send_response(status)
                    for name, value in {"Content-Length": len(body), **headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body if self.command != "HEAD" else b"")

                def do_HEAD(self):
                    self.do_GET()

                def do_POST(self):
                    self.do_GET()

                def log_message(self, *_):
                    pass

            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}", requests

        yield serve
