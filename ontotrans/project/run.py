"""The main job: an ontology in, the same file with target labels out."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError, OntotransError, OutputError
from ontotrans.files.changes import ChangedError, Reads, noted_reads
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.locking import locked
from ontotrans.files.reading import STANDARD_STREAM, read_stored
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Label, Reading
from ontotrans.options import RunOptions
from ontotrans.project.inputs import Inputs
from ontotrans.project.origins import Origins
from ontotrans.project.own_runs import record_run
from ontotrans.project.placement import place, place_approved
from ontotrans.project.plan import Plan, Scope, make_plan
from ontotrans.project.results import Summary
from ontotrans.project.reuse import approved_pairs, pairs_by_concept, reused, unheeded_terms
from ontotrans.project.review_rows import Outcome, updated_review
from ontotrans.project.summarising import refresh_advice, summarise
from ontotrans.project.taught_terms import with_taught_terms
from ontotrans.review.babelon import ReviewFile, read_review_file
from ontotrans.review.details import (
    Details,
    check_details_writable,
    details_path,
    own_glossary_path,
    read_details,
)
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.types import Proposal, Request

# Of runs that write one file at the same time, each round lets at least one finish.
_MOST_FRESH_STARTS = 5


@dataclass(frozen=True)
class OntologyJob:
    paths: tuple[Path, ...]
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
        made: dict[Request, Proposal] = {}
        notices: list[str] = []
        for _ in range(0 if STANDARD_STREAM in self.paths else _MOST_FRESH_STARTS):
            try:
                return self._attempt(pipeline, made, notices)
            except ChangedError as error:
                notices = [f"{error.path} was changed during the run, and was read again"]
        return self._attempt(pipeline, made, notices)

    def _attempt(
        self, pipeline: Pipeline, made: dict[Request, Proposal], notices: list[str]
    ) -> Summary:
        """`made` keeps the translations, in case a file changes and all must be placed again."""
        kept = self._kept_review
        with noted_reads() as reads:
            inputs = Inputs(self.paths, self.reading, self.destination, self._own_files())
        self._check_outputs(inputs)
        if kept:
            pair = self.reading.source_language, self.reading.target_language
            pipeline = pipeline.with_glossary(
                with_taught_terms(pipeline.knowledge.glossary, kept, *pair)
            )

        seen = self._review_bytes()
        plan = self._plan(inputs)
        proposals = self._proposals(plan, pipeline, made)
        notices = [*notices, *inputs.ontology.notices, *unheeded_terms(plan, pipeline)]
        if pipeline.memory_by_concept and not any(pairs_by_concept(plan, pipeline)):
            notices.append("a memory has translations with no source, for no concept of the input")
        if pipeline.is_dry_run:
            outcome = self._outcome(plan, proposals, pipeline.name)
            return summarise(plan, outcome, {}, (), notices, inputs.ontology.left_out)
        with locked(kept) if kept else contextlib.nullcontext():
            with noted_reads() as review_read:
                is_changed = self._review_bytes() != seen
            if is_changed:  # a person has gone on reviewing while the engine ran
                plan = self._plan(inputs)
                proposals = self._proposals(plan, pipeline, made)
            outcome = self._outcome(plan, proposals, pipeline.name)
            return self._write(inputs, plan, outcome, notices, {**reads, **review_read})

    def _own_files(self) -> list[Path]:
        files = list(self.options.term_files)
        if kept := self._kept_review:
            glossary = own_glossary_path(kept, self.reading.target_language)
            files += [kept, details_path(kept), glossary]
        return files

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

    def _plan(self, inputs: Inputs) -> Plan:
        kept = self._kept_review
        review = read_review_file(kept) if kept else ReviewFile()
        details = read_details(kept) if kept else Details()
        origins = Origins(inputs, kept) if kept else None
        return make_plan(
            inputs.name, inputs.ontology, self.reading, self.scope, review, details, origins
        )

    def _proposals(
        self, plan: Plan, pipeline: Pipeline, made: dict[Request, Proposal]
    ) -> dict[Label, Proposal]:
        proposals = {x: made[request] for x, request in plan.requests.items() if request in made}
        proposals |= reused(plan, pipeline, self.scope)
        settled = plan.settled + [(plan.requests[x], p.text) for x, p in proposals.items()]
        pairs = [
            *approved_pairs(plan, self.reading),
            *plan.pairs,
            *pairs_by_concept(plan, pipeline),
        ]
        asked = {x: request for x, request in plan.requests.items() if x not in proposals}
        translated = pipeline.translate(list(asked.values()), pairs, settled)
        made.update(zip(asked.values(), translated, strict=True))
        return proposals | dict(zip(asked, translated, strict=True))

    def _outcome(self, plan: Plan, proposals: dict[Label, Proposal], model: str) -> Outcome:
        possible = actual = place(plan, proposals)
        if self.scope.only_approved:
            actual = place_approved(plan, proposals)
        return Outcome(proposals, possible, actual, model)

    def _write(
        self, inputs: Inputs, plan: Plan, outcome: Outcome, notices: list[str], reads: Reads
    ) -> Summary:
        files = inputs.render(outcome.actual.changes)
        beside, review, counts = {}, {}, {}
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
        write_files(beside | review | files, reads)
        written = sorted(files | review, key=lambda path: path != inputs.output)
        return summarise(plan, outcome, counts, written, notices, inputs.ontology.left_out)

    def _check_outputs(self, inputs: Inputs) -> None:
        outputs = {
            os.path.realpath(path): path for path in inputs.outputs if path != STANDARD_STREAM
        }
        for term_file in self.options.term_files:
            if found := next((x for x in outputs.values() if same_file(x, term_file)), None):
                raise OutputError(f"{found}: this is one of the term files; choose another output")
        if inputs.is_several and not self.destination.in_place:
            for path in inputs.documents:
                if os.path.realpath(path) in outputs:
                    raise OutputError(f"{path}: this is an input; use --in-place to change it")
        # A trial in each folder is enough, and one for each file would list the folder each time.
        trials = {path.parent: path for path in outputs.values()}.values()
        for path in (*trials, *filter(_is_in_the_way, outputs.values())):
            check_writable(path)
        if self.review:
            if plain_name(self.review.name).suffix.lower() in (".csv", ".xlsx"):
                raise OutputError(f"{self.review}: a review file is TSV; name it FILE.tsv")
            others = (*self.paths, *inputs.outputs)
            if self.review in inputs.outputs or any(same_file(self.review, x) for x in others):
                raise OutputError(f"{self.review}: the review file needs a name of its own")
            check_writable(self.review)
        if kept := self._kept_review:
            check_details_writable(kept)


def _is_in_the_way(path: Path) -> bool:
    return os.access(path, os.F_OK) and (path.is_dir() or not os.access(path, os.W_OK))
