"""How terms (after Dinu et al.) and a near match stand in a model's input.

Training and translating share it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from ontotrans.engines.neural.subwords import WORD_START

Method = Literal["append", "replace"]
METHODS: tuple[Method, ...] = ("append", "replace")


class Factor(IntEnum):
    """The paper's three, and one for a translation that the model may drop."""

    TEXT = 0
    SOURCE_TERM = 1
    TARGET_TERM = 2
    HINT = 3


# A pretrained model has no factors. It gets a tag wherever the factor changes.
TAGS = {
    Factor.TEXT: "<⟦text⟧>",
    Factor.SOURCE_TERM: "<⟦source⟧>",
    Factor.TARGET_TERM: "<⟦term⟧>",
    Factor.HINT: "<⟦hint⟧>",
}
# Before a similar approved source, and before its translation.
LIKE, MEANS = "<⟦like⟧>", "<⟦means⟧>"


@dataclass(frozen=True, slots=True, order=True)
class Term:
    start: int
    end: int
    target: str
    is_hint: bool = False


def factored(
    text: str, terms: Iterable[Term], method: Method, split: Callable[[str], list[str]]
) -> list[tuple[str, Factor]]:
    """Subwords, each with the factor of its word. The terms must not overlap."""
    tokens: list[tuple[str, Factor]] = []
    for part, factor in _parts(text, terms, method):
        subwords = split(part.strip()) if part.strip() else []
        is_attached = factor == Factor.TEXT and tokens and not part[:1].isspace()
        if is_attached and subwords[:1] == [WORD_START]:  # the comma after a term
            del subwords[0]
        tokens += [(subword, factor) for subword in subwords]
    return tokens


def tagged(tokens: Iterable[tuple[str, Factor]]) -> list[str]:
    result = []
    current = Factor.TEXT
    for token, factor in tokens:
        if factor != current:
            result.append(TAGS[current := factor])
        result.append(token)
    return result if current == Factor.TEXT else [*result, TAGS[Factor.TEXT]]


def with_example(
    tokens: Iterable[str], example: tuple[str, str], split: Callable[[str], list[str]]
) -> list[str]:
    """Tagged tokens, followed by a similar source and its translation. The end token comes after.

    Only for a model whose config says `"examples": true`.
    """
    source, target = example
    return [*tokens, LIKE, *split(source), MEANS, *split(target)]


def _parts(text: str, terms: Iterable[Term], method: Method) -> Iterator[tuple[str, Factor]]:
    position = 0
    for term in sorted(terms):
        yield text[position : term.start], Factor.TEXT
        # A hint can only be dropped if the words that it stands for are still there.
        if method == "append" or term.is_hint:
            yield text[term.start : term.end], Factor.SOURCE_TERM
        yield term.target, Factor.HINT if term.is_hint else Factor.TARGET_TERM
        position = term.end
    yield text[position:], Factor.TEXT
