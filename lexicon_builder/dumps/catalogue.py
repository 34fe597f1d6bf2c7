"""Find the newest whole dump of a wiki on a dump server, and the files of it that we need."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import requests

from lexicon_builder import web
from lexicon_builder.errors import LexiconError
from lexicon_builder.progress import Announce

DUMP_SERVER = "https://dumps.wikimedia.org"
# In order of preference: one file before its parts.
_PAGE_FILES = (
    r"pages-articles-multistream\.xml\.bz2",
    r"pages-articles-multistream\d+\.xml-p\d+p\d+\.bz2",
    r"pages-articles\.xml\.bz2",
    r"pages-articles\d+\.xml-p\d+p\d+\.bz2",
)
_EXPORTS = "other/mediawiki_content_current"
_TABLES = ("langlinks", "categorylinks", "linktarget", "page_props")


@dataclass(frozen=True, slots=True)
class RemoteFile:
    name: str
    url: str
    size: int
    algorithm: str
    checksum: str


def newest_dump(
    wiki: str, server: str, session: requests.Session, announce: Announce
) -> list[RemoteFile]:
    """The tables and the pages. Where the XML dumps are gone, the pages are of an export."""

    def get(url: str, method: str = "GET") -> requests.Response | None:
        def attempt() -> requests.Response | None:
            plain = {"Accept-Encoding": "identity"} if method == "HEAD" else {}
            response = session.request(method, url, headers=plain, timeout=web.TIMEOUT_SECONDS)
            if response.status_code == 404:
                return None
            web.check_status(response)
            return response

        return web.with_retries(attempt, url, announce)

    folder = f"{server.rstrip('/')}/{wiki}"
    if (listing := get(f"{folder}/")) is None:
        raise LexiconError(f"{server}: has no dumps of {wiki}; check --from and --mirror")
    tables_by_date = {}
    for date in _dates(listing.text, r"\d{8}"):
        url = f"{folder}/{date}/dumpstatus.json"
        if (status := get(url)) is not None:
            try:
                jobs = status.json()["jobs"]
                tables, pages = _needed_files(jobs, f"{wiki}-{date}-", f"{folder}/{date}")
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise LexiconError(f"{url}: is no dump status; try another --mirror") from error
            if tables and pages:
                return tables + pages
            if tables:
                tables_by_date[date] = tables
    exports = f"{server.rstrip('/')}/{_EXPORTS}/{wiki}"
    listing = get(f"{exports}/") if tables_by_date else None
    for date in _dates(listing.text if listing else "", r"\d{4}-\d\d-\d\d"):
        if pages := _exported(f"{exports}/{date}/xml/bzip2", f"{wiki}-{date}-", get):
            # Pages keep their numbers, so tables of another day only miss what changed between.
            return (
                tables_by_date.get(date.replace("-", ""), tables_by_date[max(tables_by_date)])
                + pages
            )
    raise LexiconError(f"{folder}/: has no finished dump with checksums; try another --mirror")


def _dates(listing: str, pattern: str) -> list[str]:
    """The newest first."""
    return sorted(set(re.findall(rf'href="(?:[^"]*/)?({pattern})/?"', listing)), reverse=True)


def _exported(
    folder: str, prefix: str, get: Callable[..., requests.Response | None]
) -> list[RemoteFile]:
    """Nothing while the export is still being written: its checksums come last."""
    sums = get(f"{folder}/SHA256SUMS")
    line = rf"^([0-9a-fA-F]{{64}}) [ *]?(?:\S*/)?({prefix}[\w-]+\.xml\.bz2)\s*$"
    files = []
    for checksum, name in re.findall(line, sums.text if sums else "", re.MULTILINE):
        head = get(url := f"{folder}/{name}", "HEAD")
        if not (size := head.headers.get("Content-Length", "") if head else "").isdecimal():
            raise LexiconError(f"{url}: is missing or has no size; try another --mirror")
        files.append(RemoteFile(name, url, int(size), "sha256", checksum))
    return files


def _needed_files(
    jobs: dict[str, Any], prefix: str, folder: str
) -> tuple[list[RemoteFile], list[RemoteFile]]:
    """The tables and the pages. Either is empty while it is still being written."""
    offered = {
        name: RemoteFile(name, f"{folder}/{name}", int(file["size"]), algorithm, file[algorithm])
        for job in jobs.values()
        if job["status"] == "done"
        for name, file in job.get("files", {}).items()
        if (algorithm := next((a for a in ("sha1", "md5") if a in file), None))
    }

    def named(pattern: str) -> list[RemoteFile]:
        return [offered[name] for name in sorted(offered) if re.fullmatch(prefix + pattern, name)]

    pages = next(filter(None, map(named, _PAGE_FILES)), [])
    tables = {table: named(rf"{table}\.sql\.gz") for table in _TABLES}
    # Dumps from before the table `linktarget` have no job for it.
    awaited = [table for table in _TABLES if table != "linktarget" or "linktargettable" in jobs]
    if not all(tables[table] for table in awaited):
        return [], pages
    return [file for own in tables.values() for file in own], pages
