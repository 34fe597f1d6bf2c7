"""What an engine is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from ontotrans.progress import Progress

# Stands in a candidate for a character that the engine could not write.
UNKNOWN = "\ufffd"


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    score: float = 0.0  # log probability per token
    unknown_words: tuple[str, ...] = ()  # copied from the source, for want of a translation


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


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def notices(self) -> Sequence[str]:
        """What the user should know about how it ran."""

    def translate(self, texts: Sequence[str], progress: Progress) -> list[list[Candidate]]:
        """For each text its candidates, best first. There may be none."""

    def can_copy(self, character: str) -> bool:
        """Whether the character can pass through the engine unchanged."""

    def fits(self, text: str) -> bool:
        """Whether the text is short enough to be translated whole."""

    def usual_spelling(self, word: str) -> str | None:
        """The casing in which the engine knows a word best; None if it does not know the word."""


@runtime_checkable
class TermEngine(Engine, Protocol):
    """An engine that may be able to write given terms into its own sentence."""

    def takes_hints(self) -> bool:
        """Whether it was trained to drop a hint that does not fit."""

    def takes_terms(self) -> bool: ...

    def inflects_terms(self) -> bool: ...

    def translate_with_terms(
        self, texts: Sequence[MarkedText], progress: Progress
    ) -> list[list[Candidate]]:
        """Inclusive markup is a hint, and any other binds. Only the first translation counts."""


class ScoringEngine(TermEngine, Protocol):
    """An engine that can also judge the translations of others."""

    @property
    def fingerprint(self) -> str:
        """Stands for everything on which its results depend."""

    def scores(self, pairs: Sequence[tuple[MarkedText, str]], progress: Progress) -> list[float]:
        """For each text and translation, the score that it would have as a candidate."""

    def narrowed(self, beam_size: int) -> "ScoringEngine":
        """The same model with a faster search."""

    def shown(self, text: MarkedText) -> str:
        """The input as the model sees it."""


@runtime_checkable
class MarkupEngine(Engine, Protocol):
    """An engine that can be told translations: of parts of a text, and of whole texts."""

    def translate_marked(
        self, texts: Sequence[MarkedText], progress: Progress
    ) -> list[list[Candidate]]: ...

    def taught(self, pairs: Sequence[tuple[str, str]]) -> "MarkupEngine":
        """An engine that also learns from these pairs, or itself if its model is fixed."""
