"""Corpora that another tool has tokenised, which must come out with the same tokens as raw text."""

import re
from collections.abc import Sequence

_APART = re.compile(r" [.,!?](?: |$)")
_ATTACHED = re.compile(r"[^\W\d_][,!?](?: |$)|[^\W\d_]\.$")
_ESCAPES = {
    "&amp;": "&",
    "&apos;": "'",
    "&quot;": '"',
    "&lt;": "<",
    "&gt;": ">",
    "&#91;": "[",
    "&#93;": "]",
    "&#124;": "|",
}
_ESCAPE = re.compile("|".join(_ESCAPES))
_LOOSE_SPACE = re.compile(
    r" (?=[.,;:!?)\]](?: |$))|(?<=[(\[]) | (?='(?:s|t|re|ve|ll|d|m)\b)| (?=@-@ )|(?<= @-@) "
)
_QUOTATION = re.compile(r'(?<!\S)" (.+?) "(?!\w)')
# Tokenisers leave a few marks attached, such as the stop of an abbreviation.
_APART_PER_ATTACHED = 10


def looks_tokenised(lines: Sequence[str]) -> bool:
    apart = sum(_APART.search(line) is not None for line in lines)
    return apart > _APART_PER_ATTACHED * sum(_ATTACHED.search(line) is not None for line in lines)


def rejoined(line: str) -> str:
    """The line much as it was before Moses' tokeniser parted and escaped it."""
    line = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], line)
    return _QUOTATION.sub(r'"\1"', _LOOSE_SPACE.sub("", line).replace("@-@", "-"))


def without_boundaries(line: str) -> str:
    """Text for some language model toolkits has <s> and </s> around each sentence."""
    if "s>" not in line:
        return line
    return " ".join(token for token in line.split() if token not in ("<s>", "</s>"))


def escaped(token: str) -> str:
    """The token as a model made with Moses knows it."""
    return next((escape for escape, sign in _ESCAPES.items() if sign == token), token)
