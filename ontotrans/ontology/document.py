"""What every format gives and takes: labels out, changes in."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ontotrans.ontology.properties import PropertyChoice


@dataclass(frozen=True, slots=True)
class Label:
    subject: str
    property: str  # an IRI; in XBRL the label's role
    text: str
    language: str  # as the file has it; empty if untagged
    # The format's own note of where the label stands. None for one made from its subject's name.
    place: Hashable = None
    removable: bool = True
    is_annotated: bool = False  # other statements quote its text
    is_official: bool = False  # nothing replaces it, as in a base taxonomy or an import


@dataclass(frozen=True)
class Ontology:
    labels: tuple[Label, ...]  # of the chosen properties, in file order
    parents: Mapping[str, Sequence[str]] = field(default_factory=dict)
    deprecated: frozenset[str] = frozenset()
    relations: frozenset[str] = frozenset()  # the object properties
    # For each concept, the label that its name would give it.
    names: tuple[Label, ...] = ()
    # Labels that give context or memory, in files that are not being translated.
    surrounding_labels: tuple[Label, ...] = ()
    # How often each property has text in each language, chosen or not.
    inventory: Counter[tuple[str, str]] = field(default_factory=Counter)
    notices: tuple[str, ...] = ()
    # Each concept's definition in the source language, whether it is translated or not.
    definitions: Mapping[str, str] = field(default_factory=dict)
    # How many source texts are not read, by their property and the option that would read them.
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    unused_names: frozenset[str] = frozenset()  # such as "--property x", if the file has no x
    iris: tuple[str, ...] = ()  # by which others import it
    imports: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Change:
    """Add `text` beside `source`, put it in place of `old`, or with no text remove `old`."""

    source: Label
    text: str | None
    old: Label | None = None


@dataclass(frozen=True)
class Reading:
    """What to read from a file."""

    source_language: str = "en"
    target_language: str = "de"
    properties: PropertyChoice = field(default_factory=PropertyChoice)
    parent_properties: tuple[str, ...] = ()
    column: str | None = None
    # Local copies of remote JSON-LD contexts, by URL.
    contexts: Mapping[str, Path] = field(default_factory=dict)
    bases: tuple[Path, ...] = ()  # the taxonomy packages on which an XBRL extension builds
    namespaces: tuple[str, ...] = ()  # if there are any, concepts outside them only give context
    is_for_writing: bool = True  # else what only concerns the output is no matter


class Document(Protocol):
    @property
    def ontology(self) -> Ontology: ...

    @property
    def output(self) -> Path:
        """The file that the user will open afterwards."""

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        """The files to write, read back and proved to differ by exactly these changes."""
