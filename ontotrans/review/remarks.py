"""A row's comment: what ontotrans notes in brackets, and the reviewer's own words around them.

Babelon has no columns for these facts, and they must outlast the details file.
"""

import functools
import json
import re
from dataclasses import dataclass, replace

_OPEN, _CLOSE = "[ontotrans: ", "]"
_REMOVED = "removed from the ontology"
_REASON = "why: "
_QUOTED = r'("(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00[0-9a-f]{2})*")'
_DISPUTED = "the ontology has "
_CHANGED = re.compile(rf"source changed from {_QUOTED}(?:, (approved|translated) as {_QUOTED})?")
_WAS = re.compile(f"was {_QUOTED}")
_SIGNED = re.compile(f"approved by {_QUOTED}")
_REMARK = re.compile(rf"(?:{_QUOTED}|[^;]|;(?! ))+")


@dataclass(frozen=True, slots=True)
class EarlierSource:
    source: str
    translation: str
    was_approved: bool


@dataclass(frozen=True, slots=True)
class Remarks:
    note: str = ""  # the reviewer's
    flags: tuple[str, ...] = ()
    earlier_source: EarlierSource | None = None
    was: str = ""  # the translation that this one replaced
    approved_by: str = ""
    skipped: str = ""  # why the ontology gets no label from this row
    is_removed: bool = False
    reasons: tuple[str, ...] = ()  # for the row's confidence

    @property
    def own_flags(self) -> tuple[str, ...]:
        """The flags of the translation, without the one that lapses when the ontology changes."""
        return tuple(flag for flag in self.flags if not flag.startswith(_DISPUTED))

    def render(self) -> str:
        parts = [_REMOVED] if self.is_removed else []
        if self.skipped:
            parts.append(f"skipped: {self.skipped}")
        if old := self.earlier_source:
            verb = "approved" if old.was_approved else "translated"
            translation = f", {verb} as {_quoted(old.translation)}" if old.translation else ""
            parts.append(f"source changed from {_quoted(old.source)}{translation}")
        if self.was:
            parts.append(f"was {_quoted(self.was)}")
        if self.approved_by:
            parts.append(f"approved by {_quoted(self.approved_by)}")
        # These come last, because a stray quotation mark in one could swallow what follows.
        free = (*self.flags, *(_REASON + reason for reason in self.reasons))
        parts += [f if _is_balanced(f) else f.translate({91: "(", 93: ")"}) for f in free]
        if not parts:
            return self.note.strip()
        ours = _OPEN + "; ".join(parts) + _CLOSE
        # Babelon's tools read a cell that starts and ends with a bracket as a list.
        if not self.note or self.note.endswith(_CLOSE):
            return f"{self.note} {ours}.".strip()
        return f"{ours} {self.note}".strip()


def disputed(in_ontology: str) -> str:
    """The flag of a row whose translation differs from the ontology's."""
    return f'{_DISPUTED}"{in_ontology}"'


@functools.lru_cache(maxsize=4096)  # many rows have the same comment
def parse_remarks(comment: str) -> Remarks:
    before, opened, rest = comment.partition(_OPEN)
    end = _closing_bracket(rest) if opened else None
    if end is None:
        return Remarks(comment)
    after = re.sub(r"^\.(?!\S)", "", rest[end + 1 :])
    remarks = Remarks(f"{before.strip()} {after.strip()}".strip())
    for found in _REMARK.finditer(rest[:end]):
        remarks = _with(remarks, found[0].strip())
    return remarks


def _with(remarks: Remarks, remark: str) -> Remarks:
    if remark == _REMOVED:
        return replace(remarks, is_removed=True)
    if remark.startswith("skipped: "):
        return replace(remarks, skipped=remark.removeprefix("skipped: "))
    if remark.startswith(_REASON):
        return replace(remarks, reasons=(*remarks.reasons, remark.removeprefix(_REASON)))
    if match := _CHANGED.fullmatch(remark):
        texts = json.loads(match[1]), json.loads(match[3] or '""')
        return replace(remarks, earlier_source=EarlierSource(*texts, match[2] == "approved"))
    if match := _WAS.fullmatch(remark):
        return replace(remarks, was=json.loads(match[1]))
    if match := _SIGNED.fullmatch(remark):
        return replace(remarks, approved_by=json.loads(match[1]))
    return replace(remarks, flags=(*remarks.flags, remark))


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return quoted if _is_balanced(text) else quoted.translate({91: r"\u005b", 93: r"\u005d"})


def _is_balanced(text: str) -> bool:
    return _closing_bracket(text + _CLOSE) == len(text)


def _closing_bracket(text: str) -> int | None:
    depth = 1
    for bracket in re.finditer(r"[\[\]]", text):
        depth += -1 if bracket[0] == _CLOSE else 1
        if depth == 0:
            return bracket.start()
    return None
