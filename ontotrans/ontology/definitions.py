"""Choose the one definition that explains a concept to an engine."""

from collections.abc import Iterable

from ontotrans.files.limits import MAX_LABEL_LENGTH
from ontotrans.languages.tags import primary_subtag, tag_matches


def choose_definitions(
    found: Iterable[tuple[str, str, str]], source_language: str
) -> dict[str, str]:
    """Of (subject, text, language), the first in the source language, else the first untagged."""
    source = primary_subtag(source_language)
    tagged: dict[str, str] = {}
    untagged: dict[str, str] = {}
    for subject, text, language in found:
        if text.strip() and (not language or tag_matches(language, source)):
            (tagged if language else untagged).setdefault(subject, _tidy(text))
    return untagged | tagged


def _tidy(text: str) -> str:
    """A definition that is not translated is no reason to refuse a file, so a long one is cut."""
    return " ".join(text[:MAX_LABEL_LENGTH].split())
