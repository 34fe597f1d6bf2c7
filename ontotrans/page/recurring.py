"""The terms that recur in a file's unreviewed labels, and how each is translated at present."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, compress, groupby

from ontotrans.languages.language import Language
from ontotrans.page.listing import confidence_of
from ontotrans.page.marks import Terms
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.influence import MARKER

_LONGEST_TERM = 7  # words
_FEWEST_LABELS = 2
_TERMS_SHOWN, _TRANSLATIONS_SHOWN, _EXAMPLES_SHOWN = 40, 4, 3
# In this share of its labels a term ends its phrase, unlike "other", and is not the end of a longer
# phrase that recurs, as "assets" is of "fixed assets".
_LEAST_FREE = 0.4
# A phrase that nearly always stands inside one longer phrase is only a part of that term.
_MOSTLY = 0.8
# A longer translation wins over its own parts if it goes with the term nearly as well.
_BONUS_PER_WORD = 0.15
# Words that go with a term less well than this, by Dice's coefficient, translate something else.
_LEAST_FIT = 0.3
_TOKEN = re.compile(r"[^\W\d_][\w'’-]*\w|\S")
_BETWEEN_PARTS = re.compile(r"[,;:] | [-–] | ?[()] ?")
_TEXTS_CACHED = 100_000

_Stems = tuple[str, ...]


@dataclass(frozen=True)
class RecurringTerm:
    source: str
    labels: int  # unreviewed ones
    translations: list[tuple[str, int]]  # each with its number of labels, approved ones included
    suggestion: str  # the first of these that can be trusted, if any
    examples: list[tuple[str, str, bool]]  # source, translation, and whether it is approved
    weight: float


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    is_last: bool  # with no content word after it
    longer: _Stems  # with the content word before it; empty if there is none


def recurring_terms(rows: Sequence[ReviewRow], terms: Terms) -> list[RecurringTerm]:
    """Those with the most labels and the most doubt first, without the glossary's."""
    source, rows = terms.glossary.language, [r for r in rows if r.is_live and r.translation]
    having: dict[_Stems, list[ReviewRow]] = defaultdict(list)
    for row in rows:
        for stems in _phrases(row.key[2], source):
            having[stems].append(row)
    inside: Counter[_Stems] = Counter()
    for stems, its in having.items():
        if len(its) >= _FEWEST_LABELS:
            spans = combinations(range(len(stems) + 1), 2)
            for part in {stems[start:end] for start, end in spans} - {stems}:
                inside[part] = max(inside[part], len(its))

    def is_term(stems: _Stems, its: list[ReviewRow]) -> bool:
        is_open = sum(not row.is_persons_work for row in its) >= _FEWEST_LABELS
        if not is_open or inside[stems] >= _MOSTLY * len(its):
            return False
        places = (_phrases(row.key[2], source)[stems] for row in its)
        free = sum(x.is_last and len(having.get(x.longer, ())) < _FEWEST_LABELS for x in places)
        return free >= _LEAST_FREE * len(its)

    found = [stems for stems, its in having.items() if is_term(stems, its)]
    found.sort(key=lambda stems: -_weight(stems, having[stems], 0))
    overall = Counter(stems for row in rows for stems in _phrases(row.translation, terms.target))
    described: list[RecurringTerm] = []
    for stems in found:
        its = having[stems]
        texts = Counter(_phrases(row.key[2], source)[stems].text for row in its)
        # The spelling with the fewest capitals, since a label's first word has one anyway.
        usual = texts.most_common(1)[0][0]
        text = max(text for text in texts if text.lower() == usual.lower())
        if not terms.glossary.whole(text):
            described.append(_described(text, stems, its, overall, terms))
        if len(described) == 2 * _TERMS_SHOWN:
            break
    return sorted(described, key=lambda term: -term.weight)[:_TERMS_SHOWN]


def _weight(stems: _Stems, rows: Sequence[ReviewRow], disagreement: float) -> float:
    """About how many words an entry could put right."""
    doubts = (1 - confidence_of(row) + disagreement for row in rows if not row.is_persons_work)
    return len(stems) * sum(doubts)


