"""Wikipedia as a source, and the three ways to it: dumps, a download, or the API."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexicon_builder.api.client import ApiClient
from lexicon_builder.api.live_wiki import LiveWiki
from lexicon_builder.dumps.catalogue import DUMP_SERVER
from lexicon_builder.dumps.download import discard_damaged, download_dumps
from lexicon_builder.dumps.dump_set import DumpSet, open_dumps
from lexicon_builder.errors import DamagedIndexError, DiscardedError, DumpError
from lexicon_builder.index.building import build_index
from lexicon_builder.index.reading import WikiIndex
from lexicon_builder.index.schema import FORMAT_VERSION
from lexicon_builder.mining.lexicon import build_lexicon
from lexicon_builder.progress import Announce, Progress
from lexicon_builder.sources import Findings
from lexicon_builder.wiki.languages import database_name, wiki_code
from lexicon_builder.wiki.pages import Wiki

_LONGEST_NAME = 40  # of a wiki, which a dump states and a file name takes
# One more than can be found damaged in turn: a download, the files, an unfinished index, an index.
_MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class OpenWiki:
    wiki: Wiki
    index: Path | None = None
    client: ApiClient | None = None


@dataclass(frozen=True)
class Dumps:
    """With no files, `index` must exist. With no `index`, it goes into `cache_folder`."""

    files: tuple[Path, ...]
    index: Path | None
    cache_folder: Path
    jobs: int | None = None

    @contextlib.contextmanager
    def open(self, progress: Progress, announce: Announce) -> Iterator[OpenWiki]:
        dumps = open_dumps(self.files) if self.files else None
        path = self.index or self._cached_index(dumps)
        try:
            if dumps:
                build_index(dumps, path, self.jobs, progress, announce)
            with contextlib.closing(WikiIndex(path)) as index:
                yield OpenWiki(index, index=path)
        except DamagedIndexError as error:
            if self.index:  # the user's file, which may not even be an index
                raise
            with contextlib.suppress(OSError):
                path.unlink()
                raise DiscardedError(f"{path}: was damaged, and is deleted") from error
            raise

    def _cached_index(self, dumps: DumpSet | None) -> Path:
        assert dumps
        name = re.sub(r"[^\w-]", "_", dumps.site.name[:_LONGEST_NAME]) or "wiki"
        return self.cache_folder / f"{name}-{dumps.fingerprint}-v{FORMAT_VERSION}.sqlite"


@dataclass(frozen=True)
class Download:
    language: str
    folder: Path | None
    index: Path | None
    cache_folder: Path
    server: str | None = None
    contact: str | None = None
    jobs: int | None = None

    @contextlib.contextmanager
    def open(self, progress: Progress, announce: Announce) -> Iterator[OpenWiki]:
        wiki, folder = database_name(self.language), self.folder or self.cache_folder / "dumps"
        server = self.server or DUMP_SERVER
        files = download_dumps(wiki, folder, server, self.contact, progress, announce)
        dumps = Dumps(tuple(files), self.index, self.cache_folder, self.jobs)
        try:
            with dumps.open(progress, announce) as opened:
                yield opened
        except DumpError:
            discard_damaged(wiki, folder, server, progress)
            raise


@dataclass(frozen=True)
class Api:
    url: str
    budget: int
    contact: str | None = None
    cache_folder: Path | None = None

    @contextlib.contextmanager
    def open(self, progress: Progress, announce: Announce) -> Iterator[OpenWiki]:
        client = ApiClient(
            self.url, self.budget, self.contact, self.cache_folder, progress, announce
        )
        with contextlib.closing(client):
            what = f"Sending the labels to {self.url}, in at most {self.budget} requests"
            client.introduce(what, self.budget)
            yield OpenWiki(LiveWiki(client), client=client)


@dataclass(frozen=True)
class Wikipedia:
    way: Dumps | Download | Api
    is_alone: bool = True  # if so, to find nothing is an error

    def added_to(
        self, found: Findings, labels: Sequence[str], progress: Progress, announce: Announce
    ) -> Findings:
        attempts_left = _MOST_ATTEMPTS
        while True:
            attempts_left -= 1
            try:
                with self.way.open(progress, announce) as opened:
                    mined = build_lexicon(labels, opened.wiki, found.settings, not self.is_alone)
                break
            except DiscardedError as error:
                if not attempts_left:
                    raise
                announce(str(error))
        notices = list(found.notices)
        if mined.settings.keep_names and not found.settings.keep_names:
            notices.append("names of people and places are kept, since the domain consists of them")
        if not mined.entries:
            notices.append("Wikipedia's titles give no entry for these labels")
        elif labels and not mined.matched_articles:
            notices.append("no label matches a title, so all entries come from --category")
        if opened.client:
            found = found.with_requests(opened.client.requests, opened.client.cached_replies)
        found = replace(found, mined=mined, index=opened.index, notices=tuple(notices))
        return found.with_entries(mined.site.name or "a wiki", mined.entries)


def wikipedia_api(language: str) -> str:
    return f"https://{wiki_code(language)}.wikipedia.org/w/api.php"
