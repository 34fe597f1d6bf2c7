"""Split text into words and punctuation, so that it can be joined again exactly.

Punctuation carries a mark on each side where it touched its neighbour: "long-term (net)" gives
`long ￭-￭ term (￭ net ￭)`. Words never do, so a word is one token wherever it stands.
"""

import re
import unicodedata
from collections.abc import Sequence

JOIN = "\uffed"
# Stands for the mark itself where a text has one. No other token mixes signs and letters so.
_ESCAPED_JOIN = "&#65517;"
_OPENING = "([{„‚¿¡"

# `\w` lacks the combining marks, which are part of a word in many scripts.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"[\w{_MARKS}]+"
_PIECE = re.compile(rf"({_LETTERS}(?:(?<=\d)[.,](?=\d){_LETTERS})*)|(.)")


def tokenise(text: str) -> list[str]:
    """`detokenise` gives the text back, with one space for each run of white space."""
    tokens: list[str] = []
    for chunk in text.split():
        if chunk.isalnum():
            tokens.append(chunk)
        else:
            tokens += _split_chunk(chunk)
    return tokens


def detokenise(tokens: Sequence[str]) -> str:
    parts: list[str] = []
    is_joined = True
    for token in tokens:
        if not is_joined and not token.startswith(JOIN):
            parts.append(" ")
        parts.append(without_joins(token))
        is_joined = token.endswith(JOIN)
    return "".join(parts)


def without_joins(token: str) -> str:
    """The token as the text had it."""
    bare = token.strip(JOIN)
    return JOIN if bare == _ESCAPED_JOIN else bare


def is_word(token: str) -> bool:
    """Whether it is a word or a number, and no punctuation."""
    return token[:1].isalnum()


def _split_chunk(chunk: str) -> list[str]:
    tokens: list[str] = []
    previous_sign = ""
    for word, sign in _PIECE.findall(chunk):
        token = word or (_ESCAPED_JOIN if sign == JOIN else sign)
        if previous_sign and (word or previous_sign in _OPENING):
            tokens[-1] += JOIN
        elif tokens:
            token = JOIN + token
        tokens.append(token)
        previous_sign = sign
    return tokens
