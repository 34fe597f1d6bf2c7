"""What a phrase model knows, for those who judge or mend the translations of others."""

import math
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.language_models.model import word_scores
from ontotrans.engines.phrase.compounds import is_first_part
from ontotrans.engines.phrase.decoder import Decoder
from ontotrans.engines.phrase.model import PhraseModel
from ontotrans.engines.phrase.table import Row
from ontotrans.engines.phrase.vocabulary import Token

_MOST_TRANSLATIONS = 12
_PHRASES_CACHED = 20_000
# The ways in which the new words of a repair are translated.
_REPAIRS = 2
_LOOSE_SPACE = re.compile(r" (?=[,;:)])|(?<=\() |^[,;: ]+")


class Consultant:
    def __init__(self, model: PhraseModel, decoder: Decoder) -> None:
        self._model, self._decoder = model, decoder
        self.translations = lru_cache(_PHRASES_CACHED)(self._translations)

    def fluency(self, text: str) -> tuple[float, int]:
        """The mean log10 probability of its words and its end, and how many words are unknown."""
        words, model = self._model.target.words(text), self._model.language_model
        scores = word_scores(model, words)
        return sum(scores) / len(scores), sum(w[0].isalpha() and w not in model for w in words)

    def inside_a_text(self, label: str) -> str:
        """The text without a capital that it has only because it opened a label."""
        words = self._model.target.words(label)
        return label[0].lower() + label[1:] if words and words[0].islower() else label

    def repairs(self, text: str, source: str, target: str) -> list[str]:
        """`target` with the words changed in which `text` differs from `source`.

        After Koehn and Senellart (2010). Empty unless the model has the pair with its alignment.
        """
        ours, theirs = self._model.source.read(text), self._model.source.read(source)
        rows = self._model.table.rows(" ".join(token.word for token in theirs))
        write = self._model.target.write
        row = next((r for r in rows if write(r.target).casefold() == target.casefold()), None)
        if row is None or not row.links:
            return []
        words = [[token.word for token in tokens] for tokens in (theirs, ours)]
        slots = [[[word] for word in row.target] + [[]] for _ in range(_REPAIRS)]
        edits = SequenceMatcher(None, words[0], words[1], autojunk=False).get_opcodes()
        for kind, start, end, first, last in edits:
            if kind == "equal":
                continue
            removed, place = _counterpart(row, start, end, len(theirs))
            new = self._translated(text, ours[first:last])
            for number, its in enumerate(slots):
                for index in removed:
                    its[index] = its[index][:-1]
                its[place] = [*new[min(number, len(new) - 1)], *its[place]]
        texts = (write([word for slot in its for word in slot]) for its in slots)
        # The new words were cut from their neighbours, and so lost what joined them.
        return list(dict.fromkeys(_LOOSE_SPACE.sub("", text) for text in texts))

    def _translated(self, text: str, tokens: Sequence[Token]) -> list[tuple[str, ...]]:
        part = text[tokens[0].start : tokens[-1].end] if tokens else ""
        found = self._decoder.decode(MarkedText(part), _REPAIRS)
        return [decoded.derivation.words for decoded in found] or [()]

    def _translations(self, phrase: str) -> tuple[tuple[str, float, bool], ...]:
        """Best first, each with its probability and whether it is whole and no compound's start."""
        words = [token.word for token in self._model.source.read(phrase)]
        rows = self._model.table.rows(" ".join(words))
        for form in self._model.source.related(words[0]) if len(words) == 1 else ():
            rows = rows or self._model.table.rows(form)
        # Both directions, or a frequent word would pass for the translation of everything.
        scored = sorted(((r.log_scores[0] + r.log_scores[2]) / 2, r.target) for r in rows)
        return tuple(
            (self._model.target.write(target), math.exp(score), not is_first_part(target[-1]))
            for score, target in scored[: -_MOST_TRANSLATIONS - 1 : -1]
        )


def _counterpart(row: Row, start: int, end: int, length: int) -> tuple[list[int], int]:
    """The target words that only these source words gave, and where their successors go."""
    links = row.links or ()
    inside = {other for own, other in links if start <= own < end}
    outside = {other for own, other in links if not start <= own < end}
    if removed := inside - outside:
        between = [i for i in range(min(removed), max(removed) + 1) if i not in outside]
        return between, between[0]
    if end == length:
        return [], len(row.target)
    return [], min((other for own, other in links if own == end), default=0) if start else 0
