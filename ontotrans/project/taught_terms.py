"""The glossary of a run, together with the terms that reviewers have added."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.review.details import own_glossary_path
from ontotrans.terms.entries import Entry
from ontotrans.terms.loading import load_terms
from ontotrans.terms.matching import TermIndex


def term_key(source: str) -> str:
    return " ".join(source.casefold().replace("-", " ").split())


def overridden(glossary: TermIndex, pairs: Sequence[tuple[str, str]], language: str) -> TermIndex:
    """The glossary in which `pairs` stand instead of its own entries for their sources."""
    return _with_entries(glossary, TermIndex.of_pairs(pairs, language_for(language)).entries)


def _with_entries(glossary: TermIndex, new: Sequence[Entry]) -> TermIndex:
    """What is forbidden stays so, and a case-sensitive term stays case-sensitive."""
    entries: list[Entry] = []
    replaced: set[Entry] = set()
    for entry in new:
        old = glossary.entries_for(entry.source) if entry.targets else []
        replaced.update(old)
        is_case_sensitive = any(its.is_case_sensitive for its in [entry, *old])
        entries.append(replace(entry, is_case_sensitive=is_case_sensitive))
    entries += [replace(old, targets=()) if old in replaced else old for old in glossary.entries]
    return TermIndex(entries, glossary.language)


def with_taught_terms(glossary: TermIndex, review: Path, source: str, target: str) -> TermIndex:
    path = own_glossary_path(review, target)
    if not path.is_file():
        return glossary
    return _with_entries(glossary, load_terms([path], source, target)[0].entries)
