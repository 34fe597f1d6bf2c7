"""Tell the user which texts a file has beside those that are read."""

import re
from collections import defaultdict

from ontotrans.ontology.document import Ontology
from ontotrans.ontology.properties import local_part, short_name

_PROPERTIES_LISTED = 8
# By their local names. They hold ids, names and dates, or they quote a label.
_NO_PROSE = re.compile(
    "creator|created_by|creation_date|contributor|publisher|copyright|licen[cs]e|notation|id"
    "|identifier|version.*|.*namespace.*|.*prefix|hasDbXref|hasAlternativeId|shorthand|inSubset"
    "|saved-by|auto-generated-by|IAO_0000117|annotatedTarget|literalForm|pattern|select|ask",
    re.IGNORECASE,
)
_WORDS = re.compile(r"(?:^|\s)[^\W\d_][a-z]{2,}(?:[\s,.;]|$)")


def is_prose(property_: str, text: str, language: str) -> bool:
    """Whether a text is one to translate. Without a language tag, it must have a word."""
    if _NO_PROSE.fullmatch(local_part(property_)):
        return False
    return bool(text.strip() if language else _WORDS.search(text))


def option_for(name: str, is_definition: bool) -> str:
    return "--definitions" if is_definition else f"--property {name}"


def no_labels(ontology: Ontology, language: str, options: str = "--from, --property") -> str:
    counts: dict[str, list[str]] = defaultdict(list)
    for (property_, tag), count in ontology.inventory.most_common():
        counts[property_].append(f"{tag or 'untagged'} {count}")
    described = [f"{short_name(name)} ({', '.join(its)})" for name, its in counts.items()]
    found = "; ".join(described[:_PROPERTIES_LISTED]) or "no text at all"
    return f"no labels in '{language}'. It has {found}. See {options}"
