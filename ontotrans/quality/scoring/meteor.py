"""METEOR with exact and stem matches, as the mean of the segments' scores.

It has no synonym or paraphrase stage, since those need a download. Like the original, it always
ignores case.
"""

import itertools
from collections.abc import Callable, Sequence

import numpy as np
import snowballstemmer

from ontotrans.languages.tags import english_name
from ontotrans.quality.scoring.metric import Corpus, Numbers

# The weights that NLTK uses: recall against precision, and the fragmentation penalty.
_ALPHA, _BETA, _GAMMA = 0.9, 3.0, 0.5


class Meteor:
    name = "METEOR"

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._stages: list[Callable[[str], str]] = [str]
        language = (english_name(corpus.language) or "").lower()
        stages = "exact"
        if language in snowballstemmer.algorithms():
            self._stages.append(snowballstemmer.stemmer(language).stemWord)
            stages += f"+stem({language})"
        references = corpus.signature.partition("|")[0]
        tokens = f"case:lc|tok:{corpus.tokenizer}"
        self.signature = f"{references}|{tokens}|match:{stages}|mean:segments"

    def statistics(self, hypotheses: Sequence[str]) -> Numbers:
        pairs = zip(hypotheses, self._corpus.references, strict=True)
        return np.array([[max(self._segment(text, r) for r in its), 1.0] for text, its in pairs])

    def score(self, totals: Numbers) -> float:
        return float(100 * totals[0] / totals[1])

    def _segment(self, hypothesis: str, reference: str) -> float:
        produced, wanted = (self._corpus.tokens(text.lower()) for text in (hypothesis, reference))
        links = sorted(self._align(produced, wanted).items())
        if not links:
            return 0.0
        precision, recall = len(links) / len(produced), len(links) / len(wanted)
        mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
        chunks = 1 + sum(b != (a[0] + 1, a[1] + 1) for a, b in itertools.pairwise(links))
        return float(mean * (1 - _GAMMA * (chunks / len(links)) ** _BETA))

    def _align(self, produced: list[str], wanted: list[str]) -> dict[int, int]:
        """Aligns the words greedily from the end, one stage of matching after the other."""
        links: dict[int, int] = {}
        for form in self._stages:
            free: dict[str, list[int]] = {}
            for position in sorted(set(range(len(wanted))) - set(links.values())):
                free.setdefault(form(wanted[position]), []).append(position)
            for position in reversed(range(len(produced))):
                if position not in links and (partners := free.get(form(produced[position]))):
                    links[position] = partners.pop()
        return links
