"""Parallel text that is aligned by line: two columns, or two files."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.streaming import lines_of

# A line's number, its source text and its target text.
Aligned = tuple[int, str, str]
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def tabbed_rows(path: Path) -> Iterator[Aligned]:
    for number, line in enumerate(lines_of(path), 1):
        cells = line.split("\t")
        if len(cells) == 2 or (len(cells) > 2 and not "".join(cells[2:]).strip()):
            yield number, _unquoted(cells[0]), _unquoted(cells[1])
        elif line.strip():
            cause = f"parallel text has two columns parted by a tab, and this row has {len(cells)}"
            raise InputError(path, cause, number)


def _unquoted(cell: str) -> str:
    """A spreadsheet doubles the quotation marks in a cell, and puts two more around it."""
    return cell[1:-1].replace('""', '"') if '""' in cell and _QUOTED.fullmatch(cell) else cell


def paired_lines(source: Path, target: Path) -> Iterator[Aligned]:
    rows = enumerate(itertools.zip_longest(lines_of(source), lines_of(target)), 1)
    for number, (source_line, target_line) in rows:
        if source_line is not None and target_line is not None:
            yield number, source_line, target_line
            continue
        rest = [source_line or target_line, *(one or other for _, (one, other) in rows)]
        # Editors leave empty lines at the end.
        if any(line and line.strip() for line in rest):
            longer, shorter = (source, target) if target_line is None else (target, source)
            cause = (
                f"parallel files differ in length: this one has {number - 1 + len(rest):,} "
                f"lines, and {shorter} has {number - 1:,}"
            )
            raise InputError(longer, cause, number)
