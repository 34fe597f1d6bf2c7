"""Annotate training pairs with the terms that their translations use."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ontotrans.engines.neural.annotation import Term
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match, TermIndex, overlaps

COMMON_WORDS = 500
_MOST_TERMS = 3
_TRIES_FOR_A_DISGUISE = 50
# A model that knows a term's translation anyway never learns that the annotation binds. So this
# share of the annotated terms gets the source words of another one.
_DISGUISED_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Example:
    source: str
    target: str
    terms: tuple[Term, ...] = ()
    near_match: tuple[str, str] | None = None  # a similar source and its translation


def commonest_words(texts: Iterable[str], count: int = COMMON_WORDS) -> set[str]:
    """At most a tenth of the vocabulary, or a short list of labels would have no word left."""
    words = Counter(word for text in texts for word in re.findall(r"\w+", text.casefold()))
    return {word for word, _ in words.most_common(min(count, len(words) // 10))}


@dataclass(frozen=True)
class Annotator:
    terms: TermIndex
    target_language: Language
    left_out: Collection[str] = frozenset()  # source terms, case-folded
    is_approximate: bool = True

    def binding(self, source: str, target: str) -> list[Term]:
        """The longest terms whose translation occurs in the reference."""

        def is_used(match: Match) -> bool:
            return self._may_annotate(match, source) and bool(self._used(match, target))

        matches = self.terms.find(source, is_used)
        return [Term(m.start, m.end, self._used(m, target)[0]) for m in matches]

    def hints(self, source: str) -> list[Term]:
        """What a lexicon would offer, right or wrong."""
        matches = self.terms.find(source, lambda match: self._may_annotate(match, source))
        return [Term(m.start, m.end, m.targets[0], is_hint=True) for m in matches]

    def _may_annotate(self, match: Match, source: str) -> bool:
        forms = match.source.casefold(), source[match.start : match.end].casefold()
        return len(match.source) > 1 and not any(form in self.left_out for form in forms)

    def _used(self, match: Match, reference: str) -> list[str]:
        exact = [t for t in match.targets if len(t) > 1 and _has_word(reference, t)]
        if exact or not self.is_approximate:
            return exact
        contains = self.target_language.contains_term
        return [t for t in match.targets if len(t) > 1 and contains(reference, t)]


def _has_word(text: str, word: str) -> bool:
    return word.lower() in text.lower() and bool(
        re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
    )


def with_annotated_copies(
    pairs: Sequence[tuple[str, str]],
    annotator: Annotator,
    share: float,
    hint_share: float,
    seed: int,
) -> list[Example]:
    """Every pair as it is, and copies of `share` of them with terms, as far as they have any."""
    chance = random.Random(seed)
    examples = [Example(*pair) for pair in pairs]
    wanted = len(pairs) + round(share * len(pairs))
    seen: list[str] = []
    for source, target in chance.sample(pairs, len(pairs)):
        if len(examples) >= wanted:
            break
        if chance.random() < hint_share:
            if hints := annotator.hints(source):
                examples.append(Example(source, target, tuple(hints)))
        elif terms := annotator.binding(source, target):
            seen += [source[term.start : term.end] for term in terms]
            examples.append(with_some_terms(Example(source, target), terms, seen, chance))
    return examples


def with_some_terms(
    example: Example, terms: Sequence[Term], disguises: Sequence[str], chance: random.Random
) -> Example:
    """The example with up to three of the binding terms, in place of hints for the same words."""
    chosen = chance.sample(terms, chance.randint(1, min(len(terms), _MOST_TERMS)))
    hints = [h for h in example.terms if not overlaps(h, chosen)]
    source, position, placed = "", 0, []
    for term in sorted([*chosen, *hints]):
        words = example.source[term.start : term.end]
        if not term.is_hint and chance.random() < _DISGUISED_SHARE:
            words = _disguise(words, disguises, chance)
        source += example.source[position : term.start]
        placed.append(Term(len(source), len(source) + len(words), term.target, term.is_hint))
        source, position = source + words, term.end
    return Example(source + example.source[position:], example.target, tuple(placed))


def _disguise(words: str, disguises: Sequence[str], chance: random.Random) -> str:
    """Other words that end alike, so that a plural stays a plural."""
    tries = (chance.choice(disguises) for _ in range(_TRIES_FOR_A_DISGUISE))
    other = next((other for other in tries if other[-1] == words[-1]), words)
    return (other[0].upper() if words[0].isupper() else other[0].lower()) + other[1:]
