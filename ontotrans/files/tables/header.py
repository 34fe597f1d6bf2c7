"""Find a table's header, and the column that a language or a name heads."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

from babel import Locale, localedata
from babel.core import get_global

from ontotrans.errors import InputError
from ontotrans.files.tables.table import Row, Table
from ontotrans.languages.language import word_set
from ontotrans.languages.tags import language_codes, language_names, primary_subtag
from ontotrans.options import DEFAULT_SOURCE, DEFAULT_TARGET

# Room for a title and a few notes above the header.
_ROWS_SEARCHED = 30
# The rest of a longer cell cannot make it a heading, and need not be looked at.
_LONGEST_HEADING = 200
# What a header may say beside the language: "Label (English)", "term_de".
_FILLERS = word_set(
    "begriff benennung bezeichnung label labels name preflabel rdfs skos source standard target "
    "term terms text translation übersetzung"
)


def find_header(table: Table, is_header: Callable[[Row], bool]) -> Row | None:
    """The first row that qualifies and has only a title above it, not rows of data.

    A row of several cells is preferred, so that a title such as "English" loses.
    """
    rows = list(itertools.islice((row for row in table.rows if row.width), _ROWS_SEARCHED + 1))

    def is_below_title(row: Row, above: list[Row], below: list[Row]) -> bool:
        is_set_apart = not above or row.line > above[-1].line + 1
        if row.width == 1:
            # In one column a title looks like data, and a label may be "Term" or "English".
            return is_set_apart or len(row.cell(0)) <= 2
        alike = [other for other in above if other.width == row.width]
        # One cell of data may read "en" or "Name" by chance. Several hardly do.
        if not alike or not any(is_header(Row(row.line, (cell,))) for cell in row.cells):
            return True
        has_gaps = all(not all(map(other.cell, range(other.width))) for other in alike)
        return (is_set_apart or has_gaps) and not _is_like_data(row, below)

    candidates = (
        row
        for i, row in enumerate(rows[:_ROWS_SEARCHED])
        if is_header(row) and is_below_title(row, rows[:i], rows[i + 1 :])
    )
    return max(candidates, key=lambda row: min(row.width, 2), default=None)


def headed_tables(
    tables: Iterable[Table], is_header: Callable[[Row], bool]
) -> list[tuple[Table, Row]]:
    """Those that have a header, each with it."""
    return [(table, header) for table in tables if (header := find_header(table, is_header))]


def _is_like_data(row: Row, below: list[Row]) -> bool:
    """A heading is no number, and does not come again in its column."""
    cells = [(column, row.cell(column)) for column in range(row.width) if row.cell(column)]
    return not below or any(
        text.isdecimal() or any(other.cell(column) == text for other in below)
        for column, text in cells
    )


def check_headed_once(header: Row, columns: Iterable[int | None], file_name: str) -> None:
    """Of two columns with one heading, nobody can tell which is meant."""
    headings = [_words(cell) for cell in header.cells]
    for column in (column for column in columns if column is not None):
        same = [i + 1 for i, words in enumerate(headings) if words == headings[column]]
        if len(same) > 1:
            cause = f"columns {same[0]} and {same[1]} are both headed {header.cell(column)!r}"
            raise InputError(file_name, f"{cause}; rename one of them", header.line)


def rows_below(table: Table, header: Row, file_name: str) -> list[Row]:
    rows = [row for row in table.filled_rows if row.line > header.line]
    for row in rows:
        # In a sheet a note beside the table is harmless. In text the columns have shifted.
        if table.sheet is None and row.width > len(header.cells):
            raise InputError(
                file_name,
                f"this row has {row.width} cells and the header {len(header.cells)}; "
                "put quotation marks around a cell that holds the separator",
                row.line,
            )
    return rows


def named_column(row: Row, names: Collection[str]) -> int | None:
    wanted = [_words(name) for name in names]
    return next((i for i, cell in enumerate(row.cells) if _words(cell) in wanted), None)


def column_names(header: Row, known: Collection[str]) -> list[str]:
    """A name of its own for each column, and the `known` ones in their usual spelling."""
    usual = {named_column(header, [name]): name for name in known}
    names: list[str] = []
    for index in range(len(header.cells)):
        name = usual.get(index, header.cell(index))
        names.append(name if name and name not in names else f"{name or 'column'}_{index + 1}")
    return names


def language_column(row: Row, tag: str, other_tag: str) -> int | None:
    """The column headed `de`, `DE`, `de-DE`, `German (Germany)`, `label_de` or the like."""
    names = language_codes(tag) | language_names(tag, other_tag, DEFAULT_TARGET)
    wanted = _words(tag)[1:]
    matches = []
    for column, cell in enumerate(row.cells):
        words = _words(cell)
        language, *rest = [word for word in words if word not in _FILLERS] or [""]
        if language not in names:
            continue
        region = _region(tuple(rest), tag)
        is_region = len(region) == 1 and len(region[0]) == 2 and not wanted
        if region in ((), wanted) or is_region:
            # By the region, so that the order of `de-AT` and `de-DE` decides nothing.
            is_unusual = region != _usual_region(tag)
            matches.append((region != wanted, is_unusual, len(words), region, column))
    return min(matches)[-1] if matches else None


def heads_region(heading: str, tag: str) -> bool:
    """Whether the heading has all that the tag says beside the language."""
    words = tuple(word for word in _words(heading) if word not in _FILLERS)
    return set(_words(tag)[1:]) <= {*words[1:], *_region(words[1:], tag)}


def _region(words: tuple[str, ...], tag: str) -> tuple[str, ...]:
    """The code of the country that the words name, if they name one."""
    code = _countries(primary_subtag(tag)).get(words) if len("".join(words)) > 2 else None
    return (code,) if code else words


@functools.cache
def _countries(language: str) -> dict[tuple[str, ...], str]:
    speakers = [
        Locale(code)
        for code in (language, DEFAULT_TARGET, DEFAULT_SOURCE)
        if localedata.exists(code)
    ]
    return {
        _words(name): code.lower()
        for speaker in speakers
        for code, name in speaker.territories.items()
        if code.isalpha()
    }


def _usual_region(tag: str) -> tuple[str, ...]:
    """A language's usual country is its likeliest one: Germany for `de`, the USA for `en`."""
    return _words(get_global("likely_subtags").get(primary_subtag(tag), ""))[2:]


def _words(cell: str) -> tuple[str, ...]:
    return _split(cell[:_LONGEST_HEADING])


@functools.lru_cache(maxsize=1024)  # each separator that is tried asks about the same cells
def _split(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower()))
