"""A Babelon file as an input: each row is a label, and the empty translations are filled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.reading import InputFile
from ontotrans.files.tables.header import headed_tables
from ontotrans.files.tables.reading import read_tables
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Change, Label, Ontology, Reading
from ontotrans.ontology.properties import RDFS, SKOS
from ontotrans.review.babelon import (
    ALGORITHM,
    CANDIDATE,
    NOT_TRANSLATED,
    ReviewRow,
    is_review_header,
    parse_review_file,
)
from ontotrans.review.oddities import oddities

# Other predicates stay as the file writes them. So a synonym's row is a pair like any other, and
# is not dropped for repeating another row.
_NAMING = {"rdfs:label": RDFS + "label", "skos:prefLabel": SKOS + "prefLabel"}


def is_babelon(file: InputFile) -> bool:
    if not file.data.startswith(b"PK") and b"predicate" not in _start(file):
        return False
    try:
        return bool(headed_tables(read_tables(file, is_review_header), is_review_header))
    except InputError:
        # Its own reader then says what is wrong with it.
        return b"source_value" in _start(file) and b"subject_id" in _start(file)


def _start(file: InputFile) -> bytes:
    return file.data[: 1 << 14].replace(b"\0", b"").lower()


class BabelonInput:
    def __init__(
        self, path: Path, file: InputFile, reading: Reading, destination: Destination
    ) -> None:
        is_csv = file.suffix == ".csv"
        if is_csv and not destination.in_place:
            path = path.with_name(f"{plain_name(path.name).stem}.tsv")
        self.output = output = destination.file_for(path, reading.target_language)
        if reading.is_for_writing and plain_name(output.name).suffix.lower() in (".csv", ".xlsx"):
            raise OutputError(f"{output}: Babelon is written as TSV; give -o FILE.tsv")
        self._data = None if is_csv else file.data  # the output, if no row changes
        self._reading = reading
        self._file = parse_review_file(file)
        rows = dict(enumerate(self._file.rows))
        live = {index: row for index, row in rows.items() if row.is_live}
        pair = reading.source_language, reading.target_language
        rows = {index: row for index, row in live.items() if row.is_in_pair(*pair)}
        notices = list(oddities(self._file))
        if others := Counter(_pair(row) for index, row in live.items() if index not in rows):
            found = ", ".join(f"{name} ({count})" for name, count in others.items())
            cause = f"rows for other languages: {found}; see --from and --to"
            if not rows:
                raise InputError(file.name, f"it has only {cause}")
            notices.append(f"left as they are: {cause}")
        labels = []
        seen: Counter[tuple[str, str]] = Counter()
        for index, row in rows.items():
            subject, predicate = row["subject_id"], row["predicate_id"]
            seen[subject, predicate] += 1
            if (number := seen[subject, predicate]) > 1:
                subject = f"{subject} ({number})"
            property_ = _NAMING.get(predicate, predicate)
            source = Label(subject, property_, row["source_value"], reading.source_language, index)
            labels.append(source)
            if row.translation:
                target = replace(source, text=row.translation, language=reading.target_language)
                labels.append(replace(target, is_official=row.is_approved))
        inventory = Counter((label.property, label.language) for label in labels)
        self.ontology = Ontology(tuple(labels), inventory=inventory, notices=tuple(notices))

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        rows = list(self._file.rows)
        for change in changes:
            index = change.source.place
            assert isinstance(index, int)
            rows[index] = self._filled(rows[index], change.text or "")
        data = (None if changes else self._data) or self._file.with_rows(rows).render()
        return {self.output: compress_for(self.output, data)}

    def _filled(self, row: ReviewRow, text: str) -> ReviewRow:
        cells = {
            "translation_language": row["translation_language"] or self._reading.target_language,
            "translation_value": text,
            "translation_status": CANDIDATE if text else NOT_TRANSLATED,
        }
        # These told of the translation that was there. The file gets no column for them.
        optional = {"translation_confidence": "", "translation_date": ""}
        optional |= {"translator": "ontotrans", "translator_expertise": ALGORITHM}
        cells |= {name: new for name, new in optional.items() if name in self._file.columns}
        return row.changed(None, **cells)


def _pair(row: ReviewRow) -> str:
    return f"{row.source_language or '?'} to {row.language or '?'}"
