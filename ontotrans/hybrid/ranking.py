"""Order a pool's candidates. The neural model scores only those of others that may win."""

from collections.abc import Sequence
from dataclasses import dataclass

from ontotrans.engines.engine import MarkedText, ScoringEngine
from ontotrans.hybrid.ellipses import governed_preposition, has_preposition
from ontotrans.hybrid.features import Describer, uses
from ontotrans.hybrid.knowledge import Knowledge
from ontotrans.hybrid.pool import Option, Pool
from ontotrans.hybrid.weights import Ranking, Weights, weighed
from ontotrans.progress import ignore_progress
from ontotrans.translation.attempts import Attempt
from ontotrans.translation.checks import gravity
from ontotrans.translation.solving import ways_of
from ontotrans.translation.tasks import Task

# A score costs half as much as a whole search. Of the best few, those that lack one get it.
FINALISTS = 2
# Below this, one very unlikely token would outweigh everything else.
_LOWEST_NEURAL_SCORE = -6.0


@dataclass(frozen=True)
class Ranker:
    neural: ScoringEngine
    knowledge: Knowledge
    weights: Weights
    is_adapted: bool = False
    finalists: int = FINALISTS

    def sift(self, pool: Pool) -> None:
        if not pool.options:
            return
        question = pool.question
        describer = Describer(pool, self.knowledge.usage, self.knowledge.consultant)
        weights = self.weights.choosing.given(question, self.is_adapted)
        wishes, preposition = question.wishes, governed_preposition(pool)

        for option in pool.options.values():
            option.features = describer.features(option)
            option.score = weighed(option.features, weights)
            faults, is_patched = option.judged.faults, bool(option.judged.attempt.flag)
            unmet = sum(not uses(question.task, wish, option.text) for wish in wishes)
            unmet += question.is_parents_label(option.text)
            unmet += bool(preposition and not has_preposition(option.text, preposition))
            endings = question.task.target.wrong_endings(option.text)
            option.defects = gravity(faults), len(faults), is_patched, unmet, endings

    def score_finalists(self, pools: Sequence[Pool]) -> None:
        waiting: list[Option] = []
        pairs = []
        for pool in pools:
            best = sorted(pool.options.values(), key=_order)[: self.finalists]
            rivals = [o for o in best if o.defects == best[0].defects and o.neural_score is None]
            if rivals:
                marked, attempt = neural_input(pool.question.task, self.neural)
                pairs += [(marked, attempt.masked(option.text)) for option in rivals]
                waiting += rivals
        for option, score in zip(waiting, self.neural.scores(pairs, ignore_progress), strict=True):
            option.neural_score = score

    def ranked(self, pool: Pool) -> list[Option]:
        return in_order(pool, self.weights.choosing, self.is_adapted)


def neural_input(task: Task, neural: ScoringEngine) -> tuple[MarkedText, Attempt]:
    """What the model got first, and so what every candidate is scored against."""
    attempt = ways_of(neural)[0](task, neural)
    source = attempt.inputs[0]
    return MarkedText(source) if isinstance(source, str) else source, attempt


def in_order(pool: Pool, choosing: Ranking, is_adapted: bool) -> list[Option]:
    """Best first, and last those that the neural model has not scored."""
    weights = choosing.given(pool.question, is_adapted)
    scored, others = [], []
    for option in pool.options.values():
        if option.neural_score is None:
            others.append(option)
            continue
        option.features["neural score"] = max(option.neural_score, _LOWEST_NEURAL_SCORE)
        option.score = weighed(option.features, weights)
        scored.append(option)
    return sorted(scored, key=_order) + sorted(others, key=_order)


def _order(option: Option) -> tuple[tuple[int, ...], float]:
    return option.defects, -option.score
