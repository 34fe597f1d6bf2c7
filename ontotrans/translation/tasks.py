"""A phrase or sentence, with everything that its translation must respect."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ontotrans.engines.engine import Markup
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match
from ontotrans.translation.protection import Protected

# From this many words on, a closing full stop makes a sentence, whose articles are its own.
_SHORTEST_SENTENCE = 4


@dataclass(frozen=True, slots=True)
class Setting:
    """What a phrase's place in the ontology means for its translation."""

    senses: tuple[Match, ...] = ()  # chosen for its ambiguous words
    continues: str = ""  # the label on which an elliptical one leans
    roles: tuple[str, ...] = ()  # other labels of its concept that stand inside it
    # Of its first place. They only break ties, so a phrase is not translated again for others.
    parents: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Task:
    text: str
    source: Language
    target: Language
    protected: tuple[Protected, ...] = ()
    terms: tuple[Match, ...] = ()  # from the glossary
    hints: tuple[Match, ...] = ()  # from the lexicon
    markup: tuple[Markup, ...] = ()  # from the user
    mined: tuple[Match, ...] = ()  # the hints from the user's lexicon, which may be noisy
    setting: Setting = Setting()

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith((".", "!", "?")) and len(self.text.split()) >= _SHORTEST_SENTENCE

    def without(self, spans: Iterable[Match | Protected]) -> str:
        """The text with a space in place of each of these spans, which do not overlap."""
        text = self.text
        for span in sorted(spans, key=lambda span: -span.start):
            text = f"{text[: span.start]} {text[span.end :]}"
        return text

    def uses(self, match: Match, translation: str) -> bool:
        return any(self.target.contains_term(translation, term) for term in match.targets)
