"""Decode a file so that it can be encoded again byte for byte."""

import codecs
import re
from dataclasses import dataclass

from ontotrans.errors import InputError

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Python has codecs of these names, which an XML declaration must not be able to run.
_NO_CHARACTER_SETS = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape")
_XML_DECLARATION = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""")


@dataclass(frozen=True)
class DecodedText:
    text: str
    encoding: str
    byte_order_mark: bytes = b""

    def encode(self, text: str, errors: str = "strict") -> bytes:
        return self.byte_order_mark + text.encode(self.encoding, errors)


def decode(data: bytes, name: str) -> DecodedText:
    mark, encoding = evident_encoding(data)
    body = data[len(mark) :]
    encoding = encoding or _declared_encoding(body) or _guess(body)
    try:
        if codecs.lookup(encoding).name in _NO_CHARACTER_SETS:
            raise LookupError(encoding)
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(encoding, "replace")
        cause = f"byte 0x{body[error.start]:02X} is not valid {encoding.upper()}"
        raise InputError(name, cause, *line_and_column(before, len(before))) from error
    except LookupError as error:
        raise InputError(name, f"unknown encoding {encoding!r}", 1, 1) from error
    if "\0" in text:
        place = line_and_column(text, text.index("\0"))
        raise InputError(name, "this is not a text file (it holds a NUL byte)", *place)
    return DecodedText(text, encoding, mark)


def evident_encoding(start: bytes) -> tuple[bytes, str]:
    """The byte order mark and the encoding that the first bytes show. Either may be empty."""
    marked = (pair for pair in _BYTE_ORDER_MARKS if start.startswith(pair[0]))
    return next(marked, (b"", _unmarked_utf16(start) or ""))


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def _unmarked_utf16(body: bytes) -> str | None:
    if re.match(rb"(?:[^\0]\0){2}", body):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", body) else None


def _declared_encoding(body: bytes) -> str | None:
    match = _XML_DECLARATION.match(body)
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return match[1].decode() if match and not match[1].lower().startswith(b"utf-16") else None


def _guess(body: bytes) -> str:
    # One valid multi-byte character makes it UTF-8, so that a stray byte in such a file is
    # reported and does not turn every umlaut into two wrong letters.
    if body.isascii() or not body.decode("utf-8", "ignore").isascii():
        return "utf-8"
    return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", body) else "cp1252"
