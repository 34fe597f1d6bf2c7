"""All the steps from pairs of texts to the files of a model."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontotrans.engines.language_models.arpa import write_arpa
from ontotrans.engines.language_models.estimation import estimate
from ontotrans.engines.language_models.ngrams import write_arrays
from ontotrans.engines.phrase import model
from ontotrans.engines.phrase.learning.alignment import align
from ontotrans.engines.phrase.learning.bitext import Side, Spans
from ontotrans.engines.phrase.learning.extraction import extract, whole_pairs
from ontotrans.engines.phrase.learning.scoring import score, word_weights
from ontotrans.engines.phrase.learning.symmetrising import grow_diag_final_and
from ontotrans.engines.phrase.learning.table_text import table_lines
from ontotrans.engines.phrase.vocabulary import LearnedVocabulary
from ontotrans.engines.phrase.weights import LABEL_WEIGHTS
from ontotrans.errors import OntotransError
from ontotrans.languages import language_for
from ontotrans.languages.tokens import JOIN, tokenise
from ontotrans.progress import Progress

# Longer pairs are not aligned, as in Moses, since the work grows with the square of the length.
LONGEST_SENTENCE = 100
# A label of up to this many words is also kept whole, so that the model gives it back as it was.
_LONGEST_WHOLE_PAIR = 24
# Words are aligned by this many first letters, so that their inflected forms count together.
_STEM_LENGTH = 6


@dataclass(frozen=True)
class Built:
    pairs: int  # those that were aligned
    too_long: int  # the others, which only the language model saw
    phrase_pairs: int


def build_model(
    folder: Path,
    pairs: Sequence[tuple[str, str]],
    source_language: str,
    target_language: str,
    target_text: Iterable[str],
    progress: Progress,
    arrays: Path | None = None,
    is_reduced: bool = False,
) -> Built:
    """Write the model into `folder`.

    `target_text` is further text for its language model, of which `arrays` gets a copy.
    """
    progress("Tokenising", 0, 2)
    tokens = _tokenised(source for source, _ in pairs)
    vocabulary = LearnedVocabulary.learn(tokens, language_for(source_language))
    vocabulary = LearnedVocabulary(vocabulary.counts, vocabulary.language, is_reduced)
    model.write_counts(folder / model.SOURCE_WORDS, vocabulary.counts)
    sources = list(map(vocabulary.source_words, tokens))
    progress("Tokenising", 1, 2)
    tokens = _tokenised(itertools.chain((target for _, target in pairs), target_text))
    vocabulary = LearnedVocabulary.learn(tokens, language_for(target_language))
    model.write_counts(folder / model.TARGET_WORDS, vocabulary.counts)
    targets = list(map(vocabulary.target_words, tokens))
    del tokens, vocabulary
    progress("Tokenising", 2, 2)

    fits = [
        0 < len(s) <= LONGEST_SENTENCE and 0 < len(t) <= LONGEST_SENTENCE
        for s, t in zip(sources, targets, strict=False)
    ]
    if not any(fits):
        raise OntotransError(
            f"no pair has at most {LONGEST_SENTENCE} words on each side; "
            "split the texts into sentences"
        )
    ngrams = estimate(targets, progress=progress)
    write_arpa(ngrams, folder / model.LANGUAGE_MODEL)
    if arrays:
        write_arrays(ngrams, arrays)
    source, target = (Side.of(itertools.compress(side, fits)) for side in (sources, targets))
    del sources, targets, ngrams
    rows = _write_table(folder / model.TABLE, source, target, progress)
    model.write_description(folder, source_language, target_language, LABEL_WEIGHTS)
    return Built(sum(fits), len(fits) - sum(fits), rows)


def _tokenised(texts: Iterable[str]) -> list[list[str]]:
    return [list(map(sys.intern, tokenise(text))) for text in texts]


def _stem(word: str) -> str:
    bare = word.strip(JOIN).lower()
    return bare[:_STEM_LENGTH] if bare.isalpha() else bare


def _write_table(path: Path, source: Side, target: Side, progress: Progress) -> int:
    written = 0
    with path.open("wb") as file:
        for lines in phrase_table_lines(source, target, progress, len(source.lengths)):
            file.write("".join(lines).encode())
            written += len(lines)
    return written


def phrase_table_lines(
    source: Side, target: Side, progress: Progress, first: int
) -> Iterator[Sequence[str]]:
    """In blocks. Phrases come from the `first` sentences; the others only help to align those."""
    links = grow_diag_final_and(
        source, *align(source.merged(_stem), target.merged(_stem), progress)
    )
    progress("Extracting phrases", 0, 1)
    whole = whole_pairs(source, target, _LONGEST_WHOLE_PAIR)
    spans = Spans.joined([extract(source, target, links), whole])
    if first < len(source.lengths):
        spans = spans[np.flatnonzero(spans.source_start < source.offsets[first])]
    scored = score(
        source,
        target,
        links,
        spans,
        word_weights(source, target, links.source, links.target),
        word_weights(target, source, links.target, links.source),
    )
    del spans, whole
    progress("Extracting phrases", 1, 1)
    written = 0
    for lines in table_lines(source, target, links, scored):
        yield lines
        written += len(lines)
        progress("Writing the phrase table", written, len(scored.spans))
