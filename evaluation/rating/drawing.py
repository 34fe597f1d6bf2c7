"""The blind file that a rater sees, and the key that leads from its rows back to the systems."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from evaluation.sets import Case
from evaluation.systems import System, Translated
from ontotrans.files.cache import digest

BLIND, KEY = "blind.tsv", "key.json"
DEFINITIONS = "fibo-definitions"
CLASSES = ("A", "C", "N")


class RatingError(Exception):
    pass


@dataclass(frozen=True)
class Item:
    """One system's translation of one label."""

    row: str  # the id in the blind file, which systems that agree share
    system: str
    set: str
    source: str
    text: str
    is_flagged: bool
    confidence: float | None
    rating: str = ""


def write_blind_file(cases: Sequence[Case], systems: Sequence[System], to: Path, seed: int) -> int:
    """Returns the number of rows.

    An id is a hash of its row, so ratings stay valid when a later draw adds a system.
    """
    items: list[Item] = []
    groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for labels in cases:
        for name, found in _outputs(labels, systems, to / "outputs"):
            for label, request, its in zip(labels.references, labels.requests, found, strict=True):
                above = request.context.parents
                if labels.name == DEFINITIONS:  # the label of the concept that it defines
                    above = labels.plan.hierarchy.path_to(label.subject)[-1:]
                source, parent = (" ".join(t.split()) for t in (label.text, "".join(above[:1])))
                row = digest(source, parent, its.text)[:7]
                groups[source, parent][row] = its.text
                items.append(Item(row, name, labels.name, source, **asdict(its)))
    chance, lines = random.Random(seed), []
    for (source, parent), texts in chance.sample(sorted(groups.items()), len(groups)):
        for row in chance.sample(sorted(texts), len(texts)):
            lines.append(f"{row}\t{source}\t{parent}\t{texts[row]}\n")
    if len({item.row for item in items}) != len(lines):
        raise RatingError("two rows got the same id; choose another seed")
    (to / BLIND).write_text("id\tsource\tparent\ttranslation\n" + "".join(lines), encoding="utf-8")
    (to / KEY).write_text(json.dumps(list(map(asdict, items)), indent=0), encoding="utf-8")
    return len(lines)


def _outputs(
    labels: Case, systems: Sequence[System], work: Path
) -> Iterator[tuple[str, list[Translated]]]:
    """A system follows the approved labels, so it matters how the set's own German is rated."""
    for system in systems:
        name = system.name + (", half approved" if labels.is_half else "")
        yield name, system.translated(labels, work)
    if labels.is_half:
        yield "the set's own", [Translated(its, False, None) for its in labels.references.values()]


def rated(folder: Path, files: Sequence[Path]) -> list[Item]:
    """The key's items with their ratings. Every row must have exactly one."""
    items = [Item(**its) for its in json.loads((folder / KEY).read_bytes())]
    ratings: dict[str, str] = {}
    for path in files:
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
            row, rating, *_ = *line.split(), "", ""
            if row in ("", "id"):
                continue
            if rating not in CLASSES:
                raise RatingError(f"{path}:{number}: expected an id, a tab, and A, C or N")
            if ratings.setdefault(row, rating) != rating:
                raise RatingError(f"{path}:{number}: {row} was rated {ratings[row]} before")
    if missing := sorted({item.row for item in items} - ratings.keys()):
        raise RatingError(f"{len(missing)} rows have no rating: {' '.join(missing[:20])}")
    return [replace(item, rating=ratings[item.row]) for item in items]
