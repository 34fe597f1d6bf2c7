"""Estimate an interpolated modified Kneser-Ney model (Chen and Goodman 1998), as `lmplz` does."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.language_models.model import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD
from ontotrans.engines.language_models.ngrams import Level, Ngrams
from ontotrans.errors import OntotransError
from ontotrans.progress import Progress, ignore_progress

DEFAULT_ORDER = 5
# For counts of 1, 2 and more, where a corpus is too small to estimate them. They are `lmplz`'s.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_STEP = "Estimating the language model"
_UNKNOWN, _START, _END = range(3)


@dataclass(frozen=True)
class _Counted:
    """The distinct n-grams of one length."""

    contexts: NDArray[np.int32]  # without the last word, as rows of the level below
    suffixes: NDArray[np.int32]  # without the first word, likewise
    words: NDArray[np.int32]
    counts: NDArray[np.int32]


def estimate(
    sentences: Iterable[Sequence[str]],
    order: int = DEFAULT_ORDER,
    progress: Progress = ignore_progress,
) -> Ngrams:
    """The model has a lower order than asked for if no sentence is long enough to fill it."""
    if order < 1:
        raise OntotransError(f"the order of a language model is at least 1, not {order}")
    vocabulary, text = _numbered(sentences)
    counted: list[_Counted] = []
    for ngrams in itertools.islice(_count(text, len(vocabulary)), order):
        counted.append(ngrams)
        progress(_STEP, len(counted), order + 1)

    levels: list[Level] = []
    # Below the unigrams lies the uniform distribution over all that can be predicted.
    lower = np.array([1 / (len(vocabulary) - 1)])
    for ngrams, longer in itertools.zip_longest(counted, counted[1:]):
        counts = _adjusted_counts(ngrams, longer)
        if not levels:
            counts[_START] = 0
        discounts = np.array([0, *_discounts(counts)])[np.minimum(counts, 3)]
        totals = np.bincount(ngrams.contexts, counts, len(lower))
        freed = np.bincount(ngrams.contexts, discounts, len(lower))
        backoffs = np.divide(freed, totals, out=np.ones(len(lower)), where=totals > 0)
        probabilities = (counts - discounts) / totals[ngrams.contexts]
        probabilities += backoffs[ngrams.contexts] * lower[ngrams.suffixes]
        if levels:
            levels[-1].log_backoffs[:] = np.log10(backoffs)
        # Rounding must not lift a probability above 1, which KenLM refuses.
        logarithms = np.log10(np.minimum(probabilities, 1)).astype(np.float32)
        levels.append(Level(ngrams.contexts, ngrams.words, logarithms, np.zeros_like(logarithms)))
        lower = probabilities
    levels[0].log_probabilities[_START] = 0  # never predicted; this is how `lmplz` writes it
    progress(_STEP, order + 1, order + 1)
    return Ngrams(vocabulary, levels)


def _numbered(sentences: Iterable[Sequence[str]]) -> tuple[list[str], NDArray[np.int32]]:
    """The vocabulary, and all the sentences in one row, each between <s> and </s>."""
    numbers: dict[str, int] = defaultdict(itertools.count(_END + 1).__next__)
    # Boundary symbols that the text brings along are dropped, since we add our own.
    dropped = -1
    numbers.update({UNKNOWN_WORD: _UNKNOWN, SENTENCE_START: dropped, SENTENCE_END: dropped})
    row = array("i")
    for sentence in sentences:
        row.append(_START)
        row.extend(map(numbers.__getitem__, sentence))
        row.append(_END)
    text = np.frombuffer(row, np.int32)
    if not (text > _END).any():
        raise OntotransError("a language model cannot be estimated from a text with no words")
    return list(numbers), text[text != dropped]


def _count(text: NDArray[np.int32], size: int) -> Iterator[_Counted]:
    """Unigrams, bigrams and so on, for as long as there are any."""
    root = np.zeros(size, np.int32)
    counts = np.bincount(text, minlength=size).astype(np.int32)
    yield _Counted(root, root, np.arange(size, dtype=np.int32), counts)
    ends = np.arange(len(text))  # where the n-grams of the current length end
    rows = text.copy()  # for each such place, the row of the n-gram that ends there
    while len(ends := ends[text[ends] != _END] + 1):
        keys = rows[ends - 1].astype(np.int64) * size + text[ends]
        keys, found, times = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int32)
        suffixes[found] = rows[ends]
        rows[ends] = found
        contexts, words = (part.astype(np.int32) for part in np.divmod(keys, size))
        yield _Counted(contexts, suffixes, words, times.astype(np.int32))


def _adjusted_counts(ngrams: _Counted, longer: _Counted | None) -> NDArray[np.int32]:
    """The number of distinct words before each n-gram, or its own count if there are none."""
    if longer is None:
        return ngrams.counts.copy()
    extensions = np.bincount(longer.suffixes, minlength=len(ngrams.counts))
    return np.where(extensions > 0, extensions, ngrams.counts).astype(np.int32)


def _discounts(counts: NDArray[np.int32]) -> tuple[float, ...]:
    """The discounts are estimated by Chen and Goodman's equation 26."""
    having = np.bincount(np.minimum(counts, 5), minlength=6).tolist()
    if not all(having[1:4]):
        return _FALLBACK_DISCOUNTS
    y = having[1] / (having[1] + 2 * having[2])
    discounts = tuple(k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else _FALLBACK_DISCOUNTS
