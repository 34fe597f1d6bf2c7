"""Term files that are XML: TBX (2008 and 2019) and TMX."""

from collections.abc import Iterable
from dataclasses import replace

from ontotrans.errors import InputError
from ontotrans.files.xml import XML_LANG, Element, line_of, local_name, text_of
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.terms.entries import Entry, Note, kind_of

# The elements for a concept and for one of its languages, by root element.
_STRUCTURES = {
    "martif": ("{*}termEntry", "{*}langSet"),
    "tbx": ("{*}conceptEntry", "{*}langSec"),
    "tmx": ("{*}tu", "{*}tuv"),
}
# In TMX these hold the markup of the original document, not its text.
_NATIVE_CODE = ("bpt", "ept", "it", "ph", "ut")


def read_term_xml(root: Element, name: str, source: str, target: str) -> list[Entry]:
    if local_name(root) not in _STRUCTURES:
        cause = f"the root element <{local_name(root)}> is neither TBX nor TMX nor XLIFF"
        raise InputError(name, cause)
    concept_tag, language_tag = _STRUCTURES[local_name(root)]
    entries = []
    languages: set[str] = set()
    for concept in root.iter(concept_tag):
        sections = [(s.get(XML_LANG) or s.get("lang", ""), s) for s in concept.iter(language_tag)]
        languages.update(primary_subtag(tag) for tag, _ in sections)
        sources = [t for tag, s in sections if tag_matches(tag, source) for t in _terms(s)]
        others = [t for tag, s in sections if tag_matches(tag, target) for t in _terms(s)]
        ranked = [(text, kind_of(notes)) for text, notes in others]
        ranked.sort(key=lambda term: not term[1].is_preferred)
        targets = tuple(text for text, kind in ranked if not kind.is_forbidden)
        forbidden = tuple(text for text, kind in ranked if kind.is_forbidden)
        shared = _notes(child for child in concept if all(child is not s for _, s in sections))
        # Without a source term it may belong to a third language, so it forbids nothing.
        entries += [] if sources else [Entry("", targets, name, line_of(concept))]
        for text, notes in sources:
            # A source term that should not be used still needs its translation where it is.
            kind = replace(kind_of([*shared, *notes]), is_forbidden=False, forbidden=())
            kind.is_kept |= any(its.is_kept for _, its in ranked)
            kind.is_case_sensitive |= any(its.is_case_sensitive for _, its in ranked)
            entries.append(kind.given_to(Entry(text, targets, name, line_of(concept), forbidden)))
    if not any(entry.source and (entry.targets or entry.forbidden) for entry in entries):
        found = ", ".join(sorted(languages)) or "none"
        raise InputError(name, f"no entry has both '{source}' and '{target}'; languages: {found}")
    return entries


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
