"""Write XLIFF 1.2, which every translation tool reads, and read 1.2 and 2.x."""

from collections.abc import Iterator, Sequence

from lxml import etree

from ontotrans.errors import InputError
from ontotrans.files.limits import MAX_LABEL_LENGTH
from ontotrans.files.text import writable
from ontotrans.files.xml import XML_SPACE, Element, line_of, lineage, local_name, text_of
from ontotrans.languages.tags import primary_subtag
from ontotrans.review import babelon
from ontotrans.review.exchange.units import Unit
from ontotrans.review.language_pair import LanguagePair

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_OURS = "ontotrans"
_STATES = {
    babelon.NOT_TRANSLATED: "needs-translation",
    babelon.CANDIDATE: "needs-review-translation",
    babelon.UNDER_REVIEW: "translated",
    babelon.OFFICIAL: "final",
}
_STATUSES = {
    **dict.fromkeys(("final", "signed-off"), babelon.OFFICIAL),
    **dict.fromkeys(("translated", "reviewed"), babelon.UNDER_REVIEW),
}


def write_xliff(units: Sequence[Unit], pair: LanguagePair, name: str) -> bytes:
    root = etree.Element(f"{{{_NAMESPACE}}}xliff", version="1.2", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    languages = {"source-language": pair.source, "target-language": pair.target}
    file = _add(root, "file", {"original": writable(name), "datatype": "plaintext", **languages})
    body = _add(file, "body")
    for unit in units:
        attributes = {"id": unit.id, "resname": unit.subject, XML_SPACE: "preserve"}
        if unit.status == babelon.OFFICIAL:
            attributes["approved"] = "yes"
        element = _add(body, "trans-unit", attributes)
        _add(element, "source").text = unit.source
        _add(element, "target", {"state": _STATES[unit.status]}).text = unit.translation
        context = f"{unit.predicate} under {unit.place}" if unit.place else unit.predicate
        for text in filter(None, (context, unit.doubts)):
            _add(element, "note", {"from": _OURS}).text = text
        if unit.note:
            _add(element, "note").text = unit.note
        for text in unit.alternatives:
            _add(_add(element, "alt-trans", {"origin": _OURS}), "target").text = text
    etree.indent(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    return etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", attributes)


def read_xliff(root: Element, name: str, pair: LanguagePair) -> list[Unit]:
    if local_name(root) != "xliff":
        raise InputError(name, f"the root element <{local_name(root)}> is not XLIFF's")
    units = []
    languages = set()
    for element in unit_elements(root):
        language = languages_of(element)[1] or pair.target
        languages.add(language)
        if primary_subtag(language) == primary_subtag(pair.target):
            units.append(read_unit(element, name))
    if languages and not units:
        found = ", ".join(sorted(languages))
        raise InputError(name, f"it is in {found}, not in {pair.target}; see --to")
    return units


def unit_elements(root: Element) -> Iterator[Element]:
    return root.iter("{*}trans-unit", "{*}unit")


def languages_of(unit: Element) -> tuple[str, str]:
    """The source's and the target's tag. Either is empty if the file names none."""

    def inherited(*attributes: str) -> str:
        tags = (element.get(name) for element in lineage(unit) for name in attributes)
        return next(filter(None, tags), "")

    return inherited("source-language", "srcLang"), inherited("target-language", "trgLang")


def read_unit(element: Element, name: str) -> Unit:
    is_version_1 = local_name(element) == "trans-unit"
    parts = [element] if is_version_1 else list(element.iterchildren("{*}segment", "{*}ignorable"))
    data = {found.get("id"): text_of(found) for found in element.iterfind("{*}originalData/*")}
    # Checked before the text is put together, since many codes can stand for one long text.
    length = sum(len(data.get(code.get("dataRef", ""), "")) for code in element.iter())
    if length > MAX_LABEL_LENGTH:
        cause = f"its inline codes stand for more than the limit of {MAX_LABEL_LENGTH:,} characters"
        raise InputError(name, cause, line_of(element))
    sources, targets, statuses = [], [], []
    is_partial = False
    for position, part in enumerate(parts, 1):
        source, target = part.find("{*}source"), part.find("{*}target")
        sources.append(_text(source, data))
        order = "" if target is None else target.get("order", "")
        is_gap = local_name(part) == "ignorable"
        text = sources[-1] if is_gap and target is None else _text(target, data)
        targets.append((int(order) if order.isdecimal() else position, text))
        if not is_gap:
            is_partial |= not text.strip() and bool(sources[-1].strip())
            statuses.append(_status(part, target))
    translation = "".join(text for _, text in sorted(targets)).strip()
    notes = [*element.iterfind("{*}note"), *element.iterfind("{*}notes/{*}note")]
    theirs = (n for n in notes if _OURS not in (n.get("from"), n.get("category")))
    return Unit(
        id=element.get("id", ""),
        source="".join(sources),
        translation=translation,
        status=min(statuses, key=babelon.STATUSES.index, default=babelon.CANDIDATE),
        note=" ".join(text_of(note).strip() for note in theirs),
        line=line_of(element),
        problem="only some of its segments are translated" if is_partial and translation else "",
    )


def _status(part: Element, target: Element | None) -> str:
    state = part.get("state") or (None if target is None else target.get("state"))
    # Tools that know no states mark a finished unit as approved.
    if part.get("approved") == "yes" and state in (None, "translated"):
        return babelon.OFFICIAL
    return _STATUSES.get(state or "", babelon.CANDIDATE)


def _text(element: Element | None, data: dict[str | None, str]) -> str:
    return "" if element is None else "".join(_pieces(element, data))


def _pieces(element: Element, data: dict[str | None, str]) -> Iterator[str]:
    """Labels are plain text, so an inline code stands for a part of the label, such as `{0}`."""
    yield element.text or ""
    for child in element:
        if child.get("mtype") != "x-sdl-deleted":  # a tracked change
            own = _text(child, data)
            stands_for = data.get(child.get("dataRef", "")) or child.get("equiv-text")
            yield own or stands_for or child.get("equiv", "")
        yield child.tail or ""
