"""Crawl down from kept categories, level by level."""

from collections.abc import Sequence

from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.domain import Domain, Verdict
from lexicon_builder.mining.precise import PreciseMethod
from lexicon_builder.wiki.pages import Page


def descend(
    roots: Sequence[str],
    depth: int,
    articles: Articles,
    domain: Domain,
    precise: PreciseMethod | None,
) -> None:
    """Without the precise method, every subcategory is taken."""
    level, seen = sorted(roots), set(roots)
    for _ in range(depth):
        verdicts = []
        for parent in level:
            for child in articles.members(parent).subcategories:
                if child not in seen:
                    seen.add(child)
                    rejection, fit = (
                        precise.judge(child, is_subcategory=True) if precise else (None, None)
                    )
                    verdicts.append(Verdict(child, "subcategory", 0, rejection, fit, parent))
        # Only now, so that the order of the siblings does not matter.
        for verdict in verdicts:
            domain.add(verdict)
        level = sorted(verdict.category for verdict in verdicts if not verdict.rejection)
        if precise:
            precise.note_kept(level)


def first_articles(category: str, depth: int, articles: Articles) -> list[Page]:
    """The category's articles. If it only holds subcategories, those of the next level with any."""
    level = {category}
    for _ in range(depth + 1):
        if pages := articles.in_categories(level):
            return pages
        level = {child for name in sorted(level) for child in articles.members(name).subcategories}
    return []
