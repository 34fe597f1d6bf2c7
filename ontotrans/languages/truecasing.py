"""Give words their usual case, whatever their place or the style of a heading did to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from ontotrans.languages.tokens import JOIN, is_word

# A stop that touches the next word, as in "example.org", ends nothing.
_SENTENCE_ENDS = frozenset(join + sign for sign in ".!?" for join in ("", JOIN))
_CLAUSE_ENDS = _SENTENCE_ENDS | {":", JOIN + ":"}
# Title Case leaves words of up to this length alone: "of", "and", "with".
_LONGEST_MINOR_WORD = 4
# Shorter words in capitals, alone, are more likely acronyms than shouting: "IT", "AIDS".
_SHORTEST_SHOUTED_WORD = 5
_SENTENCES_AT_ONCE = 1000  # a call to count costs more than a label's words do


@dataclass(frozen=True)
class Truecaser:
    spellings: dict[str, str] = field(default_factory=dict)  # the usual one, by lower-cased word

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "Truecaser":
        """A word's most frequent spelling in the places that do not force a capital.

        Its spelling in the other places only breaks ties, which decides for words that stand
        nowhere else, as most do in a term list.
        """
        anywhere: Counter[str] = Counter()
        forced: Counter[str] = Counter()
        remaining = iter(sentences)
        while batch := list(islice(remaining, _SENTENCES_AT_ONCE)):
            anywhere.update(chain.from_iterable(batch))
            forced.update(chain.from_iterable(map(_without_evidence, batch)))
        free = anywhere - forced
        ranked = sorted(anywhere, key=lambda word: (free[word], anywhere[word], word))
        return cls({word.lower(): word for word in ranked if word.lower() != word.upper()})

    def apply(self, tokens: Sequence[str]) -> list[str]:
        """Recase the words whose capitals say nothing. Unknown words stay as they are."""
        if _is_lowercased_sentence(tokens):
            return [self.spellings.get(token, token) for token in tokens]
        recased = list(tokens)
        for place in _forced_places(tokens):
            recased[place] = self.spellings.get(tokens[place].lower(), tokens[place])
        return recased

    def undo(self, tokens: Sequence[str], original: Sequence[str] | None = None) -> list[str]:
        """Put back the capitals of sentence starts.

        With `original`, the tokens that `apply` was given, each word that is still in its place
        gets its own spelling back, so that `undo(apply(tokens), tokens) == tokens`.
        """
        restored = list(tokens)
        for place in _starts(tokens, _SENTENCE_ENDS):
            if tokens[place].islower():
                restored[place] = tokens[place].capitalize()
        for place, (token, before) in enumerate(zip(tokens, original or (), strict=False)):
            if token.lower() == before.lower():
                restored[place] = before
        return restored


def _without_evidence(tokens: Sequence[str]) -> Sequence[str]:
    # Text that was lower-cased would teach that German nouns have no capital.
    if _is_lowercased_sentence(tokens):
        return tokens
    return [tokens[place] for place in _forced_places(tokens)]


def _forced_places(tokens: Sequence[str]) -> set[int]:
    """The places of the words whose capitals come from their position or from the style."""
    for token in tokens:
        if len(token) > _LONGEST_MINOR_WORD and token.islower():
            return {place for place in _starts(tokens, _CLAUSE_ENDS) if tokens[place].istitle()}
    words = {place: token for place, token in enumerate(tokens) if token[:1].isalpha()}
    if not all(word.isupper() for word in words.values()):
        return {place for place, word in words.items() if word.istitle()}
    is_shouted = len(words) > 1 or any(len(w) >= _SHORTEST_SHOUTED_WORD for w in words.values())
    return set(words) if is_shouted else set()


def _starts(tokens: Sequence[str], ends: frozenset[str]) -> list[int]:
    """The first word, and each that follows one of `ends`."""
    if tokens and is_word(tokens[0]) and ends.isdisjoint(tokens):
        return [0]
    starts = []
    is_start = True
    for place, token in enumerate(tokens):
        if token in ends:
            is_start = True
        elif is_start and is_word(token):
            starts.append(place)
            is_start = False
    return starts


def _is_lowercased_sentence(tokens: Sequence[str]) -> bool:
    return bool(tokens) and tokens[-1] in _SENTENCE_ENDS and "".join(tokens).islower()
