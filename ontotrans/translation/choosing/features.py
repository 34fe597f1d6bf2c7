"""What speaks for and against a candidate, as numbers."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.terms.matching import Match
from ontotrans.translation.doubts import WordFindings
from ontotrans.translation.knowledge.usage import Usage
from ontotrans.translation.rules import copied_function_words, copied_share
from ontotrans.translation.types import Candidate, Features, NearMatch, Task
from ontotrans.translation.words import (
    bigrams,
    contains,
    content_of,
    grams,
    likeness,
    runs,
    stems_of,
    words_of,
)

_Bigram = tuple[str, str]

BY_A_MODEL = {"neural", "large", "bound"}  # the sources whose grammar is a neural model's

# Phrases up to this length tell which target words a source word may give.
_LONGEST_EVIDENCE = 3
_LEAST_PROBABILITY, _LIKELY = 0.02, 0.1
# A source's score this far behind its best says nothing more.
_LARGEST_GAP = -2.0


class Describer:
    """For the candidates of one task."""

    def __init__(
        self, task: Task, rivals: Sequence[Candidate], usage: Usage, consultant: Consultant | None
    ) -> None:
        self._task, self._usage, self._consultant = task, usage, consultant
        self._evidence = _evidence(self._task, consultant)
        self._stems = {stem for found in self._evidence.values() for stem in found}
        firsts = [draft.text for draft in task.drafts.values()]
        self._usual_length = sum(map(len, firsts)) / len(firsts)
        self._others = [grams(o.text) for o in rivals]
        fluent = (o.text for o in rivals if BY_A_MODEL & set(o.sources))
        self._inflections: dict[_Bigram, set[_Bigram]] = defaultdict(set)
        for stems, words in (pair for text in fluent for pair in self._bigrams(text)):
            self._inflections[stems].add(words)
        self._foreign = _of_near_matches_only(task, self._evidence, consultant)

    def features(self, candidate: Candidate, findings: WordFindings) -> Features:
        """All but the neural model's score, which only the most promising get."""
        text, task = candidate.text, self._task
        return {
            **self._origin(candidate),
            **self._agreement(text),
            **self._lexicon_score(text),
            **self._fluency(text),
            **self._near_matches(text),
            "lexicon terms": self._use(task.offered, text),
            "learned terms": self._use(task.learned, text),
            "nested labels": self._use(task.nested, text),
            "whole term": float(self._is_whole_term(text)),
            "known label": float(any(_is_known_as(match, text) for match in task.near)),
            "uncovered": min(len(findings.uncovered), 2),
            "invented": min(len(findings.invented), 2),
            "left in source": min(len(findings.left_in_source), 2),
            "unaccounted": min(len(findings.unaccounted), 3),
            "split compounds": min(len(findings.split_compounds), 2),
            "own words": self._usage.own_words(text),
            "own word order": self._usage.own_word_order(text),
            "length": math.log(len(text) / len(self._task.text)),
            "odd length": abs(math.log(len(text) / self._usual_length)),
            "words": math.log(1 + len(words_of(text))),
            "seams": self._seams(text),
            "leftovers": self._leftovers(text),
            "other endings": self._other_endings(text),
            "repeated words": self._repeats(text),
            "signs": sum(abs(text.count(s) - self._task.text.count(s)) for s in ",;:/") / 2,
            "copied words": copied_share(self._task, text),
            "copied function words": min(copied_function_words(self._task, text), 2),
        }

    def _origin(self, candidate: Candidate) -> Features:
        features: Features = {"retried": float(candidate.retries > 0)}
        for source, gap in candidate.sources.items():
            features |= {f"from {source}": 1.0, f"first of {source}": float(gap == 0)}
        features["behind in neural"] = max(candidate.sources.get("neural", 0.0), _LARGEST_GAP)
        features["phrase score"] = max(candidate.sources.get("phrase", 0.0), _LARGEST_GAP)
        return features

    def _agreement(self, text: str) -> Features:
        features = {f"like {s}": likeness(text, its.text) for s, its in self._task.drafts.items()}
        ours, others = grams(text), self._others
        # Recall and precision against the others, as in minimum Bayes risk decoding.
        shared = [(len(ours & theirs), len(theirs)) for theirs in others]
        features["covers others"] = sum(n / size for n, size in shared) / len(others)
        features["backed by others"] = sum(n for n, _ in shared) / len(ours) / len(others)
        return features

    def _lexicon_score(self, text: str) -> Features:
        content = content_of(text, self._task.target)
        folded = " ".join(content)
        best = [
            max((p for stem, p in found.items() if stem in folded), default=0.0)
            for found in self._evidence.values()
        ]
        unexplained = folded
        for stem in sorted((s for s in self._stems if s in folded), key=lambda s: (-len(s), s)):
            unexplained = unexplained.replace(stem, " ")
        count = len(best) or 1
        return {
            "lexicon score": sum(best) / count,
            "dropped words": best.count(0.0) / count,
            "unexplained": len(unexplained.replace(" ", "")) / (len(folded) or 1),
        }

    def _fluency(self, text: str) -> Features:
        if not self._consultant:
            return {}
        score, unknown = self._consultant.fluency(text)
        return {"language model": score, "unknown words": unknown / (len(words_of(text)) or 1)}

    def _near_matches(self, text: str) -> Features:
        near = self._task.near
        if not near:
            return {}
        kept = [len(grams(text) & grams(m.target)) / len(grams(m.target)) for m in near]
        kind = "approved" if near[0].is_approved else "built-in"
        weighted = sum(m.similarity * share for m, share in zip(near, kept, strict=True))
        return {
            f"like nearest {kind}": near[0].similarity ** 2 * likeness(text, near[0].target),
            f"keeps near {kind}": weighted / len(near),
            "another's label": max(
                (1 - m.similarity) * (m.target.lower() == text.lower()) for m in near
            ),
        }

    def _use(self, matches: Sequence[Match], text: str) -> float:
        """The share of the source that lies in terms which the candidate uses."""
        used = (m for m in matches if uses(self._task, m, text))
        return sum(m.end - m.start for m in used) / len(self._task.text)

    def _is_whole_term(self, text: str) -> bool:
        whole = (h for h in self._task.hints if h.end - h.start == len(self._task.text))
        return any(not h.is_inflected and h.targets[0].lower() == text.lower() for h in whole)

    def _other_endings(self, text: str) -> float:
        """Pairs of words that the neural model, which knows more grammar, inflects otherwise."""
        known = self._inflections
        return min(
            sum(words not in known.get(stems, [words]) for stems, words in self._bigrams(text)), 3
        )

    def _seams(self, text: str) -> float:
        """Pairs of words that neither a model nor a person has written: where a splice shows."""
        if not self._task.familiarity:
            return 0
        new = (
            words
            for stems, words in self._bigrams(text)
            if words not in self._inflections.get(stems, ())
            and not self._usage.has_pair_of_words(words)
        )
        return min(len(list(new)), 3)

    def _leftovers(self, text: str) -> float:
        return min(len(self._foreign.intersection(content_of(text, self._task.target))), 2)

    def _bigrams(self, text: str) -> Iterator[tuple[_Bigram, _Bigram]]:
        return zip(bigrams(stems_of(text, self._task.target)), bigrams(words_of(text)), strict=True)

    def _repeats(self, text: str) -> float:
        task = self._task
        theirs, ours = content_of(task.text, task.source), content_of(text, task.target)
        return min(max(len(ours) - len(set(ours)) - len(theirs) + len(set(theirs)), 0), 2)


