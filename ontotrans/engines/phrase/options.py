"""The ways to translate each span of a sentence: the table's, the markup's, and copying."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import product
from operator import add, attrgetter, mul

from ontotrans.engines.engine import MarkedText, Markup
from ontotrans.engines.phrase.compounds import is_first_part
from ontotrans.engines.phrase.model import PhraseModel
from ontotrans.engines.phrase.search import Option, Span
from ontotrans.engines.phrase.table import Row, log_score
from ontotrans.engines.phrase.vocabulary import Token
from ontotrans.engines.phrase.weights import LN_10
from ontotrans.languages.language import Language
from ontotrans.languages.tokens import JOIN

TABLE_LIMIT = 20  # translations of one source phrase that the search sees; Moses' default
# So many are picked by the table's scores alone, before the language model is asked.
_SHORTLIST = 60
# Another form of an unknown word has this share of its own probability.
_RELATED_FORM = math.log(0.1)
_SHORTEST_PART, _MOST_PARTS, _WAYS_OF_A_PART, _LONGEST_WORD = 4, 3, 3, 60
# Most are phrases that the table lacks, which take little room.
_MOST_PHRASES_CACHED = 30_000
_INNER_HYPHEN = f"{JOIN}-{JOIN}"
_BRACKET = re.compile(r"[()\[\]]|&#9[13];")
_QUOTATION_MARK = re.compile(r'["„“”«»]|&quot;')


@dataclass(frozen=True)
class _Marked:
    """Markup on whole tokens."""

    start: int
    end: int
    markup: Markup
    options: list[Option]


class Options:
    def __init__(self, model: PhraseModel) -> None:
        self._model = model
        self._weights = astuple(model.weights)
        self._cache: dict[str, list[Option] | None] = {}

    def of(self, text: MarkedText, tokens: Sequence[Token]) -> dict[Span, list[Option]]:
        """For each span its options, best first."""
        marked = [m for markup in text.markup if (m := self._marked(text.text, tokens, markup))]
        found: dict[Span, list[Option]] = defaultdict(list)
        for (start, end), options in self._unmarked(tokens):
            for mark in marked:
                if mark.start < end and start < mark.end and mark.markup.mode != "inclusive":
                    covers = start <= mark.start and mark.end <= end
                    may_stay = covers and mark.markup.mode == "constraint"
                    options = [o for o in options if self._meets(o, mark)] if may_stay else []
            found[start, end] += options[:TABLE_LIMIT]
        for mark in marked:
            found[mark.start, mark.end] += mark.options
        return {span: _best_first(options) for span, options in found.items() if options}

    def _unmarked(self, tokens: Sequence[Token]) -> Iterator[tuple[Span, list[Option]]]:
        for start, token in enumerate(tokens):
            source = token.word
            if _is_item_letter(tokens[start : start + 2]):
                yield (start, start + 1), [self._given(token.copy, 0.0)]
                continue
            yield (start, start + 1), self._from_table(source) or self._for_unknown(token)
            for end in range(start + 2, len(tokens) + 1):
                source += " " + tokens[end - 1].word
                options = self._from_table(source)
                if options is None:
                    break
                yield (start, end), options

    def _from_table(self, source: str) -> list[Option] | None:
        """Returns None if no phrase of the table even starts with these words."""
        if source not in self._cache:
            if len(self._cache) > _MOST_PHRASES_CACHED:
                self._cache.clear()
            table = self._model.table
            is_start = table.has_phrases_from(source)
            self._cache[source] = self._of_rows(source, table.rows(source)) if is_start else None
        return self._cache[source]

    def _of_rows(self, source: str, rows: list[Row], shift: float = 0.0) -> list[Option]:
        words, signs = source.split(" "), _paired_signs(source)
        minor = (
            self._model.source.language.function_words,
            self._model.target.language.function_words,
        )
        is_split = self._model.source.language.has_closed_compounds
        featured = []
        for row in rows:
            # A phrase that gains or loses a bracket or a quotation mark comes of a bad alignment.
            if _paired_signs(" ".join(row.target)) != signs:
                continue
            # A part of a compound may stand alone elsewhere, where "-related" would be wrong.
            if is_split and row.target[0] == _INNER_HYPHEN and "-" not in source:
                continue
            unaligned = [0, 0, 0, 0]
            if row.links is not None:
                own, other = zip(*row.links, strict=True)
                unaligned = [
                    *_unlinked(words, own, minor[0]),
                    *_unlinked(row.target, other, minor[1]),
                ]
            scores = (score + shift for score in row.log_scores)
            rarity = 1 / row.count, 1 / row.source_count
            featured.append((row.target, (*scores, *rarity, *unaligned, len(row.target), 1, 0)))
        featured.sort(key=lambda pair: -sum(map(mul, pair[1], self._weights)))
        return _best_first(self._option(*pair) for pair in featured[:_SHORTLIST])

    def _for_unknown(self, token: Token) -> list[Option]:
        as_compounds = (self._of_parts(token.word, count) for count in range(2, _MOST_PARTS + 1))
        found = self._of_any_form(token.word) or next((its for its in as_compounds if its), [])
        return found or [self._given(token.copy, 0.0, is_unknown=True)]

    def _of_any_form(self, word: str) -> list[Option]:
        source, target = self._model.source, self._model.target.language
        for form in source.related(word):
            rows = self._model.table.rows(form)
            if source.language.is_plural_of(word, form) and target.inflects_only_for_number:
                rows = [_in_the_plural(row, target) for row in rows]
            if options := self._of_rows(form, rows, _RELATED_FORM):
                return options
        return []

    def _of_parts(self, word: str, count: int) -> list[Option]:
        """A compound that the word counts left whole, since they have its parts in no such form."""
        language = self._model.source.language
        if not (language.has_closed_compounds and word.islower() and len(word) <= _LONGEST_WORD):
            return []

        def known(part: str) -> list[Option]:
            return (self._from_table(part) or self._of_any_form(part))[:_WAYS_OF_A_PART]

        found = []
        for cut in range(_SHORTEST_PART, len(word.removesuffix(JOIN)) - _SHORTEST_PART + 1):
            start, rest = word[:cut], word[cut:]
            if language.starts_compound(start) and (firsts := known(start + JOIN)):
                lasts = known(rest) if count == 2 else self._of_parts(rest, count - 1)
                found += [
                    self._option(a.words + b.words, tuple(map(add, a.features, b.features)))
                    for a, b in product(firsts, lasts)
                ]
        return _best_first(found)[:TABLE_LIMIT]

    def _marked(self, text: str, tokens: Sequence[Token], markup: Markup) -> _Marked | None:
        inside = [n for n, t in enumerate(tokens) if t.start < markup.end and markup.start < t.end]
        if not inside:
            return None
        own = tokens[inside[0] : inside[-1] + 1]
        # What the markup leaves of a token, such as the "st" of "1st", is copied with it.
        before, after = text[own[0].start : markup.start], text[markup.end : own[-1].end]
        options = []
        for translation, probability in zip(markup.translations, markup.probabilities, strict=True):
            if translation == text[markup.start : markup.end]:
                words = tuple(word for token in own for word in token.copy)
            else:
                words = tuple(self._model.target.words(before + translation + after))
            if words:
                options.append(self._given(words, log_score(probability)))
        return _Marked(inside[0], inside[-1] + 1, markup, options)

    def _meets(self, option: Option, mark: _Marked) -> bool:
        write = self._model.target.write
        if mark.markup.is_met_by:
            return mark.markup.is_met_by(write(option.words))
        return any(
            option.words[start : start + len(wanted.words)] == wanted.words
            for wanted in mark.options
            for start in range(len(option.words))
        )

    def _given(self, words: tuple[str, ...], logarithm: float, is_unknown: bool = False) -> Option:
        """As in Moses, the probability is spread evenly over the table's four scores."""
        features = (*[logarithm / 4] * 4, *[0] * 6, len(words), 1, int(is_unknown))
        return self._option(words, features, is_unknown)

    def _option(
        self, words: tuple[str, ...], features: tuple[float, ...], is_unknown: bool = False
    ) -> Option:
        language_model = self._model.language_model
        fluency, state = 0.0, language_model.no_context()
        for word in words:
            log_probability, state = language_model.score(state, word)
            fluency += log_probability
        score = sum(map(mul, features, self._weights))
        estimate = score + self._model.weights.language_model * LN_10 * fluency
        opens, closes = is_first_part(words[-1]), self._model.target.closes_compound(words[0])
        return Option(words, features, score, estimate, opens, closes, is_unknown)


def _best_first(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=attrgetter("estimate"), reverse=True)


def _is_item_letter(tokens: Sequence[Token]) -> bool:
    """The "b" of "of which: b) loans" is no word."""
    first, *rest = (token.word for token in tokens)
    return len(first) == 1 and first.isascii() and first.isalpha() and rest == [f"{JOIN})"]


def _in_the_plural(row: Row, language: Language) -> Row:
    *start, last = row.target
    return replace(row, target=(*start, language.plural(last) or last))


def _paired_signs(phrase: str) -> tuple[int, int]:
    return len(_BRACKET.findall(phrase)), len(_QUOTATION_MARK.findall(phrase))


def _unlinked(words: Sequence[str], linked: Sequence[int], minor: frozenset[str]) -> list[int]:
    """How many content words have no link, and how many function words and signs."""
    counts = [0, 0]
    for place, word in enumerate(words):
        if place not in linked:
            counts[word in minor or not word[0].isalnum()] += 1
    return counts
