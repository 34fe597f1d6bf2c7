"""Build a lexicon for an ontology, and write it with its report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexicon_builder.errors import DiscardedError, LexiconError
from lexicon_builder.mining.lexicon import Lexicon, build_lexicon
from lexicon_builder.mining.settings import Settings
from lexicon_builder.mining.wording import Wording
from lexicon_builder.progress import Announce
from lexicon_builder.reporting.graphml import graphml
from lexicon_builder.reporting.html_report import Coverage, html_report
from lexicon_builder.sources import OpenWiki, Source
from ontotrans.errors import OntotransError, OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reports import check_replaces_no_data
from ontotrans.files.tables.quoting import tsv_for_spreadsheets
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.languages import language_for
from ontotrans.ontology.document import Reading
from ontotrans.progress import Progress
from ontotrans.project.inputs import read_inputs
from ontotrans.project.plan import Scope, make_plan
from ontotrans.review.babelon import ReviewFile
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.segments import split_label

_COMMONEST_TERMS = 15
# One more than can be found damaged in turn: a download, the files, an unfinished index, an index.
_MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class LexiconSummary:
    entries: int
    categories: int
    matched_articles: int
    labels: int
    labels_touched: int
    index: Path | None
    requests: int | None
    cached_replies: int | None
    files: tuple[Path, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class LexiconJob:
    ontologies: Sequence[Path]
    reading: Reading
    source: Source
    settings: Settings
    output: Path
    report: Path | None = None
    graph: Path | None = None
    inputs: Sequence[Path] = ()  # no output may take their place

    def run(self, progress: Progress, announce: Announce) -> LexiconSummary:
        self._check_outputs()
        outputs = [path for path in (self.output, self.report, self.graph) if path]
        labels = source_labels(self.ontologies, self.reading, outputs) if self.ontologies else []
        settings = replace(self.settings, wording=wording_for(self.settings.source))
        lexicon, opened = self._mined(labels, settings, progress, announce)
        coverage = label_coverage(labels, lexicon) if labels else None
        files = {self.output: _term_file(lexicon)}
        if self.report:
            files[self.report] = html_report(lexicon, coverage).encode(errors="replace")
        if self.graph:
            files[self.graph] = graphml(lexicon.graph)
        write_files({path: compress_for(path, data) for path, data in files.items()})
        notices = []
        if lexicon.settings.keep_names and not self.settings.keep_names:
            notices.append("names of people and places are kept, since the domain consists of them")
        if labels and not lexicon.matched_articles:
            notices.append("no label matches a title, so all entries come from --category")
        return LexiconSummary(
            entries=len(lexicon.entries),
            categories=len(lexicon.domain.kept),
            matched_articles=lexicon.matched_articles,
            labels=len(labels),
            labels_touched=coverage.touched if coverage else 0,
            index=opened.index,
            requests=opened.client.requests if opened.client else None,
            cached_replies=opened.client.cached_replies if opened.client else None,
            files=tuple(files),
            notices=tuple(notices),
        )

    def _mined(
        self, labels: Sequence[str], settings: Settings, progress: Progress, announce: Announce
    ) -> tuple[Lexicon, OpenWiki]:
        attempts_left = _MOST_ATTEMPTS
        while True:
            attempts_left -= 1
            try:
                with self.source.open(progress, announce) as opened:
                    return build_lexicon(labels, opened.wiki, settings), opened
            except LexiconError as error:
                if not isinstance(error, DiscardedError) or not attempts_left:
                    raise OntotransError(str(error)) from error
                announce(str(error))

    def _check_outputs(self) -> None:
        if plain_name(self.output.name).suffix.lower() in (".csv", ".xlsx", ".tbx", ".tmx"):
            raise OutputError(f"{self.output}: a lexicon is TSV; name it FILE.tsv")
        outputs = [path for path in (self.output, self.report, self.graph) if path]
        for number, path in enumerate(outputs):
            others = [*outputs[:number], *self.inputs]
            if path in outputs[:number] or any(same_file(path, other) for other in others):
                raise OutputError(f"{path}: is another of this command's files; choose a new name")
            check_writable(path)
        for report, kind in ((self.report, "html"), (self.graph, "graphml")):
            if report:
                check_replaces_no_data(report, kind)


def wording_for(tag: str) -> Wording:
    language = language_for(tag)
    return Wording(language.function_words | language.determiners, language.base_forms)


def source_labels(
    paths: Sequence[Path], reading: Reading, own_files: Sequence[Path] = ()
) -> list[str]:
    """Distinct, and with identifiers split into words, as they are when they are translated."""
    inputs = read_inputs(paths, reading, own_files)
    plan = make_plan(inputs.name, inputs.ontology, reading, Scope(), ReviewFile())
    language = language_for(reading.source_language)
    texts = {label.text for slot in plan.slots for label in slot.sources if label.text.strip()}
    return sorted({"".join(part.text for part in split_label(text, language)) for text in texts})


def label_coverage(labels: Sequence[str], lexicon: Lexicon) -> Coverage:
    """Counted by the matcher that translating uses."""
    pairs = ((entry.source, entry.target) for entry in lexicon.entries)
    index = TermIndex.of_pairs(pairs, language_for(lexicon.settings.source))
    found = [sorted({match.source for match in index.find(label)}) for label in labels]
    return Coverage(
        labels=len(labels),
        touched=sum(map(bool, found)),
        whole=sum(index.whole(label) is not None for label in labels),
        commonest_terms=Counter(term for own in found for term in own).most_common(
            _COMMONEST_TERMS
        ),
    )


def _term_file(lexicon: Lexicon) -> bytes:
    languages = lexicon.settings.source, lexicon.settings.target
    rows = [(*languages, "score", "article", "categories", "origin")] + [
        (e.source, e.target, f"{e.score:.3f}", e.article, "|".join(e.categories), e.origin)
        for e in lexicon.entries
    ]
    return tsv_for_spreadsheets(rows)
