"""Build a lexicon for an ontology, and write it with its report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lexicon_builder.errors import LexiconError
from lexicon_builder.mining.entries import Entry
from lexicon_builder.mining.settings import Settings
from lexicon_builder.mining.wording import Wording
from lexicon_builder.progress import Announce
from lexicon_builder.reporting.graphml import graphml
from lexicon_builder.reporting.html_report import Coverage, Gap, html_report
from lexicon_builder.sources import Findings, Source, gather
from lexicon_builder.sources.dictionary import Dictionaries, Dictionary
from ontotrans.errors import OntotransError, OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reports import check_replaces_no_data
from ontotrans.files.tables.quoting import tsv_for_spreadsheets
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.languages import language_for
from ontotrans.ontology.document import Reading
from ontotrans.pack import pack_for
from ontotrans.progress import Progress
from ontotrans.project.dictionaries import check_dictionary, read_dictionary
from ontotrans.project.inputs import read_inputs
from ontotrans.project.plan import Scope, make_plan
from ontotrans.review.babelon import ReviewFile
from ontotrans.terms.built_in import built_in_lexicon, built_in_pairs, is_in_domain
from ontotrans.terms.matching import TermIndex, uncovered_words
from ontotrans.translation.knowledge.vocabulary import Vocabulary
from ontotrans.translation.segments import split_label

_COMMONEST_TERMS = 15
_MOST_GAPS = 200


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
    sources: tuple[str, ...]
    uncovered: dict[str, int]  # frequent words without a term, and in how many labels they are


@dataclass(frozen=True)
class LexiconJob:
    ontologies: Sequence[Path]
    reading: Reading
    sources: Sequence[Source]
    settings: Settings
    output: Path
    report: Path | None = None
    graph: Path | None = None
    inputs: Sequence[Path] = ()  # no output may take their place
    dictionaries: Sequence[Path] = ()

    def run(self, progress: Progress, announce: Announce) -> LexiconSummary:
        self._check_outputs()
        outputs = [path for path in (self.output, self.report, self.graph) if path]
        labels = source_labels(self.ontologies, self.reading, outputs) if self.ontologies else []
        settings = replace(self.settings, wording=wording_for(self.settings.source))
        try:
            found = gather(self._sources(labels), labels, settings, progress, announce)
        except LexiconError as error:
            raise OntotransError(str(error)) from error
        mined = found.mined
        coverage = label_coverage(labels, found.entries, settings) if labels else None
        gaps = coverage.gaps if coverage else ()
        files = {self.output: _term_file(found)}
        if self.report:
            rows = [(settings.source, settings.target, "labels", "example")]
            rows += [(gap.word, "", str(gap.labels), gap.example) for gap in gaps]
            page = html_report(found, coverage, tsv_for_spreadsheets(rows))
            files[self.report] = page.encode(errors="replace")
        if self.graph and mined:
            files[self.graph] = graphml(mined.graph)
        write_files({path: compress_for(path, data) for path, data in files.items()})
        return LexiconSummary(
            entries=len(found.entries),
            categories=len(mined.domain.kept) if mined else 0,
            matched_articles=mined.matched_articles if mined else 0,
            labels=len(labels),
            labels_touched=coverage.touched if coverage else 0,
            index=found.index,
            requests=found.requests,
            cached_replies=found.cached_replies,
            files=tuple(files),
            notices=found.notices,
            sources=found.sources,
            uncovered={gap.word: gap.labels for gap in gaps},
        )

    def _sources(self, labels: Sequence[str]) -> Sequence[Source]:
        if not self.dictionaries:
            return self.sources
        pair = self.settings.source, self.settings.target
        for path in self.dictionaries:
            check_dictionary(path)
        files = [Dictionary(p.name, partial(read_dictionary, p, *pair)) for p in self.dictionaries]
        # In the pack's own domain, a general dictionary's sense is worse than the pack's.
        pack = pack_for(*pair)
        pairs = built_in_pairs(pack) if is_in_domain(labels, pack) else ()
        known = Vocabulary(pairs, (), language_for(pair[0]))

        def is_settled(term: str) -> bool:
            return all(map(known.covers, term.split()))

        return [*self.sources, Dictionaries(files, is_settled, language_for(pair[1]).listed_noun)]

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


def label_coverage(labels: Sequence[str], entries: Sequence[Entry], settings: Settings) -> Coverage:
    """Counted by the matcher that translating uses."""
    pairs = ((entry.source, entry.target) for entry in entries)
    index = TermIndex.of_pairs(pairs, language_for(settings.source))
    found = [sorted({match.source for match in index.find(label)}) for label in labels]
    built_in = built_in_lexicon(pack_for(settings.source, settings.target))
    return Coverage(
        labels=len(labels),
        touched=sum(map(bool, found)),
        whole=sum(index.whole(label) is not None for label in labels),
        commonest_terms=Counter(term for own in found for term in own).most_common(
            _COMMONEST_TERMS
        ),
        gaps=_gaps(labels, [index, *filter(None, [built_in])]),
    )


def _gaps(labels: Sequence[str], indexes: Sequence[TermIndex]) -> list[Gap]:
    """The words outside every term, the most frequent first. A plural counts with its singular."""
    language = indexes[0].language
    places: dict[str, dict[str, str]] = defaultdict(dict)  # the word's form in each label
    for label in labels:
        terms = [term for index in indexes for term in index.find(label)]
        for word in uncovered_words(label, terms, language):
            places[language.stem(word)].setdefault(label, word)
    gaps = [
        Gap(max(sorted(its.values()), key=lambda w: (-len(w), w)), len(its), min(its, key=len))
        for its in places.values()
        if len(its) > 1
    ]
    return sorted(gaps, key=lambda gap: (-gap.labels, gap.word))[:_MOST_GAPS]


def _term_file(found: Findings) -> bytes:
    header = found.settings.source, found.settings.target, "score", "article", "categories"
    rows = [(*header, "origin", "evidence")] + [
        (
            e.source,
            e.target,
            f"{e.score:.3f}",
            e.article,
            "|".join(e.categories),
            e.origin,
            e.evidence,
        )
        for e in found.entries
    ]
    has_evidence = any(entry.evidence for entry in found.entries)
    return tsv_for_spreadsheets([row if has_evidence else row[:-1] for row in rows])
