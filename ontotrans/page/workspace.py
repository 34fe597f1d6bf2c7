"""A review file with all that belongs to it, kept up with what happens on disk."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import read_stored
from ontotrans.languages import language_for
from ontotrans.options import RunOptions
from ontotrans.pack import pack_for
from ontotrans.page.listing import Entry, entry_for
from ontotrans.page.marks import Terms
from ontotrans.page.options import Overrides, page_options
from ontotrans.project.taught_terms import with_taught_terms
from ontotrans.review.babelon import Key, ReviewRow
from ontotrans.review.details import (
    Details,
    RowDetails,
    details_path,
    own_glossary_path,
    read_details,
    render_rows,
)
from ontotrans.review.language_pair import choose_pair
from ontotrans.review.store import Done, Edit, ReviewStore, file_stamp
from ontotrans.terms.built_in import built_in_lexicon
from ontotrans.terms.loading import load_terms

_SIBLINGS_PER_SIDE = 4


@dataclass(frozen=True)
class Snapshot:
    """The workspace at one moment, for work that goes on while it changes."""

    rows: Mapping[str, ReviewRow]
    details: Details
    terms: Terms
    options: RunOptions


class Workspace:
    def __init__(self, path: Path, target: str | None, overrides: Overrides) -> None:
        self.store = ReviewStore(path)
        self.pair = choose_pair(self.store.file, str(path), target)
        self.own_glossary = own_glossary_path(path, self.pair.target)
        self.details = Details()
        self.options = RunOptions()
        self.entries: dict[str, Entry] = {}
        self._overrides = overrides
        self._left_out: list[str] = []
        self._families: dict[tuple[object, ...], list[str]] = {}
        self._appended = 0  # lines of the details that have replaced earlier ones
        self._seen: dict[str, object] = {}
        self.refresh()

    @property
    def notices(self) -> list[str]:
        return [*self.pair.notices, *self.details.notices, *self._left_out]

    @property
    def version(self) -> str:
        """Differs whenever a row may look different."""
        return str(hash(repr([self.store.readings, self.store.writings, self._seen])))

    @property
    def has_run(self) -> bool:
        """Whether a run of ontotrans for this language is on record."""
        return self.pair.target.lower() in map(str.lower, self.details.runs)

    def snapshot(self) -> Snapshot:
        rows = {id_: entry.row for id_, entry in self.entries.items()}
        return Snapshot(rows, self.details, self.terms, self.options)

    def refresh(self) -> None:
        self.store.refresh()
        stamp = file_stamp(details_path(self.store.path))
        if self._seen.get("details", "") != stamp:
            self.details = read_details(self.store.path)
            self._read_options()
            self._seen |= {"details": stamp, "rows": None}
        files = [self.own_glossary, *self.options.glossary, *self.options.lexicon]
        stamps = [(path, file_stamp(path)) for path in files]
        if self._seen.get("terms") != stamps:
            self.terms = self._read_terms()
            self._seen["terms"] = stamps
        if self._seen.get("rows") != self.store.readings:
            self._index()
            self._seen["rows"] = self.store.readings

    def change(
        self, edits: Sequence[Edit], files: Mapping[Path, bytes], details: Mapping[Key, RowDetails]
    ) -> list[Done]:
        """Change rows, their details and other files at one go."""
        path = details_path(self.store.path)
        new = replace(self.details, rows={**self.details.rows, **details}) if details else None
        is_known = False  # whether `new` is all that the file will hold

        def with_details() -> Mapping[Path, bytes]:
            nonlocal is_known
            if not new or not path.is_file():
                return files
            is_known = file_stamp(path) == self._seen["details"]
            self._appended += len(details)
            if is_known and self._appended > len(new.rows) // 2:
                self._appended = 0
                return {**files, path: new.render()}
            return {**files, path: read_stored(path).rstrip() + b"\n" + render_rows(details)}

        done = self.store.change(edits, with_details)
        if new and is_known:  # rather than read it again, which takes seconds for a large file
            self.details, self._seen["details"] = new, file_stamp(path)
        self.refresh()
        # Saving may also have cleared an older release's confidences from other rows.
        for id_, entry in self.entries.items():
            if (row := self.store.rows[id_]) is not entry.row:
                self.entries[id_] = entry_for(id_, row, self.details.of(row))
        return done

    def siblings(self, id_: str) -> list[ReviewRow]:
        family = self._families.get(self._family(self.entries[id_].row), [id_])
        at = family.index(id_) if id_ in family else 0
        near = family[max(0, at - _SIBLINGS_PER_SIDE) : at + _SIBLINGS_PER_SIDE + 1]
        return [self.entries[other].row for other in near if other != id_]

    def _family(self, row: ReviewRow) -> tuple[object, ...]:
        return self.details.of(row).path, row["predicate_id"]

    def _index(self) -> None:
        rows = ((id_, row) for id_, row in self.store.rows.items() if self.pair.includes(row))
        self.entries = {id_: entry_for(id_, row, self.details.of(row)) for id_, row in rows}
        families = defaultdict(list)
        for id_, entry in self.entries.items():
            if entry.row.is_live and (family := self._family(entry.row))[0]:
                families[family].append(id_)
        self._families = dict(families)

    def _read_options(self) -> None:
        runs = {language.lower(): run for language, run in self.details.runs.items()}
        stored = runs.get(self.pair.target.lower(), {})
        self.options, self._left_out = page_options(self.store.path, stored, self._overrides)

    def _read_terms(self) -> Terms:
        pair = self.pair.source, self.pair.target
        if not all(pair) and (self.options.glossary or self.options.lexicon):
            raise InputError(self.store.path, "it has no translation_language; give one with --to")
        glossary = load_terms(self.options.glossary, *pair)[0]
        return Terms(
            with_taught_terms(glossary, self.store.path, *pair),
            load_terms(self.options.lexicon, *pair)[0],
            built_in_lexicon(pack_for(*pair, self.options.finance)) if self.details.runs else None,
            language_for(self.pair.target),
        )
