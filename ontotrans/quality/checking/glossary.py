"""Glossary terms that a translation does not use."""

from collections.abc import Iterator

from ontotrans.languages.language import Language
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.protection import VERBATIM
from ontotrans.translation.segments import identifier_words


def unused_terms(
    glossary: TermIndex, source_language: Language, language: Language, source: str, target: str
) -> Iterator[str]:
    # Once is enough: "Steuer- und Pensionsrückstellungen" says "provisions" twice.
    matches = glossary.find(VERBATIM.sub("…", identifier_words(source, source_language)))
    for term, translations in dict.fromkeys((m.source, m.targets) for m in matches):
        if not any(language.contains_term(target, text) for text in translations):
            yield f'the glossary has "{" or ".join(translations)}" for "{term}"'
