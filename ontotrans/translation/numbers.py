"""Compare the numbers of two texts by their values, and spell them in a language's own way."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Literal

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol, is_currency

from ontotrans.languages.language import Language
from ontotrans.languages.numerals import MILLION
from ontotrans.languages.tags import primary_subtag
from ontotrans.translation.protection import VERBATIM

# "1,000", "1.000", "1 000" and "1'000" are one number.
_GROUPED = r"[1-9]\d{0,2}(?P<gap>[.,'’ \u00a0\u202f])\d{3}(?:(?P=gap)\d{3})*(?!\d)"
_THOUSANDS = re.compile(rf"(?<![\d.,]){_GROUPED}")
_DOTTED_DATE = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(?=\d{4}\b|\s|$)")
# Not the power in "m2", which may be "Quadratmeter".
_NUMBER = re.compile(r"(?!(?<=\bm)[23]\b)\d+(?:[.,]\d+)*")
# Style guides have counts up to twelve written as words, which we cannot read in every language.
_MAY_BE_A_WORD = re.compile(r"(?<![\w.,§(-])(?<!§ )(?:1[0-2]|[1-9])(?=[a-z]*[ -][^\W\d])")
_SIGN_BEFORE = re.compile(r"[€$£¥<>=≤≥±] ?$")
_ACRONYM_BEFORE = re.compile(r"(§|\b[A-Z]{2,})[ -]?$")
# The unit may follow the end of a range: "1.5 to 2.5 %".
_UNIT_AFTER = re.compile(r"(?:(?: \w+ | ?[-–] ?)[\d.,]+)?[ -]?([%‰€$£¥°]|[^\W\d]+)")
_UNITS = re.compile(r"[%‰€$£¥°]|[kmc]?[gml]|t|ha|bn|bps?|x|[kMG]Wh?|per|times|tonnes?")
_NEARBY = 20  # characters


@dataclass(frozen=True, slots=True)
class Separators:
    group: str = ","
    decimal: str = "."

    @classmethod
    def of(cls, tag: str) -> "Separators":
        """As CLDR has them for the region, or else for the language."""
        for name in (tag, primary_subtag(tag)):
            try:
                locale = Locale.parse(name, sep="-")
            except (UnknownLocaleError, ValueError):
                continue
            return cls(get_group_symbol(locale), get_decimal_symbol(locale))
        return cls()


def localised(
    source: str, translation: str, language: Language, theirs: Separators, ours: Separators
) -> str:
    """The translation with each quantity in `ours`, and each section's number as the source has it.

    A number that may be either stays as the engine wrote it.
    """
    group, decimal = re.escape(theirs.group), re.escape(theirs.decimal)
    number = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:{decimal}\d+)?|\d+{decimal}\d+)"
    spellings: dict[str, str] = {}
    for found in re.finditer(rf"(?<![\d.,]){number}(?![.,]?\d)", source):
        written, kind = found[0], _kind(found, language, theirs)
        local = written.translate(
            str.maketrans({theirs.group: ours.group, theirs.decimal: ours.decimal})
        )
        for gap, point in product(",. ", ",.") if kind else ():
            other = written.translate(str.maketrans({theirs.group: gap, theirs.decimal: point}))
            spellings.setdefault(other, local if kind == "quantity" else written)
        if kind:
            spellings[written] = local if kind == "quantity" else written
    if not spellings:
        return translation
    known = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?x:{VERBATIM.pattern})|(?<!\d)(?<!\d[.,])(?:{known})(?![.,]?\d)"
    return re.sub(pattern, lambda found: spellings.get(found[0], found[0]), translation)


def _kind(
    number: re.Match[str], language: Language, separators: Separators
) -> Literal["quantity", "reference"] | None:
    before = number.string[max(number.start() - _NEARBY, 0) : number.start()]
    acronym = _ACRONYM_BEFORE.search(before)
    unit = after[1] if (after := _UNIT_AFTER.match(number.string, number.end())) else ""
    if _UNITS.fullmatch(unit) or unit.lower() in language.measures or is_currency(unit):
        return "quantity"
    if acronym:
        return "quantity" if is_currency(acronym[1]) else "reference"
    if before[-1:].isalpha() or (
        language.before_reference and language.before_reference.search(before)
    ):
        return "reference"
    # Only a full stop is also used to number sections, and none of them is the 0th.
    if separators.decimal != "." or separators.group in number[0] or number[0].startswith("0."):
        return "quantity"
    is_compared = language.before_quantity and language.before_quantity.search(before)
    return "quantity" if is_compared or _SIGN_BEFORE.search(before) else None


def unmatched_numbers(
    text: str, language: Language, other: str, other_language: Language
) -> list[str]:
    """The numbers of `text` that `other` has neither in digits nor in words."""
    readings = _readings(text)
    # "One" is as often a pronoun.
    said = [s for s in language.numerals.said(text) if s[1] > 1] if language.numerals else []
    if not said and not readings[0]:
        return []
    known = _values(other)
    if numerals := other_language.numerals:
        known |= set(map(str, numerals.possible(other)))
        scales = [value for _, value in numerals.said(other) if value >= 1000]
        known |= {_scaled(count, scale) for count in known for scale in scales}
    else:
        known, said = known | set(_MAY_BE_A_WORD.findall(text)), []
    # "2 million" may be "2.000.000".
    counts = [*map(_value, readings[0] + readings[1]), *(str(value) for _, value in said), "1"]
    for scale in (value for _, value in said if value >= MILLION or value == 1000):
        known |= {n for c in counts if _scaled(c, scale) in known for n in (c, str(scale))}
    digits = min(([n for n in its if _value(n) not in known] for its in readings), key=len)
    return list(dict.fromkeys([*digits, *(words for words, v in said if str(v) not in known)]))


def keeps_digits(number: str, text: str) -> bool:
    return not unmatched_numbers(number, Language(), text, Language())


def _values(text: str) -> set[str]:
    return {_value(number) for reading in _readings(text) for number in reading}


def _readings(text: str) -> list[list[str]]:
    """The numbers as written, with thousands joined ("5 100" may be either), and a date parted."""
    joined = _THOUSANDS.sub(lambda match: match[0].replace(match["gap"], ""), text)
    parted = _DOTTED_DATE.sub(r"\1/\2/", joined)
    return [_NUMBER.findall(reading) for reading in (text, joined, parted)]


def _value(number: str) -> str:
    return re.sub(r"^0+(?=\d)", "", number).replace(",", ".")


def _scaled(value: str, scale: int) -> str:
    return str(int(Decimal(value) * scale)) if value.count(".") < 2 and len(value) < 20 else value
