"""The text in one language, out of plain text and every kind of parallel corpus."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.streaming import lines_of, rereadable
from ontotrans.files.text import tidy
from ontotrans.languages.tokens import tokenise
from ontotrans.languages.truecasing import Truecaser
from ontotrans.progress import Progress
from ontotrans.terms.loading import read_term_file
from ontotrans.training.corpora.aligned import tabbed_rows
from ontotrans.training.corpora.columns import one_column, table_texts
from ontotrans.training.corpora.finding import Sides, corpus_files, is_side_in
from ontotrans.training.corpora.kinds import Kind, kind_of
from ontotrans.training.corpora.ontologies import ontology_labels
from ontotrans.training.corpora.pretokenised import looks_tokenised, rejoined, without_boundaries

_LINES_IN_A_PASSAGE = 2000


@dataclass(frozen=True)
class Passage:
    """Consecutive lines of one file, none of them empty."""

    lines: list[str]
    is_tokenised: bool

    @property
    def texts(self) -> list[str]:
        """The lines as untokenised text."""
        return list(map(rejoined, self.lines)) if self.is_tokenised else self.lines


def read_texts(paths: Sequence[Path], language: str) -> Iterator[str]:
    """Sentences and labels in file order, as untokenised text on one line, never empty."""
    return (text for passage in read_passages(paths, language) for text in passage.texts)


def read_labels(path: Path, language: str) -> list[str]:
    """The distinct labels of an ontology, a label list or a text file."""
    return list(dict.fromkeys(read_texts([path], language)))


def read_passages(paths: Sequence[Path], language: str) -> Iterator[Passage]:
    files = corpus_files(paths)
    sides = Sides(files)
    for file in files:
        if not is_side_in(file, language) and sides.partner_of(file, language):
            continue
        with rereadable(file) as path:
            tidied = map(tidy, _texts(path, language))
            texts = filter(None, map(without_boundaries, tidied))
            lines = list(itertools.islice(texts, _LINES_IN_A_PASSAGE))
            if not lines:
                raise InputError(path, "the corpus is empty: it has no text")
            is_tokenised = False
            while lines:
                # A short last passage may show nothing either way.
                is_short = len(lines) < _LINES_IN_A_PASSAGE
                is_tokenised = looks_tokenised(lines) or (is_tokenised and is_short)
                yield Passage(lines, is_tokenised)
                lines = list(itertools.islice(texts, _LINES_IN_A_PASSAGE))


def _texts(path: Path, language: str) -> Iterable[str]:
    match kind_of(path, language):
        case Kind.TEXT:
            return lines_of(path)
        case Kind.ONTOLOGY:
            return ontology_labels(path, language)
        case Kind.TABBED:
            return one_column((row[1:] for row in tabbed_rows(path)), language)
        case Kind.TABLE:
            return table_texts(path, language)
        case Kind.TERM_XML:
            return _term_texts(path, language)


def _term_texts(path: Path, language: str) -> list[str]:
    try:
        return [entry.source for entry in read_term_file(path, language, language).entries]
    except InputError as error:
        cause = error.cause.replace(f"both '{language}' and ", "")
        raise InputError(error.file, cause, error.line, error.column) from error


def all_tokenised(passages: Iterable[Passage]) -> bool:
    return all(passage.is_tokenised for passage in passages)


def given_tokens(passages: Iterable[Passage]) -> Iterator[list[str]]:
    return (line.split() for passage in passages for line in passage.lines)


def truecased_tokens(passages: Sequence[Passage], progress: Progress) -> Iterator[list[str]]:
    sentences: list[list[str]] = []
    for done, passage in enumerate(passages, 1):
        sentences += (list(map(sys.intern, tokenise(text))) for text in passage.texts)
        progress("Tokenising", done, len(passages))
    return map(Truecaser.learn(sentences).apply, sentences)
