"""What signed labels teach: which others they bear on, and which to sign first.

The page, `translate-ontology` and `export` all ask here, and none needs an engine for it.
"""

import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from ontotrans.languages.language import Language
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.details import Details

# As in "Inventories [abstract]". It is translated apart from the label.
MARKER = re.compile(r"\[[^\[\]]+\]$")

_LONGEST_PHRASE = 3  # words
# Each signed label with a phrase leaves this share of what there was to learn about it.
_DECAY = 0.25
# A longer text is as much work as several labels, and counts as that many.
_LONGEST_LABEL = 12  # words
_TEXTS_CACHED = 100_000


class Lessons:
    """A file's approved labels, indexed by what they can teach."""

    def __init__(self, rows: Iterable[ReviewRow], language: Language) -> None:
        self._language = language
        taught: dict[str, set[int]] = defaultdict(set)
        for row in (row for row in rows if row.is_approved):
            source = row.key[2]
            whole = zlib.crc32(f"{source}\t{row.translation}".encode())
            # A marker teaches nothing new until it gets another translation.
            marker = zlib.crc32("".join(["[", *MARKER.findall(row.translation)]).encode())
            for topic in _teaches(source, language):
                taught[topic].add(marker if topic.startswith("[") else whole)
        self._sums = {topic: sum(checksums) for topic, checksums in taught.items()}

    def digest(self, source: str, path: tuple[str, ...]) -> str:
        """Changes whenever the approved labels that bear on this one do. Empty if none does."""
        total = sum(self._sums.get(topic, 0) for topic in _learns(source, path, self._language))
        return f"{total % 2**32:08x}" if total else ""

    def is_outdated(self, row: ReviewRow, details: Details) -> bool:
        """Whether the row is a candidate of ours that was made from other lessons than these."""
        its = details.of(row)
        # The two differ if a kill came between the details and the review file.
        is_latest = its.proposed[-1:] in ((), (row.translation,))
        is_current = is_latest and its.lessons == self.digest(row.key[2], its.path)
        return not is_current and details.is_untouched(row)


class Reach:
    """A label bears on its children, and on those that share a content word or its marker."""

    def __init__(self, signed: Iterable[str], language: Language) -> None:
        self._language = language
        self._topics = {topic for source in signed for topic in _teaches(source, language)}

    def includes(self, source: str, path: tuple[str, ...]) -> bool:
        return not self._topics.isdisjoint(_learns(source, path, self._language))


def most_useful(rows: Mapping[str, ReviewRow], language: Language) -> Iterator[str]:
    """The ids of the open rows. Each has the most of what is frequent, and not yet taught.

    This is feature decay, after Biçici and Yuret (2011), "Instance selection for machine
    translation using feature decay algorithms".
    """
    sources = {id_: row.key[2] for id_, row in rows.items() if row.is_open}
    counts = Counter(p for source in sources.values() for p in _phrases(source, language))
    worth = {phrase: float(count - 1) for phrase, count in counts.items() if count > 1}

    def sign(source: str) -> None:
        for phrase in _phrases(source, language) & worth.keys():
            worth[phrase] *= _DECAY

    def rank(id_: str) -> float:
        source = sources[id_]
        # Sorted, so that rounding is the same in every run.
        gain = sum(sorted(worth.get(phrase, 0.0) for phrase in _phrases(source, language)))
        return -gain / max(1.0, len(source.split()) / _LONGEST_LABEL)

    for row in rows.values():
        if row.is_approved:
            sign(row.key[2])
    # A gain only ever falls, so only the row on top needs to be looked at again.
    heap = [(rank(id_), position, id_) for position, id_ in enumerate(sources)]
    heapq.heapify(heap)
    while heap:
        earlier, position, id_ = heapq.heappop(heap)
        if (now := rank(id_)) == earlier:
            sign(sources[id_])
            yield id_
        else:
            heapq.heappush(heap, (now, position, id_))


def _teaches(source: str, language: Language) -> frozenset[str]:
    return _topics(source, language) | {f"under {source}"}


def _learns(source: str, path: tuple[str, ...], language: Language) -> Iterator[str]:
    yield from _topics(source, language)
    if path:
        yield f"under {path[-1]}"


@lru_cache(_TEXTS_CACHED)
def _topics(source: str, language: Language) -> frozenset[str]:
    words = (word for word in _words(source) if word not in language.function_words)
    stems = {language.stem(word) for word in words if len(word) > 1 and not word.isdigit()}
    return frozenset([*(stems or [f"all of {source.lower()}"]), *MARKER.findall(source.lower())])


@lru_cache(_TEXTS_CACHED)
def _phrases(source: str, language: Language) -> frozenset[str]:
    words = _words(source)
    stems = [language.stem(word) for word in words]
    return frozenset(
        " ".join(stems[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1)
        if not language.function_words.issuperset(words[start:end])
    )


def _words(source: str) -> list[str]:
    return re.findall(r"\w+", MARKER.sub("", source).lower())
