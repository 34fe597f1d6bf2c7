"""Rows of a review file that cannot have the effect that a person may have meant."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ontotrans.review.babelon import STATUSES, Key, ReviewFile, plain

# In English and in German.
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|(VALUE|REF|ERROR|WERT|BEZUG|DIV/0)!)|(Err|Fehler):5\d\d")


def oddities(file: ReviewFile) -> Iterator[str]:
    if stray := [row for row in file.rows if not row.has_key]:
        yield (
            f"{len(stray)} row(s) of the review file lack a subject_id, predicate_id or "
            f'source_value and are ignored, such as "{plain(" ".join(stray[0].cells.values()))}"'
        )
    rows = [row for row in file.rows if row.has_key]
    if odd := [row for row in rows if row.status not in ("", *STATUSES)]:
        yield (
            f"{len(odd)} row(s) have an unknown status, such as {odd[0]['translation_status']!r}; "
            "only OFFICIAL approves a row"
        )
    cells = ((row, row[column]) for row in rows for column in ("source_value", "translation_value"))
    if spoilt := [(row, text) for row, text in cells if _SPREADSHEET_ERROR.fullmatch(text)]:
        yield (
            f"{len(spoilt)} label(s) have become a spreadsheet's error, such as {spoilt[0][1]} for "
            f"{spoilt[0][0]['subject_id']}; restore them, and edit `export`'s workbook instead"
        )
    # As after a merge that kept both sides.
    texts: dict[Key, set[str]] = defaultdict(set)
    for row in rows:
        if row.is_persons_work and row.is_live:
            texts[row.key].add(plain(row.translation))
    if doubled := [key for key, found in texts.items() if len(found) > 1]:
        yield (
            f"{len(doubled)} label(s) have several reviewed rows that differ, such as "
            f'"{doubled[0][2]}"; only one counts, so delete the others'
        )
