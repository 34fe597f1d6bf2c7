"""The limits on input, each well above real use, and the refusals past them.

`docs/limits.md` states them. Streams of training text have no limit on their total size.
"""

from ontotrans.errors import InputError

_MIB = 1024 * 1024

# A file that is read whole. A million triples of N-Triples are about 150 MB.
MAX_FILE_BYTES = 1024 * _MIB
# What a compressed file, or all the entries of an archive, unpack to.
MAX_UNPACKED_BYTES = 1024 * _MIB
# A taxonomy package has some thousands of files.
MAX_ARCHIVE_ENTRIES = 100_000
# In a sheet, with the empty cells to the left of a row's last value: a million rows of 20.
MAX_SHEET_CELLS = 20_000_000
# One line of a text that is streamed. A whole Wikipedia article is at most 2 MB.
MAX_LINE_BYTES = 16 * _MIB
# Elements in XML, brackets in Turtle and JSON-LD. It is libxml2's own limit.
MAX_NESTING = 256
# Characters that an XML file may gain from its entities, beyond its own size times the factor.
# Protégé's `&owl;` and its like less than double a file. Both figures are libxml2's own.
FREE_ENTITY_EXPANSION = 1_000_000
MAX_ENTITY_FACTOR = 5
# Characters in a label, a definition or a term. An xlsx cell holds no more.
MAX_LABEL_LENGTH = 32_767

_CHARACTERS_SHOWN = 40


def check_label_length(text: str, name: str, line: int | None = None) -> None:
    """`name` is the file's."""
    if len(text) > MAX_LABEL_LENGTH:
        cause = (
            f"the text that starts {text[:_CHARACTERS_SHOWN]!r} has {len(text):,} characters, "
            f"and the limit for a label is {MAX_LABEL_LENGTH:,}"
        )
        raise InputError(name, cause, line)


def check_nesting(depth: int, name: str, line: int | None = None) -> None:
    if depth > MAX_NESTING:
        raise InputError(name, f"it is nested deeper than the limit of {MAX_NESTING} levels", line)


def check_line_size(size: int, name: str, line: int) -> None:
    if size > MAX_LINE_BYTES:
        cause = f"this line is longer than the limit of {MAX_LINE_BYTES // _MIB:,} MiB"
        raise InputError(name, cause, line)


def check_sheet_cells(count: int, name: str, line: int | None = None) -> None:
    if count > MAX_SHEET_CELLS:
        cause = f"its sheets span more than the limit of {MAX_SHEET_CELLS:,} cells"
        raise InputError(name, cause, line)


def check_archive_entries(count: int, name: str) -> None:
    if count > MAX_ARCHIVE_ENTRIES:
        raise InputError(name, f"it has more than the limit of {MAX_ARCHIVE_ENTRIES:,} entries")


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(name, f"it is larger than the limit of {MAX_FILE_BYTES // _MIB:,} MiB")


def check_unpacked_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        cause = f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // _MIB:,} MiB"
        raise InputError(name, cause)
