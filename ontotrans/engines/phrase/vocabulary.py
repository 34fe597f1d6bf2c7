"""Between text and the words of a model, for one of its languages."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from ontotrans.engines.phrase.compounds import Compounds, is_first_part
from ontotrans.languages.language import Language
from ontotrans.languages.tokens import JOIN, detokenise, tokenise, without_joins
from ontotrans.languages.truecasing import Truecaser

# Moses gives these characters a meaning, and its tables have them so.
ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPED = {
    before + sign + after: before + escape + after
    for sign, escape in ESCAPES.items()
    for before in ("", JOIN)
    for after in ("", JOIN)
}
_UNESCAPED = {escaped: token for token, escaped in _ESCAPED.items()}
_INNER_HYPHEN = f"{JOIN}-{JOIN}"
_RARE, _COMMON = 8, 3  # counts of a compound, and of its last part
_SHORTEST_PART, _LONGEST_WORD = 4, 60
_SPLITS_KEPT = 30_000  # the commonest words, which are most of any text


@dataclass(frozen=True, slots=True)
class Token:
    word: str  # as the table has it
    start: int
    end: int
    copy: tuple[str, ...]  # the target words that write it as the text has it


class Vocabulary(Protocol):
    @property
    def language(self) -> Language: ...

    def read(self, text: str) -> list[Token]:
        """A source text's tokens."""

    def words(self, text: str) -> list[str]:
        """A target phrase's words."""

    def write(self, words: Sequence[str]) -> str: ...

    def usual_spelling(self, word: str) -> str | None: ...

    def related(self, word: str) -> list[str]:
        """What to look up in place of a source word that the table lacks."""

    def closes_compound(self, word: str) -> bool: ...


def located(text: str) -> Iterator[tuple[str, int, int]]:
    """Each token, with its start and end in the text."""
    end = 0
    for token in tokenise(text):
        bare = without_joins(token)
        start = text.index(bare, end)
        end = start + len(bare)
        yield token, start, end


