"""Write scored phrase pairs as the lines of a Moses phrase table, in Moses' order."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.phrase.learning.bitext import Floats, Integers, Links, Side
from ontotrans.engines.phrase.learning.scoring import ScoredPairs

_ROWS_AT_ONCE = 100_000
_ROW = "%s ||| %s ||| %s %s %s %s ||| %s ||| %d %d %d\n"
_PLACES = 128  # in a phrase, whose length is an int8


def table_lines(
    source: Side, target: Side, links: Links, pairs: ScoredPairs
) -> Iterator[list[str]]:
    """Lists of lines, sorted as `LC_ALL=C sort` does. `links` are in their source's order."""
    ranks = np.empty(len(source.words), np.int32)
    ranks[sorted(range(len(ranks)), key=lambda n: source.words[n] + " ")] = np.arange(len(ranks))
    first_words = ranks[source.tokens[pairs.spans.source_start]]
    order = np.argsort(first_words, kind="stable")
    first_words = first_words[order]
    # Cut only where the first word changes, so that each part can be sorted alone.
    cuts = np.unique(np.searchsorted(first_words, first_words[::_ROWS_AT_ONCE]))
    sources, targets = _Phrases(source), _Phrases(target)
    for rows in np.split(order, cuts[1:]):
        spans, count = pairs.spans[rows], pairs.count[rows]
        numbers = (
            count / pairs.target_count[rows],
            pairs.source_given_target[rows],
            count / pairs.source_count[rows],
            pairs.target_given_source[rows],
        )
        fields = zip(
            sources.texts(spans.source_start, spans.source_length),
            targets.texts(spans.target_start, spans.target_length),
            *map(_formatted, numbers),
            _alignments(links, spans.source_start, spans.source_length, spans.target_start),
            *(column[rows].tolist() for column in (pairs.target_count, pairs.source_count)),
            count.tolist(),
            strict=True,
        )
        yield sorted(map(_ROW.__mod__, fields))


def _formatted(values: Floats) -> list[str]:
    """Values repeat, so each is formatted once."""
    distinct, places = np.unique(values, return_inverse=True)
    texts: list[str] = np.array([f"{v:.6g}" for v in distinct.tolist()], object)[places].tolist()
    return texts


class _Phrases:
    """The whole side as one string, of which each phrase is a slice."""

    def __init__(self, side: Side) -> None:
        self._text = " ".join(map(side.words.__getitem__, side.tokens.tolist()))
        sizes = np.array([len(word) + 1 for word in side.words])
        self._offsets = np.append(0, np.cumsum(sizes[side.tokens]))

    def texts(self, starts: Integers, lengths: NDArray[np.int8]) -> Iterator[str]:
        firsts, ends = self._offsets[starts], self._offsets[starts + lengths] - 1
        return map(self._text.__getitem__, map(slice, firsts.tolist(), ends.tolist()))


def _alignments(
    links: Links, starts: Integers, lengths: NDArray[np.int8], target_starts: Integers
) -> Iterator[str]:
    firsts = np.searchsorted(links.source, starts)
    counts = np.searchsorted(links.source, starts + lengths) - firsts
    ends = np.cumsum(counts)
    row = np.repeat(np.arange(len(starts)), counts)
    link = np.arange(len(row)) + (firsts - ends + counts)[row]
    sources, targets = links.source[link] - starts[row], links.target[link] - target_starts[row]
    in_target_order = np.argsort(row * _PLACES + targets, kind="stable")
    keys = (sources * _PLACES + targets)[in_target_order]
    spelled = [f"{key // _PLACES}-{key % _PLACES}" for key in range(keys.max(initial=0) + 1)]
    names = list(map(spelled.__getitem__, keys.tolist()))
    own = map(names.__getitem__, map(slice, (ends - counts).tolist(), ends.tolist()))
    return map(" ".join, own)
