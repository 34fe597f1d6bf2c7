"""What an engine is: a model that turns texts into other texts, and knows nothing of labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ontotrans.progress import Progress

# Stands in an output for a character that the engine could not write.
UNKNOWN = "\ufffd"


@dataclass(frozen=True, slots=True)
class Markup:
    """Translations for a part of a text. The modes are those of Moses."""

    start: int
    end: int
    translations: tuple[str, ...]
    probabilities: tuple[float, ...]
    # The engine's own translations of the part compete, are dropped, or must contain one of these.
    mode: Literal["inclusive", "exclusive", "constraint"]
    # For a constraint: tells whether a phrase contains one, if not only word for word.
    is_met_by: Callable[[str], bool] | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class MarkedText:
    text: str
    markup: tuple[Markup, ...] = ()
    example: tuple[str, str] | None = None  # a similar text with its translation


@dataclass(frozen=True, slots=True)
class Output:
    text: str
    score: float = 0.0  # log probability per token
    unknown_words: tuple[str, ...] = ()  # copied from the source, for want of a translation


class Engine:
    """An engine must write `translate`. The other members say what more it can do."""

    notices: Sequence[str] = ()  # what the user should know about how it ran

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def fingerprint(self) -> str | None:
        """Stands for everything on which its results depend. With None they are never cached."""
        return None

    def translate(self, texts: Sequence[MarkedText], progress: Progress) -> list[list[Output]]:
        """For each text its translations, best first. There may be none."""
        raise NotImplementedError

    def scores(self, pairs: Sequence[tuple[MarkedText, str]], progress: Progress) -> list[float]:
        """For each text and translation, the score that it would have as an output."""
        return [0.0] * len(pairs)

    def takes_terms(self) -> bool:
        """Whether markup can make it write a term into its own sentence."""
        return False

    def takes_hints(self) -> bool:
        """Whether it was trained to drop inclusive markup that does not fit."""
        return False

    def takes_examples(self) -> bool:
        return False

    def inflects_terms(self) -> bool:
        return False

    def narrowed(self, beam_size: int) -> "Engine":
        """The same model with a faster search."""
        return self

    def shown(self, text: MarkedText) -> str:
        """The input as the model sees it."""
        return text.text

    def can_copy(self, character: str) -> bool:
        """Whether the character can pass through the engine unchanged."""
        return True

    def fits(self, text: str) -> bool:
        """Whether the text is short enough to be translated whole."""
        return True

    def usual_spelling(self, word: str) -> str | None:
        """The casing in which the engine knows a word best; None if it does not know the word."""
        return None
