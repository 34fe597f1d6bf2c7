"""A small model of the approved labels, laid over the large one of the built-in pairs.

Only the small one is built again when a label is approved, which takes a fraction of a second.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from ontotrans.engines.language_models.estimation import estimate
from ontotrans.engines.language_models.model import SENTENCE_END, LanguageModel, State
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.engines.phrase.learning.bitext import Side
from ontotrans.engines.phrase.learning.building import LONGEST_SENTENCE, phrase_table_lines
from ontotrans.engines.phrase.model import TABLE, PhraseModel
from ontotrans.engines.phrase.table import PhraseTable, Row
from ontotrans.engines.phrase.vocabulary import LearnedVocabulary, Vocabulary
from ontotrans.languages.tokens import tokenise
from ontotrans.progress import Progress

Pairs = Sequence[tuple[str, str]]

# What a person approved counts this many times, so that its wording wins over ours.
_WEIGHT_OF_APPROVED = 3
# The built-in table counts as this many uses of a phrase in the approved labels.
_WEIGHT_OF_BUILT_IN = 0.3
_SHARE_OF_APPROVED_STYLE = 0.6  # in the language model
# A few labels cannot be aligned alone. So many built-in pairs help, besides the terms in them.
_HELPING_PAIRS = 800
_LONGEST_HELPING_TERM = 3  # words


def layered(base: PhraseModel, built_in: Pairs, approved: Pairs, progress: Progress) -> PhraseModel:
    own = sorted(set(approved))
    pairs = [*own, *_helping(built_in, own)]
    tokens = [[tokenise(pair[side]) for pair in pairs] for side in (0, 1)]
    source = _extended(base.source, tokens[0][: len(own)])
    target = _extended(base.target, tokens[1][: len(own)])
    sentences = zip(
        map(source.source_words, tokens[0]), map(target.target_words, tokens[1]), strict=True
    )
    kept = [
        (number < len(own), ours, theirs)
        for number, (ours, theirs) in enumerate(sentences)
        if 0 < len(ours) <= LONGEST_SENTENCE and 0 < len(theirs) <= LONGEST_SENTENCE
    ]
    if not (count := sum(is_own for is_own, _, _ in kept)):
        return base
    sources, targets = [ours for _, ours, _ in kept], [theirs for _, _, theirs in kept]
    lines = phrase_table_lines(Side.of(sources), Side.of(targets), progress, count)
    text = "".join(line for block in lines for line in block).encode()
    labels = {tuple(s): target.write(t) for s, t in zip(sources[:count], targets, strict=False)}
    table = _LayeredTable(text, base.table, labels, target)
    style = _MixedModel(TrieModel(estimate(targets[:count])), base.language_model)
    return replace(base, table=table, language_model=style, source=source, target=target)


def _helping(built_in: Pairs, approved: Pairs) -> list[tuple[str, str]]:
    terms = {source.lower(): (source, target) for source, target in built_in}
    found = dict.fromkeys(built_in[:: len(built_in) // _HELPING_PAIRS + 1])
    for source, _ in approved:
        words = source.lower().split()
        for start in range(len(words)):
            for length in range(1, _LONGEST_HELPING_TERM + 1):
                if term := terms.get(" ".join(words[start : start + length]).strip(",()")):
                    found[term] = None
    return list(found)


def _extended(known: Vocabulary, sentences: list[list[str]]) -> LearnedVocabulary:
    """Known words keep their counts, so that compounds split as the large table has them."""
    assert isinstance(known, LearnedVocabulary)
    counts = LearnedVocabulary.learn(sentences, known.language).counts
    new = {word: count for word, count in counts.items() if not known.usual_spelling(word)}
    return LearnedVocabulary({**known.counts, **new}, known.language, known.is_reduced)


class _LayeredTable(PhraseTable):
    def __init__(
        self, text: bytes, base: PhraseTable, labels: dict[tuple[str, ...], str], target: Vocabulary
    ) -> None:
        super().__init__(text, TABLE)
        self._base, self._labels, self._write = base, labels, target.write

    def has_phrases_from(self, source: str) -> bool:
        return super().has_phrases_from(source) or self._base.has_phrases_from(source)

    def rows(self, source: str) -> list[Row]:
        own = super().rows(source)
        wanted = self._labels_in(tuple(source.split(" ")))
        # A built-in phrase goes if it gives an approved label, or one inside it, in other words.
        others = {
            row.target: row
            for row in self._base.rows(source)
            if not wanted or all(text in self._write(row.target).casefold() for text in wanted)
        }
        if not own:
            return list(others.values())
        uses = own[0].source_count
        share = uses / (uses + _WEIGHT_OF_BUILT_IN) if others else 1.0
        rows = [_joined(row, others.pop(row.target, None), share) for row in own]
        return rows + [_with_share(row, 1 - share) for row in others.values()]

    def _labels_in(self, words: tuple[str, ...]) -> list[str]:
        runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        return [self._labels[run].casefold() for run in runs if run in self._labels]


def _with_share(row: Row, share: float) -> Row:
    """The last two scores are those of the target, given the source."""
    inverse, direct = row.log_scores[:2], row.log_scores[2:]
    return replace(row, log_scores=(*inverse, *(score + math.log(share) for score in direct)))


def _joined(own: Row, other: Row | None, share: float) -> Row:
    count, total = own.count * _WEIGHT_OF_APPROVED, own.source_count * _WEIGHT_OF_APPROVED
    if other is None:
        return replace(_with_share(own, share), count=count, source_count=total)
    both = zip(own.log_scores, other.log_scores, strict=True)
    scores = (math.log(share * math.exp(a) + (1 - share) * math.exp(b)) for a, b in both)
    return Row(
        own.target, tuple(scores), own.links, count + other.count, total + other.source_count
    )


class _MixedModel:
    def __init__(self, own: LanguageModel, base: LanguageModel) -> None:
        self._own, self._base = own, base
        self.order = base.order

    def start(self) -> State:
        return self._own.start(), self._base.start()

    def no_context(self) -> State:
        return self._own.no_context(), self._base.no_context()

    def score(self, state: State, word: str) -> tuple[float, State]:
        assert isinstance(state, tuple)
        theirs, base_state = self._base.score(state[1], word)
        chance = (1 - _SHARE_OF_APPROVED_STYLE) * 10**theirs
        # A small model thinks any unknown word likely.
        if word != SENTENCE_END and word not in self._own:
            return math.log10(chance), (self._own.no_context(), base_state)
        ours, own_state = self._own.score(state[0], word)
        return math.log10(chance + _SHARE_OF_APPROVED_STYLE * 10**ours), (own_state, base_state)

    def __contains__(self, word: str) -> bool:
        return word in self._own or word in self._base
