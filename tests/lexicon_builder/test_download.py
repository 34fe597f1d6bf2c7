import gzip
import hashlib
import shutil
from types import SimpleNamespace

import pytest

from lexicon_builder.dumps import download
from lexicon_builder.errors import LexiconError
from tests.lexicon_builder import finance_wiki
from tests.lexicon_builder.dump_writing import langlinks_dump, multistream, sql_dump

PAGES = "enwiki-20260101-pages-articles-multistream.xml.bz2"
EXPORT = "enwiki-2026-01-01-p1p900.xml.bz2"
TABLES = {
    "langlinks": langlinks_dump(finance_wiki.langlink_rows()),
    "categorylinks": sql_dump("categorylinks", "cl_from cl_target_id", [(2, 5)]),
    "linktarget": sql_dump("linktarget", "lt_id lt_namespace lt_title", [(5, 14, "Provisions")]),
    "page_props": sql_dump("page_props", "pp_page pp_propname", []),
}
FILES = {f"enwiki-20260101-{name}.sql.gz": gzip.compress(data) for name, data in TABLES.items()}
FILES[PAGES] = multistream(finance_wiki.pages())
UNWANTED = ["pages-articles-multistream1.xml-p1p9.bz2", "pages-articles-multistream-index.txt.bz2"]


def mirror(request):
    if request.path == "/enwiki/":
        return b'<a href="20260101/"></a><a href="20260120/"></a><a href="latest/"></a>'
    if request.path == "/enwiki/20260120/dumpstatus.json":
        return {"jobs": {"langlinkstable": {"status": "in-progress"}}}
    if request.path == "/enwiki/20260101/dumpstatus.json":
        offered = FILES | {f"enwiki-20260101-{name}": b"" for name in UNWANTED}
        files = {
            n: {"size": len(d), "sha1": hashlib.sha1(d).hexdigest()} for n, d in offered.items()
        }
        return {"jobs": {"all": {"status": "done", "files": files}}}
    if (data := FILES.get(request.path.rpartition("/")[2])) is None:
        return 404, {}, b""
    if start := int(request.headers.get("Range", "=0-").partition("=")[2][:-1]):
        return 206, {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"}, data[start:]
    return data


def pages_answer(answer):
    return lambda request: answer(request) if request.path.endswith(PAGES) else mirror(request)


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_the_command_downloads_indexes_and_then_works_offline(serve, command, labels_file):
    url, requests = serve(mirror)
    arguments = labels_file, "--download", "--mirror", url, "-o", "-"
    status, lexicon, _ = command(*arguments)
    assert status == 0
    assert "Asset\tVermögenswert\t" in lexicon
    assert "\tAsset\tAccounting|Provisions\t" in lexicon
    requests.clear()
    assert command(*arguments)[:2] == (0, lexicon)
    assert not requests


def exporting(sums):
    """A mirror with the tables, and with two exports in place of the XML dumps."""
    exports = "/other/mediawiki_content_current/enwiki/"

    def answer(request):
        if request.path == exports:
            return b'<a href="2026-01-01/"></a><a href="2026-02-01/"></a>'
        if request.path == f"{exports}2026-01-01/xml/bzip2/SHA256SUMS":
            return sums.encode()
        if request.path == f"{exports}2026-01-01/xml/bzip2/{EXPORT}":
            return FILES[PAGES]
        reply = mirror(request)
        if request.path == "/enwiki/20260101/dumpstatus.json":
            files = reply["jobs"]["all"]["files"]
            reply["jobs"]["all"]["files"] = {n: f for n, f in files.items() if "xml" not in n}
        return reply

    return answer


def test_the_export_stands_in_for_xml_dumps_that_are_gone(serve, command, labels_file):
    url, _ = serve(exporting(f"{hashlib.sha256(FILES[PAGES]).hexdigest()}  {EXPORT}\n"))
    status, lexicon, summary = command(labels_file, "--download", "--mirror", url, "-o", "-")
    assert (status, EXPORT in summary) == (0, True)
    assert "\tAsset\tAccounting|Provisions\t" in lexicon


@pytest.mark.parametrize(
    ("sums", "message"),
    [
        (f"{'0' * 64}  {EXPORT}", "its sha256 checksum is wrong"),
        (f"{'0' * 64}  enwiki-2026-01-01-p10p20.xml.bz2", "is missing or has no size"),
        ("<html>", "has no finished dump with checksums"),
    ],
)
def test_an_export_must_fit_its_checksums(sums, message, serve, tmp_path):
    url, _ = serve(exporting(sums))
    with pytest.raises(LexiconError, match=message):
        download.download_dumps("enwiki", tmp_path, url)


def test_the_size_is_shown_before_any_file_is_fetched(serve, tmp_path):
    url, requests = serve(mirror)
    lines = []
    paths = download.download_dumps(
        "enwiki", tmp_path, url, announce=lambda line: lines.append((line, requests[-1].path))
    )
    assert contents(paths) == FILES
    assert lines[0][0].startswith(f"{sum(map(len, FILES.values())) / 1000:.1f} kB to download")
    assert lines[-1][1].endswith("dumpstatus.json")


def test_a_connection_that_keeps_breaking_still_gets_there(serve, tmp_path, waits, monkeypatch):
    def breaking(request):
        reply = mirror(request)
        status, headers, data = reply if isinstance(reply, tuple) else (200, {}, reply)
        return status, {**headers, "Content-Length": len(data)}, data[:500]

    monkeypatch.setattr(download, "_CHUNK_BYTES", 100)
    url, requests = serve(pages_answer(breaking))
    assert contents(download.download_dumps("enwiki", tmp_path, url)) == FILES
    assert len([request for request in requests if "Range" in request.headers]) > 8


@pytest.mark.parametrize("answer", [mirror, lambda _: FILES[PAGES]], ids=["range", "no range"])
def test_a_stopped_download_goes_on(answer, serve, write, tmp_path):
    write(f"{PAGES}.part", FILES[PAGES][:1000])
    url, requests = serve(pages_answer(answer))
    assert contents(download.download_dumps("enwiki", tmp_path, url)) == FILES
    assert requests[-1].headers["Range"] == "bytes=1000-"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (FILES[PAGES][::-1], "its sha1 checksum is wrong"),
        (FILES[PAGES] * 2, "its sha1 checksum is wrong"),
        (b"", "the download broke off"),
        ((404, {}, b""), "is no longer there; delete"),
    ],
    ids=["damaged", "too long", "empty", "gone"],
)
def test_a_bad_file_never_gets_its_name(answer, message, serve, tmp_path, waits):
    url, _ = serve(pages_answer(lambda _: answer))
    with pytest.raises(LexiconError, match=message):
        download.download_dumps("enwiki", tmp_path, url)
    assert not (tmp_path / PAGES).exists()


def test_an_unknown_wiki_and_a_full_disk(serve, tmp_path, monkeypatch):
    url, _ = serve(mirror)
    with pytest.raises(LexiconError, match="has no dumps of xxwiki"):
        download.download_dumps("xxwiki", tmp_path, url)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100))
    with pytest.raises(LexiconError, match=r"0\.1 kB is free; name another folder"):
        download.download_dumps("enwiki", tmp_path, url)
