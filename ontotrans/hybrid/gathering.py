"""Ask each source for its candidates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ontotrans.engines.engine import Candidate, ScoringEngine
from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.hybrid.ellipses import own_part, with_other_openings
from ontotrans.hybrid.parts import Parts
from ontotrans.hybrid.pool import Pool, Question, Source
from ontotrans.progress import Progress, ignore_progress
from ontotrans.translation.attempts import Attempt
from ontotrans.translation.casing import capitalised
from ontotrans.translation.checks import faults
from ontotrans.translation.solving import Judged, attempted, ways_of
from ontotrans.translation.tasks import Task

# For the second opinions. A wider search costs more than it finds.
_NARROW_BEAM = 2
_REPAIRED_MATCHES = 2
_NO_ATTEMPT = Attempt((), lambda _: [])


@dataclass(frozen=True)
class Gatherer:
    neural: ScoringEngine
    phrase: PhraseEngine
    parts: Parts

    def neural_pools(self, questions: Sequence[Question], progress: Progress) -> list[Pool]:
        pools = [Pool(question) for question in questions]
        ways, narrow = ways_of(self.neural), self.neural.narrowed(_NARROW_BEAM)
        found = attempted([q.task for q in questions], self.neural, ways, progress)
        for pool, judged in zip(pools, found, strict=True):
            pool.add("neural", judged)

        leaning = [(p, task) for p in pools if (task := p.question.continued) and p.firsts]
        found = attempted([task for _, task in leaning], narrow, ways[:1], progress)
        for (pool, _), judged in zip(leaning, found, strict=True):
            _add(pool, "in context", [own_part(pool, its.candidate) for its in judged])
        return pools

    def add_others(self, pools: Sequence[Pool], consultant: Consultant | None) -> None:
        if self.parts.phrase and not self.phrase.is_empty:
            tasks = [for_phrase_engine(pool.question) for pool in pools]
            found = attempted(tasks, self.phrase, ways_of(self.phrase)[:2], ignore_progress)
            for pool, judged in zip(pools, found, strict=True):
                pool.add("phrase", judged)
        for pool in pools:
            if self.parts.repairs and consultant:
                _add(pool, "repair", _repairs(pool.question, consultant))
            _add(pool, "in context", with_other_openings(pool))


def for_phrase_engine(question: Question) -> Task:
    """Its table has the built-in and the learned terms already."""
    task = question.task
    news = {*task.mined, *task.setting.senses, *question.nested}
    return replace(task, hints=tuple(hint for hint in task.hints if hint in news))


def _add(pool: Pool, source: Source, candidates: Iterable[Candidate]) -> None:
    task = pool.question.task
    pool.add(source, [Judged(c, tuple(faults(task, c.text)), _NO_ATTEMPT, 0) for c in candidates])


def _repairs(question: Question, consultant: Consultant) -> Iterator[Candidate]:
    for match in question.near[:_REPAIRED_MATCHES]:
        texts = consultant.repairs(question.task.text, match.source, match.target)
        for rank, text in enumerate(texts):
            yield Candidate(capitalised(text), match.similarity - rank / 10)
