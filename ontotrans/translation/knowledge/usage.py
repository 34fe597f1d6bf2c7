"""The terms and the style of the labels that a person approved."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match, overlaps
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.knowledge.near_matches import NearMatches
from ontotrans.translation.types import Task
from ontotrans.translation.words import (
    Run,
    bigrams,
    contains,
    content_of,
    is_term_like,
    runs,
    stems_of,
    words_of,
)

_LONGEST_TERM = 10  # words
_MOST_EXAMPLES = 30
# A translation is the file's own if this share of the labels with the term have it,
_LEAST_SHARE = 0.5
# and if the phrase table gives it this probability. Less comes of a bad alignment.
_LEAST_PROBABILITY = 0.15
_TERMS_CACHED = 50_000
_WORD = re.compile(r"[a-z]{3}|[^\W\d_a-zA-Z]")


class Usage:
    def __init__(self, pairs: Iterable[Pair], source: Language, target: Language) -> None:
        self._source, self._target = source, target
        self.labels = NearMatches(pairs, source, is_approved=True)
        pairs = self.labels.pairs
        swapped = (Pair(pair.target, pair.source, pair.context) for pair in pairs)
        self._targets = NearMatches(swapped, target, is_approved=True)
        self._source_bigrams = {b for p in pairs for b in bigrams(stems_of(p.source, source))}
        self._target_bigrams = {b for p in pairs for b in bigrams(words_of(p.target))}
        self._target_words = {word for _, word in self._target_bigrams}
        self._examples = lru_cache(_TERMS_CACHED)(self._find_examples)

    def familiarity(self, text: str) -> float:
        """How much of a source text the approved labels have, from 0 to 1."""
        return _share(bigrams(stems_of(text, self._source)), self._source_bigrams)

    def own_words(self, translation: str) -> float:
        return _share(words_of(translation), self._target_words)

    def own_word_order(self, translation: str) -> float:
        return _share(bigrams(words_of(translation)), self._target_bigrams)

    def has_pair_of_words(self, pair: tuple[str, str]) -> bool:
        return pair in self._target_bigrams

    def terms(self, task: Task, consultant: Consultant, unseen: bool = False) -> list[Match]:
        """The longest parts of a text with the translation that the approved labels give them.

        `unseen` leaves out what only the text's own pair shows.
        """
        text, hinted = task.text, {(hint.start, hint.end): hint.targets for hint in task.hints}
        found: list[Match] = []
        for run in runs(text, _LONGEST_TERM) if self.labels.pairs else ():
            # "of which" is no term, but a lexicon has it, and the file may have another word.
            is_term = is_term_like(run.words, self._source)
            if not (is_term or run[:2] in hinted) or overlaps(run, found):
                continue
            term = text[run.start : run.end]
            if _cuts_a_hint(run, task.hints) or not _is_balanced(term):
                continue
            examples = self._examples(term.lower())
            if unseen:
                examples = [pair for pair in examples if words_of(pair.source) != words_of(text)]
            known = hinted.get(run[:2], ())
            options = self._translations(term, known, examples, consultant)
            fitting = (o for o in options if not is_term or self._is_term(o[1]))
            if best := max(fitting, default=None):
                found.append(Match(run.start, run.end, term, (best[1],), False))
        worded = (match for match in found if _WORD.search(task.text[match.start : match.end]))
        return sorted(worded, key=lambda match: match.start)

    def confirms(self, text: str, hint: Match) -> bool:
        """Whether an approved label has the hint's words, and its translation."""
        return any(
            contains(pair.target, target, self._target)
            for pair in self._examples(text[hint.start : hint.end].lower())
            for target in hint.targets
        )

    def has_replaced(self, text: str, usual: Match) -> bool:
        """Whether the words are an approved label, and no approved label has the usual term."""
        term = text[usual.start : usual.end].lower()
        is_label = any(words_of(pair.source) == words_of(term) for pair in self._examples(term))
        return is_label and not self.confirms(text, usual)

    def contradicts(self, text: str, hint: Match) -> bool:
        """Whether several approved labels have the hint's words, and none its translation."""
        examples = self._examples(text[hint.start : hint.end].lower())
        return len(examples) > 1 and not self.confirms(text, hint)

    def _translations(
        self, term: str, known: Sequence[str], examples: list[Pair], consultant: Consultant
    ) -> Iterator[tuple[float, str]]:
        words = words_of(term)
        chances = {pair.target: 1.0 for pair in examples if words_of(pair.source) == words}
        # In one label, a part is too often aligned with its neighbour's translation.
        if len({pair.target for pair in examples}) > 1 and "," not in term:
            for text, probability, is_whole in self._aligned(term, consultant):
                is_sound = is_whole and _WORD.search(text) and text[-1].isalnum()
                if is_sound and probability >= _LEAST_PROBABILITY and self._is_due_to(text, term):
                    if usual := self._known_form(text, known, examples):
                        chances.setdefault(usual, probability)
                    elif not self._may_be_anothers(text, term, examples):
                        chances.setdefault(text, probability)
        for text, probability in chances.items():
            if (share := self._use(text, examples)) >= _LEAST_SHARE and text[0].isalnum():
                yield share * share * probability, text

    def _aligned(self, term: str, consultant: Consultant) -> Sequence[tuple[str, float, bool]]:
        """Unless "special reserves" finds "special reserve", each word gets the whole's term."""
        start, space, last = term.rpartition(" ")
        forms = (last, *self._source.related_forms(last.lower()))
        found = (consultant.translations(start + space + form) for form in forms)
        return next(filter(None, found), ())

    def _use(self, translation: str, examples: list[Pair]) -> float:
        return sum(contains(p.target, translation, self._target) for p in examples) / len(examples)

    def _known_form(self, aligned: str, known: Sequence[str], examples: list[Pair]) -> str | None:
        """An aligned term may have a word too many or too few, and has the ending of its case."""
        for text in known:
            is_like = contains(text, aligned, self._target) or contains(aligned, text, self._target)
            if is_like and self._use(text, examples) >= _LEAST_SHARE:
                return aligned if self._target.plural(text) == aligned else text
        return None

    def _may_be_anothers(self, translation: str, term: str, examples: list[Pair]) -> bool:
        """Whether the approved labels leave open that it belongs to another word beside it."""
        having = [pair for pair in examples if contains(pair.target, translation, self._target)]
        if len({pair.target for pair in having}) < 2:
            return True
        stem = " ".join(stems_of(translation, self._target))
        words = {its for p in having for its in stems_of(p.target, self._target) if stem in its}
        if len(words) == 1 and stem not in words:  # only the "Papiere" of "Geldmarktpapiere"
            return True
        shared = set.intersection(*(set(content_of(p.source, self._source)) for p in having))
        others = shared - set(stems_of(term, self._source))
        for word in (w for w in words_of(having[0].source) if self._source.stem(w) in others):
            theirs = self._examples(word)
            if theirs and self._use(translation, theirs) >= len(having) / len(examples):
                return True
        return False

    def _is_due_to(self, translation: str, term: str) -> bool:
        """Whether most approved labels with these target words have the term in their source."""
        having = (
            pair.target
            for pair in self._targets.with_rarest_word_of(translation)
            if contains(pair.source, translation, self._target)
        )
        sources = list(islice(having, _MOST_EXAMPLES))
        with_term = sum(contains(source, term, self._source) for source in sources)
        return _is_balanced(translation) and with_term >= _LEAST_SHARE * len(sources)

    def _is_term(self, translation: str) -> bool:
        *before, last = translation.split()
        lacks_its_noun = bool(before) and last.islower() and self._target.is_surely_adjective(last)
        return is_term_like(words_of(translation), self._target) and not lacks_its_noun

    def _find_examples(self, term: str) -> list[Pair]:
        wanted = f" {' '.join(stems_of(term, self._source))} "
        having = (
            pair
            for pair in self.labels.with_rarest_word_of(term)
            if wanted in f" {' '.join(stems_of(pair.source, self._source))} "
        )
        return list(islice(having, _MOST_EXAMPLES))


def _cuts_a_hint(run: Run, hints: Iterable[Match]) -> bool:
    """Whether the run has a part of a known term, and words beside it."""
    return any(
        hint.start < run.start < hint.end < run.end or run.start < hint.start < run.end < hint.end
        for hint in hints
    )


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and not text.count('"') % 2


def _share(items: Sequence[object], known: Container[object]) -> float:
    return sum(item in known for item in items) / (len(items) or 1)
