"""Numbers that a translation changed or lost."""

import re
from collections.abc import Iterator

from ontotrans.quality.checking.placeholders import without_placeholders

# "1,000", "1.000", "1 000" and "1'000" are one number.
_GROUPED = r"[1-9]\d{0,2}(?P<gap>[.,' ])\d{3}(?:(?P=gap)\d{3})*(?!\d)"
_THOUSANDS = re.compile(rf"(?<![\d.,]){_GROUPED}")
_DOTTED_DATE = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(?=\d{4}\b|\s|$)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Style guides have numbers up to twelve written as words: "1 year" is "ein Jahr".
_MAY_BE_A_WORD = re.compile(r"(?<![\w.,§(-])(?<!§ )(?:1[0-2]|[1-9])(?=[a-z]*[ -][^\W\d])")


def changed_numbers(source: str, target: str) -> Iterator[str]:
    source, target = without_placeholders(source), without_placeholders(target)
    lost, added = _only_in(source, target), _only_in(target, source)
    if lost and added:
        yield f"the source has {', '.join(lost)} and the translation {', '.join(added)}"
    elif lost := [number for number in lost if number not in _MAY_BE_A_WORD.findall(source)]:
        yield f"the translation lacks {', '.join(lost)}"


def _only_in(text: str, other: str) -> list[str]:
    """The numbers of `text` that `other` has in no spelling."""
    known = {_value(number) for reading in _readings(other) for number in reading}
    unknown = [[n for n in reading if _value(n) not in known] for reading in _readings(text)]
    fewest = min(unknown, key=len)
    return list(dict.fromkeys(fewest))


def _readings(text: str) -> list[list[str]]:
    """The numbers as written, with thousands joined ("5 100" may be either), and a date parted."""
    joined = _THOUSANDS.sub(lambda match: match[0].replace(match["gap"], ""), text)
    parted = _DOTTED_DATE.sub(r"\1/\2/", joined)
    return [_NUMBER.findall(reading) for reading in (text, joined, parted)]


def _value(number: str) -> str:
    return number.lstrip("0").replace(",", ".")
