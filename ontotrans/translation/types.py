"""The shapes that a label takes on its way, in their order."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ontotrans.context import Context
from ontotrans.engines.engine import Markup
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match
from ontotrans.translation.protection import Protected

Origin = Literal["memory", "glossary", "model", "copy", "review"]
Features = dict[str, float]

# From this many words on, a closing full stop makes a sentence, whose articles are its own.
_SHORTEST_SENTENCE = 4


@dataclass(frozen=True, slots=True)
class Request:
    """A label of the user's, with its place in the ontology."""

    text: str
    context: Context = field(default_factory=Context)
    kind: str = ""  # the property or role; remembered labels of the same kind are preferred
    # Different labels that share one of these must get different translations.
    sibling_groups: tuple[Hashable, ...] = ()
    markup: tuple[Markup, ...] = ()  # only for the phrase engine
    terms: tuple[tuple[str, str], ...] = ()  # a glossary for this text alone
    roles: tuple[str, ...] = ()  # the other labels of its concept


@dataclass(frozen=True, slots=True)
class NearMatch:
    """A known label that is like the one to translate."""

    source: str
    target: str
    similarity: float
    is_approved: bool  # else it is built in


@dataclass(frozen=True)
class Task:
    """What a source gets: one phrase or sentence of a label, with all that is known of it."""

    text: str
    source: Language
    target: Language
    protected: tuple[Protected, ...] = ()
    terms: tuple[Match, ...] = ()  # from the glossary, so they bind
    hints: tuple[Match, ...] = ()  # the best known translation of each other part
    markup: tuple[Markup, ...] = ()  # from the user
    mined: tuple[Match, ...] = ()  # the hints from the user's lexicon, which may be noisy
    forbidden: tuple[Match, ...] = ()  # from the glossary: their targets must not be used

    # From the label's place. Labels that differ only in `context` share one task, which has
    # that of the first. What must differ between them belongs in the fields below it.
    context: Context = field(default_factory=Context, compare=False)
    senses: tuple[Match, ...] = ()  # chosen for its ambiguous words
    continues: str = ""  # the label on which an elliptical one leans
    roles: tuple[str, ...] = ()  # other labels of its concept that stand inside it

    # From the rest of the run.
    offered: tuple[Match, ...] = ()  # by the lexicons, before better hints took their place
    learned: tuple[Match, ...] = ()  # terms as the approved labels translate them
    nested: tuple[Match, ...] = ()  # other labels inside it, with their translations
    near: tuple[NearMatch, ...] = ()
    familiarity: float = 0.0  # how much of it the approved labels have, from 0 to 1
    # The first choice of each source that has been asked so far.
    drafts: Mapping[str, "Candidate"] = field(default_factory=dict, compare=False)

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


@dataclass(frozen=True, slots=True)
class Flag:
    """Why a person should look at a translation. Code reads `code`, and never the message."""

    code: str
    message: str


@dataclass(slots=True)
class Candidate:
    """One translation of a task. A source need give no more than the text.

    A fault is a broken rule. A doubt is shown to the reviewer, and breaks no rule. The defects are
    the counts by which the chooser sorts first: faults, ignored wording, wrong endings.
    """

    text: str
    score: float = 0.0  # on the source's own scale
    faults: tuple[Flag, ...] | None = None  # the rules that it breaks; None until it is checked
    doubts: tuple[Flag, ...] = ()  # shown if the candidate wins
    retries: int = 0  # how many ways of asking failed before this one
    neural_score: float | None = None

    # The chooser fills these in. `sources` has, for each source that gave the text, its score
    # minus that source's top score.
    sources: dict[str, float] = field(default_factory=dict)
    features: Features = field(default_factory=dict)
    defects: tuple[int, ...] = ()  # gravest first; `merit` decides only among equals
    merit: float = 0.0


@dataclass(frozen=True, slots=True)
class Proposal:
    """The translation of a label, or of a part of it, as the user gets it."""

    text: str
    origin: Origin
    flags: tuple[Flag, ...] = ()
    alternatives: tuple[str, ...] = ()  # other translations that break no rule, best first
    confidence: float | None = None  # the chance that it is acceptable as it stands
    reasons: tuple[str, ...] = ()  # for the confidence
    translator: str = ""  # the language model that wrote it, if one did
    # Only if the pipeline keeps them: each task of the label with its candidates, best first.
    choices: tuple[tuple[Task, list[Candidate]], ...] = field(default=(), compare=False)

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(flag.message for flag in self.flags)