class LearnedVocabulary:
    """Truecased words with their counts, from which compounds are split.

    If it `is_reduced`, source words lose the endings that only agreement gives them. A small corpus
    then has one form of a phrase where it would need five. Its compounds are split further too.
    """

    def __init__(
        self, counts: Mapping[str, int], language: Language, is_reduced: bool = False
    ) -> None:
        self.counts, self.language, self.is_reduced = counts, language, is_reduced
        self._reduced = lru_cache(_SPLITS_KEPT)(self._without_agreement)
        self._truecaser = Truecaser({word.lower(): word for word in counts})
        self._compounds = Compounds(counts, language)
        self._split = lru_cache(_SPLITS_KEPT)(self._parts)
        self._split_source = lru_cache(_SPLITS_KEPT)(self._folded_parts)

    @classmethod
    def learn(cls, sentences: Sequence[Sequence[str]], language: Language) -> "LearnedVocabulary":
        spellings = Truecaser.learn(_as_evidence(s, language) for s in sentences).spellings
        counts: Counter[str] = Counter()
        for token, count in Counter(token for tokens in sentences for token in tokens).items():
            if token[0].isalpha() and (usual := spellings.get(token.lower())):
                counts[usual] += count
        return cls(counts, language)

    def source_words(self, tokens: Sequence[str]) -> list[str]:
        """The tokens are in lower case except for acronyms, without hyphens between words."""
        return [self._reduced(part) for parts in self._source_parts(tokens) for part in parts]

    def target_words(self, tokens: Sequence[str]) -> list[str]:
        return [part for token in self._truecaser.apply(tokens) for part in self._split(token)]

    def read(self, text: str) -> list[Token]:
        found = list(located(text))
        tokens: list[Token] = []
        all_parts = self._source_parts([token for token, _, _ in found])
        for (token, start, end), parts in zip(found, all_parts, strict=True):
            if not parts:  # a hyphen, which goes with the word before it
                last = tokens.pop()
                tokens.append(Token(last.word, last.start, last.end, (*last.copy, token)))
            elif len(parts) == 1:
                tokens.append(
                    Token(self._reduced(parts[0]), start, end, (_ESCAPED.get(token, token),))
                )
            else:
                for part in parts:
                    bare = part.removesuffix(JOIN)
                    tokens.append(Token(self._reduced(part), start, start + len(bare), (bare,)))
                    start += len(bare)
        return tokens

    def words(self, text: str) -> list[str]:
        """Its first word loses a capital that only the start of an entry gave it."""
        tokens = tokenise(text)
        if len(tokens) > 1 and tokens[0].istitle():
            first = _as_evidence(tokens[:2], self.language)[0]
            tokens[0] = first if first.islower() else self.usual_spelling(first) or first
        return [part for token in tokens for part in self._split(token)]

    def write(self, words: Sequence[str]) -> str:
        return detokenise([_UNESCAPED.get(word, word) for word in self._compounds.join(words)])

    def usual_spelling(self, word: str) -> str | None:
        return self._truecaser.spellings.get(word.lower())

    def related(self, word: str) -> list[str]:
        if is_first_part(word):
            forms = self.language.compound_bases(word.removesuffix(JOIN))
        else:
            forms = self.language.related_forms(word.lower())
            forms += (word + JOIN,) if self.language.has_closed_compounds else ()
        return list(dict.fromkeys(map(self._reduced, forms)))

    def closes_compound(self, word: str) -> bool:
        return self._compounds.may_follow(word)

    def _source_parts(self, tokens: Sequence[str]) -> Iterator[list[str]]:
        for place, token in enumerate(self._truecaser.apply(tokens)):
            if token == _INNER_HYPHEN and _stands_between_words(tokens, place):
                yield []
            else:
                yield self._split_source(token)

    def _without_agreement(self, word: str) -> str:
        is_plain = self.is_reduced and word.isalpha() and word.islower()
        return sys.intern(self.language.without_agreement(word)) if is_plain else word

    def _parts(self, token: str) -> list[str]:
        return self._compounds.split(_ESCAPED.get(token, token))

    def _folded_parts(self, token: str) -> list[str]:
        usual = token if _is_acronym(token) else self.usual_spelling(token) or token
        parts = list(map(_folded, self._parts(usual)))
        if self.is_reduced and self.language.has_closed_compounds:
            return [piece for part in parts for piece in self._by_dictionary(part)]
        return parts

    def _by_dictionary(self, part: str) -> list[str]:
        """Splits a rare compound whose start the corpus lacks as a noun: "Netto-prämien".

        Left whole, it would be aligned with only one of its translation's words.
        """
        word = part.removesuffix(JOIN)
        is_rare = word.isalpha() and word.islower() and self._count(word) < _RARE
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        for cut in cuts if is_rare and len(word) <= _LONGEST_WORD else ():
            start, head = word[:cut], word[cut:]
            is_head = self._count(head) >= _COMMON and head not in self.language.function_words
            if is_head and self.language.starts_compound(start):
                return [*self._by_dictionary(start + JOIN), part[cut:]]
        return [part]

    def _count(self, word: str) -> int:
        return self.counts.get(self.usual_spelling(word) or word, 0)


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper()


def _folded(word: str) -> str:
    return word if _is_acronym(word) else sys.intern(word.lower())


def _stands_between_words(tokens: Sequence[str], place: int) -> bool:
    return 0 < place < len(tokens) - 1 and (tokens[place - 1] + tokens[place + 1]).isalpha()


def _as_evidence(tokens: Sequence[str], language: Language) -> Sequence[str]:
    """A list of labels has many words only at a label's start, or only in a heading in capitals."""
    if len(tokens) > 1:
        if "".join(tokens).isupper():
            return [t if t in language.acronyms else t.capitalize() for t in tokens]
        first = tokens[0].lower()
        is_adjective = tokens[1].istitle() and language.is_surely_adjective(first)
        if tokens[0].istitle() and (is_adjective or first in language.function_words):
            return [first, *tokens[1:]]
    return tokens
