"""Term files that are XML: TBX (2008 and 2019), TMX, and XLIFF (1.2 and 2)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontotrans.errors import InputError
from ontotrans.files.xml import XML_LANG, Element, line_of, local_name, text_of
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.review import babelon
from ontotrans.review.exchange.units import Unit, read_ticket
from ontotrans.review.exchange.xliff import languages_of, read_unit, unit_elements
from ontotrans.terms.entries import Entry, Note, TermFile, kind_of

# The elements for a concept and for one of its languages, by root element.
CONCEPT_TAGS = {
    "martif": ("{*}termEntry", "{*}langSet"),
    "tbx": ("{*}conceptEntry", "{*}langSec"),
    "tmx": ("{*}tu", "{*}tuv"),
}
# In TMX these hold the markup of the original document, not its text.
_NATIVE_CODE = ("bpt", "ept", "it", "ph", "ut")
_UNFINISHED = ("new", "initial", "needs-")  # states of XLIFF


def read_term_xml(root: Element, name: str, source: str, target: str) -> list[Entry]:
    if local_name(root) not in CONCEPT_TAGS:
        cause = f"the root element <{local_name(root)}> is neither TBX nor TMX nor XLIFF"
        raise InputError(name, cause)
    concept_tag, language_tag = CONCEPT_TAGS[local_name(root)]
    entries = [
        entry
        for concept in root.iter(concept_tag)
        for entry in concept_entries(concept, language_tag, name, source, target)
    ]
    if not any(entry.source and (entry.targets or entry.forbidden) for entry in entries):
        languages = {primary_subtag(tag) for tag, _ in _sections(root, language_tag)}
        found = ", ".join(sorted(languages)) or "none"
        raise InputError(name, f"no entry has both '{source}' and '{target}'; languages: {found}")
    return entries


def concept_entries(
    concept: Element, language_tag: str, name: str, source: str, target: str
) -> list[Entry]:
    sections = _sections(concept, language_tag)
    sources = [t for tag, s in sections if tag_matches(tag, source) for t in _terms(s)]
    others = [t for tag, s in sections if tag_matches(tag, target) for t in _terms(s)]
    ranked = [(text, kind_of(notes)) for text, notes in others]
    ranked.sort(key=lambda term: not term[1].is_preferred)
    targets = tuple(text for text, kind in ranked if not kind.is_forbidden)
    forbidden = tuple(text for text, kind in ranked if kind.is_forbidden)
    shared = _notes(child for child in concept if all(child is not s for _, s in sections))
    # Without a source term it may belong to a third language, so it forbids nothing.
    entries = [] if sources else [Entry("", targets, name, line_of(concept))]
    for text, notes in sources:
        # A source term that should not be used still needs its translation where it is.
        kind = replace(kind_of([*shared, *notes]), is_forbidden=False, forbidden=())
        kind.is_kept |= any(its.is_kept for _, its in ranked)
        kind.is_case_sensitive |= any(its.is_case_sensitive for _, its in ranked)
        entries.append(kind.given_to(Entry(text, targets, name, line_of(concept), forbidden)))
    return entries


def _sections(element: Element, language_tag: str) -> list[tuple[str, Element]]:
    return [(s.get(XML_LANG) or s.get("lang", ""), s) for s in element.iter(language_tag)]


def _terms(section: Element) -> list[tuple[str, list[Note]]]:
    """Each term of one language, with its notes."""
    return [
        *((_segment_text(segment), []) for segment in section.iter("{*}seg")),
        *((text_of(term), _notes(term.itersiblings())) for term in section.iter("{*}term")),
    ]


def _notes(elements: Iterable[Element]) -> list[Note]:
    """TBX names a note by its `type`, or in its other style by the element itself."""
    notes = (note for element in elements for note in element.iter("{*}*"))
    return [(note.get("type") or local_name(note), text_of(note)) for note in notes]


def _segment_text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += [
            "" if local_name(child) in _NATIVE_CODE else _segment_text(child),
            child.tail or "",
        ]
    return "".join(parts)


def read_term_xliff(root: Element, name: str, source: str, target: str) -> TermFile:
    """Its finished translations, in either direction, and the glossary module of version 2."""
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
