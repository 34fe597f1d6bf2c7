"""A few labels whose translation is known, on which a language model meets our own sources."""

from collections.abc import Sequence
from statistics import fmean

from babel import Locale, UnknownLocaleError

from ontotrans.languages.tags import primary_subtag
from ontotrans.pack import pack_for
from ontotrans.terms.loading import load_terms
from ontotrans.translation.words import likeness

# A source with the translations that are right.
Known = tuple[str, tuple[str, ...]]

# For a pair whose pack has no trial: names that CLDR has in most languages.
_TERRITORIES = ("AE", "CF", "GB", "NL", "ZA", "151")
_CURRENCIES = ("CHF", "NOK", "NZD", "ZAR")
# A good model words one label in three otherwise than we would, and must not fall for that.
_CLEARLY_WORSE = 0.2
_FEWEST_COMPARED = 4


def known_pairs(source: str, target: str) -> list[Known]:
    if path := pack_for(source, target).trial:
        return [(e.source, e.targets) for e in load_terms([path], source, target)[0].entries]
    try:
        ours, theirs = _names(source), _names(target)
    except UnknownLocaleError:
        return []
    return [(a, (b,)) for a, b in zip(ours, theirs, strict=True) if a and b and a != b]


def _names(tag: str) -> list[str | None]:
    locale = Locale(primary_subtag(tag))
    return [*map(locale.territories.get, _TERRITORIES), *map(locale.currencies.get, _CURRENCIES)]


def verdict(known: Sequence[Known], theirs: Sequence[str | None], ours: Sequence[str]) -> str:
    """Why the model is unfit, if it is. None stands for an answer that never came."""
    scores = [
        [max(likeness(text, target) for target in targets) for text in (their, our)]
        for (_, targets), their, our in zip(known, theirs, ours, strict=True)
        if their is not None
    ]
    if len(scores) < _FEWEST_COMPARED:
        return ""
    their_score, our_score = map(fmean, zip(*scores, strict=True))
    if their_score >= our_score - _CLEARLY_WORSE:
        return ""
    return (
        f"on {len(scores)} labels whose translation is known it scores {their_score:.0%}, and the "
        f"offline sources {our_score:.0%}"
    )
