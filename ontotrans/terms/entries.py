"""The entries of term files."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    targets: tuple[str, ...]  # alternatives, the preferred one first
    file: str
    line: int


@dataclass(frozen=True)
class TermFile:
    entries: tuple[Entry, ...]
    incomplete_lines: tuple[int, ...] = ()  # entries that lack one of the two languages
    notices: tuple[str, ...] = ()
