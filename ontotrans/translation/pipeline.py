"""The way of a label from request to proposal. `docs/architecture.md` follows one along it."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Protocol

from ontotrans.progress import Progress, ignore_progress
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.choosing.chooser import Chooser, checked
from ontotrans.translation.choosing.saved import SavedChoices
from ontotrans.translation.choosing.siblings import separate_siblings
from ontotrans.translation.choosing.weights import Weights
from ontotrans.translation.knowledge.heads import Heads
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.knowledge.memory import Memory, Pair
from ontotrans.translation.knowledge.nesting import Nesting
from ontotrans.translation.knowledge.styles import style_of
from ontotrans.translation.llm.source import LlmSource
from ontotrans.translation.parts import Parts
from ontotrans.translation.sources import Source
from ontotrans.translation.types import Candidate, Proposal, Request, Task

# Tasks whose candidates are in memory at once, and after which the choices are saved.
_CHUNK = 256


class Models(Protocol):
    """Settles which neural models a run uses. That may take a download, or training."""

    @property
    def notices(self) -> Sequence[str]: ...

    def fitted(self, knowledge: Knowledge, labels: Sequence[str]) -> Knowledge: ...


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    knowledge: Knowledge
    sources: Mapping[str, Source]
    # Without weights the source's own order stands, and there is no confidence.
    weights: Weights | None = None
    memory: tuple[Pair, ...] = ()
    # Approved translations by concept and property, whose sources only an ontology can supply.
    memory_by_concept: Mapping[tuple[str, str], str] = field(default_factory=dict)
    models: Models | None = None
    llm: LlmSource | None = None
    use_cache: bool = True
    keeps_choices: bool = False  # for `explain`, and for fitting the weights
    progress: Progress = ignore_progress

    @property
    def name(self) -> str:
        return ("hybrid 2 with " if self.weights else "") + self.knowledge.engine.name

    @property
    def notices(self) -> Sequence[str]:
        models = self.models.notices if self.models else ()
        return (*self.knowledge.engine.notices, *models, *(self.llm.notices if self.llm else ()))

    @property
    def is_dry_run(self) -> bool:
        return self.llm is not None and self.llm.options.dry_run

    def with_glossary(self, glossary: TermIndex) -> "Pipeline":
        return replace(self, knowledge=replace(self.knowledge, glossary=glossary))

    def styled(
        self,
        requests: Iterable[Request],
        approved: Sequence[Pair],
        settled: Sequence[tuple[Request, str]],
    ) -> "Pipeline":
        """The pipeline with the style of this file, unless it has one already."""
        if self.knowledge.style or not self.knowledge.styles:
            return self
        sources = [its.text for its in (*requests, *(request for request, _ in settled))]
        targets = [pair.target for pair in (*approved, *self.memory)] + [t for _, t in settled]
        style = style_of(self.knowledge.styles, sources, targets)
        return replace(self, knowledge=replace(self.knowledge, style=style))

    def translate(
        self,
        requests: Sequence[Request],
        approved: Iterable[Pair] = (),
        settled: Iterable[tuple[Request, str]] = (),
    ) -> list[Proposal]:
        """`approved` pairs join the memory. `settled` are siblings that keep their translation."""
        if not requests:
            return []
        # 1. Learn from the approved labels.
        approved, settled = list(approved), list(settled)
        knowledge = self.styled(requests, approved, settled).knowledge
        heads = Heads([*approved, *self.memory], knowledge)
        knowledge = knowledge.taught(heads.bare_pairs)

        # 2. Cut the labels up. What the memory, the glossary or a copy cannot settle is a task.
        parts = Parts(requests, knowledge, Memory(heads.bare_pairs, knowledge.source))

        # 3. Ask the sources, check their candidates, and choose.
        if self.llm and parts.tasks:
            self.llm.begin(knowledge)
        if self.models and parts.tasks:
            knowledge = self.models.fitted(knowledge, [request.text for request in requests])
        chooser = Chooser(knowledge, self.weights)
        chosen = self._solved(parts.tasks, knowledge, chooser)

        # 4. Put each label together, and fit it to the labels around it.
        proposals = [chooser.rated(proposal) for proposal in parts.joined(chosen)]
        if self.llm:  # It gets whole labels, the most doubtful first.
            proposals = self.llm.improved(requests, proposals, knowledge)
        proposals = heads.added(requests, proposals)
        separated = separate_siblings(requests, proposals, settled)
        return [chooser.rated(proposal) for proposal in separated]

    def _solved(self, tasks: list[Task], knowledge: Knowledge, chooser: Chooser) -> list[Proposal]:
        """Solves the tasks in waves, so that a label can use the shorter ones inside it."""
        if not tasks:
            return []
        nesting = Nesting(tasks, "nesting" in knowledge.uses)
        is_cached = self.use_cache and not self.keeps_choices
        saved = SavedChoices(knowledge, list(self.sources), self.weights, is_cached)
        found: dict[int, Proposal] = {}
        # The bar counts characters as labels, so that its time left holds as they get longer.
        total, done = sum(len(task.text) for task in tasks), 0
        for wave in nesting.waves():
            due = {index: replace(tasks[index], nested=nesting.nested(index)) for index in wave}
            found |= saved.get(due)
            done += sum(len(tasks[index].text) for index in wave if index in found)
            waiting = sorted(set(wave) - found.keys(), key=lambda i: (len(tasks[i].text), i))
            chunks = [waiting[i : i + _CHUNK] for i in range(0, len(waiting), _CHUNK)]
            informed = (
                [knowledge.with_evidence(due[index]) for index in chunk] for chunk in chunks
            )
            for asked, chunk in zip(self._asked(informed, knowledge), chunks, strict=True):
                self.progress("Translating", len(tasks) * done // total, len(tasks))
                new = dict(zip(chunk, chooser.chosen(*asked), strict=True))
                saved.put(due, new)
                found |= {
                    index: its if self.keeps_choices else replace(its, choices=())
                    for index, its in new.items()
                }
                done += sum(len(tasks[index].text) for index in chunk)
            for index in wave:
                nesting.settle(index, found[index])
        self.progress("Translating", len(tasks), len(tasks))
        return [found[index] for index in range(len(tasks))]

    def _asked(
        self, chunks: Iterable[list[Task]], knowledge: Knowledge
    ) -> Iterator[tuple[list[Task], list[list[Candidate]]]]:
        """Yields each chunk's tasks with the candidates of all sources.

        The first source, which is the neural model if there is one, releases the GIL. So it works
        on the next chunk while the others and the chooser work on this one.
        """
        first, *others = self.sources
        stop = threading.Event()

        def raise_if_cancelled(step: str, done: int, total: int) -> None:
            if stop.is_set():
                raise CancelledError

        def ask(name: str, tasks: list[Task], candidates: list[list[Candidate]]) -> None:
            answers = self.sources[name](tasks, knowledge, raise_if_cancelled)
            for index, (task, found) in enumerate(list(zip(tasks, answers, strict=True))):
                if usable := checked(task, name, found, knowledge):
                    candidates[index] += usable
                    tasks[index] = replace(task, drafts={**task.drafts, name: usable[0]})

        def begun(tasks: list[Task]) -> tuple[list[Task], list[list[Candidate]]]:
            candidates: list[list[Candidate]] = [[] for _ in tasks]
            ask(first, tasks, candidates)
            return tasks, candidates

        with ThreadPoolExecutor(1) as worker:
            try:
                started = (worker.submit(begun, tasks) for tasks in chunks)
                current = next(started, None)
                while current:
                    asked, current = current.result(), next(started, None)
                    for name in others:
                        ask(name, *asked)
                    yield asked
            finally:
                stop.set()
