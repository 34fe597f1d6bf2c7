"""The training examples of the finance model: which pairs, how often, and with which terms."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from composing import composed_pairs
from corpus import ENGLISH, GERMAN, Data, Pair, index_of, some
from other_words import OtherWords

from ontotrans.engines.neural.annotation import Term
from ontotrans.terms import built_in
from ontotrans.terms.loading import load_pairs
from ontotrans.terms.matching import overlaps
from ontotrans.training.neural.examples import Annotator, Example, commonest_words, with_some_terms
from ontotrans.translation.casing import capitalised

# How many pairs to take from each file.
LABELS = {
    "labels/train/charts-of-accounts.tsv": 3300,
    "labels/train/tax-and-report-lines.tsv": 200,
    "labels/train/accounting-software.tsv": 600,
    "labels/train/swiss-public-finance.tsv": 600,
    "labels/train/monnet-finance-terms.tsv": 1000,
    "labels/train/stw-economics.tsv": 2000,
    "labels/train/nace-activities.tsv": 800,
    "parallel/terms/eurovoc.tsv.xz": 1500,
}
SENTENCES = {
    "parallel/domain/jrc-acquis-raw.tsv.xz": 1200,
    "parallel/domain/jrc-acquis-law-devtest.tsv.xz": 800,
    "parallel/domain/dgt-tm-2019.tsv.xz": 300,
    "parallel/general/europarl-documents.tsv.xz": 3500,
    "parallel/general/europarl-dialogues-tokenised.tsv.xz": 1500,
    "parallel/general/tatoeba.tsv.xz": 3500,
}
COMPOSED = 5000
_DING = "parallel/terms/ding-headwords.tsv.xz", "parallel/terms/ding-finance-economics.tsv.xz"
# T5 lacks these, and no corpus has enough of them.
_RARE_SIGNS = "<{}\\^~`≤≥"


@dataclass
class Mixture:
    data: Data
    seed: int = 1

    def __post_init__(self) -> None:
        self._chance = random.Random(self.seed)
        self.terms = load_pairs([built_in.TERMS], "en", "de")
        self._sentences = {name: self.data.sentences(name) for name in SENTENCES}
        self._test_terms = self.data.test_terms()
        common = commonest_words(pair[0] for its in self._sentences.values() for pair in its)
        ding = [
            (english.removeprefix("to "), german)
            for name in _DING
            for english, german in self.data.pairs(name)
        ]
        left_out = self._test_terms | common
        self._chooser = Annotator(index_of([*self.terms, *ding]), GERMAN, left_out)
        self._lexicon = Annotator(index_of(self.terms), GERMAN, self._test_terms)
        self._mined = Annotator(index_of(self.data.wikipedia_titles()), GERMAN, left_out)
        self._disguises = [
            english
            for english, _ in self.terms
            if english.count(" ") < 2 and not self._is_tested(english)
        ]

    def examples(self) -> list[Example]:
        written = load_pairs(built_in.LABELS, "en", "de")
        labels = [
            pair
            for name, count in LABELS.items()
            for pair in some(self.data.labels(name), count, self._chance)
        ]
        return [
            *(self._label(pair, hints=0.5, binding=0.25) for pair in written),
            *(self._label(pair, hints=0.9, binding=0.0) for pair in written),
            *(self._label(pair, hints=0.6, binding=0.25) for pair in labels),
            *(self._label(pair, hints=0.4, binding=0.0) for pair in self.terms),
            *self._composed(),
            *map(self.sentence, self._some_sentences()),
            *self._with_signs(written),
        ]

    def strict_examples(self) -> list[Example]:
        """For the second stage: more binding terms, and many that nothing else predicts."""
        written = load_pairs(built_in.LABELS, "en", "de")
        labels = [
            pair
            for name, count in LABELS.items()
            for pair in some(self.data.labels(name), count // 4, self._chance)
        ]
        sentences = [self.sentence(p, binding=1.0) for p in self._some_sentences()]
        words = OtherWords((example.target for example in sentences), self._chance)
        examples = [
            *sentences,
            *(self._label(pair, hints=0.85, binding=0.25) for pair in (*written, *labels)),
            *self._composed(COMPOSED // 2),
            *(e for e in self._with_signs(written) if self._chance.random() < 0.3),
        ]
        return [words.swapped(example) for example in examples]

    def dev_label(self, pair: Pair) -> Example:
        return self._label(pair, hints=1.0, binding=0.0, noise=0.0)

    def _some_sentences(self) -> Iterator[Pair]:
        for name, count in SENTENCES.items():
            yield from some(self._sentences[name], count, self._chance)

    def sentence(self, pair: Pair, binding: float = 0.9) -> Example:
        example = Example(*pair)
        if self._chance.random() < 0.15:
            example = replace(example, terms=self._with_noise(pair[0], [], 1.0))
        return self._bound(example) if self._chance.random() < binding else example

    def _label(self, pair: Pair, hints: float, binding: float, noise: float = 0.12) -> Example:
        """The engine always gets a label with a capital, and gives it one."""
        example = Example(capitalised(pair[0]), capitalised(pair[1]))
        if self._chance.random() < hints:
            offered = self._lexicon.hints(example.source)
            example = replace(example, terms=self._with_noise(example.source, offered, noise))
        return self._bound(example) if self._chance.random() < binding else example

    def _with_noise(self, source: str, hints: list[Term], share: float) -> tuple[Term, ...]:
        """With one more hint: a Wikipedia title, or now and then any term at all."""
        mined = self._mined.hints(source) if self._chance.random() < share else []
        if free := [hint for hint in mined if not overlaps(hint, hints)]:
            hint = self._chance.choice(free)
            if self._chance.random() < 0.3:
                hint = replace(hint, target=self._chance.choice(self.terms)[1])
            return (*hints, hint)
        return tuple(hints)

    def _bound(self, example: Example) -> Example:
        terms = self._chooser.binding(example.source, example.target)
        terms = [term for term in terms if _is_word_of(example.target, term.target)]
        return with_some_terms(example, terms, self._disguises, self._chance) if terms else example

    def _is_tested(self, english: str) -> bool:
        return not self._test_terms.isdisjoint(
            {english.lower(), *ENGLISH.base_forms(english.lower())}
        )

    def _composed(self, count: int = COMPOSED) -> Iterator[Example]:
        for pair in composed_pairs(count, self._chance.randrange(2**16)):
            example, terms = Example(pair.source, pair.target), list[Term]()
            for english, german in pair.terms:
                found = re.search(rf"\b{re.escape(english)}\b", pair.source, re.IGNORECASE)
                if found and not self._is_tested(english):
                    term = Term(*found.span(), german)
                    terms += [] if overlaps(term, terms) else [term]
            if terms and self._chance.random() < 0.7:
                yield with_some_terms(example, terms, self._disguises, self._chance)
            else:
                yield replace(example, terms=tuple(replace(t, is_hint=True) for t in terms))

    def _with_signs(self, labels: list[Pair]) -> Iterator[Example]:
        """Rare signs, and masks such as "X1", which stand for what the engine must not change."""
        short = [pair for pair in labels if len(pair[0]) < 40]
        for sign in _RARE_SIGNS * 25:
            english, german = self._chance.choice(short)
            added = f"{sign}{self._chance.choice(['', ' '])}{self._chance.randrange(100)}"
            yield Example(capitalised(f"{english} {added}"), capitalised(f"{german} {added}"))
        for english, german in some(labels, 1500, self._chance):
            for term in self._lexicon.binding(english, german)[:1]:
                if term.end - term.start < len(english) and f" {term.target} " in f" {german} ":
                    mask = f"X{self._chance.randint(1, 3)}"
                    masked = english[: term.start] + mask + english[term.end :]
                    target = german.replace(term.target, mask, 1)
                    yield Example(capitalised(masked), capitalised(target))


def _is_word_of(reference: str, term: str) -> bool:
    """In any form. Ding has so many words that a match inside a compound is often chance."""
    return bool(re.search(rf"(?<!\w)(?:{GERMAN.term_pattern(term)})(?!\w)", GERMAN.fold(reference)))
