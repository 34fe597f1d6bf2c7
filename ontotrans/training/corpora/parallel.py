"""Pairs of a source text and its translation, out of every kind of file that holds some."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.files.streaming import head_of, rereadable
from ontotrans.files.tables.recognition import swap_in
from ontotrans.files.text import tidy
from ontotrans.terms.loading import read_term_file
from ontotrans.training.corpora.aligned import Aligned, paired_lines, tabbed_rows
from ontotrans.training.corpora.finding import (
    Sides,
    corpus_files,
    files_beside,
    is_side_in,
    side_of,
)
from ontotrans.training.corpora.kinds import Kind, kind_of
from ontotrans.training.corpora.ontologies import ontology_pairs
from ontotrans.training.corpora.pretokenised import looks_tokenised, rejoined

# Each block is checked by a sample, since files are often several corpora put together.
_PAIRS_IN_A_BLOCK = 2000


def read_pairs(paths: Sequence[Path], source: str, target: str) -> Iterator[tuple[str, str]]:
    """Pairs in file order, as untokenised text on one line. Neither side is ever empty."""
    for files in _grouped(corpus_files(paths), source, target):
        if len(files) == 2:
            advice = f"should it change places with {files[1]}?"
            yield from _checked(paired_lines(*files), files[0], source, target, advice)
            continue
        with rereadable(files[0]) as path:
            advice = "check --from and --to, and the file's header or language tags"
            yield from _checked(_rows(path, source, target), path, source, target, advice)


def _grouped(files: list[Path], source: str, target: str) -> list[tuple[Path, ...]]:
    """Files that stand alone, and pairs of a source file and a target file."""

    def is_text(file: Path) -> bool:
        # A pipe can be read only once, so it stands alone.
        if file == STANDARD_STREAM or file.is_fifo():
            return False
        return kind_of(file, source, target) == Kind.TEXT

    known = Sides([*files, *files_beside(files)])
    groups: list[tuple[Path, ...]] = []
    for file in files:
        if file != STANDARD_STREAM and not file.exists():
            raise InputError(file, "no such file")
        sides = known.partner_of(file, source), known.partner_of(file, target)
        if sides[0] and sides[1] and sides[0] != sides[1] and is_text(sides[0]):
            groups.append((sides[0], sides[1]))
        else:
            groups.append((file,))
    lone = [group[0] for group in groups if len(group) == 1 and is_text(group[0])]
    # Two texts that are left over belong together, unless their names tell other languages.
    for pair in itertools.permutations(lone) if len(lone) == 2 else ():
        if _may_be_in(pair[0], source) and _may_be_in(pair[1], target):
            groups = [pair if group[0] in lone else group for group in groups]
            break
    return list(dict.fromkeys(groups))


def _may_be_in(file: Path, language: str) -> bool:
    return side_of(file) is None or is_side_in(file, language)


def _rows(path: Path, source: str, target: str) -> Iterable[Aligned]:
    match kind_of(path, source, target):
        case Kind.TABBED:
            return tabbed_rows(path)
        case Kind.ONTOLOGY:
            return ((0, *pair) for pair in ontology_pairs(path, source, target))
        case Kind.TEXT if not head_of(path).strip():
            return ()
        case Kind.TEXT:
            cause = (
                "this text has no translation: give two columns parted by a tab, or two files "
                f"such as corpus.{source} and corpus.{target}"
            )
            raise InputError(path, cause, 1)
        case _:
            entries = read_term_file(path, source, target).entries
            return (
                (entry.line, entry.source, text)
                for entry in entries
                for cell in entry.targets
                for text in _alternatives(cell, entry.source)
            )


def _alternatives(cell: str, source_text: str) -> list[str]:
    """In a term file `a|b` are two translations, unless the bar is part of the text."""
    return [cell] if "|" in source_text else cell.split("|")


def _checked(
    rows: Iterable[Aligned], path: Path, source: str, target: str, advice: str
) -> Iterator[tuple[str, str]]:
    tidied = ((line, tidy(one), tidy(other)) for line, one, other in rows)
    whole = (row for row in tidied if row[1] and row[2])
    is_empty = True
    while block := list(itertools.islice(whole, _PAIRS_IN_A_BLOCK)):
        is_empty = False
        if swap := swap_in([row[1:] for row in block], source, target):
            place, cause = swap
            raise InputError(path, f"{cause}; {advice}", block[place][0] or None)
        sides = [[row[1] for row in block], [row[2] for row in block]]
        sources, targets = (map(rejoined, s) if looks_tokenised(s) else s for s in sides)
        yield from zip(sources, targets, strict=True)
    if is_empty:
        raise InputError(path, f"the corpus is empty: it has no pair of '{source}' and '{target}'")
