"""Our decoder and NLTK's stack decoder on the same table, language model, weights and labels.

python -m evaluation.phrase speed
"""

import math
import random
import time
from functools import cache
from typing import Any

from nltk.translate import StackDecoder
from nltk.translate.api import PhraseTableEntry

from evaluation.phrase.models import argument_parser, dev_halves, jobs, pairs_of, trained
from ontotrans.engines.engine import MarkedText
from ontotrans.engines.language_models.model import SENTENCE_END, State
from ontotrans.engines.phrase.decoder import Decoder
from ontotrans.engines.phrase.model import PhraseModel, load_model
from ontotrans.engines.phrase.options import Options
from ontotrans.engines.phrase.search import Option, Span
from ontotrans.engines.phrase.weights import LN_10

LABELS = 100
# NLTK's time grows with the cube of the length, so longer labels would only widen the gap.
LONGEST_LABEL = 12
STACK_SIZES = (100, 30, 10)  # its default, our beam, and less
ROUNDING = 1e-4

Phrase = tuple[int, ...]  # positions in the label


class Peer(StackDecoder):  # type: ignore[misc]
    """NLTK's search for one label. Only the scoring is ours, so that both seek the same best."""

    def __init__(self, model: PhraseModel, options: dict[Span, list[Option]], size: int) -> None:
        super().__init__(phrase_table=self, language_model=self)
        self.stack_size, self.best_score = size, -math.inf
        self._model, self._length = model, max(end for _, end in options)
        self._entries = {
            tuple(range(*span)): [PhraseTableEntry(_Target(one), one.score) for one in its]
            for span, its in options.items()
        }
        self._fluency = cache(self._fluency_of)

    def run(self) -> float:
        self.translate(range(self._length))
        return self.best_score

    def __contains__(self, phrase: Phrase) -> bool:
        return phrase in self._entries

    def translations_for(self, phrase: Phrase) -> list[Any]:
        return self._entries[phrase]

    def probability(self, phrase: Phrase) -> float:
        """For future costs. NLTK passes the source phrase, and adds its best entry's score."""
        best: Option = self._entries[phrase][0].trg_phrase.option
        return best.estimate - best.score

    def expansion_score(self, hypothesis: Any, entry: Any, span: Span) -> float:
        weights, option = self._model.weights, entry.trg_phrase.option
        if not hasattr(hypothesis, "context"):
            hypothesis.context = self._context_after(hypothesis)
        state, covered, end, is_open = hypothesis.context
        is_last = covered + span[1] - span[0] == self._length
        fluency, _ = self._fluency(
            state, (*option.words, SENTENCE_END) if is_last else option.words
        )
        broken = (is_open and not option.closes_compound) + (is_last and option.opens_compound)
        score = hypothesis.raw_score + option.score + weights.language_model * fluency
        score += weights.distortion * abs(span[0] - end) + weights.broken_compounds * broken
        if is_last:
            self.best_score = max(self.best_score, score)
        return float(score)

    def _context_after(self, hypothesis: Any) -> tuple[State, int, int, bool]:
        if hypothesis.previous is None:
            return self._model.language_model.start(), 0, 0, False
        state, covered, _, _ = hypothesis.previous.context
        (start, end), option = hypothesis.src_phrase_span, hypothesis.trg_phrase.option
        _, state = self._fluency(state, option.words)
        return state, covered + end - start, end, option.opens_compound

    def _fluency_of(self, state: State, words: tuple[str, ...]) -> tuple[float, State]:
        total = 0.0
        for word in words:
            log_probability, state = self._model.language_model.score(state, word)
            total += log_probability
        return LN_10 * total, state


class _Target(list[str]):
    def __init__(self, option: Option) -> None:
        super().__init__(option.words)
        self.option = option


def main() -> None:
    work = argument_parser(__doc__).parse_args().work
    model = load_model(trained(jobs(work)["finance"]), "en", "de")
    sources = sorted({source for source, _ in pairs_of(dev_halves()[1])})
    short = [text for text in sources if len(model.source.read(text)) <= LONGEST_LABEL]
    labels = [MarkedText(text) for text in random.Random(0).sample(short, LABELS)]

    decoder, start = Decoder(model), time.process_time()
    ours = [decoder.decode(label)[0].derivation.score for label in labels]
    own_seconds = time.process_time() - start
    print("| decoder | seconds | labels/s | times ours | mean score | ours higher | same | lower |")
    print("| --- |" + " ---: |" * 7)
    speed = f"{own_seconds:.2f} | {LABELS / own_seconds:.1f}"
    print(f"| ontotrans | {speed} | 1 | {sum(ours) / LABELS:.3f} | | | |", flush=True)

    # NLTK is handed the phrases ready scored, whereas our time includes looking them up.
    table = Options(model)
    options = [table.of(label, model.source.read(label.text)) for label in labels]
    for size in STACK_SIZES:
        theirs, seconds = [], 0.0
        for its in options:
            peer, start = Peer(model, its, size), time.process_time()
            theirs.append(peer.run())
            seconds += time.process_time() - start
        leads = [own - other for own, other in zip(ours, theirs, strict=True)]
        higher, lower = sum(x > ROUNDING for x in leads), sum(x < -ROUNDING for x in leads)
        print(
            f"| NLTK, stacks of {size} | {seconds:.2f} | {LABELS / seconds:.1f} "
            f"| {seconds / own_seconds:.0f} | {sum(theirs) / LABELS:.3f} "
            f"| {higher} | {LABELS - higher - lower} | {lower} |",
            flush=True,
        )
