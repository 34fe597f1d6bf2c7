"""The processing instruction by which a later run knows the files that ontotrans wrote."""

import re
from dataclasses import dataclass

from ontotrans.errors import InputError

FORMAT_VERSION = 1
_BYTES_SEARCHED = 4096  # it is the second line, unless an editor has put a header above it
_STAMP = re.compile(rb'<\?ontotrans format="(\d{1,9})" language="([^"]*)" source="([^"]*)"\?>')


@dataclass(frozen=True)
class Stamp:
    language: str
    source: str  # the href of the file whose labels it translates

    def __str__(self) -> str:
        attributes = f'format="{FORMAT_VERSION}" language="{self.language}" source="{self.source}"'
        return f"<?ontotrans {attributes}?>"


def read_stamp(data: bytes | None, name: str) -> Stamp | None:
    match = _STAMP.search(data or b"", 0, _BYTES_SEARCHED)
    if match and int(match[1]) > FORMAT_VERSION:
        raise InputError(name, "a newer ontotrans wrote this file; upgrade to update it")
    return Stamp(*(x.decode(errors="replace") for x in match.group(2, 3))) if match else None
