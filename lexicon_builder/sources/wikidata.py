"""Wikidata's labels and aliases, for the articles that were mined or that the labels name."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexicon_builder import web
from lexicon_builder.api.client import ApiClient
from lexicon_builder.api.live_wiki import TITLES_PER_REQUEST
from lexicon_builder.errors import LexiconError
from lexicon_builder.mining.entries import SYNONYM_SHARE, Entry, Find, Origin
from lexicon_builder.mining.settings import Settings
from lexicon_builder.mining.wording import words
from lexicon_builder.progress import Announce, Progress
from lexicon_builder.sources import Findings
from lexicon_builder.wiki.languages import database_name, link_codes
from lexicon_builder.wiki.pages import Page
from lexicon_builder.wiki.site import is_plain_text, without_qualifier

WIKIDATA_API = "https://www.wikidata.org/w/api.php"
# Without Wikipedia's categories nothing shows that an article is of the domain.
_UNJUDGED_SCORE = 0.5
_MOST_TARGET_ALIASES = 2
_LONGEST_TITLE = 255  # bytes
_ANY_LANGUAGE = "mul"


@dataclass(frozen=True)
class Wikidata:
    url: str
    budget: int  # for the whole run
    contact: str | None = None
    cache_folder: Path | None = None

    def __post_init__(self) -> None:
        web.check_url(self.url)  # before Wikipedia is mined

    def added_to(
        self, found: Findings, labels: Sequence[str], progress: Progress, announce: Announce
    ) -> Findings:
        settings, mined = found.settings, found.mined
        finds = {f.page.title: f for f in (mined.finds if mined else _guesses(labels, settings))}
        site = database_name((mined and mined.site.language) or settings.source)
        budget = self.budget - (found.requests or 0)
        client = ApiClient(self.url, budget, self.contact, self.cache_folder, progress, announce)
        entries: list[Entry] = []
        with contextlib.closing(client):
            batches = -(-len(finds) // TITLES_PER_REQUEST)
            what = "the articles' titles" if mined else "the labels"
            client.introduce(f"Sending {what} to {self.url}, in {batches} requests", batches)
            try:
                for item in _items(client, site, sorted(finds), settings):
                    find = finds.get(item["sitelinks"][site]["title"])
                    if find and (mined or _is_term(item, settings)):
                        entries += _entries(item, find, not mined, settings)
            except (KeyError, TypeError, AttributeError, ValueError) as error:
                raise LexiconError(
                    f"{self.url}: a reply is not in the form of Wikibase "
                    f"({type(error).__name__}: {error})"
                ) from error
        found = found.with_requests(client.requests, client.cached_replies)
        return found.with_entries("Wikidata", entries)


def _guesses(labels: Sequence[str], settings: Settings) -> Iterator[Find]:
    """The titles that the labels and their n-grams would have."""
    wording = settings.wording
    for ngram in {ngram for label in labels for ngram in wording.term_ngrams(label)}:
        for text in wording.spellings(ngram):
            is_title = is_plain_text(text) and set(text).isdisjoint("|#<>[]{}")
            if is_title and len(text.encode()) <= _LONGEST_TITLE:
                yield Find(Page(text[0].upper() + text[1:]), _UNJUDGED_SCORE, ())


def _items(client: ApiClient, site: str, titles: list[str], settings: Settings) -> Iterator[Any]:
    languages = [*_codes(settings.source), *_codes(settings.target), "en", _ANY_LANGUAGE]
    parameters = {
        "action": "wbgetentities",
        "sites": site,
        "sitefilter": site,
        "props": "labels|aliases|descriptions|sitelinks",
        "languages": "|".join(dict.fromkeys(languages)),
    }
    for start in range(0, len(titles), TITLES_PER_REQUEST):
        batch = "|".join(titles[start : start + TITLES_PER_REQUEST])
        items = client.reply({**parameters, "titles": batch})["entities"].values()
        yield from (item for item in items if site in (item.get("sitelinks") or ()))


def _codes(tag: str) -> list[str]:
    """Wikidata has the language's own code where a Wikipedia has another: `nb`, and not `no`."""
    return link_codes(tag)[::-1]


def _texts(item: Any, part: str, codes: Sequence[str]) -> list[str]:
    """Those of the first language that has any. An empty part comes as a list."""
    by_language = item.get(part) or {}
    own: Any = next((by_language[code] for code in codes if by_language.get(code)), [])
    texts = (its["value"] for its in (own if isinstance(own, list) else [own]))
    return [text for text in texts if text.strip() and is_plain_text(text)]


def _is_term(item: Any, settings: Settings) -> bool:
    """Wikidata starts an English label with a capital only if it is a name."""
    if any(text.startswith("Wikimedia ") for text in _texts(item, "descriptions", ["en"])):
        return False  # a disambiguation page or a list
    labels = _texts(item, "labels", ["en", _ANY_LANGUAGE])
    return settings.keep_names or not any(label[0].isupper() for label in labels)


def _entries(item: Any, find: Find, is_guess: bool, settings: Settings) -> Iterator[Entry]:
    source, target = _codes(settings.source), _codes(settings.target)
    names = _texts(item, "labels", [*source, _ANY_LANGUAGE])
    labels = _texts(item, "labels", [*target, _ANY_LANGUAGE])
    if not labels:
        return
    about = _texts(item, "descriptions", [*source, "en"])
    evidence = ": ".join([item["id"], *about])
    best = Entry("", labels[0], 0, find.page.title, find.categories, "wikidata", evidence)

    def entry(term: str, translation: str, share: float, origin: Origin) -> Entry:
        score = round(find.score * share, 3)
        return replace(best, source=term, target=translation, score=score, origin=origin)

    for name in [*names, *([without_qualifier(find.page.title)] if is_guess else [])]:
        yield entry(name, labels[0], 1, "wikidata")
        for alias in _texts(item, "aliases", target)[:_MOST_TARGET_ALIASES]:
            yield entry(name, alias, SYNONYM_SHARE**2, "alias")
    for alias in _texts(item, "aliases", source):
        if any(map(settings.wording.is_content, words(alias))):
            yield entry(alias, labels[0], SYNONYM_SHARE, "alias")
