"""Step 4: turn the domain's articles into entries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.matching import is_in_language
from lexicon_builder.mining.settings import Settings
from lexicon_builder.mining.wording import words
from lexicon_builder.wiki.pages import Page
from lexicon_builder.wiki.site import is_plain_text, without_qualifier

Origin = Literal["title", "redirect", "disambiguation", "wikidata", "alias", "dictionary"]

# Redirects also come from misspellings and from narrower subjects.
SYNONYM_SHARE = 0.75
# Where a wiki files an article that its title's prefix keeps out of the main namespace.
_NO_ARTICLES = ("Category:", "Kategorie:", "Catégorie:", "Portal:", "Portail:", "Wikipedia:")


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    target: str
    score: float  # from 0 to 1
    article: str
    categories: tuple[str, ...]  # the kept ones that hold the article
    origin: Origin
    evidence: str = ""  # what a source other than Wikipedia says about it


@dataclass(frozen=True, slots=True)
class Find:
    page: Page
    score: float
    categories: tuple[str, ...]


def make_entries(
    finds: Sequence[Find], senses: Mapping[str, str], articles: Articles, settings: Settings
) -> list[Entry]:
    """Best first. `senses` leads from a disambiguation page to the article that it stands for."""
    titles = [find.page.title for find in finds]
    targets = _names(titles, settings.target, articles)
    sources = _names(list(targets), settings.source, articles)
    synonyms: dict[str, list[tuple[str, Origin]]] = {title: [] for title in sources}
    if settings.method == "precise" and is_in_language(articles.wiki.site, settings.source):
        for word, title in senses.items():
            synonyms.get(title, []).append((word, "disambiguation"))
        for title, redirects in articles.synonyms(sources).items():
            synonyms[title] += [(redirect, "redirect") for redirect in redirects]
    entries = [
        entry
        for find in finds
        if (title := find.page.title) in sources
        for entry in _entries(find, sources[title], targets[title], synonyms[title], settings)
    ]
    best: dict[tuple[str, str], Entry] = {}
    for entry in sorted(entries, key=lambda e: (-e.score, e.source, e.target, e.article)):
        best.setdefault((entry.source.casefold(), entry.target.casefold()), entry)
    return list(best.values())


def _names(titles: list[str], language: str, articles: Articles) -> dict[str, str]:
    if articles.wiki.site.language and is_in_language(articles.wiki.site, language):
        return {title: title for title in titles}
    links = articles.wiki.translations(titles, language)
    # A link to a section names a broader article, and is no translation.
    return {
        title: name
        for title, name in links.items()
        if name and is_plain_text(name) and "#" not in name and not name.startswith(_NO_ARTICLES)
    }


def _entries(
    find: Find, source: str, target: str, synonyms: list[tuple[str, Origin]], settings: Settings
) -> Iterator[Entry]:
    def entry(term: str, score: float, origin: Origin) -> Entry:
        pair = without_qualifier(term), without_qualifier(target)
        return Entry(*pair, round(score, 3), find.page.title, find.categories, origin)

    def spelling(term: str) -> str:
        """Equal for terms that differ in case, hyphens or number, which match anyway."""
        own = without_qualifier(term).lower().replace("-", " ").split()
        return " ".join((settings.wording.base_forms(word) or (word,))[0] for word in own)

    yield entry(source, find.score, "title")
    seen = {spelling(source)}
    for term, origin in synonyms:
        has_content = any(map(settings.wording.is_content, words(without_qualifier(term))))
        if has_content and spelling(term) not in seen:
            seen.add(spelling(term))
            yield entry(term, find.score * SYNONYM_SHARE, origin)
