"""The entries of term files, and the notes that say what kind of entry one is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ontotrans.languages.language import word_set

# Names and values are compared by their letters alone: "Do not translate" is "do-not-translate".
_STATUS = word_set("status administrativestatus normativeauthorization termstatus usagestatus")
_FORBIDDEN = word_set("forbidden prohibited donotuse verboten")
_KEPT = word_set("donottranslate dnt untranslatable nichtübersetzen")
_NOT_KEPT = word_set("translatable translationneeded translationnote")
_CASE_SENSITIVE = word_set("casesensitive matchcase")
_NAMES = _STATUS | _FORBIDDEN | _KEPT | _NOT_KEPT | _CASE_SENSITIVE
# TBX's own values, which go on with "Term" or "Term-admn-sts", and those of its dialect TBX-Basic.
_REJECTED = word_set("deprecated superseded notrecommended obsolete") | _FORBIDDEN
_HARMLESS = word_set(
    "preferred admitted standardized legal regulated proposed approved accepted allowed active "
    "draft new final official candidate reviewed ok bevorzugt erlaubt freigegeben"
)
_YES = word_set("yes y true x 1 ja j wahr ✓ ✔")
_NO = word_set("no n false 0 nein falsch -")

Note = tuple[str, str]  # a column's heading and its cell, or a TBX note's type and its text


@dataclass(frozen=True, slots=True)
class Entry:
    source: str  # empty if the forbidden words are forbidden in every label
    targets: tuple[str, ...]  # alternatives, the preferred one first
    file: str
    line: int
    forbidden: tuple[str, ...] = ()
    is_kept: bool = False  # it is not to be translated, so its target is its source
    is_case_sensitive: bool = False


@dataclass(frozen=True)
class TermFile:
    entries: tuple[Entry, ...]
    incomplete_lines: tuple[int, ...] = ()  # entries that lack one of the two languages
    notices: tuple[str, ...] = ()


@dataclass
class Kind:
    """What the notes on a term say about it."""

    is_preferred: bool = False
    is_forbidden: bool = False
    is_kept: bool = False
    is_case_sensitive: bool = False
    forbidden: tuple[str, ...] = ()  # other words, which a note names
    unknown: tuple[Note, ...] = ()

    def given_to(self, entry: Entry) -> Entry:
        targets, forbidden = entry.targets, (*entry.forbidden, *self.forbidden)
        if self.is_forbidden:
            targets, forbidden = (), (*targets, *forbidden)
        elif self.is_kept:
            # The target may still give the capital that a noun takes.
            same = (t for t in targets if t.strip().casefold() == entry.source.strip().casefold())
            targets = (next(same, entry.source),)
        return replace(
            entry,
            targets=targets,
            forbidden=forbidden,
            is_kept=self.is_kept and not self.is_forbidden,
            is_case_sensitive=self.is_case_sensitive,
        )


def first_of(notices: Sequence[str]) -> list[str]:
    """One notice for all of a kind."""
    more = f" (and {len(notices) - 1} more)" if len(notices) > 1 else ""
    return [notice + more for notice in notices[:1]]


def is_note_name(name: str) -> bool:
    return _letters(name) in _NAMES


def kind_of(notes: Iterable[Note]) -> Kind:
    kind = Kind()
    for heading, text in notes:
        name, value = _letters(heading), text.strip().casefold()
        if not value or name not in _NAMES:
            continue
        if name in _STATUS:
            statuses = {_status(part) for part in re.split(r"[,;|]", value)} - {""}
            kind.is_preferred |= "preferred" in statuses
            kind.is_forbidden |= bool(statuses & _REJECTED)
            kind.is_kept |= bool(statuses & _KEPT)
            kind.is_case_sensitive |= bool(statuses & _CASE_SENSITIVE)
            if statuses - _REJECTED - _KEPT - _CASE_SENSITIVE - _HARMLESS:
                kind.unknown += ((heading, text),)
        elif name in _NOT_KEPT:
            kind.is_kept |= value in _NO
        elif value in _YES or _letters(value) == name:
            kind.is_forbidden |= name in _FORBIDDEN
            kind.is_kept |= name in _KEPT
            kind.is_case_sensitive |= name in _CASE_SENSITIVE
        elif value not in _NO and name in _FORBIDDEN:
            kind.forbidden += (text,)
        elif value not in _NO:
            kind.unknown += ((heading, text),)
    return kind


def _status(text: str) -> str:
    return _letters(text).removesuffix("admnsts").removesuffix("term")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))
