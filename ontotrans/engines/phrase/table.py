"""Look phrases up in a Moses text phrase table.

The lines are sorted, so a lookup is a binary search in the text itself. A table of our own is only
mapped into memory, and opens at once whatever its size.
"""

import math
import mmap
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import read_input

_SEPARATOR = " |||"
_SCORES = 4
_OLD_PHRASE_PENALTY = 2.718  # a fifth score, the same in every row, that Moses wrote until 2013
_LOWEST_LOGARITHM = -100.0  # for a score of 0, as in Moses
_LEAST_COUNT = 1e-6  # counts may be fractions, and we divide by them
_CHARACTERS_SHOWN = 60


@dataclass(frozen=True, slots=True)
class Row:
    target: tuple[str, ...]
    log_scores: tuple[float, ...]
    links: tuple[tuple[int, ...], ...] | None = None  # source and target index, if the table says
    count: float = math.inf
    source_count: float = math.inf


class PhraseTable:
    def __init__(self, text: "bytes | mmap.mmap", name: str) -> None:
        """`text` is UTF-8, with sorted lines that each end in a line feed."""
        self._text, self._name = text, name

    @classmethod
    def mapped(cls, path: Path) -> "PhraseTable":
        """For a file that is known to be in order. A row is checked when it is used."""
        with path.open("rb") as file:
            return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), str(path))

    def rows(self, source: str) -> list[Row]:
        prefix = f"{source}{_SEPARATOR}".encode()
        start = self._first_from(prefix)
        rows = []
        while self._text[start : start + len(prefix)] == prefix:
            end = self._text.find(b"\n", start)
            try:
                if end < 0:
                    raise ValueError("the last row is cut off")
                rows.append(_parse(self._text[start:end].decode())[1])
            except ValueError as error:
                line = self._text[:start].count(b"\n") + 1
                raise InputError(self._name, str(error), line) from error
            start = end + 1
        return rows

    def has_phrases_from(self, source: str) -> bool:
        """Whether any source phrase starts with these words."""
        prefix = f"{source} ".encode()
        start = self._first_from(prefix)
        return self._text[start : start + len(prefix)] == prefix

    def _first_from(self, prefix: bytes) -> int:
        """Where the first line starts that does not sort before `prefix`."""
        text = self._text
        low, high = 0, len(text)
        while low < high:
            start = text.rfind(b"\n", 0, (low + high) // 2) + 1
            if text[start : start + len(prefix)] < prefix:
                low = text.find(b"\n", start) + 1 or high
            else:
                high = start
        return low


def log_score(probability: float) -> float:
    return math.log(probability) if probability else _LOWEST_LOGARITHM


def read_any_table(path: Path) -> tuple[PhraseTable, set[str], set[str]]:
    """A table in any order and compression, checked whole, with its source and target words."""
    lines, sources, targets = [], set[str](), set[str]()
    for number, data in enumerate(read_input(path).data.splitlines(), 1):
        try:
            line = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            line = data.decode("latin-1")  # as tables from before 2010 often are
        if line := " ".join(filter(None, line.replace("\t", " ").split(" "))):
            try:
                source, row = _parse(line)
            except ValueError as error:
                raise InputError(path, str(error), number) from error
            sources.update(source)
            targets.update(row.target)
            lines.append(line.encode() + b"\n")
    if not lines:
        raise InputError(path, "the phrase table is empty")
    lines.sort()
    return PhraseTable(b"".join(lines), str(path)), sources, targets


def _parse(line: str) -> tuple[list[str], Row]:
    fields = line.split(_SEPARATOR)
    if len(fields) < 3 or not fields[0].strip(" ") or not fields[1].strip(" "):
        raise ValueError("expected 'source ||| target ||| scores'")
    source, target = fields[0].split(" "), tuple(fields[1].strip(" ").split(" "))
    if "" in target:
        raise ValueError("expected one space between two words")
    scores = _numbers(fields[2], "scores")
    if len(scores) == _SCORES + 1 and abs(scores[-1] - _OLD_PHRASE_PENALTY) < 0.001:
        scores.pop()
    if len(scores) != _SCORES:
        raise ValueError(f"expected {_SCORES} scores, and there are {len(scores)}")
    logarithms = tuple(map(log_score, scores))
    links = None
    if len(fields) > 3 and fields[3].strip():
        try:
            pairs = (link.split("-") for link in fields[3].split())
            links = tuple((int(own), int(other)) for own, other in pairs)
        except ValueError:
            raise ValueError(f"expected links such as 0-1, not {_shown(fields[3])}") from None
    counts = _numbers(fields[4], "counts") if len(fields) > 4 else []
    if len(counts) < 3 or min(counts) < _LEAST_COUNT:
        return source, Row(target, logarithms, links)
    return source, Row(target, logarithms, links, counts[2], counts[1])


def _numbers(field: str, what: str) -> list[float]:
    try:
        numbers = list(map(float, field.split()))
        if min(numbers, default=0) >= 0 and math.isfinite(sum(numbers)):
            return numbers
    except ValueError:
        pass
    raise ValueError(f"the {what} must be numbers from 0 up, and are {_shown(field)}")


def _shown(field: str) -> str:
    return repr(field.strip()[:_CHARACTERS_SHOWN])
