"""`ontotrans build-lexicon`."""

import argparse
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontotrans.cli.options import (
    add_further_inputs,
    add_language_options,
    add_reading_options,
    reading_from,
)
from ontotrans.cli.reporting import announcer, print_json, print_summary, progress_bars
from ontotrans.errors import OntotransError
from ontotrans.files.reading import STANDARD_STREAM

if TYPE_CHECKING:
    from lexicon_builder.sources import Source
    from lexicon_builder.sources.wikipedia import Api, Download, Dumps
    from ontotrans.project.lexicon import LexiconSummary

NAME = "build-lexicon"
HELP = "build a domain lexicon from Wikipedia, Wikidata and dictionaries"

_THREE_WAYS = (
    "name a source: --dump FILE... (or --index FILE) reads dumps that you have, --download fetches "
    "them (about 30 GB for English), --api asks Wikipedia, which sends it your labels; "
    "--dictionary FILE and --wikidata work with any of them, or alone"
)
_WAYS = ("dump", "download", "api", "index")
# Each of these options, and the sources that it makes sense with.
_SERVES = {
    "langlinks": ("dump",),
    "index": ("dump", "download", "index"),
    "jobs": ("dump", "download"),
    "download_to": ("download",),
    "mirror": ("download",),
    "api_budget": ("api",),
    "category": _WAYS,
    "graph": _WAYS,
}
_DEFAULT_BUDGET = 5000
_WORDS_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ontology", nargs="?", type=Path, metavar="ONTOLOGY", help="its labels give the domain")
    add_further_inputs(parser, "ONTOLOGY")
    add("-o", "--output", type=Path, required=True, metavar="LEXICON.tsv", help="or - for stdout")
    add("--report", type=Path, metavar="FILE.html", help="show what was kept, and why")
    add("--graph", type=Path, metavar="FILE.graphml", help="export the category graph")
    add_language_options(parser)
    add_reading_options(parser)
    add("--json", action="store_true", help="print the summary as JSON")
    add("-q", "--quiet", action="store_true", help="no progress and no summary")

    add = parser.add_argument_group("dumps").add_argument
    files: dict[str, Any] = {"type": Path, "metavar": "FILE"}
    add("--dump", nargs="+", action="extend", help="XML dumps and SQL tables of one wiki", **files)
    add("--langlinks", help="the wiki's langlinks.sql.gz", **files)
    add("--index", help="an index to use; with dumps, where to keep theirs", **files)
    add("--download", action="store_true", help="fetch the newest dumps of the --from language")
    add("--download-to", type=Path, metavar="DIR", help="default: the cache folder")
    add("--mirror", metavar="URL", help="a dump server other than Wikimedia's")
    add("--jobs", type=_at_least(1), metavar="N", help="indexing processes; default: all cores")

    add = parser.add_argument_group("the live API").add_argument
    add("--api", nargs="?", const="", metavar="URL", help="send the labels to Wikipedia, or to URL")
    add(
        "--api-budget", type=_at_least(1), metavar="N", help=f"requests; default: {_DEFAULT_BUDGET}"
    )
    add("--contact", metavar="ADDRESS", help="your e-mail address or URL, which Wikimedia asks for")
    add("--no-cache", action="store_true", help="do not reuse or save replies")

    add = parser.add_argument_group("other sources").add_argument
    add(
        "--dictionary",
        action="append",
        default=[],
        help="wiktextract's JSONL or a term file, of any size; repeatable",
        **files,
    )
    add("--wikidata", nargs="?", const="", metavar="URL", help="ask Wikidata, or URL, for labels")

    add = parser.add_argument_group("the method").add_argument
    add(
        "--method", choices=["precise", "literal"], default="precise", help="literal is the paper's"
    )
    means: dict[str, Any] = {"type": _threshold, "default": "arithmetic", "metavar": "MEAN|N"}
    add("--threshold", help="step 2: arithmetic (default), geometric, or a count", **means)
    add("--link-threshold", help="the same for step 3, the linked articles", **means)
    add("--category", action="append", default=[], metavar="NAME", help="crawl from it; repeatable")
    add("--depth", type=_at_least(0), metavar="N", help="levels of subcategories; default: 2")
    add("--keep-names", action="store_true", help="also people, places and organisations")
    add(
        "--min-score", type=_score, default=0.0, metavar="X", help="leave out lower scores (0 to 1)"
    )


