"""BLEU, chrF and TER, as sacreBLEU computes them."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from ontotrans.quality.scoring.metric import Corpus, Numbers


class SacreMetric:
    def __init__(self, name: str, metric: Any, corpus: Corpus) -> None:
        self.name = name
        self._metric = metric
        # sacreBLEU wants a list for each set of references, with None where a segment has fewer.
        self._references = [list(its) for its in itertools.zip_longest(*corpus.references)]

    @property
    def signature(self) -> str:
        return str(self._metric.get_signature())

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        rows = self._metric._extract_corpus_statistics(hypotheses, self._references)
        return np.array(rows, dtype=float)

    def score(self, totals: Numbers) -> float:
        return float(self._metric._compute_score_from_stats(totals.tolist()).score)


def sacre_metrics(corpus: Corpus) -> list[SacreMetric]:
    lowercase, tokenizer = corpus.lowercase, corpus.tokenizer
    has_no_spaces = tokenizer != "13a"
    ter = TER(normalized=has_no_spaces, asian_support=has_no_spaces, case_sensitive=not lowercase)
    return [
        # `force` only silences a warning about lines that end in " .".
        SacreMetric(
            "BLEU-2", BLEU(lowercase, force=True, tokenize=tokenizer, max_ngram_order=2), corpus
        ),
        SacreMetric("BLEU-4", BLEU(lowercase, force=True, tokenize=tokenizer), corpus),
        SacreMetric("chrF", CHRF(lowercase=lowercase), corpus),
        SacreMetric("TER", ter, corpus),
    ]
