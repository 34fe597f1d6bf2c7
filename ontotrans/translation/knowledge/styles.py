"""One wording for a whole file, where a domain has several, as accounts have for HGB and IFRS."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ontotrans.terms.matching import Match


@dataclass(frozen=True)
class Style:
    name: str
    cues: Sequence[str] = ()  # source words that speak for it
    # Each form of another style's words, in lower case, with this style's form.
    words: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, str] = field(default_factory=dict)  # in place of the built-in ones

    def restyled(self, text: str, kept: str = "") -> str:
        """The text in this style's words, unless `kept` has another style's."""

        def ours(found: re.Match[str]) -> str:
            word = self.words[found[0].lower()]
            return word.capitalize() if found[0][0].isupper() else word

        is_free = self.words and not self._others.search(kept)
        return self._others.sub(ours, text) if is_free else text

    def hint(self, built_in: Match) -> Match:
        own = self.terms.get(built_in.source)
        targets = dict.fromkeys([own] if own else map(self.restyled, built_in.targets))
        return replace(built_in, targets=tuple(targets))

    @cached_property
    def _others(self) -> re.Pattern[str]:
        return _any_of(self.words, start="")


def read_styles(path: Path) -> tuple[Style, ...]:
    return tuple(Style(name, **its) for name, its in json.loads(path.read_bytes()).items())


def style_of(styles: Sequence[Style], sources: Iterable[str], targets: Iterable[str]) -> Style:
    """The style that a file's translations have, or else the one that its source labels suggest.

    With no sign of any it is a nameless one with the first style's words, so that they still agree.
    """
    source_text, target_text = "\n".join(sources), "\n".join(targets)
    evidence = [
        (
            len(_any_of(style.words.values(), start="").findall(target_text)),
            len(_any_of(style.cues).findall(source_text)),
        )
        for style in styles
    ]
    if evidence.count(max(evidence)) > 1:
        return Style("", words=styles[0].words)
    return styles[evidence.index(max(evidence))]


def _any_of(words: Iterable[str], start: str = r"\b") -> re.Pattern[str]:
    return re.compile(rf"{start}(?:{'|'.join(map(re.escape, words)) or '(?!)'})\b", re.IGNORECASE)
