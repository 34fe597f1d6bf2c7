"""What a dump file is read into, whichever kind it is."""

from collections import defaultdict
from pathlib import Path
from typing import Protocol

from lexicon_builder.wiki.site import Site

# By the name of the table that they go to; see index/schema.py.
Rows = defaultdict[str, list[tuple[object, ...]]]


def stored_number(written: bytes | int) -> int:
    """A ValueError unless it is a whole number that the index can hold."""
    number = int(written)
    if number.bit_length() > 63:
        raise ValueError
    return number


class DumpFile(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def site(self) -> Site: ...

    @property
    def table(self) -> str:
        """The name of its SQL table, or "xml"."""

    def whole_records(self, data: bytes) -> tuple[int, int] | None:
        """The span of the data that needs nothing before or after it to be read."""

    def rows(self, data: bytes, position: int) -> Rows:
        """`position` is about where the data lies in the file, for error messages."""

    def check_end(self, ending: bytes) -> None:
        """Raise DumpError unless a whole file can end like this."""
