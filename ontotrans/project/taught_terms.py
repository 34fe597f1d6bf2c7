"""The glossary of a run, together with the terms that reviewers have added."""

from collections.abc import Sequence
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.review.details import own_glossary_path
from ontotrans.terms.loading import load_pairs
from ontotrans.terms.matching import TermIndex


def term_key(source: str) -> str:
    return " ".join(source.casefold().replace("-", " ").split())


def overridden(glossary: TermIndex, pairs: Sequence[tuple[str, str]], language: str) -> TermIndex:
    """The glossary in which `pairs` stand instead of its own entries for their sources."""
    new = {term_key(source) for source, _ in pairs}
    old = [pair for pair in glossary.pairs() if term_key(pair[0]) not in new]
    return TermIndex.of_pairs([*pairs, *old], language_for(language))


def with_taught_terms(glossary: TermIndex, review: Path, source: str, target: str) -> TermIndex:
    path = own_glossary_path(review, target)
    if not path.is_file():
        return glossary
    return overridden(glossary, load_pairs([path], source, target), source)
