"""The names of countries and currencies, of which most taxonomies have a list, from CLDR."""

from collections.abc import Iterator

from babel import Locale

# Codes that stand for no country, and one whose name is also a fabric.
_LEFT_OUT = {"001", "EZ", "QO", "UN", "XA", "XB", "ZZ", "JE", "XTS", "XXX"}


def countries_and_currencies() -> Iterator[tuple[str, str]]:
    """English and German."""
    english, german = Locale("en"), Locale("de")
    for ours, theirs in (
        (english.territories, german.territories),
        (english.currencies, german.currencies),
    ):
        for code in sorted(set(ours) & set(theirs) - _LEFT_OUT):
            name = ours[code]
            spelled_out = name.replace(" & ", " and ").replace("St. ", "Saint ")
            if "(" not in name:  # as a currency of the past has, for its years
                yield from ((its, theirs[code]) for its in dict.fromkeys((spelled_out, name)))
