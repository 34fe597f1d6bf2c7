"""Corpora in, a neural model's folder out."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.engines.neural import original
from ontotrans.engines.neural.annotation import METHODS, Method
from ontotrans.engines.neural.description import ModelInfo, short_name
from ontotrans.engines.neural.fetching import fetched
from ontotrans.engines.neural.pairs import check_pair
from ontotrans.errors import OutputError
from ontotrans.files.folders import staged_folder
from ontotrans.files.locking import locked
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.languages import language_for
from ontotrans.languages.tags import normalise_pair
from ontotrans.options import DEFAULT_SOURCE, DEFAULT_TARGET
from ontotrans.pack import pack_for
from ontotrans.progress import Progress, ignore_progress
from ontotrans.terms.built_in import built_in_lexicon
from ontotrans.terms.line_terms import source_terms
from ontotrans.terms.loading import load_pairs
from ontotrans.terms.matching import TermIndex
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.neural.card import FILES, PLOT, NeuralSummary, write_card
from ontotrans.training.neural.examples import (
    Annotator,
    Example,
    commonest_words,
    with_annotated_copies,
)
from ontotrans.training.neural.fine_tuning import LONGEST, FineTuning, Tuned
from ontotrans.training.neural.schedule import Schedule
from ontotrans.training.neural.workers import joined
from ontotrans.training.pairs import Pairs, TrainingData, without_codes
from ontotrans.translation.casing import capitalised, normal_case
from ontotrans.translation.protection import plain_punctuation

_HINT_SHARE = 0.5  # of the annotated copies
# With fewer, a model that knows no tags would be given them without having learned them.
_FEWEST_ANNOTATED = 1000


@dataclass(frozen=True, kw_only=True)
class NeuralJob:
    data: TrainingData
    output: Path
    source: str = DEFAULT_SOURCE
    target: str = DEFAULT_TARGET
    model: str | None = None
    dev: Sequence[Path] = ()
    terms: Sequence[Path] = ()
    left_out_terms: Sequence[Path] = ()
    annotation: str | None = None  # a method, "none", or None to leave it to the base and the data
    annotated_share: float = 0.5
    is_approximate: bool = True
    finance: bool = True
    schedule: Schedule = field(default_factory=Schedule)
    device: str = "auto"

    def run(self, progress: Progress = ignore_progress) -> NeuralSummary | None:
        """None in every process of `torchrun` but the first."""
        source, target = normalise_pair(self.source, self.target)
        if self.output == STANDARD_STREAM:
            raise OutputError("a neural model is a folder, and cannot go to standard output")
        pack = pack_for(source, target)
        name = self.model or (pack.model if self.finance else pack.general_model)
        checkpoint = Path(f"{self.output.resolve()}.checkpoint")
        with joined(self.device) as worker, self._folder(worker.is_first) as folder:
            progress = progress if worker.is_first else ignore_progress
            # Everything is read first, so that a bad file is named before the work starts.
            pairs, selected = self.data.read(source, target)
            dev_pairs = without_codes(read_pairs(self.dev, source, target), source)
            examples, dev = self._examples(source, target, pairs, dev_pairs)
            with fetched(name, progress) as base:
                info = original.describe(name, base)
                check_pair(info, source, target)
                if not (method := self._method(info, examples)):
                    examples, dev = ([e for e in its if not e.terms] for its in (examples, dev))
                tuned = FineTuning(
                    name=name,
                    base=base,
                    source=source,
                    target=target,
                    method=method,
                    schedule=self.schedule,
                    checkpoint=checkpoint,
                ).run(examples, dev, folder, worker, progress)
            if not worker.is_first:
                return None
            best = tuned.history.best
            summary = NeuralSummary(
                base=short_name(name),
                source=source,
                target=target,
                pairs=len(pairs),
                selected=selected,
                annotated=len(examples) - len(pairs),
                annotation=method,
                new_characters=tuned.new_characters,
                steps=len(tuned.history.training),
                planned_steps=tuned.planned_steps,
                resumed_at=tuned.resumed_at,
                kept_step=best[0] if best else len(tuned.history.training),
                dev_loss=best[1] if best else None,
                device=worker.device.type,
                processes=worker.count,
                notices=tuple(self._notices(method, tuned)),
            )
            files = [*self.data.files, *self.data.select_from]
            write_card(folder, summary, self.schedule, files, tuned.history)
        checkpoint.unlink(missing_ok=True)
        return summary

    @contextlib.contextmanager
    def _folder(self, is_kept: bool) -> Iterator[Path]:
        if is_kept:
            # Two runs would write one checkpoint.
            with locked(self.output, seconds=0), staged_folder(self.output, PLOT, FILES) as folder:
                yield folder
        else:
            with tempfile.TemporaryDirectory() as name:
                yield Path(name)

    def _examples(
        self, source: str, target: str, pairs: Pairs, dev: Pairs
    ) -> tuple[list[Example], list[Example]]:
        language = language_for(source)
        terms = load_pairs(self.terms, source, target)
        if built_in := built_in_lexicon(pack_for(source, target, self.finance)):
            terms += built_in.pairs()
        left_out = source_terms(self.left_out_terms, source, target)
        annotator = Annotator(
            TermIndex.of_pairs(terms, language),
            language_for(target),
            left_out | commonest_words(text for text, _ in pairs),
            self.is_approximate,
        )

        def as_the_engine_gets_it(label: str) -> str:
            plain = language.plain_wording(plain_punctuation(label))
            return normal_case(plain, language, lambda _: None)

        def prepared(its: Pairs) -> list[Example]:
            cased = [(as_the_engine_gets_it(text), capitalised(other)) for text, other in its]
            share, seed = self.annotated_share, self.schedule.seed
            return with_annotated_copies(cased, annotator, share, _HINT_SHARE, seed)

        return prepared(pairs), prepared(dev)

    def _method(self, base: ModelInfo, examples: list[Example]) -> Method | None:
        wanted = self.annotation or base.annotation
        annotated = sum(bool(example.terms) for example in examples)
        if wanted is None and annotated >= _FEWEST_ANNOTATED:
            return "append"
        is_learnable = annotated or wanted == base.annotation
        return next((method for method in METHODS if method == wanted and is_learnable), None)

    def _notices(self, method: Method | None, tuned: Tuned) -> Iterator[str]:
        if tuned.too_long:
            yield f"{tuned.too_long:,} example(s) are left out: a side has over {LONGEST} tokens"
        if method is None and self.annotation != "none":
            yield (
                "too few pairs use a known term, so the model has not learned to take terms; "
                "give more with --terms"
            )
