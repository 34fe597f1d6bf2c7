"""Term files that are XML: TBX (2008 and 2019) and TMX."""

from ontotrans.errors import InputError
from ontotrans.files.xml import XML_LANG, Element, line_of, local_name, text_of
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.terms.entries import Entry

# The elements for a concept and for one of its languages, by root element.
_STRUCTURES = {
    "martif": ("{*}termEntry", "{*}langSet"),
    "tbx": ("{*}conceptEntry", "{*}langSec"),
    "tmx": ("{*}tu", "{*}tuv"),
}
# In TMX these hold the markup of the original document, not its text.
_NATIVE_CODE = ("bpt", "ept", "it", "ph", "ut")
_REJECTED = ("deprecated", "superseded", "notrecommended", "obsolete")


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
        ranked = [t for tag, s in sections if tag_matches(tag, target) for t in _terms(s)]
        ranked.sort(key=lambda term: "preferred" not in term[1])
        targets = tuple(text for text, status in ranked if not status.startswith(_REJECTED))
        line = line_of(concept)
        entries += [Entry(text, targets, name, line) for text, _ in sources or [("", "")]]
    if not any(entry.source and entry.targets for entry in entries):
        found = ", ".join(sorted(languages)) or "none"
        raise InputError(name, f"no entry has both '{source}' and '{target}'; languages: {found}")
    return entries


def _terms(section: Element) -> list[tuple[str, str]]:
    """Each term of one language, with its status in lower case."""
    terms = [(_segment_text(segment), "") for segment in section.iter("{*}seg")]
    for term in section.iter("{*}term"):
        statuses = [
            text_of(note).strip().lower()
            for sibling in term.itersiblings()
            for note in sibling.iter()
            if (note.get("type") or local_name(note))
            in ("administrativeStatus", "normativeAuthorization")
        ]
        terms.append((text_of(term), "".join(statuses[:1])))
    return terms


def _segment_text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += [
            "" if local_name(child) in _NATIVE_CODE else _segment_text(child),
            child.tail or "",
        ]
    return "".join(parts)
