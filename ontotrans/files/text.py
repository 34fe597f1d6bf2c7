"""Text that every format can hold, in one spelling for what looks the same."""

import re
import unicodedata

# XML has no way to write these, and UTF-8 none for the surrogates.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """The text in composed form, with a space for each control character."""
    return unicodedata.normalize("NFC", _UNWRITABLE.sub(" ", text))


def portable(text: str) -> str:
    """The same whichever system saved it: composed, and with one kind of line end."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """The text on one line, composed, and without soft hyphens and spaces of no width."""
    for invisible in "\u00ad\u200b\ufeff":
        text = text.replace(invisible, "")
    return " ".join(writable(text).split())
