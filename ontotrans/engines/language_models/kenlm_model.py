"""Answer queries through KenLM. Importing this fails where it is not installed."""

import os
from pathlib import Path

import kenlm

from ontotrans.engines.language_models.model import State


class KenlmModel:
    def __init__(self, path: Path) -> None:
        """Raises `OSError` for a file that KenLM does not take."""
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        self._model = kenlm.Model(os.fsencode(path), config)
        self._base_score = self._model.BaseScore
        self.order: int = self._model.order

    def start(self) -> State:
        state: State = kenlm.State()
        self._model.BeginSentenceWrite(state)
        return state

    def no_context(self) -> State:
        state: State = kenlm.State()
        self._model.NullContextWrite(state)
        return state

    def score(self, state: State, word: str) -> tuple[float, State]:
        after = kenlm.State()
        return self._base_score(state, word, after), after

    def __contains__(self, word: str) -> bool:
        return word in self._model
