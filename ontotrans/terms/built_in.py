"""The terms and label pairs of a pack."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path

from babel import Locale

from ontotrans.errors import InputError
from ontotrans.languages import language_for
from ontotrans.pack import Pack
from ontotrans.terms.matching import TermIndex, uncovered_words

# Codes that stand for no country, and one whose name is also a fabric.
_LEFT_OUT = {"001", "EZ", "QO", "UN", "XA", "XB", "ZZ", "JE", "XTS", "XXX"}
_LEFT_OUT |= {"XAG", "XAU", "XPD", "XPT"}  # "Gold" as a currency is an ounce of it
# The built-in terms cover 66 to 89% of the words of the finance sets, and 15 to 38% of those of
# product and library terms.
_LEAST_COVERED = 0.5
_FEWEST_LABELS, _LABELS_TO_JUDGE_BY = 30, 500


@cache
def built_in_lexicon(pack: Pack) -> TermIndex | None:
    if not pack.terms:
        return None
    terms = [*_read(pack.terms, pack), *countries_and_currencies(pack)]
    return TermIndex.of_pairs(terms, language_for(pack.source))


@cache
def built_in_pairs(pack: Pack) -> tuple[tuple[str, str], ...]:
    """The terms too."""
    return (*_read([*pack.terms, *pack.pairs], pack), *countries_and_currencies(pack))


def is_in_domain(labels: Sequence[str], pack: Pack) -> bool:
    """Whether the labels are of the field that the pack's terms are for."""
    terms = built_in_lexicon(pack)
    return terms is not None and _covered_share(labels, terms) >= _LEAST_COVERED


def is_far_from_domain(labels: Sequence[str], terms: TermIndex | None, lexicon: TermIndex) -> bool:
    """Whether there are enough labels to tell, and the user has no lexicon for them yet."""
    if terms is None or lexicon.entries or len(labels) < _FEWEST_LABELS:
        return False
    # German hides most of its terms in compounds.
    return (
        not terms.language.has_closed_compounds and _covered_share(labels, terms) < _LEAST_COVERED
    )


def _covered_share(labels: Sequence[str], terms: TermIndex) -> float:
    sample = sorted(set(labels))
    sample = sample[:: 1 + len(sample) // _LABELS_TO_JUDGE_BY]
    every = sum(len(uncovered_words(text, (), terms.language)) for text in sample)
    left = sum(len(uncovered_words(text, terms.find(text), terms.language)) for text in sample)
    return 1 - left / every if every else 1.0


def _read(paths: Iterable[Path], pack: Pack) -> Iterator[tuple[str, str]]:
    """A pack's tables are plain TSV under a header of language codes. Every run reads them all."""
    for path in paths:
        header, *rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
        if sorted(header) != sorted([pack.source, pack.target]):
            raise InputError(path, f"the header must be {pack.source}, a tab, {pack.target}", 1)
        ours = header.index(pack.source)
        for line, row in enumerate(rows, 2):
            if len(row) != 2 or not all(row):
                raise InputError(path, "expected two texts with a tab between them", line)
            yield from product(row[ours].split("|"), row[1 - ours].split("|"))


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
