"""Labels that differ where they should agree, or agree where they should differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ontotrans.languages.language import Language
from ontotrans.quality.checking.findings import Finding
from ontotrans.quality.checking.pairs import LabelPair, plain


def several_translations(pairs: Iterable[LabelPair], language: Language) -> Iterator[Finding]:
    """The translations of a source that depart from its most frequent one."""
    groups: dict[tuple[str, str, str], list[LabelPair]] = defaultdict(list)
    for pair in _one_to_one(pairs):
        groups[(_key(pair.sources[0].text), *_kind(pair))].append(pair)
    for group in (group for group in groups.values() if len(group) > 1):
        counts = Counter(_key(pair.target.text) for pair in group)
        ranked = sorted(group, key=lambda pair: (len(pair.target.text), pair.target.subject))
        usual = max(ranked, key=lambda pair: counts[_key(pair.target.text)])
        for pair in group:
            if not _agree(pair.target.text, usual.target.text, language):
                cause = f'the same source is "{usual.target.text}" at {usual.target.subject}'
                yield pair.finding("inconsistent", cause)


def equal_siblings(
    pairs: Iterable[LabelPair], parents: Mapping[str, Sequence[str]]
) -> Iterator[Finding]:
    """Of siblings with one translation, those whose source is longer: they lost something."""
    owners: dict[tuple[str, str, str, str], LabelPair] = {}
    for pair in sorted(
        _one_to_one(pairs), key=lambda p: (len(p.sources[0].text), p.target.subject)
    ):
        rivals = [
            owners.setdefault((parent, plain(pair.target.text).casefold(), *_kind(pair)), pair)
            for parent in parents.get(pair.target.subject, ())
        ]
        source = pair.sources[0].text
        if rival := next((r for r in rivals if _key(r.sources[0].text) != _key(source)), None):
            cause = f'its sibling {rival.target.subject} has the same for "{rival.sources[0].text}"'
            yield pair.finding("siblings", cause)


def _agree(first: str, second: str, language: Language) -> bool:
    """A label may add what its place calls for: "andere" is "andere Prüferart" under "Prüfer"."""

    def is_within(short: str, long: str) -> bool:
        return all(language.contains_term(long, word) for word in re.findall(r"\w+", short))

    first, second = plain(first), plain(second)
    return _key(first) == _key(second) or is_within(first, second) or is_within(second, first)


def _one_to_one(pairs: Iterable[LabelPair]) -> list[LabelPair]:
    pairs = [pair for pair in pairs if len(pair.sources) == 1]
    counts = Counter((pair.target.subject, _kind(pair)) for pair in pairs)
    return [pair for pair in pairs if counts[pair.target.subject, _kind(pair)] == 1]


def _kind(pair: LabelPair) -> tuple[str, str]:
    """Only labels of one property and one regional spelling are compared."""
    return pair.target.property, pair.target.language.lower()


def _key(text: str) -> str:
    """The same for texts that differ only in case, spaces and hyphens."""
    return plain(text).casefold().replace(" ", "").replace("-", "").replace("_", "")
