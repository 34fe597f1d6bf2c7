"""Compare the paper's method and the default on the constructed wiki.

python -m evaluation.lexicon quality [--show]

Whether an article is in the domain was model-labelled. `judgements.txt` holds those labels
under a hash of the title, so that the repository holds no part of the wiki. `--show` prints them.
"""

import argparse
import contextlib
import hashlib
import re
import sqlite3
import tarfile
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from evaluation.sets import DATA
from lexicon_builder.mining.articles import Articles
from lexicon_builder.mining.lexicon import Lexicon, build_lexicon
from lexicon_builder.mining.names import is_name
from lexicon_builder.mining.settings import Settings
from lexicon_builder.progress import ignore
from lexicon_builder.sources.wikipedia import Dumps
from lexicon_builder.wiki.pages import Wiki
from ontotrans.files.cache import cache_folder
from ontotrans.ontology.document import Reading
from ontotrans.project.lexicon import label_coverage, source_labels, wording_for

LABELS = Path(__file__).with_name("judgements.txt")
# A larger lexicon is judged on a sample: the entries whose articles have the lowest hashes.
SAMPLE = 200
FINANCE_CATEGORY = re.compile(r"accounting|accountan|financ", re.IGNORECASE)
DEFAULT = Settings(wording=wording_for("en"))
SYSTEMS = {
    "literal": replace(DEFAULT, method="literal"),
    "literal, geometric means": replace(
        DEFAULT, method="literal", threshold="geometric", link_threshold="geometric"
    ),
    "**default**": DEFAULT,
    "default, geometric means": replace(DEFAULT, threshold="geometric", link_threshold="geometric"),
    "default, `--min-score 0.5`": replace(DEFAULT, min_score=0.5),
}


class WithoutLinks:
    """Only finance articles have links in this wiki, which flatters a method that follows them."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    def __getattr__(self, name: str) -> object:
        return getattr(self._wiki, name)

    def links(self, titles: Collection[str]) -> dict[str, tuple[str, ...]]:
        return {}


def key(title: str) -> str:
    return hashlib.sha256(title.encode()).hexdigest()[:8]


def ontologies() -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(DATA / "ontologies/xbrl/uk-gaap-2009.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        uk_gaap = source_labels([Path(folder) / "uk-gaap-2009"], Reading())
    xebr = source_labels([DATA / "ontologies/monnet/xEBRv7.0.owl"], Reading())
    return {"UK GAAP": uk_gaap, "xEBR": xebr}


def finance_articles(wiki: Wiki, index: Path) -> tuple[set[str], set[str]]:
    """Those with a German title in a category on finance, and of those the terms."""
    with contextlib.closing(sqlite3.connect(index)) as database:
        names = [name for (name,) in database.execute("SELECT name FROM category")]
    articles = Articles(wiki)
    pages = articles.in_categories(filter(FINANCE_CATEGORY.search, names))
    translated = wiki.translations([page.title for page in pages], "de").keys()
    terms = {page.title for page in pages if not is_name(page, articles.conventions)}
    return set(translated), terms & translated


def lexicons(wiki: Wiki) -> Iterator[tuple[str, str, list[str], Lexicon]]:
    for ontology, labels in ontologies().items():
        for system, settings in SYSTEMS.items():
            yield ontology, system, labels, build_lexicon(labels, wiki, settings)
        unlinked: Wiki = WithoutLinks(wiki)  # type: ignore[assignment]
        yield ontology, "default, links removed", labels, build_lexicon(labels, unlinked, DEFAULT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each judged article's label")
    show = parser.parse_args().show
    marks = {word[1:]: word[0] == "+" for word in LABELS.read_text().split()}
    judged: set[str] = set()
    files = tuple((DATA / "wikipedia/constructed").iterdir())
    with Dumps(files, None, cache_folder() / "wikipedia").open(ignore, ignore) as opened:
        assert opened.index
        references = finance_articles(opened.wiki, opened.index)
        recalls = f"recall of {len(references[0])} | recall of {len(references[1])} terms"
        print(
            f"| ontology | method | categories | entries | precision | {recalls} | labels touched |"
        )
        print("| --- | --- |" + " ---: |" * 6)
        for ontology, system, labels, lexicon in lexicons(opened.wiki):
            found = [entry.article for entry in lexicon.entries]
            sample = sorted(found, key=key)[:SAMPLE]
            judged.update(sample)
            shares = [
                sum(marks.get(key(title), False) for title in sample) / len(sample),
                *(len(reference & set(found)) / len(reference) for reference in references),
                label_coverage(labels, lexicon.entries, lexicon.settings).touched / len(labels),
            ]
            cells = [
                f"{len(lexicon.domain.kept):,}",
                f"{len(found):,}",
                *map("{:.0%}".format, shares),
            ]
            print(f"| {ontology} | {system} | {' | '.join(cells)} |", flush=True)
    if unlabelled := sorted(title for title in judged if key(title) not in marks):
        print(f"\nCounted as outside the domain, for lack of a label: {'; '.join(unlabelled)}")
    if show:
        print(*(f"{'+' if marks.get(key(t)) else '-'} {t}" for t in sorted(judged)), sep="\n")
