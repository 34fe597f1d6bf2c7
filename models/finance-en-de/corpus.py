"""The texts and term lists that the finance model may be trained on."""

import lzma
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ontotrans.languages import language_for
from ontotrans.terms.loading import load_pairs
from ontotrans.terms.matching import TermIndex
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.translation.protection import plain_punctuation
from ontotrans.translation.segments import without_shared_code

Pair = tuple[str, str]
ENGLISH, GERMAN = language_for("en"), language_for("de")
_SENTENCE_WORDS = range(4, 33)
_OLD_SPELLING = re.compile(r"(da|m[uüi]|l[äau]|chu|ze|wi|wu|fa|pa|re)ß", re.IGNORECASE)


@dataclass(frozen=True)
class Data:
    folder: Path
    pack: Path

    def own(self, pattern: str) -> list[Pair]:
        """The terms or the label pairs of the pack, which a language model wrote."""
        pairs = load_pairs(sorted(self.pack.glob(pattern)), "en", "de")
        return [(plain_punctuation(english), german) for english, german in pairs]

    def pairs(self, name: str) -> list[Pair]:
        return [
            (plain_punctuation(english), german)
            for english, german in read_pairs([self.folder / name], "en", "de")
        ]

    def labels(self, name: str) -> list[Pair]:
        pairs = (without_shared_code(*pair, ENGLISH) for pair in self.pairs(name))
        return [
            (english, _without_swiss_words(german) if "swiss" in name else german)
            for english, german in pairs
            if is_literal(english, german)
            # The engine never sees placeholders, markup, or capitals that are a mere style.
            and not re.search(r"[%<{\[#/]", english + german)
            and not re.search(r" [A-Z][a-z]|[A-Z]{5}", english)
        ]

    def sentences(self, name: str) -> list[Pair]:
        return [
            (english, german)
            for english, german in self.pairs(name)
            if len(english.split()) in _SENTENCE_WORDS
            and _is_sound(english, german, 1.35)
            and english[0].isupper()
            and english[-1] == german[-1]
            and english[-1] in ".?!"
            and not re.search(r" [.,']|[.?!] [A-Z]", english)
            and not _OLD_SPELLING.search(german)
        ]

    def wikipedia_titles(self) -> Iterator[Pair]:
        """Without their qualifiers, and so with the wrong senses that a mined lexicon has."""
        sides = []
        for language in ("en", "de"):
            path = self.folder / f"wikipedia/titles/titles.{language}.tsv.xz"
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                sides.append([line.strip().split("\t")[-1].partition(" (")[0] for line in lines])
        for english, german in zip(*sides, strict=True):
            if re.fullmatch(r"[A-Z][a-z]{3,}( [a-z]+)*", english) and english != german:
                yield english, german

    def test_terms(self) -> set[str]:
        """The source terms of Dinu et al.'s test sets, which no training example may annotate."""
        terms = set()
        for path in (self.folder / "parallel/terminology-test").glob("*.terminology.tsv"):
            for line in path.read_text(encoding="utf-8").splitlines():
                terms |= {term.casefold() for term in line.split("\t")[2::2] if term}
        return terms


def index_of(pairs: Iterable[Pair]) -> TermIndex:
    return TermIndex.of_pairs(pairs, ENGLISH)


def some(pairs: list[Pair], count: int, chance: random.Random) -> list[Pair]:
    return chance.sample(pairs, min(count, len(pairs)))


def is_literal(english: str, german: str) -> bool:
    """A loose reference teaches a model to drop words, or to invent some."""
    conjunctions = [
        len(re.findall(pattern, text))
        for pattern, text in ((r"\b(and|or)\b", english), (r"\b(und|oder|sowie)\b", german))
    ]
    is_alike = conjunctions[0] == conjunctions[1] and english.count(",") == german.count(",")
    return is_alike and _is_sound(english, german, 1.45 if " " in english else 2.0)


def _without_swiss_words(german: str) -> str:
    sharp = r"([Gg]ro|[Ss]tra|[Aa]u(?=sse[nr])|ie|ei|mä|Fu|Sü|Ma(?=ssn))ss"
    return re.sub(sharp, r"\1ß", german).replace("Detailh", "Einzelh")


def _is_sound(english: str, german: str, ratio: float) -> bool:
    """Whether the two may say the same: of like length, with the same numbers and brackets."""
    numbers = [sorted(re.sub(r"\D", "", text)) for text in (english, german)]
    is_alike = numbers[0] == numbers[1] and english.count("(") == german.count("(")
    return is_alike and 1 / ratio < len(german) / (1.1 * len(english)) < ratio
