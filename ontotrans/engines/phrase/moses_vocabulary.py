"""Between text and the words of a table that Moses made, whose tokeniser we only see at work."""

import html
import re
from collections.abc import Collection, Sequence

from ontotrans.engines.phrase.vocabulary import ESCAPES, Token, located
from ontotrans.languages.language import Language
from ontotrans.languages.tokens import JOIN, detokenise, without_joins

_ESCAPING = str.maketrans(ESCAPES)
_ESCAPE = re.compile("|".join(ESCAPES.values()))
_JOINS_THE_LAST = re.compile(r"[.,:;!?)\]}]+|['’](?:s|d|m|t|ll|re|ve)|n't")
_JOINS_THE_NEXT = frozenset("([{„")
_SPLIT_HYPHEN = "@-@"
# "long-term", "U.S." and "'s" are one word each to Moses, and up to this many tokens to us.
_MOST_TOKENS_IN_A_WORD = 7


class MosesVocabulary:
    def __init__(self, known: Collection[str], language: Language) -> None:
        """`known` are the table's words in this language."""
        self._known, self.language = known, language
        self._spellings = {word.lower(): word for word in sorted(known)}

    def read(self, text: str) -> list[Token]:
        found = list(located(text))
        tokens, first = [], 0
        while first < len(found):
            start = found[first][1]
            for last in reversed(range(first, min(first + _MOST_TOKENS_IN_A_WORD, len(found)))):
                end = found[last][2]
                if word := self._as_in_table(text[start:end]):
                    break
            copy = tuple(token for token, _, _ in found[first : last + 1])
            tokens.append(Token(word or without_joins(copy[0]), start, end, copy))
            first = last + 1
        return tokens

    def words(self, text: str) -> list[str]:
        return [word for token in self.read(text) for word in self._kept(token)]

    def write(self, words: Sequence[str]) -> str:
        tokens, is_quoting = [], False
        for word in words:
            word = _ESCAPE.sub(lambda escape: html.unescape(escape[0]), word)
            if word == '"':
                word, is_quoting = JOIN + word if is_quoting else word + JOIN, not is_quoting
            elif word == _SPLIT_HYPHEN:
                word = f"{JOIN}-{JOIN}"
            elif _JOINS_THE_LAST.fullmatch(word):
                word = JOIN + word
            elif word in _JOINS_THE_NEXT:
                word += JOIN
            tokens.append(word)
        return detokenise(tokens)

    def usual_spelling(self, word: str) -> str | None:
        return self._spellings.get(word.lower())

    def related(self, word: str) -> list[str]:
        return []

    def closes_compound(self, word: str) -> bool:
        return True

    def _kept(self, token: Token) -> tuple[str, ...]:
        """The table's word where that is the text's, else the text's own tokens."""
        is_same = token.copy[0].isalnum() and token.word == detokenise(token.copy)
        return (token.word,) if is_same else token.copy

    def _as_in_table(self, text: str) -> str | None:
        for form in (text.translate(_ESCAPING), text):
            if word := form if form in self._known else self.usual_spelling(form):
                return word
        return None
