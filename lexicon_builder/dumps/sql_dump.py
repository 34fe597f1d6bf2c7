"""Rows of the SQL dumps of MediaWiki's tables. Columns are found by name, as layouts change."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexicon_builder.dumps.pieces import corrupt, cut_off
from lexicon_builder.dumps.rows import Rows, stored_number
from lexicon_builder.errors import DumpError
from lexicon_builder.wiki.languages import language_of_database
from lexicon_builder.wiki.site import ARTICLE, CATEGORY, Site

_VALUE = rb"(?:_binary )?'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'|[^,'()]+"
_INSERT = re.compile(rb"INSERT INTO `\w+` (?:\([^()]*\) )?VALUES ?")
_OTHER_LINES = (b" ", b"\t", b"`", b")", b"--", b"/*", b"SET ", b"CREATE ", b"ALTER ")
_ESCAPE = re.compile(rb"\\(.)|''", re.DOTALL)
_ESCAPED = {b"0": b"\0", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"Z": b"\x1a"}
_USED_NAMESPACES = (b"%d" % ARTICLE, b"%d" % CATEGORY)
_USED_PROPERTIES = (b"'hiddencat'", b"'disambiguation'")

Row = tuple[object, ...]


def _text(value: bytes) -> str:
    value = b"" if value == b"NULL" else value.removeprefix(b"_binary ")[1:-1]
    if b"\\" in value or b"''" in value:
        value = _ESCAPE.sub(lambda m: _ESCAPED.get(m[1], m[1] or b"'"), value)
    return value.decode(errors="replace")


def _title(value: bytes) -> str:
    return _text(value).replace("_", " ")


def _page(number: bytes, namespace: bytes, title: bytes, is_redirect: bytes) -> Row | None:
    if namespace not in _USED_NAMESPACES:
        return None
    return stored_number(number), int(namespace), _title(title), "" if int(is_redirect) else None


def _redirect(
    page: bytes, namespace: bytes, title: bytes, interwiki: bytes = b"''", fragment: bytes = b"''"
) -> Row:
    is_article = int(namespace) == ARTICLE and not _text(interwiki)
    return stored_number(page), _title(title) if is_article else "", bool(_text(fragment))


@dataclass(frozen=True)
class _Layout:
    table: str
    columns: tuple[str, ...]
    destination: str
    convert: Callable[..., Row | None]


_LAYOUTS = (
    _Layout(
        "langlinks",
        ("ll_from", "ll_lang", "ll_title"),
        "table_langlink",
        lambda page, language, title: (stored_number(page), _text(language), _title(title)),
    ),
    _Layout(
        "categorylinks",
        ("cl_from", "cl_to"),
        "named_membership",
        lambda page, name: (stored_number(page), _title(name)),
    ),
    _Layout(
        "categorylinks",
        ("cl_from", "cl_target_id"),
        "numbered_membership",
        lambda page, target: (stored_number(page), stored_number(target)),
    ),
    _Layout(
        "linktarget",
        ("lt_id", "lt_namespace", "lt_title"),
        "link_target",
        lambda number, space, name: (
            (stored_number(number), _title(name)) if int(space) == CATEGORY else None
        ),
    ),
    _Layout(
        "page", ("page_id", "page_namespace", "page_title", "page_is_redirect"), "table_page", _page
    ),
    _Layout(
        "redirect",
        ("rd_from", "rd_namespace", "rd_title", "rd_interwiki", "rd_fragment"),
        "table_redirect",
        _redirect,
    ),
    _Layout("redirect", ("rd_from", "rd_namespace", "rd_title"), "table_redirect", _redirect),
    _Layout(
        "page_props",
        ("pp_page", "pp_propname"),
        "page_property",
        lambda page, name: (stored_number(page), _text(name)) if name in _USED_PROPERTIES else None,
    ),
)
TABLES = tuple(dict.fromkeys(layout.table for layout in _LAYOUTS))


@dataclass(frozen=True)
class SqlDump:
    path: Path
    site: Site
    table: str
    columns: tuple[str, ...]
    # If so, the dump enables them again after its last row, and a cut between two lines shows.
    disables_keys: bool

    @property
    def needs_link_targets(self) -> bool:
        return self.table == "categorylinks" and "cl_to" not in self.columns

    def whole_records(self, data: bytes) -> tuple[int, int] | None:
        # Line breaks inside values are escaped, so a line holds whole rows.
        start, end = data.find(b"\n"), data.rfind(b"\n")
        return (start + 1, end + 1) if start >= 0 else None

    def rows(self, data: bytes, position: int) -> Rows:
        layout = _layout(self.table, self.columns)
        assert layout
        captured = [column for column in self.columns if column in layout.columns]
        order = [captured.index(column) for column in layout.columns]
        rows = Rows(list)
        for found in self._found(data):
            try:
                if found[-1]:
                    raise ValueError
                row = layout.convert(*[found[index] for index in order])
            except ValueError:
                sample = (found[-1] or b",".join(found))[:60].decode(errors="replace")
                cause = f"{sample!r} is no row of `{self.table}`"
                raise corrupt(self.path, f"near byte {position:,}", cause) from None
            if row:
                rows[layout.destination].append(row)
        return rows

    def check_end(self, ending: bytes) -> None:
        lines = [line for line in ending.splitlines() if line.strip() and line[:2] != b"--"]
        if lines and not lines[-1].rstrip().endswith(b";"):
            raise cut_off(self.path, "its last statement has no end")
        if self.disables_keys and b"ENABLE KEYS" not in ending:
            raise cut_off(self.path, "the statement that follows the last row is missing")

    def _found(self, data: bytes) -> Iterator[tuple[bytes, ...]]:
        for line in data.split(b"\n"):
            if insert := _INSERT.match(line):
                yield from self._row.findall(line.rstrip(), insert.end())
            elif line.startswith(b"(") or _has_lost_its_start(line):
                # MariaDB 10.7 and later write a row on each line.
                yield from self._row.findall(line.rstrip())

    @cached_property
    def _row(self) -> re.Pattern[bytes]:
        """Captures the needed columns, or else, in its last group, what is no row."""
        layout = _layout(self.table, self.columns)
        assert layout
        values = [(b"(%b)" if c in layout.columns else b"(?:%b)") % _VALUE for c in self.columns]
        return re.compile(rb"\(%b\)[,;]|(.+)" % b",".join(values), re.DOTALL)


def open_sql(path: Path, start: bytes) -> SqlDump | None:
    """None if it is no SQL dump."""
    header = start.partition(b"INSERT INTO")[0].decode(errors="replace")
    created = re.search(
        r"CREATE TABLE (?:IF NOT EXISTS )?`(\w{1,64})` \((.*?)\n\)", header, re.DOTALL
    )
    if not created:
        return None
    table, columns = created[1], tuple(re.findall(r"^[ \t]*`(\w+)`", created[2], re.MULTILINE))
    if table not in TABLES:
        raise DumpError(f"{path}: the table `{table}` is of no use here: give {', '.join(TABLES)}")
    if not _layout(table, columns):
        needed = next(layout.columns for layout in _LAYOUTS if layout.table == table)
        raise DumpError(f"{path}: `{table}` lacks one of the columns {', '.join(needed)}")
    named = re.search(r"Database: (\w+)", header) or re.match(r"([a-z_]+wiki)-", path.name)
    name = named[1] if named else ""
    site = Site(name, language_of_database(name))
    return SqlDump(path, site, table, columns, disables_keys="DISABLE KEYS" in header)


def _has_lost_its_start(line: bytes) -> bool:
    """It ends as rows do, and is no column's definition, comment or setting."""
    return line.rstrip().endswith((b");", b"),")) and not line.startswith(_OTHER_LINES)


def _layout(table: str, columns: tuple[str, ...]) -> _Layout | None:
    fitting = (x for x in _LAYOUTS if x.table == table and set(x.columns) <= set(columns))
    return next(fitting, None)
