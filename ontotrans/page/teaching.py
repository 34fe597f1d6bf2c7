"""What a new glossary entry does to the labels that nobody has reviewed yet."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ontotrans.context import Context
from ontotrans.options import LlmOptions, RunOptions
from ontotrans.page.marks import Terms
from ontotrans.project.taught_terms import overridden, term_key
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.details import Details
from ontotrans.review.language_pair import LanguagePair
from ontotrans.terms.matching import Match
from ontotrans.translation.knowledge.memory import Pair, text_key
from ontotrans.translation.rules import binding_terms, missing_terms
from ontotrans.translation.types import Proposal, Request

if TYPE_CHECKING:
    from ontotrans.translation.pipeline import Pipeline


@dataclass(frozen=True)
class Lesson:
    source: str
    target: str  # `a|b` are alternatives, as in a glossary

    @property
    def targets(self) -> list[str]:
        return [part.strip() for part in self.target.split("|") if part.strip()]

    def taught(self, terms: Terms, language: str) -> Terms:
        pairs = [(self.source, target) for target in self.targets]
        return replace(terms, glossary=overridden(terms.glossary, pairs, language))

    def breaches(self, rows: Mapping[str, ReviewRow], taught: Terms) -> list[str]:
        """The rows that have the term, outside any longer one, and lack its translation."""
        key = term_key(self.source)
        # A quick first sieve. No inflection changes this much of a word's start.
        start = max(key.split(), key=len, default="")[:2]
        return [
            id_
            for id_, row in rows.items()
            if start in (source := row.key[2]).casefold()
            and missing_terms(self._terms_in(source, taught), taught.target, row.translation)
        ]

    def is_used(self, translation: str, terms: Terms) -> bool:
        return any(terms.target.contains_term(translation, target) for target in self.targets)

    def _terms_in(self, source: str, taught: Terms) -> list[Match]:
        terms = binding_terms(taught.glossary, source, taught.glossary.language)
        return [term for term in terms if term_key(term.source) == term_key(self.source)]


class Retranslator:
    """Translates as the run did. The engine is loaded when it is first needed."""

    def __init__(self, pair: LanguagePair, llm: LlmOptions | None = None) -> None:
        self._pair, self._llm = pair, llm
        self._loaded: tuple[RunOptions, Pipeline] | None = None
        self._lock = threading.Lock()

    def translate(
        self,
        rows: Sequence[ReviewRow],
        approved: Iterable[ReviewRow],
        details: Details,
        taught: Terms,
        options: RunOptions,
    ) -> list[tuple[Proposal, str]]:
        """For each row its new translation, and what made it."""
        sources = {text_key(row.key[2]) for row in rows}
        same = [Pair(x.key[2], x.translation) for x in approved if text_key(x.key[2]) in sources]
        with self._lock:
            loaded = self._pipeline(options)
            pipeline = loaded.with_glossary(taught.glossary)
            found = pipeline.translate([_request(row, details.of(row).path) for row in rows], same)
        return [
            (p, (p.translator or pipeline.name) if p.origin == "model" else p.origin) for p in found
        ]

    def _pipeline(self, options: RunOptions) -> "Pipeline":
        from ontotrans.assembly import assemble  # slow to import

        if self._loaded is None or self._loaded[0] != options:
            # A preview cannot wait for training.
            quick = replace(options, adapt=False)
            self._loaded = (
                options,
                assemble(self._pair.source, self._pair.target, quick, llm=self._llm)[0],
            )
        return self._loaded[1]


def _request(row: ReviewRow, path: tuple[str, ...]) -> Request:
    return Request(row["source_value"], Context(path[-1:], path[::-1]))
