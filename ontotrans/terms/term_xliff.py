"""XLIFF as a term file: its finished translations, and the glossary module of version 2."""

from collections.abc import Iterator

from ontotrans.errors import InputError
from ontotrans.files.xml import Element, line_of, text_of
from ontotrans.languages.tags import tag_matches
from ontotrans.review import babelon
from ontotrans.review.exchange.units import Unit, read_ticket
from ontotrans.review.exchange.xliff import languages_of, read_unit, unit_elements
from ontotrans.terms.entries import Entry, TermFile

_UNFINISHED = ("new", "initial", "needs-")


def read_term_xliff(root: Element, name: str, source: str, target: str) -> TermFile:
    """A file in the other direction serves too."""
    entries: list[Entry] = []
    unfinished: list[int] = []
    found: set[str] = set()
    for element in unit_elements(root):
        first, second = languages_of(element)
        found.update(filter(None, (first, second)))
        is_forward = tag_matches(first or source, source) and tag_matches(second or target, target)
        if not is_forward and not (tag_matches(second, source) and tag_matches(first, target)):
            continue
        its = list(_glossary(element, name))
        unit = read_unit(element, name)
        if unit.translation and not _is_finished(unit, element):
            unfinished.append(unit.line)
        elif unit.source.strip():
            its.append(Entry(unit.source, (unit.translation,), name, unit.line))
        entries += its if is_forward else [turned for entry in its for turned in _turned(entry)]
    if unfinished and not any(any(entry.targets) for entry in entries):
        raise InputError(name, "none of its translations is marked as finished", unfinished[0])
    if not entries:
        cause = f"no entry has both '{source}' and '{target}'"
        raise InputError(name, f"{cause}; languages: {', '.join(sorted(found)) or 'none'}")
    notice = f"{len(unfinished)} translation(s) are left out, as they are not marked as finished"
    return TermFile(tuple(entries), notices=tuple(f"{name}:{n}: {notice}" for n in unfinished[:1]))


def _is_finished(unit: Unit, element: Element) -> bool:
    """Most tools set no state. Of our own export, as of a review file, approved rows count."""
    if unit.problem:
        return False
    if read_ticket(unit.id):
        return unit.status == babelon.OFFICIAL
    parts = element.iterchildren("{*}segment", "{*}target")
    return not any(part.get("state", "").startswith(_UNFINISHED) for part in parts)


def _glossary(unit: Element, name: str) -> Iterator[Entry]:
    for entry in unit.iterfind("{*}glossary/{*}glossEntry"):
        targets = tuple(map(text_of, entry.iterchildren("{*}translation")))
        for term in entry.iterchildren("{*}term") if targets else ():
            yield Entry(text_of(term), targets, name, line_of(entry))


def _turned(entry: Entry) -> list[Entry]:
    return [Entry(text, (entry.source,), entry.file, entry.line) for text in entry.targets]
