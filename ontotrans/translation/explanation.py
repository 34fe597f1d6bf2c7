"""How a label got its translation, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from ontotrans.engines.engine import Engine, MarkedText
from ontotrans.translation.sources.neural import first_input
from ontotrans.translation.sources.parent import with_parent
from ontotrans.translation.sources.phrase import with_constraints, without_hints_in_table
from ontotrans.translation.types import Candidate, Features, NearMatch, Task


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
    faults: tuple[str, ...]  # all that counts against it, besides its score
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


def shown(task: Task, ranked: list[Candidate], engine: Engine) -> ShownPhrase:
    [marked] = with_constraints(without_hints_in_table(task), engine).inputs
    return ShownPhrase(
        task.text,
        tuple(_terms(task)),
        engine.shown(first_input(task, engine)[0]),
        _as_xml(marked),
        with_parent(task),
        task.near,
        tuple(map(_candidate, ranked)),
    )


def _terms(task: Task) -> Iterator[ShownTerm]:
    kinds = {
        "glossary": task.terms,
        "approved labels": task.learned,
        "another label": task.nested,
        "sense": task.senses,
        "lexicon": task.mined,
    }
    for match in sorted([*task.terms, *task.hints], key=lambda match: match.start):
        kind = next((kind for kind, matches in kinds.items() if match in matches), "built in")
        yield ShownTerm(kind, task.text[match.start : match.end], "|".join(match.targets))


def _candidate(candidate: Candidate) -> ShownCandidate:
    score = None if candidate.neural_score is None else round(candidate.merit, 3)
    features = {name: round(value, 3) for name, value in candidate.features.items()}
    faults = tuple(flag.message for flag in (*(candidate.faults or ()), *candidate.doubts))
    *_, unmet, endings = candidate.defects
    faults += ("lacks the wording that a term or its place asks for",) * bool(unmet)
    faults += ("has a wrong ending",) * bool(endings)
    return ShownCandidate(candidate.text, score, tuple(candidate.sources), faults, features)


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
