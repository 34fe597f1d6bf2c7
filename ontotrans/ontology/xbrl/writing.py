"""The text of a new label linkbase and of a new entry schema, and the stamp that both carry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lxml import etree

from ontotrans.errors import InputError
from ontotrans.files.xml import XML_LANG, Element
from ontotrans.ontology.xbrl import names
from ontotrans.ontology.xbrl.relationships import End, Relationship
from ontotrans.ontology.xbrl.store import Store

_LINKBASE_ARCROLE = "http://www.w3.org/1999/xlink/properties/linkbase"
_LABEL_LINKBASE_ROLE = "http://www.xbrl.org/2003/role/labelLinkbaseRef"
_XSI = "http://www.w3.org/2001/XMLSchema-instance"
_LABEL_LINK = f"{{{names.LINK}}}labelLink"
_GENERIC_LINK = f"{{{names.GENERIC}}}link"

FORMAT_VERSION = 1
_BYTES_SEARCHED = 4096  # it is the second line, unless an editor has put a header above it
_STAMP = re.compile(rb'<\?ontotrans format="(\d{1,9})" language="([^"]*)" source="([^"]*)"\?>')


@dataclass(frozen=True)
class Stamp:
    """The processing instruction by which a later run knows the files that ontotrans wrote."""

    language: str
    source: str  # the href of the file whose labels it translates

    def __str__(self) -> str:
        attributes = f'format="{FORMAT_VERSION}" language="{self.language}" source="{self.source}"'
        return f"<?ontotrans {attributes}?>"


def read_stamp(data: bytes | None, name: str) -> Stamp | None:
    match = _STAMP.search(data or b"", 0, _BYTES_SEARCHED)
    if match and int(match[1]) > FORMAT_VERSION:
        raise InputError(name, "a newer ontotrans wrote this file; upgrade to update it")
    return Stamp(*(x.decode(errors="replace") for x in match.group(2, 3))) if match else None


@dataclass(frozen=True, slots=True)
class NewLabel:
    about: End
    role: str
    text: str
    language: str
    model: Relationship | None  # the new label goes into the same kind of link

    @property
    def is_generic(self) -> bool:
        if self.model is None:
            return self.role == names.GENERIC_STANDARD_LABEL
        return self.model.arc.get(names.ARCROLE) == names.ELEMENT_LABEL


@dataclass(frozen=True, slots=True)
class Prohibition:
    """Takes a label of the original taxonomy out of force, without editing its file."""

    relationship: Relationship
    priority: int


def linkbase(
    store: Store,
    location: str,
    stamp: Stamp,
    labels: Sequence[NewLabel],
    prohibitions: Sequence[Prohibition],
) -> bytes:
    return _serialised(linkbase_root(store, location, labels, prohibitions), stamp)


def linkbase_root(
    store: Store, location: str, labels: Sequence[NewLabel], prohibitions: Sequence[Prohibition]
) -> Element:
    builder = _LinkbaseBuilder(store, location)
    for prohibition in prohibitions:
        builder.prohibit(prohibition)
    for label in labels:
        builder.add(label)
    return builder.finish()


def add_linkbase_reference(parent: Element, store: Store, linkbase: str, origin: str) -> None:
    """For a schema that lies at `origin`."""
    href = store.href(linkbase, origin)
    tag = f"{{{names.LINK}}}linkbaseRef"
    reference = _xlink(parent, tag, type="simple", href=href, arcrole=_LINKBASE_ARCROLE)
    root = store.root(linkbase)
    links = () if root is None else root.iterfind(f"*[@{names.TYPE}='extended']")
    if {link.tag for link in links} == {_LABEL_LINK}:
        reference.set(names.ROLE, _LABEL_LINKBASE_ROLE)


def entry_schema(
    store: Store, location: str, stamp: Stamp, originals: Sequence[str], linkbases: Iterable[str]
) -> bytes:
    """`store` already holds the linkbases."""
    roots = {at: root for at in originals if (root := store.root(at)) is not None}
    schemas = {at: root for at, root in roots.items() if root.tag == names.SCHEMA}
    namespace = next((root.get("targetNamespace") for root in schemas.values()), None)
    schema = etree.Element(
        names.SCHEMA,
        targetNamespace=f"{(namespace or 'urn:ontotrans:labels').rstrip('/')}/{stamp.language}",
        elementFormDefault="qualified",
        nsmap={"xs": names.XS, "link": names.LINK, "xlink": names.XLINK},
    )
    annotation = etree.SubElement(schema, f"{{{names.XS}}}annotation")
    info = etree.SubElement(annotation, f"{{{names.XS}}}appinfo")
    for target in [*(at for at in roots if at not in schemas), *linkbases]:
        add_linkbase_reference(info, store, target, location)
    for target, root in schemas.items():
        imported = etree.SubElement(schema, f"{{{names.XS}}}import")
        if its_namespace := root.get("targetNamespace"):
            imported.set("namespace", its_namespace)
        imported.set("schemaLocation", store.href(target, location))
    return _serialised(schema, stamp)


class _LinkbaseBuilder:
    def __init__(self, store: Store, location: str) -> None:
        self._store = store
        self._location = location
        prefixes = {
            "link": names.LINK,
            "xlink": names.XLINK,
            "xsi": _XSI,
            "gen": names.GENERIC,
            "label": names.GENERIC_LABEL,
        }
        self._root = etree.Element(names.LINKBASE, nsmap=prefixes)
        self._links: dict[tuple[str, str], Element] = {}
        self._locators: dict[tuple[Element, End], str] = {}
        self._names_used: dict[str, int] = defaultdict(int)
        self._declarations: dict[str, str] = {}
        self._declared_in: dict[Element, dict[str | None, Element]] = {}

    def add(self, label: NewLabel) -> None:
        link = self._link(label.is_generic, label.model)
        origin = self._locator(link, label.about)
        name = self._unique(f"{origin}_{label.language}")
        namespace = names.GENERIC_LABEL if label.is_generic else names.LINK
        resource = _xlink(
            link, f"{{{namespace}}}label", type="resource", label=name, role=label.role
        )
        resource.set(XML_LANG, label.language)
        resource.text = label.text
        self._declare(label.role, label.model)
        self._arc(link, origin, name)

    def prohibit(self, prohibition: Prohibition) -> None:
        old = prohibition.relationship
        link = self._link(old.arc.get(names.ARCROLE) == names.ELEMENT_LABEL, old)
        arc = self._arc(link, self._locator(link, old.origin), self._locator(link, old.target))
        if order := old.arc.get("order"):
            arc.set("order", order)
        arc.attrib.update(list(old.extra_attributes.items()))
        arc.attrib.update({"use": "prohibited", "priority": str(prohibition.priority)})

    def finish(self) -> Element:
        references = sorted(self._declarations.items(), key=lambda x: x[0] == names.ELEMENT_LABEL)
        for position, (uri, href) in enumerate(references):
            kind = "arcrole" if uri == names.ELEMENT_LABEL else "role"
            reference = _xlink(self._root, f"{{{names.LINK}}}{kind}Ref", type="simple", href=href)
            reference.set(f"{kind}URI", uri)
            self._root.insert(position, reference)
        schema = f"{names.LINK} http://www.xbrl.org/2003/xbrl-linkbase-2003-12-31.xsd"
        self._root.set(f"{{{_XSI}}}schemaLocation", schema)
        etree.cleanup_namespaces(self._root)
        return self._root

    def _link(self, is_generic: bool, model: Relationship | None) -> Element:
        standard = names.GENERIC_STANDARD_LINK if is_generic else names.STANDARD_LINK
        role = (model and model.link.get(names.ROLE)) or standard
        tag = _GENERIC_LINK if is_generic else _LABEL_LINK
        if (tag, role) not in self._links:
            self._links[tag, role] = _xlink(self._root, tag, type="extended", role=role)
            self._declare(role, model)
            if is_generic:
                self._declare(names.ELEMENT_LABEL, model)
        return self._links[tag, role]

    def _arc(self, link: Element, origin: str, target: str) -> Element:
        is_generic = link.tag == _GENERIC_LINK
        tag = f"{{{names.GENERIC}}}arc" if is_generic else f"{{{names.LINK}}}labelArc"
        arcrole = names.ELEMENT_LABEL if is_generic else names.CONCEPT_LABEL
        return _xlink(
            link, tag, **{"type": "arc", "arcrole": arcrole, "from": origin, "to": target}
        )

    def _locator(self, link: Element, end: End) -> str:
        if (link, end) not in self._locators:
            pointer = end if isinstance(end, str) else self._store.pointer(end)
            fragment = pointer.rpartition("#")[2]
            name = self._locators[link, end] = self._unique(
                "element" if "(" in fragment else fragment
            )
            href = self._store.href(pointer, self._location)
            _xlink(link, f"{{{names.LINK}}}loc", type="locator", href=href, label=name)
        return self._locators[link, end]

    def _unique(self, name: str) -> str:
        self._names_used[name] += 1
        count = self._names_used[name]
        return name if count == 1 else self._unique(f"{name}_{count}")

    def _declare(self, uri: str, model: Relationship | None) -> None:
        """Copy the `roleRef` or `arcroleRef` that the source linkbase has for the URI."""
        if uri in self._declarations:
            return
        source = model.link.getparent() if model else None
        if source is not None and source not in self._declared_in:
            references = source.iterchildren(
                f"{{{names.LINK}}}roleRef", f"{{{names.LINK}}}arcroleRef"
            )
            self._declared_in[source] = {
                r.get("roleURI") or r.get("arcroleURI"): r for r in references
            }
        if source is not None and (reference := self._declared_in[source].get(uri)) is not None:
            target = self._store.resolve(reference, reference.get(names.HREF, ""))
            self._declarations[uri] = self._store.href(target, self._location)
        elif uri in names.GENERIC_DECLARATIONS:
            self._declarations[uri] = names.GENERIC_DECLARATIONS[uri]


def _xlink(parent: Element, tag: str, **attributes: str) -> Element:
    return etree.SubElement(
        parent, tag, {f"{{{names.XLINK}}}{k}": v for k, v in attributes.items()}
    )


def _serialised(root: Element, stamp: Stamp) -> bytes:
    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{stamp}\n{body}'.encode()
