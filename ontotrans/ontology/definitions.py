"""Choose the one definition that explains a concept to an engine."""

from collections.abc import Iterable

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
            (tagged if language else untagged).setdefault(subject, " ".join(text.split()))
    return untagged | tagged
