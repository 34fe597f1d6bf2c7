"""The file beside a review file: hierarchy, other candidates and each run's options.

It holds no decision, so a lost or damaged one is replaced by the next run. It may have come from
someone else, and is checked like any other input.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import plain_name
from ontotrans.files.reading import read_stored
from ontotrans.review.babelon import Key, ReviewRow

FORMAT, VERSION = "ontotrans-review-details", 1
# Enough to know our own text in an ontology or a review file that is a few runs behind.
_TEXTS_REMEMBERED = 4


@dataclass(frozen=True, slots=True)
class RowDetails:
    path: tuple[str, ...] = ()  # the labels of the concept's ancestors, from the top down
    proposed: tuple[str, ...] = ()  # our candidates, the latest last
    alternatives: tuple[str, ...] = ()
    written: tuple[str, ...] = ()  # what we have put into the ontology for this label
    definition: str = ""  # the concept's
    is_relation: bool = False  # the concept is an object property
    lessons: str = ""  # `Lessons.digest` at the time of the latest candidate
    # The ontology's own translations of a label that has no row. They teach as approved rows do.
    kept: tuple[str, ...] = ()
    file: str = ""  # the one that has the label, by its path from the review file
    llm: str = ""  # the language model that wrote the latest candidate, if one did

    def with_proposal(
        self, text: str, alternatives: tuple[str, ...], llm: str = ""
    ) -> "RowDetails":
        proposed = _ending_in(text.strip(), self.proposed)
        return replace(self, proposed=proposed, alternatives=alternatives, llm=llm)

    def back_to(self, earlier: "RowDetails") -> "RowDetails":
        """As at an earlier candidate. The later ones are still known as ours."""
        proposed = _ending_in(earlier.proposed[-1], self.proposed) if earlier.proposed else ()
        return replace(earlier, proposed=proposed, written=self.written)

    def with_written(self, text: str) -> "RowDetails":
        return replace(self, written=_ending_in(text, self.written))


def _ending_in(text: str, texts: tuple[str, ...]) -> tuple[str, ...]:
    return (*(other for other in texts if other != text), text)[-_TEXTS_REMEMBERED:]


_NONE = RowDetails()


@dataclass(frozen=True)
class Details:
    rows: Mapping[Key, RowDetails] = field(default_factory=dict)
    runs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by target language
    notices: tuple[str, ...] = ()

    def of(self, row: ReviewRow) -> RowDetails:
        return self.rows.get(row.key, _NONE)

    def is_ours(self, row: ReviewRow) -> bool:
        """Whether no person's work is lost with the row's translation, even one with no status."""
        proposed = self.of(row).proposed
        is_edited = row.translation and proposed and row.translation not in proposed
        return not row.is_persons_work and not is_edited

    def is_untouched(self, row: ReviewRow) -> bool:
        """Whether the row is a candidate of ours to which nobody has done anything."""
        remarks = row.remarks
        is_disputed = remarks.flags != remarks.own_flags
        is_by_us = row["translator"].startswith("ontotrans (")
        return is_by_us and row.is_open and self.is_ours(row) and not (remarks.note or is_disputed)

    def render(self) -> bytes:
        """One line for each row, for the sake of those who keep this file in git too."""
        head = {"format": FORMAT, "version": VERSION, "runs": self.runs}
        return _lines([head]) + render_rows(self.rows)


def render_rows(rows: Mapping[Key, RowDetails]) -> bytes:
    """They can be appended to a file: of two lines for a row, the later counts."""
    return _lines(
        {"key": key} | {name: it for name in RowDetails.__slots__ if (it := getattr(row, name))}
        for key, row in rows.items()
    )


def _lines(records: Iterable[object]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    # A file's name may have a lone surrogate, and its escape in Python is the one in JSON.
    return "".join(encode(record) + "\n" for record in records).encode(errors="backslashreplace")


def details_path(review: Path) -> Path:
    return review.with_name(f"{plain_name(review.name).stem}.details.jsonl")


def check_details_writable(review: Path) -> None:
    """Through a link that came with the review file, they could replace any file of the user's."""
    path = details_path(review)
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise OutputError(f"{path}: cannot be written: it is a link, or no plain file; delete it")


def own_glossary_path(review: Path, language: str) -> Path:
    """Where reviewers' terms go when the run has no glossary that can take them."""
    path = review.with_name(f"{plain_name(review.name).stem}.glossary.{language.lower()}.tsv")
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(review.parent)):
        raise InputError(path, "it is a link out of its folder; name that file with --glossary")
    return path


def read_details(review: Path) -> Details:
    path = details_path(review)
    if path.is_symlink():
        return Details(notices=(f"{path}: ignored, it is a link",))
    if not path.is_file():
        return Details()
    try:
        first, *lines = read_stored(path).splitlines()
        head = json.loads(first)
        if (head["format"], head["version"]) != (FORMAT, VERSION):
            return Details(notices=(f"{path}: ignored, it is from another version of ontotrans",))
        records = json.loads(b"[" + b",".join(line for line in lines if line.strip()) + b"]")
        runs = {language: _run(options) for language, options in head["runs"].items()}
        return Details(dict(map(_entry, records)), runs)
    except InputError as error:
        return Details(notices=(f"{path}: ignored, {error.cause}",))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Details(notices=(f"{path}: ignored, it is damaged; it holds no decisions",))


def _run(options: Mapping[str, object]) -> Mapping[str, object]:
    """Another language's run is written again as it is, so it must not nest."""
    for value in options.values():
        items = value if isinstance(value, list) else [value]
        if any(isinstance(item, list | dict) for item in items):
            raise TypeError("an option is a value or a list of values")
    return options


def _entry(record: Mapping[str, Any]) -> tuple[Key, RowDetails]:
    def texts(name: str) -> tuple[str, ...]:
        found = record.get(name, [])
        if not isinstance(found, list):
            raise TypeError(f"{name} is a list")
        "".join(found).encode()  # raises unless all of it is text that can be written
        return tuple(found)

    def text(name: str) -> str:
        found: str = record.get(name, "")
        found.encode()  # likewise
        return found

    subject, predicate, source, language = texts("key")
    details = RowDetails(
        path=texts("path"),
        proposed=texts("proposed"),
        alternatives=texts("alternatives"),
        written=texts("written"),
        definition=text("definition"),
        is_relation=record.get("is_relation") is True,
        lessons=text("lessons"),
        kept=texts("kept"),
        file=text("file"),
        llm=text("llm"),
    )
    return (subject, predicate, source, language), details