def _is_known_as(match: NearMatch, text: str) -> bool:
    return match.similarity == 1 and match.target.lower() == text.lower()


def uses(task: Task, match: Match, text: str) -> bool:
    return any(contains(text, target, task.target) for target in match.targets)


def _of_near_matches_only(
    task: Task, evidence: Mapping[str, Mapping[str, float]], consultant: Consultant | None
) -> set[str]:
    """The target stems that a similar approved label has for words that this label lacks."""
    ours = set(stems_of(task.text, task.source))
    found: set[str] = set()
    for match in (its for its in task.near if its.is_approved):
        theirs = set(content_of(match.target, task.target))
        for start, end, _ in runs(match.source, _LONGEST_EVIDENCE):
            content = content_of(phrase := match.source[start:end], task.source)
            if consultant and content and ours.isdisjoint(content):
                likely = (its[0] for its in consultant.translations(phrase) if its[1] >= _LIKELY)
                found |= theirs.intersection(content_of(" ".join(likely), task.target))
    due = {stem for its in evidence.values() for stem, chance in its.items() if chance >= _LIKELY}
    return {stem for stem in found if not any(its in stem or stem in its for its in due)}


def _evidence(task: Task, consultant: Consultant | None) -> dict[str, dict[str, float]]:
    """For each source word that is known, the target stems that it may give, and how surely."""
    evidence: dict[str, dict[str, float]] = defaultdict(dict)

    def note(source: str, target: str, probability: float) -> None:
        for word in content_of(source, task.source):
            for stem in content_of(target, task.target):
                if len(stem) > 2 or stem == word:
                    evidence[word][stem] = max(evidence[word].get(stem, 0.0), probability)

    for match in (*task.terms, *task.hints):
        note(task.text[match.start : match.end], match.targets[0], 0.5)
    for span in task.protected:
        note(copy := task.text[span.start : span.end], copy, 1.0)
    for start, end, _ in runs(task.text, _LONGEST_EVIDENCE) if consultant else ():
        source = task.text[start:end]
        if consultant and content_of(source, task.source):
            for target, probability, _ in consultant.translations(source):
                if probability >= _LEAST_PROBABILITY:
                    note(source, target, probability)
    return evidence
