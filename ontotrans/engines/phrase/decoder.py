"""Translate one text with a phrase model."""

from dataclasses import dataclass
from itertools import islice

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.phrase.derivations import Derivation, derivations
from ontotrans.engines.phrase.fluency import Fluency
from ontotrans.engines.phrase.model import PhraseModel
from ontotrans.engines.phrase.options import Options
from ontotrans.engines.phrase.search import Limits, Search
from ontotrans.languages.tokens import JOIN

# Nothing is reordered across these, like Moses with `-monotone-at-punctuation`.
_WALLS = frozenset([*",;:.!?()[]-–/", "&#91;", "&#93;"])
# Many derivations give the same text. So many are looked at for each text that is wanted.
_DERIVATIONS_PER_TEXT = 10
# Far beyond any sentence. The table of future costs grows with the square of this.
_MOST_TOKENS = 400


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    derivation: Derivation


class Decoder:
    def __init__(self, model: PhraseModel, limits: Limits | None = None) -> None:
        self._model, self._limits = model, limits or model.limits
        self._options, self._fluency = Options(model), Fluency(model.language_model)

    def decode(self, text: MarkedText, count: int = 1) -> list[Decoded]:
        """Up to `count` different translations, best first. An overlong text gets none."""
        model = self._model
        tokens = model.source.read(text.text)
        if not 0 < len(tokens) <= _MOST_TOKENS:
            return []
        walls = [n for n, token in enumerate(tokens) if token.word.strip(JOIN) in _WALLS]
        options = self._options.of(text, tokens)
        search = Search(options, len(tokens), self._fluency, model.weights, self._limits, walls)
        seen: set[tuple[str, ...]] = set()
        found: dict[str, Derivation] = {}
        for derivation in islice(derivations(search.run()), count * _DERIVATIONS_PER_TEXT):
            if (words := derivation.words) not in seen:
                seen.add(words)
                found.setdefault(model.target.write(words), derivation)
                if len(found) == count:
                    break
        return [Decoded(*pair) for pair in found.items()]
