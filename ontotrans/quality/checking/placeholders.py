"""Placeholders, tags and addresses, which must come through exactly."""

from collections import Counter
from collections.abc import Iterator

from ontotrans.translation.protection import VERBATIM


def changed_placeholders(source: str, target: str) -> Iterator[str]:
    wanted, found = _placeholders(source), _placeholders(target)
    yield from (f'"{text}" is lost' for text in wanted - found)
    yield from (f'"{text}" is not in the source' for text in found - wanted)


def without_placeholders(text: str) -> str:
    return VERBATIM.sub(lambda match: " " if _is_placeholder(match[0]) else match[0], text)


def _placeholders(text: str) -> Counter[str]:
    return Counter(filter(_is_placeholder, VERBATIM.findall(text)))


def _is_placeholder(text: str) -> bool:
    # "§ 266" may be "section 266", so only its number counts. An entity may become its letter.
    return not text.startswith(("§", "&"))
