"""Tell dump files apart by their content, and check that they belong together."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lexicon_builder.dumps.pieces import read_start
from lexicon_builder.dumps.rows import DumpFile
from lexicon_builder.dumps.sql_dump import SqlDump, open_sql
from lexicon_builder.dumps.xml_dump import XmlDump, open_xml, starts_xml_dump
from lexicon_builder.errors import DumpError
from lexicon_builder.wiki.site import Site

_START_BYTES = 1 << 16
# Articles with an interlanguage link in their text: 6% in a 2013 sample, most in earlier ones.
_LEAST_LINKED_SHARE = 0.2
_ARTICLES_TO_JUDGE_BY, _BYTES_TO_JUDGE_BY = 50, 4 << 20
_SAMPLES, _SAMPLE_BYTES = 64, 1 << 20


@dataclass(frozen=True)
class DumpSet:
    files: tuple[DumpFile, ...]  # tables first: they are quick, so a bad one shows early
    site: Site
    fingerprint: str

    @property
    def tables(self) -> set[str]:
        return {file.table for file in self.files}

    def check_text_links(self, articles: int, linked: int) -> None:
        """Without the `langlinks` table, the text must have the interlanguage links."""
        if "langlinks" not in self.tables and linked <= articles * _LEAST_LINKED_SHARE:
            raise DumpError(
                f"{self.files[-1].path}: no source of interlanguage links: dumps since 2013 have "
                f"none in their text; add --langlinks with {self.where_to_get('langlinks')}"
            )

    def where_to_get(self, table: str) -> str:
        name = self.site.name or "enwiki"
        return f"{name}-DATE-{table}.sql.gz from https://dumps.wikimedia.org/{name}/"


def open_dumps(paths: Sequence[Path]) -> DumpSet:
    opened = {_fingerprint(path): file for path in paths if (file := _open(path))}  # each once
    files = sorted(opened.values(), key=lambda file: (file.table == "xml", file.path.name))
    named = [file for file in files if file.site.name]
    if other := next((file for file in named if file.site.name != named[-1].site.name), None):
        raise DumpError(
            f"{other.path} is from {other.site.name}, but {named[-1].path} is from "
            f"{named[-1].site.name}: give the files of one wiki and one date"
        )
    if not {"xml", "page"} & {file.table for file in files}:
        raise DumpError(
            f"{paths[0]}: no file has the wiki's pages; add its pages-articles XML dump to --dump"
        )
    fingerprint = hashlib.sha256("".join(sorted(opened)).encode()).hexdigest()[:16]
    site = files[-1].site if files[-1].table == "xml" or not named else named[-1].site
    dumps = DumpSet(tuple(files), site, fingerprint)
    _check_complete(dumps)
    return dumps


def _open(path: Path) -> DumpFile | None:
    start = read_start(path, _START_BYTES)
    if starts_xml_dump(start):
        return open_xml(path, start)
    if re.match(rb"\d+:\d+:", start):
        return None  # a multistream dump's index, which a pattern of file names catches too
    if sql := open_sql(path, start):
        return sql
    cause = "is neither a MediaWiki XML dump nor an SQL dump" if start else "is empty"
    raise DumpError(f"{path}: {cause}; give a file such as enwiki-DATE-pages-articles.xml.bz2")


def _check_complete(dumps: DumpSet) -> None:
    for file in dumps.files:
        if (
            isinstance(file, SqlDump)
            and file.needs_link_targets
            and "linktarget" not in dumps.tables
        ):
            raise DumpError(
                f"{file.path}: names its categories by number; add "
                f"{dumps.where_to_get('linktarget')} to --dump"
            )
    if "xml" not in dumps.tables:
        for table in ("categorylinks", "langlinks"):
            if table not in dumps.tables:
                raise DumpError(
                    f"{dumps.files[0].path}: without an XML dump, --dump also needs "
                    f"{dumps.where_to_get(table)}"
                )
    elif "langlinks" not in dumps.tables:
        _check_first_pages(dumps)


def _check_first_pages(dumps: DumpSet) -> None:
    """Say now, and not after an hour of indexing, that the text has no interlanguage links."""
    file = next(file for file in dumps.files if isinstance(file, XmlDump))
    start = read_start(file.path, _BYTES_TO_JUDGE_BY)
    span = file.whole_records(start)
    if span and re.search(rb"<timestamp>20(?:1[4-9]|[2-9])", start):
        rows = file.rows(start[slice(*span)], 0)
        articles = {row[0] for row in rows["link"]}
        if len(articles) >= _ARTICLES_TO_JUDGE_BY:
            dumps.check_text_links(len(articles), len({row[0] for row in rows["text_langlink"]}))


def _fingerprint(path: Path) -> str:
    """Of all of a small file, and of samples of a large one."""
    size = path.stat().st_size
    digest = hashlib.sha256(b"%d" % size)
    with path.open("rb") as file:
        for start in range(0, size, max(_SAMPLE_BYTES, size // _SAMPLES)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()
