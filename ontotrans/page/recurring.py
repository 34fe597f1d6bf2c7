"""The terms that recur in a file's unreviewed labels, and how each is translated at present."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from ontotrans.languages.language import Language
from ontotrans.page.listing import confidence_of
from ontotrans.page.marks import Terms
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.influence import MARKER

_LONGEST_TERM = 4  # words
_FEWEST_LABELS = 2
_TERMS_SHOWN, _TRANSLATIONS_SHOWN, _EXAMPLES_SHOWN = 40, 4, 4
# A term ends its phrase in this share of its labels. "Other" and "deferred" never do.
_LEAST_ENDING = 0.4
# A phrase that nearly always stands inside one longer phrase is only a part of that term.
_MOSTLY = 0.8
# A longer translation wins over its own parts if it goes with the term nearly as well.
_BONUS_PER_WORD = 0.15
# Words that go with a term less well than this, by Dice's coefficient, translate something else.
_LEAST_FIT = 0.1
_TOKEN = re.compile(r"[^\W\d_][\w'’-]*\w|\S")
_TEXTS_CACHED = 100_000

_Stems = tuple[str, ...]


@dataclass(frozen=True)
class RecurringTerm:
    source: str
    labels: int  # unreviewed ones
    translations: list[tuple[str, int]]  # each with its number of labels, approved ones included
    examples: list[tuple[str, str, bool]]  # source, translation, and whether it is approved
    weight: float


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    is_last: bool  # before a function word, punctuation or the end


def recurring_terms(rows: Sequence[ReviewRow], terms: Terms) -> list[RecurringTerm]:
    """Those with the most labels and the most doubt first, without the glossary's."""
    source, rows = terms.glossary.language, [r for r in rows if r.is_live and r.translation]
    having: dict[_Stems, list[ReviewRow]] = defaultdict(list)
    for row in rows:
        for stems in _phrases(row.key[2], source):
            having[stems].append(row)
    inside: Counter[_Stems] = Counter()
    for stems, its in having.items():
        for part in (stems[1:], stems[:-1]):
            inside[part] = max(inside[part], len(its))

    def is_term(stems: _Stems, its: list[ReviewRow]) -> bool:
        is_open = sum(not row.is_persons_work for row in its) >= _FEWEST_LABELS
        if not is_open or inside[stems] >= _MOSTLY * len(its):
            return False
        endings = sum(_phrases(row.key[2], source)[stems].is_last for row in its)
        return endings >= _LEAST_ENDING * len(its)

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
            described.append(_described(text, stems, its, overall, terms.target))
        if len(described) == 2 * _TERMS_SHOWN:
            break
    return sorted(described, key=lambda term: -term.weight)[:_TERMS_SHOWN]


def _weight(stems: _Stems, rows: Sequence[ReviewRow], disagreement: float) -> float:
    """About how many words an entry could put right."""
    doubts = (1 - confidence_of(row) + disagreement for row in rows if not row.is_persons_work)
    return len(stems) * sum(doubts)


def _described(
    text: str, stems: _Stems, rows: list[ReviewRow], overall: Counter[_Stems], target: Language
) -> RecurringTerm:
    groups = list(_by_translation(rows, len(stems), overall, target))
    counts = [(translation, len(its)) for translation, its in groups]
    # One of each translation first.
    firsts = [min(its, key=lambda row: (not row.is_approved, len(row.key[2]))) for _, its in groups]
    shown = {row.key[2]: row for row in [*firsts, *sorted(rows, key=confidence_of)]}
    examples = [(source, row.translation, row.is_approved) for source, row in shown.items()]
    disagreement = 1 - max((count for _, count in counts), default=0) / len(rows)
    labels = sum(not row.is_persons_work for row in rows)
    weight = _weight(stems, rows, disagreement)
    return RecurringTerm(text, labels, counts, examples[:_EXAMPLES_SHOWN], weight)


def _by_translation(
    rows: list[ReviewRow], length: int, overall: Counter[_Stems], target: Language
) -> Iterator[tuple[str, list[ReviewRow]]]:
    """The words that these labels have and others lack, each with the labels that have them."""
    together = Counter(stems for row in rows for stems in _phrases(row.translation, target))
    for _ in range(_TRANSLATIONS_SHOWN):
        phrases = [_phrases(row.translation, target) for row in rows]
        left = Counter(stems for its in phrases for stems in its if len(stems) <= length + 1)
        fits = {
            stems: 2 * count / (len(rows) + count + overall[stems] - together[stems])
            for stems, count in left.items()
        }
        # One label alone cannot show where the term's translation ends.
        ranks = {
            stems: fit * (1 + _BONUS_PER_WORD * min(len(stems), length))
            for stems, fit in fits.items()
            if fit >= _LEAST_FIT and (left[stems] > 1 or len(stems) == 1)
        }
        if not ranks:
            return
        best = max(ranks, key=lambda stems: (ranks[stems], -len(stems), len(stems[-1])))
        text = Counter(its[best].text for its in phrases if best in its).most_common(1)[0][0]
        uses = [target.contains_term(row.translation, text) for row in rows]
        if not any(uses):
            return
        yield text, [row for row, is_used in zip(rows, uses, strict=True) if is_used]
        rows = [row for row, is_used in zip(rows, uses, strict=True) if not is_used]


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
                    phrase = _Phrase(" ".join(words[start:end]), not is_content[end])
                    found[tuple(stems[start:end])] = phrase
    return found
