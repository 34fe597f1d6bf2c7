"""A generated wiki for this experiment: its dumps, and a mirror and an API of it on loopback."""

import bz2
import contextlib
import gzip
import hashlib
import json
import random
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

DATE = "20260101"
_PAGES, _CATEGORIES, _WORDS_OF_FILLER = 6000, 30, 100
_CHUNK_BYTES = 1 << 16
_SECONDS_A_CHUNK = 0.02  # so that a kill can fall inside a transfer
_SITE = {"wikiid": "enwiki", "lang": "en", "case": "", "server": "", "articlepath": "/$1"}


class Wiki:
    """Articles that link within their category."""

    def __init__(self) -> None:
        chance = random.Random(0)
        words = {"".join(chance.choices("abdeiklmnorstu", k=9)) for _ in range(_PAGES)}
        self.titles = sorted(map(str.capitalize, words))
        self.categories = {t: f"Topic {n % _CATEGORIES}" for n, t in enumerate(self.titles)}
        self.texts = {}
        for number, title in enumerate(self.titles):
            links = chance.sample(self.titles[number % _CATEGORIES :: _CATEGORIES], 5)
            filler = " ".join(chance.choices(self.titles, k=_WORDS_OF_FILLER))
            links.append(f"Category:{self.categories[title]}")
            self.texts[title] = filler + "".join(f" [[{link}]]" for link in links)
        self.labels = self.titles[::_CATEGORIES][:40]
        self.dumps = self._dumps()

    def reply(self, query: dict[str, str]) -> dict[str, Any]:
        if "meta" in query:
            return {"general": _SITE, "namespaces": {}}
        if category := query.get("gcmtitle", "").removeprefix("Category:"):
            return {"pages": [self._page(t) for t in self.titles if self.categories[t] == category]}
        return {"pages": [self._page(t) for t in query["titles"].split("|") if t in self.texts]}

    def _page(self, title: str) -> dict[str, Any]:
        return {
            "ns": 0,
            "title": title,
            "categories": [{"title": f"Category:{self.categories[title]}"}],
            "revisions": [{"slots": {"main": {"content": self.texts[title]}}}],
            "langlinks": [{"title": _german(title)}],
        }

    def _dumps(self) -> dict[str, bytes]:
        numbered = list(enumerate(self.titles, 1))
        pages = "".join(
            f"<page><title>{title}</title><ns>0</ns><id>{number}</id>"
            f"<revision><text>{self.texts[title]}</text></revision></page>\n"
            for number, title in numbered
        )
        xml = f"<mediawiki><siteinfo><dbname>enwiki</dbname></siteinfo>\n{pages}</mediawiki>\n"
        tables: dict[str, tuple[str, list[tuple[object, ...]]]] = {
            "langlinks": ("ll_from ll_lang ll_title", [(n, "de", _german(t)) for n, t in numbered]),
            "categorylinks": ("cl_from cl_to", [(n, self.categories[t]) for n, t in numbered]),
            "page_props": ("pp_page pp_propname", [(1, "other")]),
        }
        files = {f"{name}.sql.gz": _sql(name, *table) for name, table in tables.items()}
        files["pages-articles.xml.bz2"] = bz2.compress(xml.encode())
        return {f"enwiki-{DATE}-{name}": data for name, data in files.items()}


def _german(title: str) -> str:
    return title[::-1].capitalize()


def _sql(table: str, columns: str, rows: list[tuple[object, ...]]) -> bytes:
    defined = ",\n".join(f"  `{column}` blob" for column in columns.split())
    values = ",".join(f"({','.join(map(repr, row))})" for row in rows)
    text = f"CREATE TABLE `{table}` (\n{defined}\n);\nINSERT INTO `{table}` VALUES {values};\n"
    return gzip.compress(text.encode(), mtime=0)


class Server(ThreadingHTTPServer):
    def __init__(self, wiki: Wiki) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.wiki, self.url = wiki, f"http://127.0.0.1:{self.server_port}"
        self.bytes_sent = 0


@contextlib.contextmanager
def serving(wiki: Wiki) -> Iterator[Server]:
    with Server(wiki) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        body = self._body()
        start = int(self.headers.get("Range", "=0-").partition("=")[2][:-1])
        with contextlib.suppress(ConnectionError):  # the client was killed
            self.send_response(206 if start else 200)
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            for at in range(start, len(body), _CHUNK_BYTES):
                time.sleep(_SECONDS_A_CHUNK)
                self.server.bytes_sent += self.wfile.write(body[at : at + _CHUNK_BYTES])

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _body(self) -> bytes:
        wiki, address = self.server.wiki, urlsplit(self.path)
        name = address.path.rpartition("/")[2]
        if name == "api.php":
            return json.dumps({"query": wiki.reply(dict(parse_qsl(address.query)))}).encode()
        if name == "dumpstatus.json":
            files = {
                file: {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()}
                for file, data in wiki.dumps.items()
            }
            return json.dumps({"jobs": {"all": {"status": "done", "files": files}}}).encode()
        return wiki.dumps.get(name, f'<a href="{DATE}/"></a>'.encode())
