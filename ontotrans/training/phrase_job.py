"""Corpora in, a phrase model's folder out."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from ontotrans.engines.phrase.learning.building import LONGEST_SENTENCE, Built, build_model
from ontotrans.engines.phrase.model import DESCRIPTION, FILES, load_model, write_description
from ontotrans.errors import InputError, OutputError
from ontotrans.files.folders import staged_folder
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.languages.tags import normalise_pair
from ontotrans.languages.tokens import tokenise
from ontotrans.options import DEFAULT_SOURCE, DEFAULT_TARGET
from ontotrans.progress import Progress, ignore_progress
from ontotrans.training.corpora.monolingual import read_texts
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.pairs import Pairs, TrainingData, without_codes
from ontotrans.training.phrase_stages import Stages
from ontotrans.training.phrase_tuning import Tuned, tune


@dataclass(frozen=True, kw_only=True)
class PhraseSummary:
    pairs: int  # that the table was learned from
    selected: int  # of all the pairs, those that were mined
    too_long: int
    phrase_pairs: int
    tuned_on: int
    bleu_before_tuning: float | None
    bleu_after_tuning: float | None
    notices: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class PhraseJob:
    data: Sequence[Path]
    output: Path
    source: str = DEFAULT_SOURCE
    target: str = DEFAULT_TARGET
    dev: Sequence[Path] = ()
    text: Sequence[Path] = ()  # in the target language
    select_for: Path | None = None
    select_from: Sequence[Path] = ()  # if there are none, the data are mined

    def run(self, progress: Progress = ignore_progress) -> PhraseSummary:
        source, target = normalise_pair(self.source, self.target)
        data = TrainingData(self.data, self.select_for, self.select_from)
        if self.output == STANDARD_STREAM:
            raise OutputError("a phrase model is a folder, and cannot go to standard output")
        with staged_folder(self.output, DESCRIPTION, FILES) as folder:
            # Everything is read first, so that a bad file is named before the work starts.
            dev = self._dev_pairs(source, target)
            text = list(read_texts(self.text, target))
            pairs, selected = data.read(source, target)
            stages = Stages(itertools.chain([source, target], pairs, text))

            def build() -> tuple[int, ...]:
                return astuple(build_model(folder, pairs, source, target, text, progress))

            files = [folder / name for name in FILES]
            # With no tuning to follow, a copy of the model would be deleted as soon as it is made.
            built = Built(*(stages.run("model", build, files) if dev else build()))
            tuned: Tuned | None = None
            if dev:
                tuned = tune(load_model(folder, source, target), dev, progress, stages)
                write_description(folder, source, target, tuned.weights)
        stages.discard()
        return PhraseSummary(
            pairs=built.pairs,
            selected=selected,
            too_long=built.too_long,
            phrase_pairs=built.phrase_pairs,
            tuned_on=tuned.pairs if tuned else 0,
            bleu_before_tuning=tuned.bleu_before if tuned else None,
            bleu_after_tuning=tuned.bleu_after if tuned else None,
            notices=tuple(_notices(pairs, dev, built.too_long, stages.resumed)),
        )

    def _dev_pairs(self, source: str, target: str) -> Pairs:
        pairs = without_codes(read_pairs(self.dev, source, target), source)
        short = [pair for pair in pairs if len(tokenise(pair[0])) <= LONGEST_SENTENCE]
        if pairs and not short:
            raise InputError(self.dev[0], f"no dev pair has at most {LONGEST_SENTENCE} words")
        return short


def _notices(pairs: Pairs, dev: Pairs, too_long: int, resumed: int) -> Iterable[str]:
    if resumed:
        yield f"resumed after {resumed} stage(s) that an earlier run had finished"
    if too_long:
        yield (
            f"{too_long:,} pair(s) have more than {LONGEST_SENTENCE} words on a side, and taught "
            "only the language model"
        )
    seen = len(set(dev).intersection(pairs))
    if 2 * seen > len(set(dev)):
        yield f"{seen:,} dev pair(s) are training pairs too, so the weights may not suit new labels"
