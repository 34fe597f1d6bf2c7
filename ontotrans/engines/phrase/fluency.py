"""The language model's score of whole phrases, remembered from one text to the next."""

from ontotrans.engines.language_models.model import LanguageModel, State

# Labels that stand near each other share most of their words. An entry takes about 250 bytes.
_SCORES_KEPT = 50_000


class Fluency:
    """States go by number here, which makes the search's keys cheap to hash and to collect."""

    START = 0

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._forget()

    def trim(self) -> None:
        """Frees memory. Call it only between two searches, since it may renumber the states."""
        if len(self.known) > _SCORES_KEPT:
            self._forget()

    def score(self, before: int, words: tuple[str, ...]) -> tuple[float, int]:
        """The words' log10 probability, and the state after them. Look in `known` first."""
        total, state, score = 0.0, self._states[before], self._model.score
        for word in words:
            log_probability, state = score(state, word)
            total += log_probability
        after = self._numbers.setdefault(state, len(self._states))
        if after == len(self._states):
            self._states.append(state)
        found = self.known[before, words] = total, after
        return found

    def _forget(self) -> None:
        self.known: dict[tuple[int, tuple[str, ...]], tuple[float, int]] = {}
        self._states: list[State] = [self._model.start()]
        self._numbers = {self._states[0]: self.START}
