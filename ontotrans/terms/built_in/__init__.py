"""Finance terms and label pairs that ship with ontotrans.

The files are model-labelled: a language model wrote them from its knowledge of HGB and IFRS usage.
"""

from functools import cache
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.languages.tags import primary_subtag
from ontotrans.terms.built_in.countries import countries_and_currencies
from ontotrans.terms.loading import load_pairs, load_terms
from ontotrans.terms.matching import TermIndex

TERMS = Path(__file__).with_name("model-labelled-terms.tsv")
LABELS = tuple(path for path in sorted(TERMS.parent.glob("*.tsv")) if path != TERMS)
_LANGUAGES = {"en", "de"}


@cache
def built_in_lexicon(source: str, target: str) -> TermIndex | None:
    if (primary_subtag(source), primary_subtag(target)) != ("en", "de"):
        return None
    terms = load_terms([TERMS], "en", "de")[0].pairs()
    return TermIndex.of_pairs([*terms, *countries_and_currencies()], language_for("en"))


def built_in_pairs(source: str, target: str) -> list[tuple[str, str]]:
    pair = primary_subtag(source), primary_subtag(target)
    if set(pair) != _LANGUAGES:
        return []
    return [(en, de) if pair[0] == "en" else (de, en) for en, de in _english_to_german()]


@cache
def _english_to_german() -> list[tuple[str, str]]:
    return [*load_pairs([TERMS, *LABELS], "en", "de"), *countries_and_currencies()]
