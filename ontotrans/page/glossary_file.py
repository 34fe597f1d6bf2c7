"""Put a reviewer's entry into a glossary, and change nothing else in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.encoding import decode
from ontotrans.files.tables.delimited import read_delimited
from ontotrans.files.tables.header import find_header, language_column
from ontotrans.files.tables.table import Row
from ontotrans.files.writing import check_writable
from ontotrans.project.taught_terms import term_key
from ontotrans.review.language_pair import LanguagePair
from ontotrans.terms.loading import load_terms
from ontotrans.terms.matching import TermIndex


@dataclass(frozen=True)
class GlossaryChange:
    path: Path
    before: bytes | None  # None if the file is new
    after: bytes
    replaced: tuple[str, ...]  # the targets that the term had


def glossary_change(
    glossaries: Sequence[Path], own: Path, pair: LanguagePair, source: str, target: str
) -> GlossaryChange:
    """In the user's glossary if that can take it, and else in `own`, which overrides the others."""
    files = [path for path in [own, *glossaries] if path.is_file()]
    terms = {path: load_terms([path], pair.source, pair.target)[0] for path in files}
    held = {
        path: [text for entry in its.entries_for(source) for text in entry.targets]
        for path, its in terms.items()
    }
    holders = [path for path, targets in held.items() if targets]
    replaced = tuple(held[holders[0]]) if holders else ()
    fitting = [] if len(holders) > 1 else holders or [path for path in held if path != own]
    for path in [*fitting, own]:
        before = path.read_bytes() if path.is_file() else None
        data = f"{pair.source}\t{pair.target}\n".encode() if before is None else before
        if (after := _with_entry(path, data, terms.get(path), pair, source, target)) is not None:
            return GlossaryChange(path, before, after, replaced)
    raise OutputError(
        f"{own}: takes no entry; it must be writable, and headed {pair.source} and {pair.target}"
    )


def _with_entry(
    path: Path, data: bytes, terms: TermIndex | None, pair: LanguagePair, source: str, target: str
) -> bytes | None:
    def columns(row: Row) -> list[int]:
        tags = (pair.source, pair.target), (pair.target, pair.source)
        return [column for its in tags if (column := language_column(row, *its)) is not None]

    def is_header(row: Row) -> bool:
        return len(columns(row)) == 2

    if path.suffix.lower() not in (".tsv", ".csv", ".tab", ".txt"):
        return None
    old = terms.entries_for(source) if terms else []
    if any(entry.is_kept for entry in old):
        return None  # a new target in such a row would have no effect
    # Rows that forbid a word for the term, or have it in another case, stay as they are.
    others = {entry.line for entry in terms.entries if entry not in old} if terms else set()
    decoded = decode(data, str(path))
    text = read_delimited(decoded.text, str(path), is_header)
    header = find_header(text.table, is_header)
    if header is None:
        return None
    source_column, target_column = columns(header)
    lines = [
        row.line
        for row in text.table.filled_rows
        if row.line > header.line
        and row.line not in others
        and term_key(row.cell(source_column)) == term_key(source)
    ]
    if lines:
        new = text.with_cells({line: {target_column: target} for line in lines})
    else:
        cells = {source_column: source, target_column: target}
        values = [cells.get(column, "") for column in range(len(header.cells))]
        record = text.separator.join(map(text.cell_text, values))
        newline = "\r\n" if "\r\n" in decoded.text else "\n"
        new = decoded.text + ("" if decoded.text[-1] in "\r\n" else newline) + record + newline
    try:
        check_writable(path)
        return decoded.encode(new)
    except (OutputError, UnicodeEncodeError):
        return None
