"""The training examples: which pairs, how often, and with which terms and near matches."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from composing import Composed, composed_pairs, plurals
from corpus import GERMAN, Data, Pair, index_of, is_literal, some
from hinting import Hinter, is_among
from neighbours import Neighbours
from other_words import OtherWords

from ontotrans.engines.neural.annotation import Term
from ontotrans.terms.matching import overlaps
from ontotrans.training.neural.examples import Annotator, Example, commonest_words, with_some_terms
from ontotrans.translation.casing import capitalised

# How many pairs to take from each file.
LABELS = {
    "labels/train/cpv-products.tsv": 2400,
    "labels/train/charts-of-accounts.tsv": 600,
    "labels/train/nace-activities.tsv": 300,
    "labels/train/swiss-activities.tsv": 200,
    "labels/train/stw-economics.tsv": 700,
    "parallel/terms/eurovoc.tsv.xz": 1400,
}
SENTENCES = {
    "parallel/domain/jrc-acquis-raw.tsv.xz": 500,
    "parallel/domain/jrc-acquis-law-devtest.tsv.xz": 400,
    "parallel/domain/dgt-tm-2019.tsv.xz": 100,
    "parallel/general/europarl-documents.tsv.xz": 2400,
    "parallel/general/tatoeba.tsv.xz": 1600,
}
TITLES, TERMS, PLURALS, COMPOSED, MASKED = 1500, 2000, 1800, 1000, 500
# The pack's files on the HGB and the notes. They would outweigh each other field fourfold.
_ACCOUNTING = "disclosures", "hgb", "notes", "sectors", "statements"
_DING = "parallel/terms/ding-headwords.tsv.xz", "parallel/terms/ding-finance-economics.tsv.xz"
# T5 lacks these, and no corpus has enough of them.
_RARE_SIGNS = "<{}\\^~`≤≥§"


@dataclass
class Mixture:
    data: Data
    seed: int = 1
    # Half as many unused hints, and more near matches, swapped hints and whole terms.
    is_strict: bool = False

    def __post_init__(self) -> None:
        self._chance = chance = random.Random(self.seed)
        self._terms = self.data.own("terms/*.tsv")
        self.written = self.data.own("pairs/*.tsv")
        self._sentences = {name: self.data.sentences(name) for name in SENTENCES}
        self._labels = {name: self.data.labels(name) for name in LABELS}
        self._tested = self.data.test_terms()
        sentences = [pair for its in self._sentences.values() for pair in its]
        labels = [pair for its in (self.written, *self._labels.values()) for pair in its]
        left_out = self._tested | commonest_words((pair[0] for pair in sentences), 200)
        ding = [(en.removeprefix("to "), de) for name in _DING for en, de in self.data.pairs(name)]
        # Titles of words that are written without a capital elsewhere, and so are no names.
        common = {word for pair in (*sentences, *labels) for word in pair[0].split()}
        titles = self.data.wikipedia_titles()
        self.titles = [pair for pair in titles if common.issuperset(pair[0].lower().split())]
        self._chooser = Annotator(index_of([*self._terms, *ding]), GERMAN, left_out)
        self._lexicon = Hinter(index_of(self._terms), self._tested, chance)
        self._mined = Hinter(index_of(self.titles), left_out, chance)
        self._in_labels = OtherWords((pair[1] for pair in labels), chance)
        self._in_sentences = OtherWords((pair[1] for pair in sentences), chance)
        self._neighbours = Neighbours(self.written)
        self._disguises = [
            english
            for english, _ in self._terms
            if english.count(" ") < 2 and not is_among(english, self._tested)
        ]

    def draw(self, others: float) -> list[Example]:
        """The pack's pairs, and the share `others` of the rest. Each draw is annotated anew."""
        accounting = {p for name in _ACCOUNTING for p in self.data.own(f"pairs/*-{name}.tsv")}
        pairs = [p for p in self.written if p not in accounting or self._chance.random() < 0.3]
        rest = [example for example in self.others() if self._chance.random() < others]
        return [*self.own_labels(pairs), *rest, *self.with_capital_umlauts()]

    def own_labels(self, pairs: list[Pair]) -> list[Example]:
        """Some short ones are joined, as taxonomies do it. No part of those may be dropped."""
        examples, waiting = [], list[Pair]()
        for pair in some(pairs, len(pairs), self._chance):
            if len(pair[0]) < 45 and self._chance.random() < 0.15:
                waiting.append(pair)
            else:
                examples.append(self._label(pair, self._neighbours, wrong=0.4, mined=0.08))
        for first, second in zip(waiting[::2], waiting[1::2], strict=False):
            joined = self._joined(first, second)
            its = [joined] if joined else [first, second]
            examples += [self._label(pair, None, wrong=0.4, mined=0.08) for pair in its]
        return examples

    def others(self) -> list[Example]:
        """General German, whole terms, inflection, sentences, signs and masks."""
        return [
            *self._general_labels(),
            *self._whole_terms(),
            *(self._whole_terms() if self.is_strict else ()),
            *map(self._composed, composed_pairs(COMPOSED, self._chance.randrange(2**16))),
            *(
                self.sentence(pair)
                for name, count in SENTENCES.items()
                for pair in some(self._sentences[name], count, self._chance)
            ),
            *self._with_signs(),
        ]

    def with_capital_umlauts(self) -> Iterator[Example]:
        """T5 lacks Ä and Ö, and takes the one for the other until it has seen many of both."""
        labels = (pair for its in self._labels.values() for pair in its)
        pairs = [_capitalised(pair) for pair in (*self.written, *self.titles, *labels)]
        for pattern, count in (("Ö", 300), ("Ä(?!nder)", 150)):
            for pair in some([p for p in pairs if re.search(pattern, p[1])], count, self._chance):
                yield self._label(pair, None, wrong=0.0, mined=0.5)
            terms = [t for t in self._terms if re.search(pattern, capitalised(t[1]))]
            for english, german in terms:
                if not is_among(english, self._tested):
                    hint = Term(0, len(english), german, is_hint=True)
                    yield Example(capitalised(english), capitalised(german), (hint,))

    def sentence(self, pair: Pair) -> Example:
        """Its terms have the form that the reference has. Labels teach to inflect."""
        if self._chance.random() < 0.12:
            return Example(*pair, tuple(self._lexicon.hints(pair, wrong=0.5)))
        terms = [
            replace(term, target=form)
            for term in self._binding(*pair)
            if (form := _form_in(pair[1], term.target))
        ]
        if not terms:
            return Example(*pair)
        example = with_some_terms(Example(*pair), terms, self._disguises, self._chance)
        return self._in_sentences.in_terms(example, 0.5)

    def _general_labels(self) -> Iterator[Example]:
        for name, count in LABELS.items():
            neighbours = Neighbours(self._labels[name])
            drawn = some(self._labels[name], 2 * count, self._chance)
            for pair in [pair for pair in drawn if self._lexicon.agrees(pair)][:count]:
                yield self._label(pair, neighbours, wrong=0.3, mined=0.4)

    def _label(
        self, pair: Pair, neighbours: Neighbours | None, wrong: float, mined: float
    ) -> Example:
        """The engine always gets a label with a capital, and gives it one."""
        draw, pair = self._chance.random, _capitalised(pair)
        near_share = 0.5 if self.is_strict else 0.36
        near = neighbours.nearest(pair) if neighbours and draw() < near_share else None
        wrong *= 0.5 if self.is_strict else 1
        hints = self._lexicon.hints(pair, wrong, near[0] if near else "")
        if draw() < 0.2:  # as for a label of which the lexicon knows little
            hints = [hint for hint in hints if draw() < 0.3]
        if draw() < mined:
            hints += [hint for hint in self._mined.hints(pair, 0.4) if not overlaps(hint, hints)]
        example = Example(*pair, tuple(hints), _capitalised(near) if near else None)
        if near and draw() < 0.45:
            return self._in_labels.in_near_match(example)
        if draw() < 0.18 and (terms := [t for t in self._binding(*pair) if _is_in(pair[1], t)]):
            bound = with_some_terms(example, terms, self._disguises, self._chance)
            return self._in_labels.in_terms(replace(bound, near_match=example.near_match), 0.35)
        if not near and draw() < (0.25 if self.is_strict else 0.15):
            return self._in_labels.in_terms(example, 0.5, hints=True)
        return example

    def _binding(self, english: str, german: str) -> list[Term]:
        terms = self._chooser.binding(english, german)
        return [
            term for term in terms if not is_among(english[term.start : term.end], self._tested)
        ]

    def _joined(self, first: Pair, second: Pair) -> Pair | None:
        english, german = second
        word = german.split()[0]
        if word.lower() in self._in_labels.known:
            german = german[0].lower() + german[1:]
        elif " " in german and word not in self._in_labels.known:
            return None  # it may be an adjective
        if english.split()[0].istitle() and english.split()[0] not in german:
            english = english[0].lower() + english[1:]
        form = self._chance.choice(["{}, {}", "{}, {}", "{}, {}", "{} - {}", "{} ({})"])
        return form.format(first[0], english), form.format(first[1], german)

    def _whole_terms(self) -> Iterator[Example]:
        """A term never comes without its hint, which is the knowledge. A title may."""
        titles = some([pair for pair in self.titles if is_literal(*pair)], TITLES, self._chance)
        yield from (Example(*pair) for pair in titles[: TITLES // 2])
        whole = [*titles[TITLES // 2 :], *some(self._terms, TERMS, self._chance)]
        many = list(plurals(dict.fromkeys([*self._terms, *self.titles])))
        for composed in (
            *(Composed(*pair, (pair,)) for pair in whole),
            *self._chance.sample(many, min(PLURALS, len(many))),
        ):
            if not is_among(composed.source, self._tested):
                term = Term(
                    0, len(composed.source), composed.terms[0][1], self._chance.random() < 0.8
                )
                yield Example(capitalised(composed.source), capitalised(composed.target), (term,))

    def _composed(self, pair: Composed) -> Example:
        example, terms = Example(pair.source, pair.target), list[Term]()
        for english, german in pair.terms:
            found = re.search(rf"\b{re.escape(english)}\b", pair.source, re.IGNORECASE)
            if found and not is_among(english, self._tested):
                term = Term(*found.span(), german)
                terms += [] if overlaps(term, terms) else [term]
        if terms and self._chance.random() < 0.7:
            return with_some_terms(example, terms, self._disguises, self._chance)
        return replace(example, terms=tuple(replace(term, is_hint=True) for term in terms))

    def _with_signs(self) -> Iterator[Example]:
        """Rare signs, and masks such as "X1", which stand for what the engine must not change."""
        short = [pair for pair in self.written if len(pair[0]) < 30]
        pairs = []
        for sign in _RARE_SIGNS * 25:
            english, german = self._chance.choice(short)
            added = f"{sign}{self._chance.choice(['', ' '])}{self._chance.randrange(100)}"
            pairs.append((f"{english} {added}", f"{german} {added}"))
        for english, german in some(self.written, 2 * MASKED, self._chance):
            for number, term in enumerate(self._binding(english, german)[-2:][::-1]):
                is_part = (
                    term.end - term.start < len(english) and f" {term.target} " in f" {german} "
                )
                if is_part and (not number or self._chance.random() < 0.5):
                    mask = f"X{self._chance.randint(2, 3) if 'X1' in english else 1}"
                    english = english[: term.start] + mask + english[term.end :]
                    german = german.replace(term.target, mask, 1)
            pairs += [(english, german)] if "X1" in english else []
        for pair in map(_capitalised, pairs):
            yield Example(*pair, tuple(self._lexicon.hints(pair, wrong=0.3)))


def _capitalised(pair: Pair) -> Pair:
    return capitalised(pair[0]), capitalised(pair[1])


def _is_in(reference: str, term: Term) -> bool:
    """In any form. Ding has so many words that a match inside a compound is often chance."""
    pattern = GERMAN.term_pattern(term.target)
    return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", GERMAN.fold(reference)))


def _form_in(reference: str, term: str) -> str | None:
    found = re.search(rf"(?<![\w-]){re.escape(term)}(e[mnrs]?|n|s)?(?![\w-])", reference)
    return found[0] if found else None
