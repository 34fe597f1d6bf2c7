"""Answer questions about a wiki from its index."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from types import UnionType
from typing import Any

from lexicon_builder.errors import DamagedIndexError, LexiconError, NoLinksError
from lexicon_builder.index.schema import APPLICATION_ID, FORMAT_VERSION
from lexicon_builder.wiki.languages import link_codes
from lexicon_builder.wiki.pages import Members, Page
from lexicon_builder.wiki.site import ARTICLE, Site
from lexicon_builder.wiki.wikitext import link_titles

_WANTED_PAGES = "json_each(?) CROSS JOIN page ON page.title = value AND namespace = 0"
_LANGUAGES_SHOWN = 8
# SQLite's header, and where it has its numbers.
_HEADER_BYTES = 100
_PAGE_SIZE, _PAGE_COUNT = slice(16, 18), slice(28, 32)
_VERSION, _APPLICATION = slice(60, 64), slice(68, 72)

# The type of each column. SQLite has no checksums, and a changed bit can turn a text into a number.
_Types = tuple[type | UnionType, ...]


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
            rows = self._rows("SELECT * FROM meta", (str, str))
            meta = {key: json.loads(value) for key, value in rows}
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
        rows = self._for(query, (str, str | None, int, int, str | None), titles)
        return {
            title: Page(
                title,
                tuple(sorted(names.split("|"))) if names else (),
                redirect,
                bool(to_section),
                bool(is_disambiguation),
            )
            for title, redirect, to_section, is_disambiguation, names in rows
        }

    def links(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        query = f"SELECT page.title, targets FROM {_WANTED_PAGES} JOIN link ON link.page = page.id"
        try:
            return {
                title: link_titles(zlib.decompress(targets).decode().split("|"), self.site)
                for title, targets in self._for(query, (str, bytes), titles)
            }
        except zlib.error as error:
            raise self._damaged(error) from error

    def members(self, category: str, most: int | None = None) -> Members | None:
        query = """SELECT namespace, title FROM category
        JOIN membership ON membership.category = category.id JOIN page ON page.id = membership.page
        WHERE name = ? LIMIT ?"""
        limit = -1 if most is None else most + 1
        found = sorted(set(self._rows(query, (int, str), category, limit)))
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
        for target, title in self._for(query, (str, str), titles):
            found[target].append(title)
        return {target: tuple(sorted(sources)) for target, sources in found.items()}

    def translations(self, titles: Collection[str], language: str) -> dict[str, str]:
        query = f"""SELECT page.title, langlink.title FROM {_WANTED_PAGES}
        CROSS JOIN langlink ON langlink.page = page.id AND language = ?"""
        return dict(self._for(query, (str, str), titles, self._code(language)))

    def titles_for(self, names: Collection[str], language: str) -> dict[str, str]:
        query = """SELECT langlink.title, page.title FROM langlink
        CROSS JOIN page ON page.id = langlink.page
        WHERE langlink.title IN (SELECT value FROM json_each(?)) AND language = ?"""
        return dict(self._for(query, (str, str), names, self._code(language)))

    def _code(self, language: str) -> str:
        for code in link_codes(language):
            if code in self._languages:
                return code
        commonest = sorted(self._languages, key=self._languages.__getitem__, reverse=True)
        raise NoLinksError(
            f"{self.site.name or self._path} has no interlanguage links to '{language}', but to "
            f"{', '.join(commonest[:_LANGUAGES_SHOWN])}; check --from, --to and --langlinks"
        )

    def _check_format(self) -> None:
        with self._path.open("rb") as file:
            header = file.read(_HEADER_BYTES)

        def number(place: slice) -> int:
            return int.from_bytes(header[place], "big")

        if not header.startswith(b"SQLite") or number(_APPLICATION) != APPLICATION_ID:
            raise DamagedIndexError(
                f"{self._path}: is no Wikipedia index; a dump goes after --dump"
            )
        if (version := number(_VERSION)) > FORMAT_VERSION:
            raise LexiconError(
                f"{self._path}: has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade ontotrans"
            )
        # SQLite would read the missing end of its last page as zeros.
        if self._path.stat().st_size < number(_PAGE_SIZE) * number(_PAGE_COUNT):
            raise self._damaged("it is cut off")

    def _for(self, query: str, types: _Types, titles: Collection[str], *values: str) -> list[Any]:
        """Rows that each start with one of the titles."""
        rows = self._rows(query, types, json.dumps(sorted(titles)), *values)
        if {row[0] for row in rows}.difference(titles):
            raise self._damaged("a title leads to another's page")
        return rows

    def _rows(self, query: str, types: _Types, *values: str | int) -> list[Any]:
        try:
            rows = self._database.execute(query, values).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error
        if not all(len(row) == len(types) and all(map(isinstance, row, types)) for row in rows):
            raise self._damaged("a value is of the wrong type")
        return rows

    def _damaged(self, cause: object) -> LexiconError:
        return DamagedIndexError(
            f"{self._path}: the index is damaged ({cause}); delete and rebuild it"
        )
