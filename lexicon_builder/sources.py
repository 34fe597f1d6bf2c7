"""The three ways to a wiki: dumps and their index, a download, or the API."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexicon_builder.api.client import ApiClient, is_wikipedia
from lexicon_builder.api.live_wiki import LiveWiki
from lexicon_builder.dumps.catalogue import DUMP_SERVER
from lexicon_builder.dumps.download import discard_damaged, download_dumps
from lexicon_builder.dumps.dump_set import DumpSet, open_dumps
from lexicon_builder.errors import DamagedIndexError, DiscardedError, DumpError
from lexicon_builder.index.building import build_index
from lexicon_builder.index.reading import WikiIndex
from lexicon_builder.index.schema import FORMAT_VERSION
from lexicon_builder.progress import Announce, Progress
from lexicon_builder.wiki.languages import database_name, wiki_code
from lexicon_builder.wiki.pages import Wiki

_LONGEST_NAME = 40  # of a wiki, which a dump states and a file name takes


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
            announce(f"Sending the labels to {self.url}, in at most {self.budget} requests")
            if is_wikipedia(self.url) and not self.contact:
                announce("Wikipedia slows down clients that give no --contact (an e-mail or URL)")
            yield OpenWiki(LiveWiki(client), client=client)


Source = Dumps | Download | Api


def wikipedia_api(language: str) -> str:
    return f"https://{wiki_code(language)}.wikipedia.org/w/api.php"
