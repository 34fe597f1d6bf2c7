"""From a phrase to a task: its plain form, its terms, its hints, and what must pass unchanged."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ontotrans.engines.engine import Engine, Markup
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.languages.language import Language
from ontotrans.terms.compounds import with_compounds_opened
from ontotrans.terms.matching import Match, TermIndex, overlaps
from ontotrans.translation.casing import normal_case
from ontotrans.translation.protection import VERBATIM, Protected, find_protected, plain_punctuation
from ontotrans.translation.rules import without_forbidden
from ontotrans.translation.types import Task

OwnTerms = tuple[tuple[str, str], ...]
_Span = Match | Protected | Markup


@dataclass(frozen=True)
class TaskMaker:
    source: Language
    target: Language
    engine: Engine
    glossary: TermIndex
    lexicon: TermIndex
    built_in: TermIndex | None

    def task(self, text: str, own_terms: OwnTerms = ()) -> Task:
        written = self.plain(text, own_terms)
        text = normal_case(written, self.source, self.engine.usual_spelling)
        return self.as_written(text, own_terms, written=written)

    def plain(self, text: str, own_terms: OwnTerms = ()) -> str:
        """With plain signs, no short forms, and statutes cited as the target language does."""
        text = self.source.plain_wording(" ".join(plain_punctuation(text).split()))
        for (start, end), words in reversed(self.source.short_forms(text)):
            # The user's terms may have the short form.
            kept = [
                (m.start, m.end) for m in (*self.terms(text, own_terms), *self.lexicon.find(text))
            ]
            kept += [span.span() for span in VERBATIM.finditer(text)]
            if all(end <= first or last <= start for first, last in kept):
                text = text[:start] + words + text[end:]
        # Only a form that the engines leave alone can go in. Any other is written afterwards.
        text = recited(text, self.source, self.target, VERBATIM.match)
        return with_compounds_opened(text, (self.glossary, self.lexicon), self.built_in)

    def as_written(
        self, text: str, own_terms: OwnTerms, markup: tuple[Markup, ...] = (), written: str = ""
    ) -> Task:
        """`written` is the text in its own case, if it has been recased."""
        protected = find_protected(text, self.source, self.engine.can_copy)
        # A term overrides the protection of what it covers, but is not found inside a URL.
        terms = [term for term in self.terms(text, own_terms, written) if not cuts(term, protected)]
        terms = [term for term in terms if not overlaps(term, markup)]
        protected = [span for span in protected if not overlaps(span, [*terms, *markup])]
        hints, mined = self._hints(text, written, [*terms, *markup], protected)
        spans = tuple(protected), tuple(terms), hints, markup
        bans = tuple(b for b in self.glossary.forbidden(text, written) if not cuts(b, protected))
        task = Task(text, self.source, self.target, *spans, forbidden=bans)
        hints, mined = without_forbidden(task, hints), without_forbidden(task, mined)
        return replace(task, hints=hints, mined=mined)

    def terms(self, text: str, own_terms: OwnTerms, written: str = "") -> list[Match]:
        own = TermIndex.of_pairs(own_terms, self.source).find(text) if own_terms else []
        others = self.glossary.find(text, lambda term: not overlaps(term, own), written)
        return sorted([*own, *others], key=lambda term: term.start)

    def _hints(
        self, text: str, written: str, taken: list[_Span], protected: list[Protected]
    ) -> tuple[tuple[Match, ...], tuple[Match, ...]]:
        """All, and those of the user's lexicon. The longest wins, and then the user's."""
        built_in = None
        in_the_way = protected
        if isinstance(self.engine, PhraseEngine):  # it has learned them, but may take one apart
            built_in = self.built_in
        elif self.engine.takes_hints():
            built_in = self.built_in
            # Such a model may translate an acronym that a hint has: "VAT".
            in_the_way = [span for span in protected if not _is_acronym(text, span)]
        blocked = [*taken, *in_the_way]
        mined = self.lexicon.find(text, lambda match: not overlaps(match, blocked), written)
        mined = [self._in_its_number(self._in_its_case(hint, text), text) for hint in mined]
        # Our own terms are trusted with numbers and short forms too: "Tier 1 capital", "n.e.c.".
        hidden = [*taken, *(span for span in protected if span.kind == "hidden")]

        def is_free(match: Match) -> bool:
            return not overlaps(match, hidden) and not cuts(match, protected)

        ours = built_in.find(text, is_free, written) if built_in else []
        # With other words around it, the model finds the number of a built-in term itself.
        ours = [self._in_its_number(h, text) if h.end - h.start == len(text) else h for h in ours]
        hints: list[Match] = []
        for hint in sorted([*mined, *ours], key=lambda hint: hint.start - hint.end):
            if not overlaps(hint, hints):
                hints.append(hint)
        hints.sort(key=lambda hint: hint.start)
        return tuple(hints), tuple(hint for hint in hints if hint in mined)

    def _in_its_case(self, hint: Match, text: str) -> Match:
        """A title's adjective has a capital that it keeps only in a name: "Ländlicher Raum"."""
        if not (text[hint.start + 1 : hint.end].islower() and hint.source[1:].islower()):
            return hint
        return replace(hint, targets=tuple(map(self._uncapitalised, hint.targets)))

    def _uncapitalised(self, term: str) -> str:
        first, space, _ = term.partition(" ")
        is_adjective = space and first.istitle() and self.target.is_surely_adjective(first)
        return term[0].lower() + term[1:] if is_adjective else term

    def _in_its_number(self, hint: Match, text: str) -> Match:
        """Titles and headwords are singular, and a model often copies a hint as it stands."""
        written, listed = text[hint.start : hint.end], hint.source
        last_words = (re.split(r"[\s-]", its.lower())[-1] for its in (written, listed))
        is_plural = hint.is_inflected and self.source.is_plural_of(*last_words)
        if is_plural and (plural := self.target.plural(hint.targets[0])):
            return replace(hint, targets=(plural, *hint.targets))
        return hint


def recited(
    text: str, source: Language, target: Language, is_wanted: Callable[[str], object] = bool
) -> str:
    """With the sections of statutes cited as the target language does."""
    for citation in reversed(source.citations(text)):
        if (cited := target.cited(citation)) and is_wanted(cited):
            text = text[: citation.start] + cited + text[citation.end :]
    return text


def cuts(term: Match, protected: Iterable[Protected]) -> bool:
    """Whether the term covers only a part of a protected span."""
    touched = (span for span in protected if overlaps(span, [term]))
    return any(span.start < term.start or span.end > term.end for span in touched)


def _is_acronym(text: str, span: Protected) -> bool:
    return (
        span.kind == "literal"
        and re.fullmatch(r"[A-Z&]{2,}", text[span.start : span.end]) is not None
    )
