"""How a label got its translation, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from ontotrans.engines.engine import MarkedText
from ontotrans.hybrid.gathering import for_phrase_engine
from ontotrans.hybrid.near_matches import NearMatch
from ontotrans.hybrid.pool import Features, Option, Question
from ontotrans.hybrid.ranking import neural_input
from ontotrans.hybrid.trace import Choice
from ontotrans.translation.marking import with_constraints


@dataclass(frozen=True)
class ShownTerm:
    kind: str
    source: str
    target: str


@dataclass(frozen=True)
class ShownCandidate:
    text: str
    score: float | None  # None if it was dropped before the neural model scored it
    sources: tuple[str, ...]
    faults: tuple[str, ...]
    features: Features


@dataclass(frozen=True)
class ShownPhrase:
    text: str
    terms: tuple[ShownTerm, ...]
    annotated_source: str
    markup: str
    read_with_parent: str
    near_matches: tuple[NearMatch, ...]
    candidates: tuple[ShownCandidate, ...]


def shown(choice: Choice) -> ShownPhrase:
    question = choice.pool.question
    [marked] = with_constraints(for_phrase_engine(question), choice.neural).inputs
    return ShownPhrase(
        question.task.text,
        tuple(_terms(question)),
        choice.neural.shown(neural_input(question.task, choice.neural)[0]),
        marked if isinstance(marked, str) else _as_xml(marked),
        question.continued.text if question.continued else "",
        question.near,
        tuple(map(_candidate, choice.ranked)),
    )


def _terms(question: Question) -> Iterator[ShownTerm]:
    task = question.task
    kinds = {
        "glossary": task.terms,
        "approved labels": question.learned,
        "another label": question.nested,
        "sense": task.setting.senses,
        "lexicon": task.mined,
    }
    for match in sorted([*task.terms, *task.hints], key=lambda match: match.start):
        kind = next((kind for kind, matches in kinds.items() if match in matches), "built in")
        yield ShownTerm(kind, task.text[match.start : match.end], "|".join(match.targets))


def _candidate(option: Option) -> ShownCandidate:
    score = None if option.neural_score is None else round(option.score, 3)
    features = {name: round(value, 3) for name, value in option.features.items()}
    return ShownCandidate(option.text, score, tuple(option.sources), option.judged.faults, features)


def _as_xml(marked: MarkedText) -> str:
    """Moses' markup, with each part's mode as the name of its tag."""
    xml, position = "", 0
    for part in sorted(marked.markup, key=lambda part: part.start):
        if part.start >= position:  # a hint may lie over an acronym
            chances = "||".join(f"{chance:g}" for chance in part.probabilities)
            words = escape(marked.text[part.start : part.end])
            xml += escape(marked.text[position : part.start])
            xml += f"<{part.mode} translation={quoteattr('||'.join(part.translations))} "
            xml += f'prob="{chances}">{words}</{part.mode}>'
            position = part.end
    return xml + escape(marked.text[position:])
