"""Edit an issuer's own schemas and linkbases, and leave every other character where it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from lxml import etree

from ontotrans.files.encoding import decode
from ontotrans.files.xml import Element, escape_attribute, escape_text, local_name
from ontotrans.ontology.rdf import xml_scan
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.xbrl import names, writing
from ontotrans.ontology.xbrl.relationships import Relationship, read_relationships
from ontotrans.ontology.xbrl.store import Store
from ontotrans.ontology.xbrl.writing import NewLabel

_DECLARATION = re.compile(r' xmlns:(\w+)="([^"]*)"')


def without_additions(data: bytes, language: str) -> bytes:
    """A schema or a manifest without what attaching may have added, for comparing two of them."""
    tag = re.escape(language)
    added = (
        rf'<[\w:]*linkbaseRef\b[^>]*href="(https?:[^"]*|[^"]*_(lab|gen)-{tag}\.xml)"[^>]*/>'
        rf"|</?[\w:]*(annotation|appinfo)>|<[\w:]*language>{tag}</[\w:]*>"
    )
    return b"".join(re.sub(added.encode(), b"", data).split())


class Editors(dict[str, "Editor"]):
    """The editor of each file. It is made when it is first asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __missing__(self, location: str) -> "Editor":
        return self.setdefault(location, Editor(self._store, location))

    def changed_files(self) -> dict[str, bytes]:
        results = {location: editor.result() for location, editor in self.items()}
        return {at: data for at, data in results.items() if data != self._store.read(at)}


class Editor:
    def __init__(self, store: Store, location: str) -> None:
        self._store = store
        self._location = location
        name, data, root = store.display(location), store.read(location), store.root(location)
        assert data is not None and root is not None
        self._root = root
        self._source = decode(data, name)
        self._splice = Splice(self._source.text)
        self._tags = xml_scan.Tags(self._source.text, root, name)
        self._new_texts: dict[Relationship, str | None] = {}

    def result(self) -> bytes:
        self._replace_labels()
        return self._source.encode(self._splice.result(), "xmlcharrefreplace")

    def add_after(self, element: Element, lines: Sequence[str]) -> None:
        xml_scan.add_sibling(self._splice, self._tags[element], lines)

    def remove(self, element: Element) -> None:
        self._splice.delete((self._tags[element].start, self._tags[element].end))

    def like(self, element: Element) -> tuple[str, str, str]:
        """The start tag, the indentation of the content, and the end tag for a further one."""
        tag = self._tags[element]
        start = f"<{tag.name}{xml_scan.namespace_declarations(self._source.text, tag)}>"
        return start, xml_scan.indent_step(self._splice, tag), f"</{tag.name}>"

    def refer_to(self, store: Store, linkbases: Sequence[str]) -> None:
        """Add references to a schema. `store` already holds the linkbases."""
        if not linkbases:
            return
        holder = etree.Element("holder", nsmap={"link": names.LINK, "xlink": names.XLINK})
        for linkbase in linkbases:
            writing.add_linkbase_reference(holder, store, linkbase, self._location)
        infos = self._root.findall(f"{{{names.XS}}}annotation/{{{names.XS}}}appinfo")
        others = [child for info in infos for child in info]
        references = [child for child in others if local_name(child) == "linkbaseRef"]
        before = self._end_of_line([*reversed(references), *reversed(others)])
        if before is not None:
            scope = before.getparent()
            self.add_after(before, [_markup(new, scope) for new in holder])
            return
        # A schema may have any number of annotations, anywhere at its top level.
        prefix = self._tags[self._root].name.removesuffix("schema")
        lines = [f"  {_markup(new, self._root)}" for new in holder]
        start, end = (
            f"<{prefix}annotation><{prefix}appinfo>",
            f"</{prefix}appinfo></{prefix}annotation>",
        )
        self._append([start, *lines, end])

    def add_labels(self, labels: Sequence[NewLabel]) -> None:
        """Add to a linkbase, in links of their own. The declarations may stand among the links."""
        declared = {child.get("roleURI") or child.get("arcroleURI") for child in self._root}
        step = xml_scan.indent_step(self._splice, self._tags[[self._root, *self._root][-1]])
        lines = []
        for new in writing.linkbase_root(self._store, self._location, labels, []):
            if uri := new.get("roleURI") or new.get("arcroleURI"):
                lines += [] if uri in declared else [_markup(new, self._root)]
                continue
            children = [step + _DECLARATION.sub("", _markup(x, None), len(x.nsmap)) for x in new]
            whole = _markup(new, self._root)
            lines += [whole[: whole.index(">") + 1], *children, whole[whole.rindex("<") :]]
        self._append(lines)

    def replace(self, relationship: Relationship, text: str | None) -> None:
        """Give a label another text, or with None remove it."""
        self._new_texts[relationship] = text

    def _replace_labels(self) -> None:
        removed = {found for found, text in self._new_texts.items() if text is None}
        for found, text in self._new_texts.items():
            if text is not None and found.target in self._own_elements(found):
                assert not isinstance(found.target, str)
                xml_scan.set_content(self._splice, self._tags[found.target], escape_text(text))
        # One arc may join many labels, and one label many concepts. They go with the last of them.
        uses: dict[Element, set[Relationship]] = defaultdict(set)
        arcroles = {found.arc.get(names.ARCROLE, "") for found in removed}
        for found in read_relationships(self._store, [self._location], arcroles):
            for element in self._own_elements(found):
                uses[element].add(found)
        for element in (element for element, its in uses.items() if its <= removed):
            self.remove(element)

    def _own_elements(self, found: Relationship) -> list[Element]:
        label = found.target
        is_here = not isinstance(label, str) and label.getparent() is found.link
        return [found.arc, label] if is_here else [found.arc]  # type: ignore[list-item]

    def _end_of_line(self, candidates: Iterable[Element]) -> Element | None:
        """The first after which whole lines can stand.

        An element without an id is pointed to by its position, so nothing may come before one.
        """
        for element in candidates:
            if xml_scan.ends_line(self._splice, self._tags[element].end) and all(
                later.get("id") for later in element.itersiblings()
            ):
                return element
        return None

    def _append(self, lines: Sequence[str]) -> None:
        """Add children to the root, as far down as whole lines can stand."""
        children, tag = list(self._root), self._tags[self._root]
        before = self._end_of_line(reversed(children))
        if before is not None or children:
            self.add_after(children[-1] if before is None else before, lines)
        elif tag.is_empty_tag:
            xml_scan.set_content(self._splice, tag, "".join(lines))
        else:
            xml_scan.add_lines(self._splice, tag.content_start, "  ", lines)


def _markup(element: Element, scope: Element | None) -> str:
    """The element on one line, without the namespace declarations that `scope` has already."""
    known = {} if scope is None else scope.nsmap
    text = etree.tostring(element, encoding="unicode", with_tail=False).replace("\n", "&#10;")

    def unless_known(found: re.Match[str]) -> str:
        is_known = escape_attribute(known.get(found[1], "")) == found[2]
        return "" if is_known else found[0]

    return _DECLARATION.sub(unless_known, text, len(element.nsmap))
