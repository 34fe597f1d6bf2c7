"""Steps 2 and 3, with the checks that keep them in the domain."""

from collections.abc import Mapping, Sequence

from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.closeness import Closeness
from lexicon_builder.mining.core import find_core
from lexicon_builder.mining.domain import BELOW_THRESHOLD, Domain, Step, Verdict
from lexicon_builder.mining.literal import count_categories, count_linked_categories
from lexicon_builder.mining.matching import Match
from lexicon_builder.mining.names import is_name
from lexicon_builder.mining.senses import choose_senses
from lexicon_builder.mining.settings import Settings, Threshold, threshold_value
from lexicon_builder.wiki.pages import Page

# Chosen on UK GAAP and xEBR, as evaluation/ reports.
LEAST_FIT = 0.3
# A subcategory has its parent to speak for it.
LEAST_SUBCATEGORY_FIT = 0.25
# No subject's category is left this large: Wikipedia splits them from some hundred articles on.
_MOST_MEMBERS = 2000
# These two bound the requests to the API.
_MOST_CANDIDATES = 300
_SAMPLE = 40


class PreciseMethod:
    def __init__(self, articles: Articles, settings: Settings, domain: Domain) -> None:
        self._articles, self._settings, self._domain = articles, settings, domain
        self.closeness = Closeness(articles, settings.wording, domain.kept)
        self.core: list[Match] = []

    def is_term(self, page: Page) -> bool:
        conventions = self._articles.conventions
        if page.is_disambiguation or conventions.is_list(page.title):
            return False
        return self._settings.keep_names or not is_name(page, conventions)

    def find_categories(self, matches: Sequence[Match]) -> None:
        self.core = find_core([m for m in matches if self.is_term(m.page)], self._articles)
        categories = {category for match in self.core for category in match.page.categories}
        senses = choose_senses(matches, categories, self._articles, self._settings.wording)
        self.core += [match for match in senses.values() if self.is_term(match.page)]
        self.closeness.add_core([match.page for match in self.core])
        counts = count_categories({match.page for match in self.core})
        kept = self._keep_fitting(counts, "labels", self._settings.threshold)
        members = filter(self.is_term, self._articles.in_categories(kept))
        pages = sorted({*members, *(m.page for m in self.core)}, key=lambda page: page.title)
        counts = count_linked_categories(pages, self._articles, self.is_term)
        self._keep_fitting(counts, "links", self._settings.link_threshold)

    def judge(
        self, category: str, *, is_subcategory: bool = False
    ) -> tuple[str | None, float | None]:
        """Why the category is rejected, if it is, and its fit, if that was measured."""
        conventions, keep_names = self._articles.conventions, self._settings.keep_names
        if conventions.is_generic(category):
            return "about words, not a subject", None
        if conventions.holds_names(category) and not keep_names:
            return "holds names", None
        if not (members := self._articles.members_up_to(_MOST_MEMBERS, category)):
            return "too large", None
        sample = self._articles.articles(_spread(members.articles))
        terms = list(filter(self.is_term, sample))
        if 2 * len(terms) < len(sample):
            return "holds names", None
        if not terms:
            return None, None  # it only holds subcategories, which are judged in their turn
        fit = self.closeness.fit(category, terms)
        if not is_subcategory:
            return None if fit >= LEAST_FIT else "outside the domain", fit
        # Articles without a link cannot show where they belong, so the parent's word stands.
        has_links = any(self._articles.links([page.title for page in terms]).values())
        return "drifts away" if has_links and fit < LEAST_SUBCATEGORY_FIT else None, fit

    def note_kept(self, categories: Sequence[str]) -> None:
        pages = self._articles.in_categories(categories)
        self.closeness.add_brought(list(filter(self.is_term, pages)))

    def _keep_fitting(
        self, counts: Mapping[str, int], step: Step, threshold: Threshold
    ) -> list[str]:
        limit = threshold_value(threshold, counts.values())
        # With few labels the counts are all alike, and none is above their mean.
        if isinstance(threshold, str) and limit >= max(counts.values(), default=0):
            limit = max(0, limit - 1)
        self._domain.thresholds[step] = limit
        verdicts = []
        for rank, (name, count) in enumerate(sorted(counts.items(), key=lambda c: (-c[1], c[0]))):
            if count <= limit:
                verdicts.append(Verdict(name, step, count, BELOW_THRESHOLD))
            elif name in self._domain.kept:
                verdicts.append(Verdict(name, step, count, None, self._domain.kept[name].fit))
            elif rank >= _MOST_CANDIDATES:
                verdicts.append(
                    Verdict(name, step, count, f"not among the {_MOST_CANDIDATES} first")
                )
            else:
                verdicts.append(Verdict(name, step, count, *self.judge(name)))
        for verdict in verdicts:
            self._domain.add(verdict)
        kept = [verdict.category for verdict in verdicts if not verdict.rejection]
        self.note_kept(kept)
        return kept


def _spread(titles: Sequence[str]) -> Sequence[str]:
    return titles[:: max(1, -(-len(titles) // _SAMPLE))]