def _described(
    text: str, stems: _Stems, rows: list[ReviewRow], overall: Counter[_Stems], terms: Terms
) -> RecurringTerm:
    groups: list[tuple[str, list[ReviewRow]]] = []
    left = rows
    known = _known_translations(text, rows, terms)
    while left and len(groups) < _TRANSLATIONS_SHOWN:
        options = [*known, *_going_with(left, rows, len(stems), overall, terms.target)]
        uses = {
            option: [terms.target.contains_term(row.translation, option) for row in left]
            for option in options
        }
        # A guess is taken only when no known translation is in use in the labels that are left.
        best = max(options, key=lambda x: (x in known and any(uses[x]), sum(uses[x])), default="")
        if not best or not any(uses[best]):
            break
        groups.append((best, list(compress(left, uses[best]))))
        left = [row for row, is_used in zip(left, uses[best], strict=True) if not is_used]
    groups.sort(key=lambda group: -len(group[1]))
    counts = [(translation, len(its)) for translation, its in groups]
    # One of each translation first.
    firsts = [min(its, key=lambda row: (not row.is_approved, len(row.key[2]))) for _, its in groups]
    shown = {row.key[2]: row for row in [*firsts, *sorted(rows, key=confidence_of)]}
    examples = [(source, row.translation, row.is_approved) for source, row in shown.items()]
    disagreement = 1 - max((count for _, count in counts), default=0) / len(rows)
    labels = sum(not row.is_persons_work for row in rows)
    weight = _weight(stems, rows, disagreement)
    trusted = (x for x, count in counts if x in known or count >= _MOSTLY * len(rows))
    return RecurringTerm(
        text, labels, counts, next(trusted, ""), examples[:_EXAMPLES_SHOWN], weight
    )


def _known_translations(term: str, rows: list[ReviewRow], terms: Terms) -> list[str]:
    """From labels in which the term is the whole or a part between commas, and from lexicons."""
    found: Counter[str] = Counter()
    for row in rows:
        sources, targets = (
            _BETWEEN_PARTS.split(MARKER.sub("", text).strip())
            for text in (row.key[2], row.translation)
        )
        if len(sources) == len(targets):
            pairs = zip(sources, targets, strict=True)
            found.update(new for old, new in pairs if new and old.lower() == term.lower())
    matches = (index.whole(term) for index in (terms.lexicon, terms.built_in) if index)
    listed = [target for match in matches if match for target in match.targets]
    return [text for text, _ in found.most_common(_TRANSLATIONS_SHOWN)] + listed


def _going_with(
    left: list[ReviewRow],
    rows: list[ReviewRow],
    length: int,
    overall: Counter[_Stems],
    target: Language,
) -> Iterator[str]:
    """The words, if any, that the labels `left` have, and those without the term lack."""
    together = Counter(stems for row in rows for stems in _phrases(row.translation, target))
    phrases = [_phrases(row.translation, target) for row in left]
    counts = Counter(stems for its in phrases for stems in its if len(stems) <= length + 1)
    ranks = {}
    for stems, count in counts.items():
        fit = 2 * count / (len(left) + count + overall[stems] - together[stems])
        # One label alone cannot show which of its words translate the term.
        if fit >= _LEAST_FIT and count > 1:
            ranks[stems] = fit * (1 + _BONUS_PER_WORD * min(len(stems), length)), -len(stems)
    if ranks:
        best = max(ranks, key=ranks.__getitem__)
        yield Counter(its[best].text for its in phrases if best in its).most_common(1)[0][0]


@lru_cache(_TEXTS_CACHED)
def _phrases(text: str, language: Language) -> dict[_Stems, _Phrase]:
    """The runs of words that start and end with a content word, and cross no punctuation."""
    found = {}
    for are_words, tokens in groupby(_TOKEN.findall(MARKER.sub("", text)), lambda t: len(t) > 1):
        words = list(tokens) if are_words else []
        is_content = [word.lower() not in language.function_words for word in words] + [False]
        stems = [language.stem(word) for word in words]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_TERM, len(words)) + 1):
                if is_content[start] and is_content[end - 1]:
                    longer = tuple(stems[start - 1 : end]) if is_content[start - 1] else ()
                    phrase = _Phrase(" ".join(words[start:end]), not is_content[end], longer)
                    found[tuple(stems[start:end])] = phrase
    return found
