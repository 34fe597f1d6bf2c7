"""The job of `check`: find the faults of a project's translations, and hold them to its review."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.errors import InputError, OntotransError
from ontotrans.files.reading import read_input
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.inventory import no_labels
from ontotrans.ontology.properties import LATER_LABEL_PROPERTIES, local_part, short_name
from ontotrans.ontology.slots import Slot, filled, find_slots
from ontotrans.project.babelon_input import BabelonInput
from ontotrans.project.inputs import Inputs, read_inputs
from ontotrans.project.origins import Origins
from ontotrans.project.record import Record
from ontotrans.quality.checking.checker import Checker
from ontotrans.quality.checking.findings import Finding, finding
from ontotrans.review.babelon import ReviewFile, ReviewRow, parse_review_file, plain
from ontotrans.review.details import Details
from ontotrans.review.oddities import oddities

# Only these are a matter of wording, which is what a reviewer signs. A glossary may be younger than
# the approval, and a wrong number is what a reviewer overlooks.
_MATTERS_OF_WORDING = ("untranslated", "inconsistent", "invented")


@dataclass(frozen=True)
class CheckResult:
    compared: int
    findings: list[Finding]  # by concept, in the order of the files
    approved: int  # findings that a reviewer's approval settles
    files: dict[Finding, Path]  # where each finding is, if there are several files
    notices: list[str]


def check_inputs(
    paths: Sequence[Path],
    reading: Reading,
    checker: Checker,
    review_path: Path | None,
    own_files: Collection[Path],
) -> CheckResult:
    review = parse_review_file(read_input(review_path)) if review_path else ReviewFile()
    inputs = read_inputs(paths, reading, own_files)
    has_statuses = all(isinstance(each, BabelonInput) for each in inputs.documents.values())
    if "unapproved" in checker.checks and not review_path and not has_statuses:
        raise OntotransError("--require-approval needs --review FILE.tsv, which has the approvals")
    ontology = _with_sources(inputs, reading)
    report = checker.check(_as_asked(ontology, reading))
    findings = list(report.findings)
    settled = 0
    if review_path or "unapproved" in checker.checks:
        approvals = _Approvals(ontology, reading, review, Origins(inputs, review_path or Path()))
        findings = [found for found in findings if not approvals.settles(found)]
        settled = len(report.findings) - len(findings)
        left_out = frozenset() if checker.include_deprecated else ontology.deprecated
        findings += (f for f in approvals.findings(checker.checks) if f.concept not in left_out)
        order = {x: i for i, x in enumerate(dict.fromkeys(x.subject for x in ontology.labels))}
        findings = sorted(dict.fromkeys(findings), key=lambda found: order[found.concept])
    notices = [*ontology.notices, *oddities(review)]
    return CheckResult(report.compared, findings, settled, _files(findings, inputs), notices)


def _with_sources(inputs: Inputs, reading: Reading) -> Ontology:
    """A file of target labels has its sources in the taxonomy around it, or in its imports."""
    ontology = inputs.ontology
    for labels in (ontology.labels, ontology.labels + ontology.surrounding_labels):
        slots = find_slots(labels, reading.source_language, reading.target_language)
        if any(filled(slot.sources) for slot in slots):
            return replace(ontology, labels=labels)
    raise InputError(inputs.name, no_labels(ontology, reading.source_language))


def _as_asked(ontology: Ontology, reading: Reading) -> Ontology:
    """A project that passed before these properties were translated must pass now."""
    named = {local_part(name.strip("<>")) for name in reading.properties.named}
    unasked = {iri for iri in LATER_LABEL_PROPERTIES if local_part(iri) not in named}
    return replace(ontology, labels=tuple(x for x in ontology.labels if x.property not in unasked))


def _files(findings: list[Finding], inputs: Inputs) -> dict[Finding, Path]:
    if not inputs.is_several or not findings:
        return {}
    places: dict[tuple[str, str, str], Path] = {}
    for label in inputs.union.ontology.labels:
        key = label.subject, short_name(label.property), label.text
        places.setdefault(key, inputs.union.files_of(label)[0])
    return {
        found: file
        for found in findings
        for text in (found.source, found.label)
        if (file := places.get((found.concept, found.property, text)))
    }


class _Approvals:
    """What the review file says about each translation that the ontology has."""

    def __init__(
        self, ontology: Ontology, reading: Reading, review: ReviewFile, origins: Origins
    ) -> None:
        self._tags = {(tag := reading.target_language.lower()), f"{tag}-{tag}"}
        self._slots = find_slots(ontology.labels, reading.source_language, reading.target_language)
        properties = [property_ for property_, _ in ontology.inventory]
        self._record = Record(review, Details(), self._slots, reading, properties, origins)
        self._approved: dict[tuple[str, str], set[str]] = defaultdict(set)
        for slot in self._slots:
            for row in self._current_rows(slot):
                if row.is_approved:
                    key = slot.subject, short_name(slot.property)
                    self._approved[key].add(plain(row.translation))

    def settles(self, found: Finding) -> bool:
        approved = self._approved.get((found.concept, found.property), ())
        return found.check in _MATTERS_OF_WORDING and plain(found.label) in approved

    def findings(self, checks: Collection[str]) -> Iterator[Finding]:
        for slot in self._slots:
            approved = self._approved.get((slot.subject, short_name(slot.property)), ())
            source = slot.sources[0].text if slot.sources else ""
            for label in filled(slot.targets):
                if label.language.lower() not in self._tags or plain(label.text) in approved:
                    continue
                earlier = self._earlier_source(slot, label) if "stale" in checks else None
                if earlier and source:
                    cause = f'it was approved for "{earlier}", and the source has changed'
                    yield finding("stale", label, cause, source)
                elif "unapproved" in checks and (why := self._why_unapproved(slot, label)):
                    yield finding("unapproved", label, why, source)

    def _current_rows(self, slot: Slot) -> list[ReviewRow]:
        return list(filter(None, map(self._record.row, (*slot.sources, *slot.variants))))

    def _earlier_source(self, slot: Slot, label: Label) -> str | None:
        """The wording for which this translation was approved, before or after a new run."""
        text = plain(label.text)
        for row in self._record.rows_of(slot):
            if row.is_approved and plain(row.translation) == text:
                return row["source_value"]
            earlier = row.remarks.earlier_source
            if earlier and earlier.was_approved and plain(earlier.translation) == text:
                return earlier.source
        return None

    def _why_unapproved(self, slot: Slot, label: Label) -> str | None:
        rows = self._current_rows(slot)
        if own := next((row for row in rows if plain(row.translation) == plain(label.text)), None):
            return f"its row is {own.status or 'without a status'}, not OFFICIAL"
        if label.is_official:  # another's label, as in an import, is not this project's to approve
            return None
        if len(rows) == 1 and rows[0].is_approved:
            return f'the approved translation is "{rows[0].translation}"'
        return "no row approves it"
