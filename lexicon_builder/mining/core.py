"""Find the matched articles that the ontology is really about.

"Year" and "Derivative" match many financial labels, but as articles they have nothing to do with
the other matches. The true ones link to each other and share categories.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.matching import Match
from lexicon_builder.mining.wording import words

# Support is passed on this often. More rounds would leave one topic of a mixed ontology.
_ROUNDS = 3
# Of the best-supported article's support. Chosen on UK GAAP and xEBR, as evaluation/ reports.
_LEAST_SUPPORT = 0.08
# A link in one direction is weak evidence: everything links to "Information".
_ONE_WAY_LINK = 0.25
# Several words seldom match by chance.
_PHRASE_WEIGHT = 2


def find_core(matches: Sequence[Match], articles: Articles) -> list[Match]:
    weights = {match.page.title: _weight(match) for match in matches}
    ties = _ties(matches, articles)
    standing = weights
    support = dict.fromkeys(weights, 0.0)
    for _ in range(_ROUNDS):
        support = _scaled({t: sum(standing[o] * x for o, x in ties[t].items()) for t in weights})
        standing = {title: weights[title] * support[title] for title in weights}
    # With no ties at all, as among a few labels, there is no ground to prefer any match.
    return [m for m in matches if support[m.page.title] >= _LEAST_SUPPORT] or list(matches)


def _weight(match: Match) -> float:
    has_phrase = any(len(words(ngram)) > 1 for ngram in match.ngrams)
    return math.sqrt(len(match.labels)) * (_PHRASE_WEIGHT if has_phrase else 1)


def _ties(matches: Sequence[Match], articles: Articles) -> dict[str, dict[str, float]]:
    titles = [match.page.title for match in matches]
    named = {alias: title for title, own in articles.synonyms(titles).items() for alias in own}
    named |= {title: title for title in titles}
    linked = {
        title: {named[link] for link in own if link in named} - {title}
        for title, own in articles.links(titles).items()
    }
    ties: dict[str, dict[str, float]] = {title: defaultdict(float) for title in titles}
    for title in titles:
        for other in sorted(linked[title]):
            tie = 1.0 if title in linked[other] else _ONE_WAY_LINK
            ties[title][other] = ties[other][title] = tie
    sharing = defaultdict(list)
    for match in matches:
        for category in match.page.categories:
            if not articles.conventions.is_generic(category):
                sharing[category].append(match.page.title)
    for own in sharing.values():
        for first, second in itertools.permutations(own, 2):
            ties[first][second] += 1 / (len(own) - 1)
    return ties


def _scaled(values: Mapping[str, float]) -> dict[str, float]:
    top = max(values.values(), default=0.0) or 1.0
    return {key: value / top for key, value in values.items()}
