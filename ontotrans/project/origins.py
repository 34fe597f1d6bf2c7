"""Which file each row of a review file comes from, so that a run leaves other files' rows alone.

A file is named by its path from the review file. A run on several files writes that into the row's
`source` cell. Every run notes it in the details.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path, PurePosixPath

from ontotrans.files.text import writable
from ontotrans.ontology.document import Label
from ontotrans.project.inputs import Inputs
from ontotrans.project.union import is_global
from ontotrans.review.babelon import ReviewRow, plain
from ontotrans.review.details import Details

COLUMN = "source"
# A concept's id and one of its source labels.
Concept = tuple[str, str]


def named_file(row: ReviewRow) -> str:
    """Other projects use the column too, for an ontology's name or address."""
    cell = row[COLUMN]
    return cell.removeprefix("./") if cell.startswith(("./", "../")) else ""


def file_of(row: ReviewRow, details: Details) -> str:
    return named_file(row) or details.of(row).file


def with_file(row: ReviewRow, name: str) -> ReviewRow:
    if row[COLUMN] and not named_file(row):
        return row
    return row.changed(None, **{COLUMN: name if name.startswith("../") else f"./{name}"})


class Origins:
    def __init__(self, inputs: Inputs, review: Path) -> None:
        self.is_several = inputs.is_several
        self.own_ids = inputs.union.own_ids
        self._inputs = inputs
        self._base = review.parent
        self._names = {path: self._name(path) for path in inputs.documents}
        self._folders = {PurePosixPath(self._name(path)) for path in inputs.folders}

    def files_of(self, label: Label) -> list[str]:
        return [self._names[path] for path in self._inputs.union.files_of(label)]

    def covered(self, recorded: Mapping[str, Iterable[Concept]]) -> set[str]:
        """Of the files that have rows, those that this run reads, or that it shows to be gone.

        A release may have another name than the last, and is then known by its concepts. So are
        the rows whose file is on no record, which come under an empty name.
        """
        names = set(self._names.values())
        others = {
            name: {_identity(*concept) for concept in concepts}
            for name, concepts in recorded.items()
            if name not in names and not _lies_in(name, self._folders)
        }
        owners: dict[Hashable, list[str]] = defaultdict(list)
        for name, concepts in others.items():
            for concept in concepts:
                owners[concept].append(name)
        renamed, folders = set(), set()
        for path, new in self._names.items() if others else ():
            if new in recorded and "" not in others:
                continue
            labels = self._inputs.documents[path].ontology.labels
            concepts = {_identity(label.subject, label.text) for label in labels}
            subjects = len({label.subject for label in labels})
            for old, shared in Counter(x for c in concepts for x in owners.get(c, ())).items():
                if old and new in recorded:
                    continue
                is_gone = not old or not os.path.lexists(self._base / old)
                # Modules repeat a few of each other's labels. Releases share most.
                if is_gone or 2 * shared >= len(others[old]) or 2 * shared > subjects:
                    renamed.add(old)
                    folders |= self._earlier_folders(PurePosixPath(new), PurePosixPath(old))
        return {x for x in recorded if x not in others or x in renamed or _lies_in(x, folders)}

    def _earlier_folders(self, new: PurePosixPath, old: PurePosixPath) -> set[PurePosixPath]:
        """`v1` for the input `v2`, if `v2/a/b.ttl` follows `v1/a/b.ttl`."""
        tails = (new.relative_to(f).parts for f in self._folders if new.is_relative_to(f))
        return {old.parents[len(tail) - 1] for tail in tails if old.parts[-len(tail) :] == tail}

    def _name(self, path: Path) -> str:
        try:
            return writable(Path(os.path.relpath(path.resolve(), self._base.resolve())).as_posix())
        except ValueError:  # another drive
            return writable(path.resolve().as_posix())


def _identity(subject: str, text: str) -> Hashable:
    """The "1" of one list is not the "1" of another."""
    return subject if is_global(subject) else (subject, plain(text))


def _lies_in(name: str, folders: set[PurePosixPath]) -> bool:
    parents = PurePosixPath(name).parents
    # By their names alone, "../a.ttl" would lie in ".".
    return any(f in parents and ".." not in Path(name).relative_to(f).parts for f in folders)