def run(options: argparse.Namespace) -> None:
    from lexicon_builder.mining.settings import Settings
    from ontotrans.languages.tags import normalise_tag, primary_subtag
    from ontotrans.project.lexicon import LexiconJob

    languages = normalise_tag(options.source), normalise_tag(options.target)
    if primary_subtag(languages[0]) == primary_subtag(languages[1]):
        raise OntotransError("--from and --to are the same language, which has one Wikipedia")
    sources = _sources(options, languages[0])
    if not options.ontology and not options.category:
        raise OntotransError("name an ONTOLOGY (before --dump or --api), a --category, or both")
    if options.dictionary and not options.ontology:
        raise OntotransError("--dictionary gives the terms of an ONTOLOGY's labels, so name one")
    settings = Settings(
        *languages,
        method=options.method,
        threshold=options.threshold,
        link_threshold=options.link_threshold,
        categories=tuple(options.category),
        depth=options.depth,
        keep_names=options.keep_names,
        min_score=options.min_score,
    )
    ontologies = [options.ontology, *options.more] if options.ontology else []
    inputs = [*ontologies, options.langlinks, options.index, *(options.dump or ())]
    job = LexiconJob(
        ontologies,
        reading_from(options),
        sources,
        settings,
        options.output,
        options.report,
        options.graph,
        [*filter(None, inputs), *options.dictionary],
        options.dictionary,
    )
    with progress_bars(options.quiet) as progress:
        summary = job.run(progress, announcer(options.quiet))
    if options.json:
        print_json(asdict(summary), stdout_is_taken=STANDARD_STREAM in summary.files)
    else:
        budget = options.api_budget or _DEFAULT_BUDGET
        print_summary(summary.notices, () if options.quiet else _lines(summary, budget))


def _sources(options: argparse.Namespace, language: str) -> list["Source"]:
    """All but the dictionaries, in the order in which they build on each other."""
    from lexicon_builder.errors import LexiconError
    from lexicon_builder.sources.wikidata import WIKIDATA_API, Wikidata
    from lexicon_builder.sources.wikipedia import Wikipedia
    from ontotrans.files.cache import cache_folder

    given = [
        way for way in ("dump", "download", "api") if getattr(options, way) not in (None, False)
    ]
    if len(given) > 1:
        raise OntotransError(f"give either --{given[0]} or --{given[1]}, not both")
    asks_wikidata = options.wikidata is not None
    other = "wikidata" if asks_wikidata else "dictionary" if options.dictionary else None
    if not (way := given[0] if given else "index" if options.index else other):
        raise OntotransError(_THREE_WAYS)
    for name, ways in _SERVES.items():
        is_served = way in ways or (name == "api_budget" and asks_wikidata)
        if getattr(options, name) and not is_served:
            raise OntotransError(f"--{name.replace('_', '-')} goes with --{ways[0]}, not --{way}")
    cache = cache_folder() / "wikipedia"
    sources: list[Source] = []
    if way in _WAYS:
        sources.append(Wikipedia(_way(way, options, language, cache), is_alone=not other))
    if asks_wikidata:
        url, budget = options.wikidata or WIKIDATA_API, options.api_budget or _DEFAULT_BUDGET
        try:
            sources.append(
                Wikidata(url, budget, options.contact, None if options.no_cache else cache)
            )
        except LexiconError as error:
            raise OntotransError(f"--wikidata: {error}; name the ONTOLOGY before it") from error
    return sources


def _way(
    way: str, options: argparse.Namespace, language: str, cache: Path
) -> "Api | Download | Dumps":
    from lexicon_builder.sources import wikipedia

    if way == "api":
        return wikipedia.Api(
            options.api or wikipedia.wikipedia_api(language),
            options.api_budget or _DEFAULT_BUDGET,
            options.contact,
            None if options.no_cache else cache,
        )
    if way == "download":
        return wikipedia.Download(
            language,
            options.download_to,
            options.index,
            cache,
            options.mirror,
            options.contact,
            options.jobs,
        )
    files = filter(None, [*(options.dump or ()), options.langlinks])
    return wikipedia.Dumps(tuple(files), options.index, cache, options.jobs)


def _at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, got {text!r}")
        return int(text)

    return parse


def _threshold(text: str) -> str | float:
    if text in ("arithmetic", "geometric"):
        return text
    return _number(text, math.inf, "arithmetic, geometric or a number from 0")


def _score(text: str) -> float:
    return _number(text, 1, "a number from 0 to 1")


def _number(text: str, most: float, expected: str) -> float:
    try:
        if 0 <= float(text) <= most:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected {expected}, got {text!r}")


def _lines(summary: "LexiconSummary", budget: int) -> Iterator[str]:
    origins = [f"{summary.categories} categories", *summary.sources[1:]]
    listed = ", ".join(origins if summary.categories else summary.sources)
    yield f"{summary.entries} entries from {listed}"
    if summary.labels and not summary.categories:
        yield f"{summary.labels_touched} of {summary.labels} distinct labels hold one of its terms"
    elif summary.labels:
        yield (
            f"{summary.labels} distinct labels match {summary.matched_articles} articles; "
            f"{summary.labels_touched} of them hold a term of the lexicon"
        )
    if words := [f"{word} ({count})" for word, count in summary.uncovered.items()]:
        yield (
            f"No source covers {', '.join(words[:_WORDS_SHOWN])}; "
            f"--report has {len(words)} such words as a glossary to fill in"
        )
    if summary.requests is not None:
        yield f"{summary.requests} of {budget} requests used, {summary.cached_replies} from cache"
    if summary.index:
        yield f"Index: {summary.index}"
    yield from (f"Wrote {file}" for file in summary.files if file != STANDARD_STREAM)
