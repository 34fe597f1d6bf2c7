"""Answer questions about a wiki from its index."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from lexicon_builder.errors import DamagedIndexError, LexiconError
from lexicon_builder.index.schema import APPLICATION_ID, FORMAT_VERSION
from lexicon_builder.wiki.languages import link_codes
from lexicon_builder.wiki.pages import Members, Page
from lexicon_builder.wiki.site import ARTICLE, Site
from lexicon_builder.wiki.wikitext import link_titles

_WANTED_PAGES = "json_each(?) CROSS JOIN page ON page.title = value AND namespace = 0"
_LANGUAGES_SHOWN = 8


def unfinished_folder(index: Path) -> Path:
    return index.with_name(index.name + ".partial")


class WikiIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file():
            cause = "is unfinished" if unfinished_folder(path).is_dir() else "does not exist"
            raise LexiconError(f"{path}: the index {cause}; add --dump or --download to build it")
        try:
            self._database = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        except sqlite3.Error as error:
            raise LexiconError(f"{path}: cannot be read: {error}") from error
        try:
            self._check_format()
            meta = {key: json.loads(value) for key, value in self._rows("SELECT * FROM meta")}
            self.site = Site(**meta["site"])
            self.fingerprint: str = meta["fingerprint"]
            self._languages: dict[str, int] = meta["languages"]
        except LexiconError:
            self.close()
            raise
        except (ValueError, KeyError, TypeError) as error:
            self.close()
            raise self._damaged(error) from error

    def close(self) -> None:
        self._database.close()

    def pages(self, titles: Collection[str]) -> dict[str, Page]:
        query = f"""SELECT page.title, redirect, to_section, is_disambiguation, (
            SELECT group_concat(name, '|') FROM membership JOIN category ON category.id = category
            WHERE membership.page = page.id
        ) FROM {_WANTED_PAGES}"""
        return {
            title: Page(
                title,
                tuple(sorted(names.split("|"))) if names else (),
                redirect,
                bool(to_section),
                bool(is_disambiguation),
            )
            for title, redirect, to_section, is_disambiguation, names in self._for(query, titles)
        }

    def links(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        query = f"SELECT page.title, targets FROM {_WANTED_PAGES} JOIN link ON link.page = page.id"
        try:
            return {
                title: link_titles(zlib.decompress(targets).decode().split("|"), self.site)
                for title, targets in self._for(query, titles)
            }
        except (zlib.error, TypeError) as error:
            raise self._damaged(error) from error

    def members(self, category: str, most: int | None = None) -> Members | None:
        query = """SELECT namespace, title FROM category
        JOIN membership ON membership.category = category.id JOIN page ON page.id = membership.page
        WHERE name = ? LIMIT ?"""
        found = sorted(set(self._rows(query, category, -1 if most is None else most + 1)))
        if most is not None and len(found) > most:
            return None
        return Members(
            tuple(title for namespace, title in found if namespace == ARTICLE),
            tuple(title for namespace, title in found if namespace != ARTICLE),
        )

    def redirects_to(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        query = """SELECT redirect, title FROM json_each(?) CROSS JOIN page ON redirect = value
        WHERE namespace = 0 AND NOT to_section"""
        found = defaultdict(list)
        for target, title in self._for(query, titles):
            found[target].append(title)
        return {target: tuple(sorted(sources)) for target, sources in found.items()}

    def translations(self, titles: Collection[str], language: str) -> dict[str, str]:
        query = f"""SELECT page.title, langlink.title FROM {_WANTED_PAGES}
        CROSS JOIN langlink ON langlink.page = page.id AND language = ?"""
        return dict(self._for(query, titles, self._code(language)))

    def titles_for(self, names: Collection[str], language: str) -> dict[str, str]:
        query = """SELECT langlink.title, page.title FROM langlink
        CROSS JOIN page ON page.id = langlink.page
        WHERE langlink.title IN (SELECT value FROM json_each(?)) AND language = ?"""
        return dict(self._for(query, names, self._code(language)))

    def _code(self, language: str) -> str:
        for code in link_codes(language):
            if code in self._languages:
                return code
        commonest = sorted(self._languages, key=self._languages.__getitem__, reverse=True)
        raise LexiconError(
            f"{self.site.name or self._path} has no interlanguage links to '{language}', but to "
            f"{', '.join(commonest[:_LANGUAGES_SHOWN])}; check --from, --to and --langlinks"
        )

    def _check_format(self) -> None:
        with self._path.open("rb") as file:
            header = file.read(72)
        if header[:6] != b"SQLite" or int.from_bytes(header[68:], "big") != APPLICATION_ID:
            raise DamagedIndexError(
                f"{self._path}: is no Wikipedia index; a dump goes after --dump"
            )
        if (version := int.from_bytes(header[60:64], "big")) > FORMAT_VERSION:
            raise LexiconError(
                f"{self._path}: has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade ontotrans"
            )

    def _for(self, query: str, titles: Collection[str], *values: str) -> Iterator[Any]:
        return self._rows(query, json.dumps(sorted(titles)), *values)

    def _rows(self, query: str, *values: str | int) -> Iterator[Any]:
        try:
            yield from self._database.execute(query, values)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> LexiconError:
        return DamagedIndexError(
            f"{self._path}: the index is damaged ({error}); delete and rebuild it"
        )
