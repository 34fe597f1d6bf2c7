"""The whole method, from labels and named categories to a lexicon."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexicon_builder.errors import LexiconError, NoLinksError
from lexicon_builder.mining import literal
from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.descent import descend, first_articles
from lexicon_builder.mining.domain import Domain, Verdict
from lexicon_builder.mining.entries import Entry, Find, make_entries
from lexicon_builder.mining.graph import CategoryGraph, category_graph
from lexicon_builder.mining.matching import Match, match_literally, match_terms
from lexicon_builder.mining.names import is_name
from lexicon_builder.mining.precise import PreciseMethod
from lexicon_builder.mining.senses import choose_senses
from lexicon_builder.mining.settings import Settings
from lexicon_builder.wiki.pages import Page, Wiki
from lexicon_builder.wiki.site import Site

DEFAULT_DEPTH = 2
# When this share of what the user points at is names, they are the subject.
_MOSTLY = 0.8


@dataclass(frozen=True)
class Lexicon:
    entries: tuple[Entry, ...]
    matched_articles: int
    domain: Domain
    graph: CategoryGraph
    site: Site
    settings: Settings  # as they were applied
    finds: tuple[Find, ...] = ()  # the domain's articles, with an interlanguage link or without


def build_lexicon(
    labels: Sequence[str], wiki: Wiki, settings: Settings, may_be_empty: bool = False
) -> Lexicon:
    articles, domain = Articles(wiki), Domain()
    depth = DEFAULT_DEPTH if settings.depth is None else settings.depth
    named = _named_categories(settings.categories, depth, articles)
    named_pages = [page for pages in named.values() for page in pages]
    for name in named:
        domain.add(Verdict(name, "named"))
    matches = _match(sorted(set(labels)), articles, settings)
    if not (matches or settings.categories or may_be_empty):
        raise LexiconError(
            f"none of the {len(labels)} labels, nor any part of one, is a title in "
            f"{_wiki_name(articles)}; check --from, use a whole dump, or name a --category"
        )
    senses: dict[str, Match] = {}
    if settings.method == "literal":
        literal.find_categories(matches, articles, settings, domain)
        # The paper takes no subcategories, so there they come only when asked for.
        descend(
            [*(named if settings.depth is None else domain.kept)], depth, articles, domain, None
        )
        finds = _counted_finds(articles, domain)
    else:
        if _is_about_names(matches, named_pages, articles):
            settings = replace(settings, keep_names=True)
        precise = PreciseMethod(articles, settings, domain)
        precise.closeness.add_core(list(filter(precise.is_term, named_pages)))
        precise.find_categories(matches)
        descend(list(domain.kept), depth, articles, domain, precise)
        senses = choose_senses(matches, domain.kept, articles, settings.wording)
        finds = _scored_finds(articles, domain, precise)
    titles = {word: match.page.title for word, match in senses.items()}
    try:
        entries = make_entries(finds, titles, articles, settings)
    except NoLinksError:
        if not may_be_empty:
            raise
        entries = []
    if not may_be_empty:
        _check_result(entries, finds, matches, settings)
    return Lexicon(
        tuple(entry for entry in entries if entry.score >= settings.min_score),
        len(matches),
        domain,
        category_graph(domain, finds, articles),
        wiki.site,
        settings,
        tuple(finds),
    )


def _named_categories(
    names: Sequence[str], depth: int, articles: Articles
) -> dict[str, list[Page]]:
    named = {}
    for written in names:
        name = articles.wiki.site.category(written)
        if not name or not (pages := first_articles(name, depth, articles)):
            raise LexiconError(
                f"--category {written!r}: {_wiki_name(articles)} has no articles in it down to "
                f"depth {depth}; check its spelling, capitals included, and that it is not hidden"
            )
        named[name] = pages
    return named


def _match(labels: Sequence[str], articles: Articles, settings: Settings) -> list[Match]:
    if settings.method == "literal":
        return match_literally(labels, settings.source, articles)
    return match_terms(labels, settings.source, settings.wording, articles)


def _is_about_names(
    matches: Sequence[Match], named_pages: Sequence[Page], articles: Articles
) -> bool:
    def mostly(part: int, whole: int) -> bool:
        return whole > 0 and part >= _MOSTLY * whole

    names = [match for match in matches if is_name(match.page, articles.conventions)]
    return mostly(
        len({label for match in names for label in match.labels}),
        len({label for match in matches for label in match.labels}),
    ) or mostly(sum(is_name(page, articles.conventions) for page in named_pages), len(named_pages))


def _counted_finds(articles: Articles, domain: Domain) -> list[Find]:
    """The paper has no scores. Here one grows with the count of the article's best category."""
    top: dict[str, float] = {}
    for verdict in domain.kept.values():
        top[verdict.step] = max(top.get(verdict.step, 0), verdict.count)

    def score(name: str) -> float:
        verdict = domain.kept[name]
        if verdict.parent:
            return score(verdict.parent)
        return math.log1p(verdict.count) / math.log1p(top[verdict.step]) if verdict.count else 1.0

    finds = []
    for page in articles.in_categories(domain.kept):
        if kept := tuple(name for name in page.categories if name in domain.kept):
            finds.append(Find(page, max(map(score, kept)), kept))
    return finds


def _scored_finds(articles: Articles, domain: Domain, precise: PreciseMethod) -> list[Find]:
    """The score is the mean of the article's closeness and its best category's fit."""
    found = {*articles.in_categories(domain.kept), *(match.page for match in precise.core)}
    pages = sorted(filter(precise.is_term, found), key=lambda page: page.title)
    closeness = precise.closeness.of(pages)
    finds = []
    for page in pages:
        kept = tuple(name for name in page.categories if name in domain.kept)
        fits = [1.0 if (fit := domain.kept[name].fit) is None else fit for name in kept]
        finds.append(Find(page, (closeness[page.title] + max(fits, default=0.0)) / 2, kept))
    return finds


def _check_result(
    entries: Sequence[Entry], finds: Sequence[Find], matches: Sequence[Match], settings: Settings
) -> None:
    if not finds:
        raise LexiconError(
            f"the labels match {len(matches)} article(s), but no category of theirs was kept; "
            "lower --threshold, add --keep-names, or name a --category"
        )
    if not entries:
        raise LexiconError(
            f"none of the domain's {len(finds)} article(s) has an interlanguage link to "
            f"'{settings.target}'; check --to, and that --langlinks is of the dump's wiki"
        )
    if entries[0].score < settings.min_score:
        raise LexiconError(
            f"no entry reaches --min-score {settings.min_score}: the best has {entries[0].score}"
        )


def _wiki_name(articles: Articles) -> str:
    return articles.wiki.site.name or "the wiki"
