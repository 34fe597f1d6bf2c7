"""The terms and label pairs of a pack."""

from collections.abc import Iterator
from functools import cache

from babel import Locale

from ontotrans.languages import language_for
from ontotrans.pack import Pack
from ontotrans.terms.loading import load_pairs
from ontotrans.terms.matching import TermIndex

# Codes that stand for no country, and one whose name is also a fabric.
_LEFT_OUT = {"001", "EZ", "QO", "UN", "XA", "XB", "ZZ", "JE", "XTS", "XXX"}


@cache
def built_in_lexicon(pack: Pack) -> TermIndex | None:
    if not pack.terms:
        return None
    terms = [*load_pairs(pack.terms, pack.source, pack.target), *countries_and_currencies(pack)]
    return TermIndex.of_pairs(terms, language_for(pack.source))


@cache
def built_in_pairs(pack: Pack) -> tuple[tuple[str, str], ...]:
    """The terms too."""
    written = load_pairs([*pack.terms, *pack.pairs], pack.source, pack.target)
    return (*written, *countries_and_currencies(pack))


def countries_and_currencies(pack: Pack) -> Iterator[tuple[str, str]]:
    """Most taxonomies have a list of them, and CLDR has their names."""
    if not pack.country_names:
        return
    source, target = Locale(pack.source), Locale(pack.target)
    for ours, theirs in (
        (source.territories, target.territories),
        (source.currencies, target.currencies),
    ):
        for code in sorted(set(ours) & set(theirs) - _LEFT_OUT):
            name = ours[code]
            if "(" not in name:  # as a currency of the past has, for its years
                names = dict.fromkeys((language_for(pack.source).spelled_out(name), name))
                yield from ((its, theirs[code]) for its in names)
