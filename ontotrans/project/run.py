"""The main job: an ontology in, the same file with target labels out."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError, OntotransError, OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.locking import locked
from ontotrans.files.reading import STANDARD_STREAM, read_stored
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Document, Label, Reading
from ontotrans.ontology.opening import open_document
from ontotrans.options import RunOptions
from ontotrans.project.own_runs import record_run
from ontotrans.project.placement import place, place_approved
from ontotrans.project.plan import Plan, Scope, make_plan
from ontotrans.project.results import Summary
from ontotrans.project.reuse import approved_pairs, reused
from ontotrans.project.review_rows import Outcome, updated_review
from ontotrans.project.summarising import refresh_advice, summarise
from ontotrans.project.taught_terms import with_taught_terms
from ontotrans.review.babelon import ReviewFile, read_review_file
from ontotrans.review.details import Details, check_details_writable, details_path, read_details
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.types import Proposal


@dataclass(frozen=True)
class OntologyJob:
    path: Path
    reading: Reading
    scope: Scope
    destination: Destination
    review: Path | None = None
    options: RunOptions = field(default_factory=RunOptions)

    def run(self, pipeline: Pipeline) -> Summary:
        if self.scope.only_approved and not self.review:
            raise OntotransError("--only-approved needs --review FILE.tsv, which has the approvals")
        if self.scope.refresh and not self.review:
            raise OntotransError("--refresh needs --review FILE.tsv, which has the candidates")
        document = open_document(self.path, self.reading, self.destination)
        self._check_outputs(document.output)
        if kept := self._kept_review:
            pair = self.reading.source_language, self.reading.target_language
            pipeline = pipeline.with_glossary(
                with_taught_terms(pipeline.knowledge.glossary, kept, *pair)
            )

        seen = self._review_bytes()
        plan = self._plan(document)
        proposals = self._proposals(plan, pipeline, {})
        if pipeline.is_dry_run:
            outcome = self._outcome(plan, proposals, pipeline.name)
            return summarise(plan, outcome, {}, (), document.ontology.notices)
        with locked(kept) if kept else contextlib.nullcontext():
            # A person may have gone on reviewing while the engine ran.
            if self._review_bytes() != seen:
                plan = self._plan(document)
                made = {x: found for x, found in proposals.items() if found.origin != "review"}
                proposals = self._proposals(plan, pipeline, made)
            return self._write(document, plan, self._outcome(plan, proposals, pipeline.name))

    @property
    def _kept_review(self) -> Path | None:
        """The review file, unless it goes to a stream."""
        path = self.review
        is_stream = path == STANDARD_STREAM or (path and path.exists() and not path.is_file())
        return None if is_stream else path

    def _review_bytes(self) -> bytes:
        with contextlib.suppress(InputError):  # reading it as a review file says what is wrong
            return read_stored(self._kept_review) if self._kept_review else b""
        return b""

    def _plan(self, document: Document) -> Plan:
        name = "<stdin>" if self.path == STANDARD_STREAM else str(self.path)
        kept = self._kept_review
        review = read_review_file(kept) if kept else ReviewFile()
        details = read_details(kept) if kept else Details()
        return make_plan(name, document.ontology, self.reading, self.scope, review, details)

    def _proposals(
        self, plan: Plan, pipeline: Pipeline, made: dict[Label, Proposal]
    ) -> dict[Label, Proposal]:
        proposals = {label: made[label] for label in plan.requests if label in made}
        proposals |= reused(plan, pipeline, self.scope)
        settled = plan.settled + [(plan.requests[x], p.text) for x, p in proposals.items()]
        pairs = [*approved_pairs(plan, self.reading), *plan.pairs]
        asked = {x: request for x, request in plan.requests.items() if x not in proposals}
        translated = pipeline.translate(list(asked.values()), pairs, settled)
        return proposals | dict(zip(asked, translated, strict=True))

    def _outcome(self, plan: Plan, proposals: dict[Label, Proposal], model: str) -> Outcome:
        possible = actual = place(plan, proposals)
        if self.scope.only_approved:
            actual = place_approved(plan, proposals)
        return Outcome(proposals, possible, actual, model)

    def _write(self, document: Document, plan: Plan, outcome: Outcome) -> Summary:
        files = document.render(outcome.actual.changes)
        beside, review, counts, notices = {}, {}, {}, list(document.ontology.notices)
        if self.review:
            update = updated_review(plan, outcome, self.reading)
            review[self.review] = compress_for(self.review, update.file.render())
            counts = update.counts
            notices += refresh_advice(update.outdated)
            if self._kept_review:
                run = {self.reading.target_language: self.options.stored(self.review.parent)}
                details = Details(update.details, {**plan.record.details.runs, **run})
                beside[details_path(self.review)] = details.render()
                record_run(self.review, self.options)
        # Each file tells which texts in the next are ours, so a kill between two loses nothing.
        write_files(beside | review | files)
        written = sorted(files | review, key=lambda path: path != document.output)
        return summarise(plan, outcome, counts, written, notices)

    def _check_outputs(self, output: Path) -> None:
        if any(same_file(output, term_file) for term_file in self.options.term_files):
            raise OutputError(f"{output}: this is one of the term files; choose another output")
        check_writable(output)
        if self.review:
            if plain_name(self.review.name).suffix.lower() in (".csv", ".xlsx"):
                raise OutputError(f"{self.review}: a review file is TSV; name it FILE.tsv")
            if output == self.review or any(same_file(self.review, f) for f in (self.path, output)):
                raise OutputError(f"{self.review}: the review file needs a name of its own")
            check_writable(self.review)
        if kept := self._kept_review:
            check_details_writable(kept)
