"""Ask a wiki about articles, each only once, with redirects followed."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from lexicon_builder.wiki.conventions import conventions_for
from lexicon_builder.wiki.pages import Members, Page, Wiki
from lexicon_builder.wiki.site import is_plain_text

LONGEST_REDIRECT_CHAIN = 5


class Articles:
    """Maintenance categories, and titles that are no plain text, appear in no answer."""

    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki
        self.conventions = conventions_for(wiki.site.language)
        self._pages: dict[str, Page | None] = {}
        self._links: dict[str, tuple[str, ...]] = {}
        self._members: dict[str, Members] = {}
        self._synonyms: dict[str, tuple[str, ...]] = {}

    def resolve(self, titles: Collection[str]) -> dict[str, Page]:
        """The page that each title leads to in the end. A loop of redirects leads to none."""
        resolved: dict[str, Page] = {}
        on_the_way = {title: title for title in titles}
        for _ in range(LONGEST_REDIRECT_CHAIN + 1):
            self._fetch(set(on_the_way.values()))
            reached = {t: page for t, step in on_the_way.items() if (page := self._pages[step])}
            resolved |= {t: page for t, page in reached.items() if page.redirect is None}
            on_the_way = {t: page.redirect for t, page in reached.items() if page.redirect}
        return resolved

    def articles(self, titles: Collection[str]) -> list[Page]:
        """Each once, sorted, and without disambiguation pages."""
        pages = {page.title: page for page in self.resolve(titles).values()}
        return [pages[title] for title in sorted(pages) if not pages[title].is_disambiguation]

    def links(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        if new := set(titles) - self._links.keys():
            self._links |= dict.fromkeys(new, ()) | self.wiki.links(new)
        return {title: self._links[title] for title in titles}

    def members(self, category: str) -> Members:
        return self.members_up_to(None, category) or Members()

    def members_up_to(self, most: int | None, category: str) -> Members | None:
        if category not in self._members and (found := self.wiki.members(category, most)):
            self._members[category] = Members(found.articles, self._topical(found.subcategories))
        return self._members.get(category)

    def synonyms(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        """The redirects that lead to each article as a whole, through chains too."""
        reached = {title: title for title in titles if title not in self._synonyms}
        self._synonyms |= dict.fromkeys(reached, ())
        for _ in range(LONGEST_REDIRECT_CHAIN):
            if reached:
                found = self.wiki.redirects_to(reached)
                reached = {
                    source: reached[target]
                    for target, own in found.items()
                    for source in filter(is_plain_text, own)
                }
                for source, title in sorted(reached.items()):
                    self._synonyms[title] += (source,)
        return {title: self._synonyms[title] for title in titles}

    def in_categories(self, categories: Iterable[str]) -> list[Page]:
        return self.articles(
            {t for name in sorted(categories) for t in self.members(name).articles}
        )

    def _fetch(self, titles: set[str]) -> None:
        if new := titles - self._pages.keys():
            self._pages |= dict.fromkeys(new)
            for title, page in self.wiki.pages(set(filter(is_plain_text, new))).items():
                is_disambiguation = (
                    page.is_disambiguation
                    or title.endswith(" (disambiguation)")
                    or any(map(self.conventions.is_disambiguation, page.categories))
                )
                self._pages[title] = replace(
                    page,
                    categories=self._topical(page.categories),
                    is_disambiguation=is_disambiguation,
                )

    def _topical(self, categories: Iterable[str]) -> tuple[str, ...]:
        names = filter(is_plain_text, categories)
        return tuple(name for name in names if not self.conventions.is_maintenance(name))
