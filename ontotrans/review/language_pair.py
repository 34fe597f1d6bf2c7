"""The language pair to work on, in a review file that may hold several."""

import re
from collections import Counter
from dataclasses import dataclass

from ontotrans.errors import InputError
from ontotrans.review.babelon import ReviewFile, ReviewRow
from ontotrans.review.oddities import oddities

# Loose, for the sake of other tools' files. A tag becomes part of a file's name.
_TAG = re.compile(r"[\w ()-]{1,35}")


@dataclass(frozen=True)
class LanguagePair:
    source: str
    target: str  # empty if the file names none
    notices: tuple[str, ...] = ()

    def includes(self, row: ReviewRow) -> bool:
        return row.language.lower() in (self.target.lower(), "")


def choose_pair(file: ReviewFile, name: str, target: str | None) -> LanguagePair:
    """The pair with that target language, or else the most common one."""
    keyed = [row for row in file.rows if row.has_key]
    if not keyed:
        raise InputError(name, "it has no rows; `translate-ontology --review` writes them")
    counts = Counter(row.language for row in keyed if row.language)
    found = [tag for tag, _ in counts.most_common()]
    matching = [tag for tag in found if target is None or tag.lower() == target.lower()]
    if found and not matching:
        raise InputError(name, f"no row is in '{target}'; it has {', '.join(found)}")
    chosen = matching[0] if matching else target or ""
    others = [tag for tag in matching if tag.lower() != chosen.lower()]
    notice = f"{name} also has rows in {', '.join(others)}; choose those with --to"
    rows = filter(LanguagePair("", chosen).includes, keyed)
    source = Counter(row.source_language for row in rows).most_common(1)[0][0]
    for column, tag in (("source_language", source), ("translation_language", chosen)):
        if tag and not _TAG.fullmatch(tag):
            raise InputError(name, f"the {column} {tag!r} is no language tag")
    return LanguagePair(source, chosen, (*([notice] if others else []), *oddities(file)))
