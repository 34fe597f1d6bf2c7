"""Compare the numbers of two texts by their values, however they are spelled."""

import re
from decimal import Decimal

from ontotrans.languages.language import Language
from ontotrans.languages.numerals import MILLION

# "1,000", "1.000", "1 000" and "1'000" are one number.
_GROUPED = r"[1-9]\d{0,2}(?P<gap>[.,'’ \u00a0\u202f])\d{3}(?:(?P=gap)\d{3})*(?!\d)"
_THOUSANDS = re.compile(rf"(?<![\d.,]){_GROUPED}")
_DOTTED_DATE = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(?=\d{4}\b|\s|$)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Style guides have counts up to twelve written as words, which we cannot read in every language.
_MAY_BE_A_WORD = re.compile(r"(?<![\w.,§(-])(?<!§ )(?:1[0-2]|[1-9])(?=[a-z]*[ -][^\W\d])")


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
    counts = [*map(_value, readings[0]), *(str(value) for _, value in said), "1"]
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
