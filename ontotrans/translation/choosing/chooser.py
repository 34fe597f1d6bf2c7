"""Check the candidates, rank them, and make the best one the proposal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontotrans.engines.engine import Engine
from ontotrans.progress import ignore_progress
from ontotrans.translation import doubts, rules
from ontotrans.translation.casing import capitalised
from ontotrans.translation.choosing.confidence import confidence, reasons, signs
from ontotrans.translation.choosing.features import BY_A_MODEL, Describer, uses
from ontotrans.translation.choosing.weights import Weights, weighed
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.knowledge.rewording import with_usual_opening
from ontotrans.translation.sources.neural import first_input, replaced_terms
from ontotrans.translation.sources.parent import governed_preposition
from ontotrans.translation.types import Candidate, Flag, Proposal, Task

# A neural score costs half as much as a whole search. Of the best few, those that lack one get it.
_FINALISTS = 2
# Below this, one very unlikely token would outweigh everything else.
_LOWEST_NEURAL_SCORE = -6.0
_MOST_ALTERNATIVES, _MOST_REASONS = 6, 4
# In a long text these faults spoil one place, and a last resort that avoids them spoils the rest.
# So there they only cost merit, and are still flagged.
_BLEMISHES, _BLEMISH_COST = ("repetition", "brackets"), 4.0
_LONG = 16  # words
# Fixed confidences for labels that were not ranked. They are judgements, and not fitted.
_CONFIDENCE_OF_KIND = {
    "memory": (0.97, "an approved label has the same source"),
    "disputed memory": (0.8, "an approved label has the same source"),
    "glossary": (0.97, "the whole label is in the glossary"),
    "copy": (0.95, ""),
    "second choice": (0.4, ""),
}
_DOUBTFUL = Flag("doubtful", "low confidence")


def checked(
    task: Task, source: str, found: Sequence[Candidate], knowledge: Knowledge
) -> list[Candidate]:
    """A source's usable candidates, in the file's style, with endings mended and faults found."""
    usable = [candidate for candidate in found if any(map(str.isalnum, candidate.text))]
    for candidate in usable:
        if (text := knowledge.restyled(task, candidate.text)) != candidate.text:
            candidate.text, candidate.faults = text, None
        if candidate.faults is None:
            candidate.faults = rules.faults(task, candidate.text)
        mended = candidate.text if task.markup else task.target.with_endings_mended(candidate.text)
        if not (task.markup or task.is_sentence):
            mended = task.target.in_label_style(mended)
        # Not where that would spoil a protected span.
        if mended != candidate.text and len(rules.faults(task, mended)) <= len(candidate.faults):
            candidate.text = mended
        candidate.sources = {source: min(candidate.score - usable[0].score, 0.0)}
    return usable


@dataclass(frozen=True)
class Chooser:
    knowledge: Knowledge
    weights: Weights | None  # without them, the candidates keep their order

    def chosen(self, tasks: list[Task], candidates: list[list[Candidate]]) -> list[Proposal]:
        choices = [(task, _merged(task, its)) for task, its in zip(tasks, candidates, strict=True)]
        if self.weights:
            self._rank([choice for choice in choices if choice[1]], self.weights)
        return [self._proposal(*choice) for choice in choices]

    def rated(self, found: Proposal) -> Proposal:
        """The label with a confidence in any case, and with a flag if that is low."""
        if not self.weights:
            return found
        if found.confidence is None:
            chance, reason = _CONFIDENCE_OF_KIND[_kind_of(found)]
            return replace(found, confidence=chance, reasons=(reason,) if reason else ())
        is_doubtful = found.confidence < self.weights.doubtful and not found.flags
        return replace(found, flags=(_DOUBTFUL,)) if is_doubtful else found

    def _rank(self, choices: list[tuple[Task, list[Candidate]]], weights: Weights) -> None:
        knowledge = self.knowledge
        given = [weights.choosing.given(task) for task, _ in choices]
        for (task, candidates), its_weights in zip(choices, given, strict=True):
            describer = Describer(task, candidates, knowledge.usage, knowledge.consultant)
            for candidate in candidates:
                findings = doubts.word_findings(task, candidate.text, knowledge)
                if not knowledge.built_in_pairs:  # with no such knowledge, every word is new
                    findings = replace(findings, uncovered=())
                candidate.doubts += doubts.flags(findings)
                candidate.features = describer.features(candidate, findings)
                candidate.merit = weighed(candidate.features, its_weights)
                candidate.merit -= _BLEMISH_COST * len(_blemishes(task, candidate))
                candidate.defects = _defects(task, candidate)
        # The larger of the models that have translated a task judges all its candidates.
        for model, is_large in ((knowledge.model, False), (knowledge.large_model, True)):
            if model:
                judged = [choice for choice in choices if ("large" in choice[0].drafts) == is_large]
                self._score_finalists(judged, model)
        for (_, candidates), its_weights in zip(choices, given, strict=True):
            for candidate in candidates:
                if candidate.neural_score is not None:
                    score = max(candidate.neural_score, _LOWEST_NEURAL_SCORE)
                    candidate.features["neural score"] = score
                    candidate.merit += score * its_weights.get("neural score", 0.0)
            candidates.sort(key=lambda its: (its.neural_score is None, _order(its)))

    def _score_finalists(self, choices: list[tuple[Task, list[Candidate]]], model: Engine) -> None:
        waiting: list[Candidate] = []
        pairs = []
        for task, candidates in choices:
            best = sorted(candidates, key=_order)[:_FINALISTS]
            best += [c for c in candidates if c is task.drafts.get("bound") and c not in best]
            rivals = [c for c in best if c.defects == best[0].defects and c.neural_score is None]
            if rivals:
                marked, attempt = first_input(task, model)
                pairs += [(marked, attempt.masked(_as_a_model_writes(task, c))) for c in rivals]
                waiting += rivals
        for candidate, score in zip(waiting, model.scores(pairs, ignore_progress), strict=True):
            candidate.neural_score = score

    def _proposal(self, task: Task, ranked: list[Candidate]) -> Proposal:
        offences = [[f for f in its.faults or () if f.code == "offensive"] for its in ranked]
        ranked = [its for its, found in zip(ranked, offences, strict=True) if not found]
        choices = ((task, ranked),)
        if not ranked:
            flags = (rules.UNTRANSLATED, *rules.missing_terms(task.terms, task.target, task.text))
            flags += tuple(offences[0] if offences else ())
            chance = 0.0 if self.weights else None
            return Proposal(task.text, "copy", flags, confidence=chance, choices=choices)
        best, *others = ranked
        offered = [other.text for other in others if _is_worth_offering(task, other)]
        found = Proposal(
            best.text,
            "model",
            (*(best.faults or ()), *best.doubts, *rules.doubts(task, best.text)),
            tuple(offered[:_MOST_ALTERNATIVES]),
            choices=choices,
        )
        if not self.weights:
            return found
        chance = confidence(signs(task, ranked), self.weights.confidence)
        return replace(found, confidence=chance, reasons=reasons(task, ranked)[:_MOST_REASONS])


def _as_a_model_writes(task: Task, candidate: Candidate) -> str:
    """A small first letter would cost a sound candidate more than broken grammar does."""
    text = with_usual_opening(task, candidate.text)
    return capitalised(text) if task.text[:1].isupper() else text


def _kind_of(proposal: Proposal) -> str:
    if any(flag.code == "second choice" for flag in proposal.flags):
        return "second choice"
    return "disputed memory" if proposal.origin == "memory" and proposal.flags else proposal.origin


def _merged(task: Task, candidates: Sequence[Candidate]) -> list[Candidate]:
    """One candidate for each text, case aside, with all the sources that gave it."""
    by_text: dict[str, Candidate] = {}
    for candidate in candidates:
        if "large" in task.drafts and "large" not in candidate.sources:
            candidate.neural_score = None  # the small model's is on another scale
        first = by_text.setdefault(candidate.text.lower(), candidate)
        if first.neural_score is None:
            first.neural_score = candidate.neural_score
        # Only the phrase engine looks up which words have a capital.
        if "phrase" in candidate.sources and "phrase" not in first.sources:
            first.text = first.text[0] + candidate.text[1:]
        first.sources = candidate.sources | first.sources
    return list(by_text.values())


def _blemishes(task: Task, candidate: Candidate) -> list[Flag]:
    is_long = len(task.text.split()) >= _LONG
    return [fault for fault in candidate.faults or () if is_long and fault.code in _BLEMISHES]


def _defects(task: Task, candidate: Candidate) -> tuple[int, ...]:
    """What makes a candidate lose to any that lacks it, whatever their features say."""
    text, blemishes = candidate.text, _blemishes(task, candidate)
    faults = [fault for fault in candidate.faults or () if fault not in blemishes]
    roles = {role.lower() for role in task.roles}
    wishes = [sense for sense in task.senses if sense in task.hints]
    wishes += [match for match in (*task.learned, *task.nested) if match.source.lower() in roles]
    unmet = sum(not uses(task, wish, text) for wish in wishes) + _is_parents_label(task, text)
    unmet += any(
        hint.end - hint.start == len(task.text) and text.lower() not in map(str.lower, hint.targets)
        for hint in task.hints
        if not hint.is_inflected and hint in task.offered and hint not in task.mined
    )  # a built-in term that is the whole label
    if "neural" in task.drafts and not BY_A_MODEL & set(candidate.sources):
        # The other sources copy a word that they do not know, and leave compounds apart.
        copies = any(doubt.code == "unknown word" for doubt in candidate.doubts)
        apart = any(_is_spaced_out(text, draft.text) for draft in task.drafts.values())
        unmet += copies or apart or rules.copied_share(task, text) == 1
    unmet += bool(replaced_terms(task, text))
    if preposition := governed_preposition(task, task.drafts.get("in context")):
        unmet += text.lower().split()[1:2] != [preposition]
    is_patched = any(doubt.code == "pieces" for doubt in candidate.doubts)
    return rules.gravity(faults), len(faults), is_patched, unmet, task.target.wrong_endings(text)


def _is_worth_offering(task: Task, candidate: Candidate) -> bool:
    """Beside a neural model, what it neither wrote nor scored is too often no grammar at all."""
    is_fluent = BY_A_MODEL & set(candidate.sources) or candidate.neural_score is not None
    if "neural" in task.drafts and not is_fluent:
        return False
    is_odd = any(doubt.code in ("invented", "split compound") for doubt in candidate.doubts)
    is_sound = not (candidate.faults or is_odd or task.target.wrong_endings(candidate.text))
    return is_sound and rules.copied_share(task, candidate.text) < 1


def _is_spaced_out(text: str, other: str) -> bool:
    is_same = text.lower().replace(" ", "") == other.lower().replace(" ", "")
    return is_same and len(text) > len(other)


def _is_parents_label(task: Task, text: str) -> bool:
    """A parent is often a near match, but with another source it needs another translation."""
    return any(
        match.similarity < 1 and match.target.lower() == text.lower()
        for match in task.near
        if match.source in task.context.parents
    )


def _order(candidate: Candidate) -> tuple[tuple[int, ...], float]:
    return candidate.defects, -candidate.merit
