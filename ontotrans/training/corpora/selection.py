"""Mine a domain corpus out of general ones, as Arcan et al. did from Linguee (section 3.4)."""

import functools
import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ontotrans.languages import language_for
from ontotrans.languages.language import Language
from ontotrans.options import DEFAULT_SOURCE

# About one page of a concordancer's results.
PAIRS_PER_QUERY = 20
# Besides the whole label, its n-grams of up to this many words are queries.
_LONGEST_NGRAM = 4
_WORD = re.compile(r"[^\W_]+")
_WORDS_REMEMBERED = 1 << 17

_Words = tuple[str, ...]


def select_for(
    labels: Sequence[str],
    pairs: Iterable[tuple[str, str]],
    language: str = DEFAULT_SOURCE,
    per_query: int = PAIRS_PER_QUERY,
) -> list[tuple[str, str]]:
    """For each label and each of its n-grams, the best few pairs whose source contains it.

    The best are those of which the queries cover most. Case and plurals are ignored. The pairs
    are read once and only the best so far are held. They come back distinct, and in their order.
    """
    rules = language_for(language)
    words_of = _word_splitter(labels, rules)
    queries = {query for label in labels for query in _queries(words_of(label), rules)}
    prefixes = {query[:end] for query in queries for end in range(1, len(query) + 1)}
    best: dict[_Words, list[tuple[float, int, tuple[str, str]]]] = {q: [] for q in queries}
    for place, pair in enumerate(pairs):
        words = words_of(pair[0])
        found = {ngram for ngram in _ngrams_among(words, prefixes) if ngram in best}
        if not found:
            continue
        entry = (sum(map(len, found)) / len(words), -place, pair)
        for kept in map(best.__getitem__, found):
            is_full = len(kept) >= per_query
            if (not is_full or entry > kept[0]) and all(pair != other[2] for other in kept):
                (heapq.heapreplace if is_full else heapq.heappush)(kept, entry)
    chosen = sorted((-place, pair) for kept in best.values() for _, place, pair in kept)
    return list(dict.fromkeys(pair for _, pair in chosen))


def _word_splitter(labels: Sequence[str], language: Language) -> Callable[[str], _Words]:
    """Gives a text's words, with one form for all inflections of a word of the labels."""
    forms: dict[str, str] = {}
    for word in sorted(
        {w for label in labels for w in _WORD.findall(label.lower())}, key=_by_length
    ):
        related = (word, *language.base_forms(word))
        shared = next((forms[form] for form in related if form in forms), word)
        forms.update({form: shared for form in related if form not in forms})

    @functools.lru_cache(_WORDS_REMEMBERED)
    def form_of(word: str) -> str:
        return next((forms[f] for f in (word, *language.base_forms(word)) if f in forms), word)

    return lambda text: tuple(map(form_of, _WORD.findall(text.lower())))


def _by_length(word: str) -> tuple[int, str]:
    return len(word), word


def _queries(words: _Words, language: Language) -> Iterator[_Words]:
    """An n-gram that starts or ends with a function word or a number is no term."""
    has_content = [word not in language.function_words and not word.isdigit() for word in words]
    if any(has_content):
        yield words
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_NGRAM, len(words)) + 1):
            if has_content[start] and has_content[end - 1]:
                yield words[start:end]


def _ngrams_among(words: _Words, prefixes: set[_Words]) -> Iterator[_Words]:
    for start in range(len(words)):
        end = start + 1
        while end <= len(words) and (ngram := words[start:end]) in prefixes:
            yield ngram
            end += 1
