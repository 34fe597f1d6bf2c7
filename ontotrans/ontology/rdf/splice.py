"""Collect edits to a text by offset, and apply them at once in the text's own layout."""

import re
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter

from ontotrans.ontology.rdf.blocks import edited

Span = tuple[int, int]

_LINE_END = re.compile(r"\r\n?|\n|\Z")
# No indentation is wider. Looking further back would make one-line files quadratic.
_LOOK_BACK = 500


class Splice:
    def __init__(self, text: str) -> None:
        self.text = text
        self._edits: list[tuple[int, int, str]] = []
        self._deletions: list[Span] = []
        first_end = re.search(r"\r\n?|\n", text)
        self.newline = first_end[0] if first_end else "\n"

    def insert(self, offset: int, new: str) -> None:
        self._edits.append((offset, offset, new))

    def replace(self, span: Span, new: str) -> None:
        self._edits.append((*span, new))

    def delete(self, span: Span) -> None:
        """Delete the span, and its line too if nothing else is left on it."""
        self._deletions.append(span)

    def delete_items(
        self, items: Sequence[Span], commas: Sequence[int], gone: Collection[Span]
    ) -> None:
        """Delete some of a list's items, and the commas that they leave over."""
        last_kept = max((i for i, item in enumerate(items) if item not in gone), default=-1)
        for i, item in enumerate(items):
            if item in gone:
                self.delete(item)
            if i < len(commas) and (item in gone or i == last_kept):
                self.delete((commas[i], commas[i] + 1))

    def line_start(self, offset: int) -> int:
        floor = max(0, offset - _LOOK_BACK)
        floor = self.text.rfind("\n", floor, offset) + 1 or floor
        return self.text.rfind("\r", floor, offset) + 1 or floor

    def line_end(self, offset: int) -> int:
        return _LINE_END.search(self.text, offset).start()  # type: ignore[union-attr]

    def indent_at(self, offset: int) -> str:
        head = self.text[self.line_start(offset) : offset]
        return head[: len(head) - len(head.lstrip(" \t"))]

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    def add_lines_after(self, offset: int, indent: str, lines: Sequence[str]) -> None:
        """Add whole lines below the line of `offset`."""
        gap = self.newline + indent
        self.insert(self.line_end(offset), gap + gap.join(lines))

    def blocks(self) -> Iterator[str]:
        deletions = [(*span, "") for span in self._tidy_deletions()]
        # Stable, so insertions at one offset keep the order in which they were made.
        return edited(self.text, sorted(self._edits + deletions, key=itemgetter(0, 1)))

    def result(self) -> str:
        return "".join(self.blocks())

    def _tidy_deletions(self) -> list[Span]:
        merged: list[Span] = []
        for start, end in sorted(self._deletions):
            if merged and not self.text[merged[-1][1] : start].strip():
                earlier_start, earlier_end = merged.pop()
                start, end = earlier_start, max(end, earlier_end)
            merged.append((start, end))
        return [self._with_blanks(span) for span in merged]

    def _with_blanks(self, span: Span) -> Span:
        start, end = span
        if not self.starts_line(start):
            while self.text[start - 1] in " \t":
                start -= 1
        elif rest := re.compile(r"[ \t]*(\r\n?|\n)").match(self.text, end):
            return self.line_start(start), rest.end()
        return start, end
