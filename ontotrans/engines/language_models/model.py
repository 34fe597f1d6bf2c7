"""What a language model offers, whoever answers the queries."""

from collections.abc import Hashable, Sequence
from typing import Protocol, TypeAlias

UNKNOWN_WORD = "<unk>"
SENTENCE_START = "<s>"
SENTENCE_END = "</s>"
SYMBOLS = (UNKNOWN_WORD, SENTENCE_START, SENTENCE_END)

# What a model remembers of the words so far. Equal states score every continuation alike.
State: TypeAlias = Hashable


class LanguageModel(Protocol):
    @property
    def order(self) -> int: ...

    def start(self) -> State:
        """The state after `<s>`."""

    def no_context(self) -> State:
        """The state in which nothing is known of the words before."""

    def score(self, state: State, word: str) -> tuple[float, State]:
        """The word's log10 probability, and the state after it. Unknown words are `<unk>`."""

    def __contains__(self, word: str) -> bool: ...


def word_scores(model: LanguageModel, words: Sequence[str]) -> list[float]:
    """The log10 probability of each word of a whole sentence, and lastly of its end."""
    scores = []
    state = model.start()
    for word in (*words, SENTENCE_END):
        score, state = model.score(state, word)
        scores.append(score)
    return scores
