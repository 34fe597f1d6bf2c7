"""Compose label pairs from frames and nouns, to teach a model to inflect the terms it is given."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from declension import DEFINITE, Phrase

SLOT = re.compile(r"(?:\b(zu|in|an|von|bei) )?\{(\d):([^}]+)\}", re.IGNORECASE)
CONTRACTIONS = {
    "zu dem": "zum",
    "zu der": "zur",
    "in dem": "im",
    "an dem": "am",
    "von dem": "vom",
    "bei dem": "beim",
}
# A frame that repeats itself this often in a row has run out of nouns.
ATTEMPTS = 50


@dataclass(frozen=True)
class Composed:
    source: str
    target: str
    terms: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Filler:
    english: str
    german: Phrase
    plural: bool


@dataclass(frozen=True)
class Frame:
    english: str
    german: str
    slots: tuple[list[Filler], ...]


def composed_pairs(count: int, seed: int) -> list[Composed]:
    """Take the frames in turn, so that each is used equally often until it runs out of nouns."""
    rng = random.Random(seed)
    frames = _frames()
    rng.shuffle(frames)
    pairs: dict[str, Composed] = {}
    spent: set[int] = set()
    turns = cycle(enumerate(frames))
    while len(pairs) < count:
        if len(spent) == len(frames):
            raise ValueError(f"the frames give only {len(pairs)} distinct pairs")
        index, frame = next(turns)
        if index in spent:
            continue
        for _ in range(ATTEMPTS):
            fillers = [rng.choice(slot) for slot in frame.slots]
            pair = _compose(frame, fillers, rng)
            if pair.source not in pairs and len({f.german for f in fillers}) == len(fillers):
                pairs[pair.source] = pair
                break
        else:
            spent.add(index)
    return list(pairs.values())


def plurals(terms: Iterable[tuple[str, str]]) -> Iterator[Composed]:
    """The plurals of the terms whose German ends in a noun of nouns.tsv or in a known suffix."""
    heads = dict.fromkeys(("ung", "keit", "heit", "schaft", "tion"), ("f", "-", ""))
    for _, english, german, grammar in _rows("nouns.tsv"):
        phrase = Phrase(german, *grammar.split())
        if english.endswith("~") and re.fullmatch(r"(\w+\* )?\w{5,}", german):
            heads[german.split()[-1].lower()] = phrase.gender, phrase.genitive, phrase.plural
    for english, german in terms:
        parts = re.fullmatch(r"(?:([a-zäöüß]+)e[rs]? )?([A-ZÄÖÜ][\w-]+)", german)
        if not parts or re.search(r"(s|ing|ed|al|ble)$| (of|to|for|on|in|at|by|and|per) ", english):
            continue
        endings = (parts[2][start:].lower() for start in range(len(parts[2])))
        # Nearly all other nouns in -e take -n, but for those like "Gebäude".
        in_e = heads["ung"] if re.fullmatch(r"(?!.*[Gg]e.{3,6}$).*[^eé]e", parts[2]) else None
        if head := next((heads[ending] for ending in endings if ending in heads), in_e):
            phrase = Phrase(f"{parts[1]}* {parts[2]}" if parts[1] else parts[2], *head)
            many = _english_plural(f"{english}~")
            yield Composed(many, phrase.decline("N", plural=True), ((many, german),))


def _compose(frame: Frame, fillers: list[Filler], rng: random.Random) -> Composed:
    source = frame.english
    for index, filler in enumerate(fillers):
        article = "an" if re.match("(?!uni|eu)[aeiou]", filler.english.lower()) else "a"
        source = source.replace(f"{{{index}:a}}", f"{article} {filler.english}")
        source = source.replace(f"{{{index}}}", filler.english)
    target = SLOT.sub(lambda m: _fill(m[1], fillers[int(m[2])], m[3]), frame.german)
    terms = tuple(
        (f.english, f.german.decline("N", f.plural and rng.random() < 0.5)) for f in fillers
    )
    return Composed(source[0].upper() + source[1:], target[0].upper() + target[1:], terms)


def _fill(preposition: str | None, filler: Filler, form: str) -> str:
    words = _inflect(filler, form)
    if preposition is None:
        return words
    article, _, rest = words.partition(" ")
    contraction = CONTRACTIONS.get(f"{preposition.lower()} {article}")
    return f"{contraction} {rest}" if contraction else f"{preposition} {words}"


def _inflect(filler: Filler, form: str) -> str:
    phrase, plural = filler.german, filler.plural
    gender = phrase.agreement(plural)
    if "/" in form:
        return form.split("/")[gender == "p"]
    if form == "R":
        return DEFINITE[gender][0]
    if phrase.plural == "!" and form in ("A", "D", "V"):
        return phrase.decline(form.replace("V", "G"), article="d")
    if form == "V":
        # Without an article, only a leading adjective can show the genitive.
        if phrase.text.split()[0].endswith("*") and phrase.text[0].islower():
            return phrase.decline("G", plural)
        return "von " + phrase.decline("D", plural)
    return phrase.decline(form[0], plural, form[1:])


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def _english_plural(text: str) -> str:
    text = re.sub("(?<![aeou])y~", "ies", text.replace("criterion~", "criteria"))
    return re.sub("(?<=[sxh])~", "es", text).replace("~", "s")


def _frames() -> list[Frame]:
    fillers: dict[tuple[str, str], list[Filler]] = {}
    for kind, english, german, grammar in _rows("nouns.tsv"):
        phrase = Phrase(german, *grammar.split())
        if "~" in english:
            one = Filler(english.replace("~", ""), phrase, False)
            many = Filler(_english_plural(english), phrase, True)
            numbers = [("1", one), ("", one), ("+", many), ("", many)]
        else:
            numbers = [(number, Filler(english, phrase, False)) for number in ("+", "")]
        for number, filler in numbers:
            fillers.setdefault((kind, number), []).append(filler)

    def slot(spec: str) -> list[Filler]:
        kinds = spec.rstrip("+1")
        return [f for kind in kinds.split(",") for f in fillers[kind, spec[len(kinds) :]]]

    return [
        Frame(english, german, tuple(slot(spec) for spec in specs.split()))
        for specs, english, german in _rows("frames.tsv")
    ]
