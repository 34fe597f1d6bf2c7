"""From tasks to proposals: in waves, so that longer labels can use the shorter ones."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from typing import Any

from ontotrans.files.cache import ResultCache, digest
from ontotrans.hybrid.confidence import confidence, reasons, signs
from ontotrans.hybrid.ellipses import parent_to_continue
from ontotrans.hybrid.gathering import Gatherer
from ontotrans.hybrid.knowledge import Knowledge
from ontotrans.hybrid.nesting import Nesting
from ontotrans.hybrid.pool import Option, Pool, Question
from ontotrans.hybrid.ranking import Ranker
from ontotrans.hybrid.senses import Senses
from ontotrans.hybrid.trace import Choice, Trace
from ontotrans.progress import Progress
from ontotrans.terms.matching import Match
from ontotrans.translation.proposals import Proposal, Request
from ontotrans.translation.segments import wording
from ontotrans.translation.solving import flags_of, untranslated
from ontotrans.translation.tasks import Setting, Task

# Tasks whose candidates are in memory at once, and after which the choices are saved.
_CHUNK = 256
_MOST_ALTERNATIVES, _MOST_REASONS = 6, 4


@dataclass(frozen=True)
class HybridSolver:
    knowledge: Knowledge
    gatherer: Gatherer
    ranker: Ranker
    senses: Senses | None
    cache: Callable[[], ResultCache]  # made late, since its key needs the models
    progress: Progress
    trace: Trace | None = None

    def placed(self, task: Task, request: Request) -> Task:
        context, parts = request.context, self.gatherer.parts
        senses = self.senses.chosen(task, context) if self.senses and parts.senses else ()
        continues = parent_to_continue(task, context.ancestors) if parts.ellipses else ""
        roles = (wording(role, task.source) for role in request.roles)
        inside = sorted({role for role in roles if _is_inside(role, task.text)})
        task = replace(task, setting=Setting(senses, continues, tuple(inside), context.parents))
        if self.trace:
            self.trace.note_place(task, request)
        return task

    def solve(self, tasks: Sequence[Task]) -> list[Proposal]:
        if not tasks:
            return []
        nesting, cache = Nesting(tasks, self.gatherer.parts.nesting), self.cache()
        found: dict[int, Proposal] = {}
        # The bar counts characters as labels, so that its time left holds as they get longer.
        total, done = sum(len(task.text) for task in tasks), 0
        for wave in nesting.waves():
            keys = {i: self._key(tasks[i], nesting.nested(i)) for i in wave}
            saved = {} if self.trace else cache.get(keys.values())
            found |= {i: _restored(saved[key]) for i, key in keys.items() if key in saved}
            done += sum(len(tasks[i].text) for i in wave if i in found)
            waiting = [index for index in wave if index not in found]
            chunks = [waiting[i : i + _CHUNK] for i in range(0, len(waiting), _CHUNK)]
            questions = (
                [self.knowledge.question(tasks[i], nesting.nested(i)) for i in chunk]
                for chunk in chunks
            )
            for pools, chunk in zip(self._neural_pools(questions), chunks, strict=True):
                self.progress("Translating", len(tasks) * done // total, len(tasks))
                new = dict(zip(chunk, self._chosen(pools), strict=True))
                cache.put({keys[index]: astuple(proposal) for index, proposal in new.items()})
                found |= new
                done += sum(len(tasks[index].text) for index in chunk)
            for index in wave:
                if not found[index].flags and not tasks[index].setting.senses:
                    nesting.settle(index, found[index].text)
        self.progress("Translating", len(tasks), len(tasks))
        return [found[index] for index in range(len(tasks))]

    def _key(self, task: Task, nested: tuple[Match, ...]) -> str:
        setting = task.setting if self.knowledge.approved else replace(task.setting, parents=())
        spans = task.protected, task.terms, task.hints, task.mined, nested
        return digest(task.text, spans, setting)

    def _neural_pools(self, chunks: Iterator[list[Question]]) -> Iterator[list[Pool]]:
        """The model works on the next chunk while Python, on one core, chooses for this one."""
        stop = threading.Event()

        def go_on(step: str, done: int, total: int) -> None:
            if stop.is_set():
                raise CancelledError

        with ThreadPoolExecutor(1) as worker:
            try:
                previous = None
                for questions in chunks:
                    current = worker.submit(self.gatherer.neural_pools, questions, go_on)
                    if previous:
                        yield previous.result()
                    previous = current
                if previous:
                    yield previous.result()
            finally:
                stop.set()

    def _chosen(self, pools: list[Pool]) -> list[Proposal]:
        self.gatherer.add_others(pools, self.knowledge.consultant)
        for pool in pools:
            self.ranker.sift(pool)
        self.ranker.score_finalists(pools)
        return [self._proposal(pool, self.ranker.ranked(pool)) for pool in pools]

    def _proposal(self, pool: Pool, ranked: list[Option]) -> Proposal:
        task = pool.question.task
        if self.trace:
            self.trace.note_choice(Choice(pool, ranked, self.ranker.neural))
        if not ranked:
            return replace(untranslated(task), confidence=0.0)
        best, *others = ranked
        return Proposal(
            best.text,
            "model",
            flags_of(task, best.judged),
            tuple(o.text for o in others if not o.judged.faults)[:_MOST_ALTERNATIVES],
            confidence(signs(pool, ranked, self.ranker.is_adapted), self.ranker.weights.confidence),
            tuple(reasons(pool, ranked)[:_MOST_REASONS]),
        )


def _is_inside(part: str, text: str) -> bool:
    found = re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text, re.I) if part else None
    return found is not None and len(part) < len(text)


def _restored(saved: list[Any]) -> Proposal:
    text, origin, flags, alternatives, chance, why = saved
    return Proposal(text, origin, tuple(flags), tuple(alternatives), chance, tuple(why))
