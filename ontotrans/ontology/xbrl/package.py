"""The catalog and the entry points of a package (Taxonomy Packages 1.0, sections 3.2 and 3.3)."""

import posixpath
from collections.abc import Iterable

from ontotrans.files.encoding import decode
from ontotrans.files.xml import Element, escape_attribute, escape_text
from ontotrans.ontology.rdf import xml_scan
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.xbrl.names import SCHEMA
from ontotrans.ontology.xbrl.stamp import read_stamp
from ontotrans.ontology.xbrl.store import Store

_CATALOG = "/META-INF/catalog.xml"
_MANIFEST = "/META-INF/taxonomyPackage.xml"


def apply_catalogs(store: Store, files: Iterable[str]) -> None:
    for catalog in (file for file in files if file.endswith(_CATALOG)):
        for rewrite in _elements(store, catalog, "rewriteURI"):
            folder = store.resolve(rewrite, rewrite.get("rewritePrefix", ""))
            store.rewrites[rewrite.get("uriStartString", "")] = folder


def entry_points(store: Store, files: Iterable[str]) -> list[list[str]]:
    """The documents of each, except those that ontotrans added."""
    return [
        [at for at in _documents(store, entry) if not _is_our_schema(store, at)]
        for manifest in files
        if manifest.endswith(_MANIFEST)
        for entry in _elements(store, manifest, "entryPoint")
    ]


def extended_manifests(store: Store) -> dict[str, bytes]:
    """An archive's lists of entry points, with every entry schema of ours that they lack."""
    ours = sorted(at for at in store.contents if _is_our_schema(store, at))
    manifests = {}
    for manifest in (at for at in store.contents if at.endswith(_MANIFEST)):
        entries = _elements(store, manifest, "entryPoint")
        listed = {at for entry in entries for at in _documents(store, entry)}
        top = manifest.removesuffix(_MANIFEST) + "/"
        new = [at for at in ours if at.startswith(top) and at not in listed]
        if entries and new:
            manifests[manifest] = _with_entries(store, manifest, entries[-1], new)
    return manifests


def _with_entries(store: Store, manifest: str, last: Element, schemas: list[str]) -> bytes:
    name = store.display(manifest)
    source = decode(store.contents[manifest], name)
    splice = Splice(source.text)
    tag = xml_scan.Tags(source.text, last.getroottree().getroot(), name)[last]
    prefix, step = tag.name.removesuffix("entryPoint"), xml_scan.indent_step(splice, tag)
    for schema in schemas:
        title = escape_text(posixpath.basename(schema))
        href = escape_attribute(store.href(schema, manifest))
        lines = [
            f"<{tag.name}{xml_scan.namespace_declarations(source.text, tag)}>",
            f'{step}<{prefix}name xml:lang="en">{title}</{prefix}name>',
            f'{step}<{prefix}entryPointDocument href="{href}"/>',
            f"</{tag.name}>",
        ]
        xml_scan.add_sibling(splice, tag, lines)
    return source.encode(splice.result(), "xmlcharrefreplace")


def _elements(store: Store, file: str, name: str) -> list[Element]:
    root = store.root(file)
    return [] if root is None else list(root.iterdescendants(f"{{*}}{name}"))


def _documents(store: Store, entry: Element) -> list[str]:
    return [store.resolve(d, d.get("href", "")) for d in entry.iter("{*}entryPointDocument")]


def _is_our_schema(store: Store, location: str) -> bool:
    data = store.read(location) if location.endswith(".xsd") else None
    if not read_stamp(data, store.display(location)):
        return False
    root = store.root(location)
    return root is not None and root.tag == SCHEMA
