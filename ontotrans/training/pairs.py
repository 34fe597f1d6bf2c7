"""The pairs that a model is trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import InputError, OntotransError
from ontotrans.languages import language_for
from ontotrans.training.corpora.monolingual import read_labels
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.corpora.selection import select_for
from ontotrans.translation.segments import without_shared_code

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class TrainingData:
    files: Sequence[Path]
    select_for: Path | None = None
    select_from: Sequence[Path] = ()  # if there are none, `files` are mined

    def __post_init__(self) -> None:
        if self.select_from and not self.select_for:
            raise OntotransError("--select-from needs --select-for ONTOLOGY")

    def read(self, source: str, target: str) -> tuple[Pairs, int]:
        """The pairs, and how many of them were mined."""
        is_all_mined = self.select_for and not self.select_from
        whole = [] if is_all_mined else list(read_pairs(self.files, source, target))
        mined = self._mined(source, target)
        return without_codes([*whole, *mined], source), len(mined)

    def _mined(self, source: str, target: str) -> Pairs:
        if not self.select_for:
            return []
        labels = read_labels(self.select_for, source)
        corpus = read_pairs(self.select_from or self.files, source, target)
        mined = select_for(labels, corpus, source)
        if not mined and not self.select_from:
            raise InputError(self.select_for, "no pair of the corpus has a word of these labels")
        return mined


def without_codes(pairs: Iterable[tuple[str, str]], source: str) -> Pairs:
    """An engine never sees a label's leading code, so it does not learn with them either."""
    language = language_for(source)
    return [without_shared_code(*pair, language) for pair in pairs]
