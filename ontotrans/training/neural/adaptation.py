"""`--adapt`: fine-tune the neural model on a run's approved labels, and keep it for the next."""

import contextlib
import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.engines.engine import Engine
from ontotrans.engines.neural.annotation import METHODS, Term
from ontotrans.engines.neural.converted import discard_conversion
from ontotrans.errors import OutputError
from ontotrans.files.cache import cache_folder, digest, is_intact, make_room, sealed_folder
from ontotrans.files.locking import locked
from ontotrans.progress import Progress
from ontotrans.training.neural.examples import Annotator, Example, with_some_terms
from ontotrans.training.neural.schedule import Schedule
from ontotrans.translation.casing import capitalised
from ontotrans.translation.knowledge.knowledge import Knowledge

FORMAT_VERSION = 1
_RECORD = "adapted.json"
_MODELS_KEPT = 3
# With fewer approved labels the model only learns them by heart.
FEWEST_PAIRS = 100
# A kept model serves while this share of the approved labels, then and now, is the same.
_LEAST_OVERLAP = 0.9
# Loading, checkpoints and conversion must fit into what is left of 15 minutes.
_MOST_SECONDS = 11 * 60
_FEWEST_STEPS, _MOST_STEPS = 30, 1500
_CHARACTERS_PER_STEP = 3400  # of both sides, with the hints
_BINDING_SHARE = 0.15  # so that the model goes on obeying a glossary


@dataclass(frozen=True)
class Recipe:
    """`models/chooser/README.md` compares it with others."""

    epochs: float = 4  # each has a label once with hints and once without
    learning_rate: float = 0.0025


_RECIPE = Recipe()


@dataclass
class Adaptation:
    model: str
    engine: Engine
    engine_for: Callable[[str], Engine]
    pair: tuple[str, str]
    device: str
    progress: Progress
    notices: list[str] = field(default_factory=list)

    def adapted(self, knowledge: Knowledge) -> Engine | None:
        pairs = sorted({(pair.source, pair.target) for pair in knowledge.approved})
        if len(pairs) < FEWEST_PAIRS:
            self.notices = [f"--adapt needs {FEWEST_PAIRS} approved labels; there are {len(pairs)}"]
            return None
        models = cache_folder() / "adapted"
        base = digest(FORMAT_VERSION, self.engine.fingerprint, _RECIPE)
        marks = [digest(pair)[:10] for pair in pairs]
        with _reported(models), locked(models, seconds=math.inf):
            kept = _kept_model(models, base, set(marks))
            folder = kept or models / f"adapted-{digest(base, marks)[:12]}"
            if not kept:
                _make_room(models, folder)
                self._train(folder, _examples(knowledge, pairs), {"base": base, "pairs": marks})
            folder.touch()
        verb = "used the model that an earlier run adapted" if kept else "adapted the model"
        self.notices = [f"{verb}; it is in {folder}"]
        return self.engine_for(str(folder))

    def _train(self, folder: Path, examples: list[Example], record: dict[str, object]) -> None:
        # Imported here because they bring in torch, which a kept model does not need.
        from ontotrans.engines.neural.fetching import fetched
        from ontotrans.engines.neural.original import describe
        from ontotrans.training.neural.fine_tuning import FineTuning
        from ontotrans.training.neural.workers import joined

        checkpoint = folder.with_suffix(".checkpoint")
        with (
            joined(self.device) as worker,
            fetched(self.model, self.progress) as base,
            sealed_folder(folder) as staging,
        ):
            annotation = describe(self.model, base).annotation
            method = next((method for method in METHODS if method == annotation), None)
            examples = [example for example in examples if method or not example.terms]
            schedule = Schedule(
                steps=min(max(self._steps(examples), _FEWEST_STEPS), _MOST_STEPS),
                seconds=_MOST_SECONDS,
                learning_rate=_RECIPE.learning_rate,
                check_every=40,
                patience=0,
            )
            FineTuning(
                name=self.model,
                base=base,
                source=self.pair[0],
                target=self.pair[1],
                method=method,
                schedule=schedule,
                checkpoint=checkpoint,
            ).run(examples, [], staging, worker, self.progress)
            record = {"format_version": FORMAT_VERSION, **record}
            (staging / _RECORD).write_text(json.dumps(record), encoding="utf-8")
        checkpoint.unlink(missing_ok=True)

    def _steps(self, examples: list[Example]) -> int:
        size = sum(len(e.source + e.target) + sum(len(t.target) for t in e.terms) for e in examples)
        return math.ceil(_RECIPE.epochs * size / _CHARACTERS_PER_STEP)


def _examples(knowledge: Knowledge, pairs: list[tuple[str, str]]) -> list[Example]:
    """With the hints that a label would get if it were new, wrong ones too."""
    chance, tasks = random.Random(0), knowledge.tasks
    annotator = Annotator(tasks.built_in or tasks.lexicon, tasks.target)
    examples = []
    for source, target in pairs:
        task = knowledge.with_best_hints(tasks.task(source), unseen=True)
        plain = Example(task.text, capitalised(target))
        hints = tuple(Term(h.start, h.end, h.targets[0], is_hint=True) for h in task.hints)
        examples.append(Example(plain.source, plain.target, hints))
        terms = annotator.binding(plain.source, plain.target)
        if terms and chance.random() < _BINDING_SHARE:
            plain = with_some_terms(
                plain, terms, [task.text[t.start : t.end] for t in terms], chance
            )
        examples.append(plain)
    return examples


def _kept_model(models: Path, base: str, marks: set[str]) -> Path | None:
    overlaps = {}
    for path in sorted(models.glob(f"*/{_RECORD}")):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            record = json.loads(path.read_bytes())
            if record["base"] == base and is_intact(path.parent):
                theirs = set(record["pairs"])
                overlaps[path.parent] = len(marks & theirs) / len(marks | theirs)
    best = max(overlaps, key=overlaps.__getitem__, default=None)
    return best if best and overlaps[best] >= _LEAST_OVERLAP else None


def _make_room(models: Path, folder: Path) -> None:
    """Only this run's own checkpoint stays, so that it goes on where it stopped."""
    for checkpoint in models.glob("*.checkpoint*"):
        if checkpoint != folder.with_suffix(".checkpoint"):
            checkpoint.unlink()
    discard_conversion(folder)
    make_room(folder, _MODELS_KEPT, "adapted-" + "?" * 12, discard_conversion)


@contextlib.contextmanager
def _reported(models: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"{error.filename or models}: {error.strerror}; "
            "ONTOTRANS_CACHE names another cache folder"
        ) from error
