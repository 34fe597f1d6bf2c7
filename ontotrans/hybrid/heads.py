"""Some taxonomies repeat the parent in a translation: "of which secured" is "Anleihen, davon …".

That head is taken off the approved labels, so that no engine learns it as the meaning of the
label's own words. A new label gets one where most approved labels in its position have one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ontotrans.context import Context
from ontotrans.hybrid.words import content_of, likeness, words_of
from ontotrans.languages.language import Language
from ontotrans.translation.memory import Pair, text_key
from ontotrans.translation.segments import wording

_SEPARATOR = re.compile(r"[,;:] | [-–] ")
# How like the parent's translation, which may be a rough one, a head must be.
_LEAST_LIKENESS = 0.5
# A label that has this share of its parent's words names the parent itself.
_NAMES_PARENT = 0.5
# The wider group of labels counts as this many of the narrower.
_SMOOTHING = 0.7
# One or two may be a translator's whim.
_FEWEST_HEADS = 3


@dataclass(frozen=True, slots=True)
class Head:
    text: str  # empty if only the parent's own translation can give it
    separator: str
    probability: float


class Heads:
    def __init__(
        self,
        pairs: Sequence[Pair],
        source: Language,
        target: Language,
        rough: Callable[[str], str],
    ) -> None:
        """`rough` translates a parent that has no approved label."""
        self._source, self._target, self._rough = source, target, cache(rough)
        self._approved: dict[str, list[str]] = defaultdict(list)
        for pair in sorted(pairs, key=lambda pair: not pair.context.parents):
            self._approved[text_key(pair.source)].append(pair.target)
        self._seen: dict[tuple[object, ...], list[tuple[str, str]]] = defaultdict(list)
        self.bare_pairs = []
        for pair in pairs:
            groups = self._groups(pair.source, pair.context, pair.kind)
            head, separator = self._head_of(pair) if groups else ("", "")
            for group in groups:
                self._seen[group].append((head, separator))
            self.bare_pairs.append(replace(pair, target=pair.target[len(head + separator) :]))
        heads = sum(bare.target != p.target for bare, p in zip(self.bare_pairs, pairs, strict=True))
        if heads < _FEWEST_HEADS:
            self._seen.clear()
            self.bare_pairs = list(pairs)

    def head_for(self, label: str, context: Context, kind: str) -> Head | None:
        groups = self._groups(label, context, kind) if self._seen else []
        probability, text, separator = 0.0, "", ""
        for group in groups:
            seen = self._seen.get(group, [])
            heads = [found for found in seen if found[0]]
            probability = (len(heads) + _SMOOTHING * probability) / (len(seen) + _SMOOTHING)
            if heads:
                (head, separator), _ = Counter(heads).most_common(1)[0]
                text = head if context.parents[0] in group else text
        if not separator:
            return None
        known = self._approved.get(text_key(context.parents[0]), [""])[0]
        return Head(text or wording(known, self._target), separator, probability)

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
        texts = known or [self._rough(wording(parent, self._source))]
        texts = [wording(text, self._target) for text in texts]
        best, cut = max(
            ((likeness(pair.target[: cut.start()], text), cut) for cut in cuts for text in texts),
            key=lambda found: found[0],
        )
        return (pair.target[: cut.start()], cut[0]) if best >= _LEAST_LIKENESS else ("", "")
