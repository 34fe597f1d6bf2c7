"""Some taxonomies repeat the parent in a translation: "of which secured" is "Anleihen, davon …".

That head is taken off the approved labels, so that no engine learns it as the meaning of the
label's own words. A new label gets one where most approved labels in its position have one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ontotrans.context import Context
from ontotrans.engines.engine import MarkedText
from ontotrans.progress import ignore_progress
from ontotrans.translation.casing import cased_as_piece
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.knowledge.memory import Pair, text_key
from ontotrans.translation.segments import wording
from ontotrans.translation.types import Proposal, Request
from ontotrans.translation.words import content_of, likeness, words_of

_SEPARATOR = re.compile(r"[,;:] | [-–] ")
# How like the parent's translation, which may be a rough one, a head must be.
_LEAST_LIKENESS = 0.5
# A label that has this share of its parent's words names the parent itself.
_NAMES_PARENT = 0.5
# The wider group of labels counts as this many of the narrower.
_SMOOTHING = 0.7
_MOST_COMPARED = 8  # translations of a parent that many concepts share
# One or two may be a translator's whim.
_FEWEST_HEADS = 3


@dataclass(frozen=True, slots=True)
class Head:
    text: str  # empty if only the parent's own translation can give it
    separator: str
    probability: float


class Heads:
    def __init__(self, pairs: Sequence[Pair], knowledge: Knowledge) -> None:
        self._source, self._target = knowledge.source, knowledge.target
        self._engine = knowledge.engine if knowledge.learner.is_empty else knowledge.learner
        self._rough = cache(self._rough_translation)
        self._approved: dict[str, list[str]] = defaultdict(list)
        for pair in sorted(pairs, key=lambda pair: not pair.context.parents):
            self._approved[text_key(pair.source)].append(pair.target)
        # For each group of labels, how often each head and separator stands in it.
        seen: dict[tuple[object, ...], Counter[tuple[str, str]]] = defaultdict(Counter)
        self._sizes: Counter[tuple[object, ...]] = Counter()
        self.bare_pairs = list(pairs)
        for index, pair in enumerate(pairs if "heads" in knowledge.uses else ()):
            groups = self._groups(pair.source, pair.context, pair.kind)
            self._sizes.update(groups)
            head, separator = self._head_of(pair) if groups else ("", "")
            for group in groups if head else ():
                seen[group][head, separator] += 1
            self.bare_pairs[index] = replace(pair, target=pair.target[len(head + separator) :])
        heads = sum(bare.target != p.target for bare, p in zip(self.bare_pairs, pairs, strict=True))
        if heads < _FEWEST_HEADS:
            seen.clear()
            self.bare_pairs = list(pairs)
        self._usual = {g: (its.most_common(1)[0][0], its.total()) for g, its in seen.items()}

    def added(self, requests: Sequence[Request], found: Sequence[Proposal]) -> list[Proposal]:
        """Parents come first, so that a head can be what this run made of its parent."""
        result = list(found)
        given: dict[tuple[str, ...], Proposal] = {}
        by_depth = sorted(range(len(requests)), key=lambda i: len(requests[i].context.ancestors))
        for index in by_depth if self._usual else ():
            request, proposal = requests[index], found[index]
            ancestors = tuple(map(text_key, request.context.ancestors[:2]))
            if head := self._head_for(request.text, request.context, request.kind):
                sure = max(head.probability, 1 - head.probability)
                if head.probability > 0.5 and not head.text and (parent := given.get(ancestors)):
                    head = replace(head, text=wording(parent.text, self._target))
                    sure *= parent.confidence or 0.0
                if head.probability > 0.5 and head.text:
                    proposal = self._headed(proposal, head)
                result[index] = replace(proposal, confidence=(proposal.confidence or 0.0) * sure)
            given.setdefault((text_key(request.text), *ancestors[:1]), result[index])
        return result

    def _headed(self, proposal: Proposal, head: Head) -> Proposal:
        texts = (proposal.text, *proposal.alternatives)
        best, *others = (
            head.text + head.separator + cased_as_piece("a", text, self._target) for text in texts
        )
        return replace(
            proposal,
            text=best,
            alternatives=(proposal.text, *others),
            reasons=(*proposal.reasons, "it repeats its parent, as approved labels like it do"),
        )

    def _head_for(self, label: str, context: Context, kind: str) -> Head | None:
        probability, text, separator = 0.0, "", ""
        for group in self._groups(label, context, kind):
            usual, count = self._usual.get(group, (None, 0))
            probability = (count + _SMOOTHING * probability) / (self._sizes[group] + _SMOOTHING)
            if usual:
                head, separator = usual
                text = head if context.parents[0] in group else text
        if not separator:
            return None
        known = self._approved.get(text_key(context.parents[0]), [""])[0]
        return Head(text or wording(known, self._target), separator, probability)

    def _rough_translation(self, parent: str) -> str:
        [outputs] = self._engine.translate([MarkedText(parent)], ignore_progress)
        return outputs[0].text if outputs else ""

    def _groups(self, label: str, context: Context, kind: str) -> list[tuple[object, ...]]:
        """The labels that are in a like position, from the widest group to the narrowest."""
        if not context.parents or wording(label, self._source) != label.strip():
            return []
        parent = set(content_of(wording(context.parents[0], self._source), self._source))
        if len(parent & set(content_of(label, self._source))) > _NAMES_PARENT * len(parent):
            return []
        shape = kind, self._source.continued("", label) is not None
        upper = context.ancestors[1:2]
        return [
            shape,
            (*shape, words_of(label)[:2]),
            (*shape, upper, None),
            (*shape, context.parents[0]),
            (*shape, context.parents[0], words_of(label)),
        ]

    def _head_of(self, pair: Pair) -> tuple[str, str]:
        cuts = list(_SEPARATOR.finditer(pair.target))
        if len(cuts) <= len(_SEPARATOR.findall(pair.source)):
            return "", ""
        parent = pair.context.parents[0]
        known = self._approved.get(text_key(parent))
        texts = (known or [])[:_MOST_COMPARED] or [self._rough(wording(parent, self._source))]
        texts = [wording(text, self._target) for text in texts]
        best, cut = max(
            ((likeness(pair.target[: cut.start()], text), cut) for cut in cuts for text in texts),
            key=lambda found: found[0],
        )
        return (pair.target[: cut.start()], cut[0]) if best >= _LEAST_LIKENESS else ("", "")
