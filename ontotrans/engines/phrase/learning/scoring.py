"""The four Moses scores of each phrase pair (Koehn et al. 2003), from its occurrences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.phrase.learning.bitext import Floats, Integers, Links, Side, Spans

Hashes = NDArray[np.uint64]
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


@dataclass(frozen=True)
class ScoredPairs:
    """Distinct phrase pairs, each as an occurrence that has its most frequent alignment."""

    spans: Spans
    count: Integers
    source_count: Integers
    target_count: Integers
    source_given_target: Floats  # the lexical weights
    target_given_source: Floats


def word_weights(side: Side, other: Side, own: Integers, partners: Integers) -> Floats:
    """For each position, its word's mean probability given its partners, or given none."""
    lone = np.flatnonzero(np.bincount(own, minlength=len(side.tokens)) == 0)
    partner_totals = np.bincount(other.tokens[partners], minlength=len(other.words))
    # As in Moses, a partner's total includes the times that it stood alone.
    is_lone = np.bincount(partners, minlength=len(other.tokens)) == 0
    partner_totals += np.bincount(other.tokens[is_lone], minlength=len(other.words))
    pairs = side.tokens[own].astype(np.int64) * len(other.words) + other.tokens[partners]
    linked = _frequencies(pairs) / partner_totals[other.tokens[partners]]
    weights = mean_by_position(own, linked, len(side.tokens))
    weights[lone] = _frequencies(side.tokens[lone]) / max(len(lone), 1)
    return weights


def mean_by_position(positions: Integers, values: Floats, size: int) -> Floats:
    links = np.maximum(np.bincount(positions, minlength=size), 1)
    return np.asarray(np.bincount(positions, values, size) / links, np.float64)


def score(
    source: Side,
    target: Side,
    links: Links,
    spans: Spans,
    source_weights: Floats,
    target_weights: Floats,
) -> ScoredPairs:
    """The weights are those of `word_weights`. No link leaves a phrase pair, so they multiply."""
    sources = _hashes(source.tokens, spans.source_start, spans.source_length)
    targets = _hashes(target.tokens, spans.target_start, spans.target_length)
    pairs = _mixed(_mixed(sources) + targets)

    # Occurrences fall into variants, one for each alignment of a pair.
    variant_hashes = _mixed(pairs + _alignment_hashes(links, spans, len(target.tokens)))
    variants, variant_counts = _groups(variant_hashes)
    del variant_hashes
    order = np.lexsort((-variant_counts, pairs[variants]))
    variants, variant_counts = variants[order], variant_counts[order]
    firsts = np.flatnonzero(_changes(pairs[variants]))
    count = np.add.reduceat(variant_counts, firsts).astype(np.int32)
    del pairs, order
    best, best_inverse = variants[firsts], variants[firsts]
    for pair, tied in _ties(variants, variant_counts, firsts):
        best[pair], best_inverse[pair] = _as_moses_chooses(tied, spans, links)

    chosen, inverse = spans[best], spans[best_inverse]
    return ScoredPairs(
        chosen,
        count,
        _totals(sources[best], count),
        _totals(targets[best], count),
        _products(source_weights, inverse.source_start, inverse.source_length),
        _products(target_weights, chosen.target_start, chosen.target_length),
    )


def _ties(
    variants: Integers, counts: Integers, firsts: NDArray[np.intp]
) -> Iterator[tuple[int, Integers]]:
    """Each pair that has several most frequent alignments, with an occurrence of each."""
    is_best = counts == np.repeat(counts[firsts], np.diff(firsts, append=len(counts)))
    sizes = np.add.reduceat(is_best, firsts, dtype=np.int32)
    for pair in np.flatnonzero(sizes > 1).tolist():
        yield pair, variants[firsts[pair] : firsts[pair] + sizes[pair]]


def _as_moses_chooses(tied: Integers, spans: Spans, links: Links) -> tuple[int, int]:
    """The last when sorted by each target word's partners, and the same by each source word's."""
    by_target, by_source = [], []
    for one in tied.tolist():
        start, length = spans.source_start[one], spans.source_length[one]
        own = slice(*links.source.searchsorted(np.array([start, start + length], np.int32)))
        sources = (links.source[own] - start).tolist()
        targets = (links.target[own] - spans.target_start[one]).tolist()
        of_target: list[list[int]] = [[] for _ in range(spans.target_length[one])]
        of_source: list[list[int]] = [[] for _ in range(length)]
        for source, target in zip(sources, targets, strict=True):
            of_target[target].append(source)
            of_source[source].append(target)
        by_target.append((of_target, one))
        by_source.append((of_source, one))
    return max(by_target)[1], max(by_source)[1]


def _mixed(values: Hashes) -> Hashes:
    mixed: Hashes = (values + np.uint64(1)) * _MIXER
    mixed ^= mixed >> np.uint64(29)
    return mixed


def _hashes(tokens: Integers, starts: Integers, lengths: NDArray[np.int8]) -> Hashes:
    """64 bits for each phrase. Among ten million, two are the same once in 400,000 corpora."""
    hashes = np.zeros(len(starts), np.uint64)
    words = _mixed(_mixed(tokens.astype(np.uint64)))
    for offset in range(int(lengths.max(initial=0))):
        longer = lengths > offset
        hashes[longer] = _mixed(hashes[longer] + words[starts[longer] + offset])
    return hashes


def _alignment_hashes(links: Links, spans: Spans, size: int) -> Hashes:
    """The same for occurrences whose links are the same, counted from the phrases' starts.

    A link adds a^source * b^target, so a shift of either start is one multiplication.
    """

    def powers(base: int, count: int) -> Hashes:
        return np.cumprod(np.full(count + 1, base, np.uint64), dtype=np.uint64)

    a, b, modulus = 0xD1342543DE82EF95, 0xAF251AF3B0F025B5, 2**64
    rows = int(max(links.source.max(initial=0), spans.source_start.max(initial=0)))
    sums = np.zeros(size + 1, np.uint64)
    np.add.at(sums, links.target + 1, powers(a, rows)[links.source] * powers(b, size)[links.target])
    np.cumsum(sums, out=sums)
    hashes: Hashes = sums[spans.target_start + spans.target_length] - sums[spans.target_start]
    hashes *= powers(pow(a, -1, modulus), rows)[spans.source_start]
    hashes *= powers(pow(b, -1, modulus), size)[spans.target_start]
    return hashes


def _groups(keys: Hashes) -> tuple[Integers, Integers]:
    """For each distinct key, where it first occurs and how often."""
    order = np.argsort(keys, kind="stable").astype(np.int32)
    firsts = np.flatnonzero(_changes(keys[order]))
    return order[firsts], np.diff(firsts, append=len(keys)).astype(np.int32)


def _changes(keys: Hashes) -> NDArray[np.bool_]:
    return np.append(True, keys[1:] != keys[:-1])[: len(keys)]


def _totals(keys: Hashes, counts: Integers) -> Integers:
    _, groups = np.unique(keys, return_inverse=True)
    return np.bincount(groups, counts).astype(np.int32)[groups]


def _frequencies(keys: NDArray[np.integer]) -> NDArray[np.intp]:
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[groups]


def _products(weights: Floats, starts: Integers, lengths: NDArray[np.int8]) -> Floats:
    sums = np.append(0.0, np.cumsum(np.log(weights)))
    products: Floats = np.exp(sums[starts + lengths] - sums[starts])
    return products
