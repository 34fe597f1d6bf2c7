"""The catalog and the entry points of a package (Taxonomy Packages 1.0, sections 3.2 and 3.3)."""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ontotrans.files.reading import read_input
from ontotrans.files.xml import Element, escape_attribute, escape_text, text_of
from ontotrans.ontology.xbrl.discovery import Discovery
from ontotrans.ontology.xbrl.editing import Editor, Editors
from ontotrans.ontology.xbrl.names import SCHEMA
from ontotrans.ontology.xbrl.store import Store
from ontotrans.ontology.xbrl.writing import read_stamp

_CATALOG = "/META-INF/catalog.xml"
_MANIFEST = "/META-INF/taxonomyPackage.xml"


def files_in(folder: Path) -> dict[str, bytes]:
    """The schemas and XML files of an unpacked package, by their paths in it."""
    named = (path for path in sorted(folder.rglob("*")) if path.suffix in (".xsd", ".xml"))
    found = (path for path in named if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix(): read_input(path).data for path in found}


def apply_catalogs(store: Store, files: Iterable[str]) -> None:
    for catalog in (file for file in files if file.endswith(_CATALOG)):
        for rewrite in _elements(store, catalog, "rewriteURI"):
            folder = store.resolve(rewrite, rewrite.get("rewritePrefix", ""))
            store.rewrites[rewrite.get("uriStartString", "")] = folder


def entry_points(store: Store, files: Iterable[str]) -> list[list[str]]:
    """The documents of each, except those that ontotrans added."""
    return [
        [at for at in _documents(store, entry) if not _is_our_schema(store, at)]
        for _, entry in _entries(store, files)
    ]


def extended_manifests(store: Store) -> dict[str, bytes]:
    """An archive's lists of entry points, with every entry schema of ours that they lack."""
    files = store.contents if store.archive_name else {}
    ours = sorted(at for at in files if _is_our_schema(store, at))
    editors = Editors(store)
    for manifest in (at for at in files if at.endswith(_MANIFEST)):
        entries = _elements(store, manifest, "entryPoint")
        listed = {at for entry in entries for at in _documents(store, entry)}
        top = manifest.removesuffix(_MANIFEST) + "/"
        for schema in ours if entries else ():
            if schema.startswith(top) and schema not in listed:
                _add_entry(editors[manifest], entries[-1], schema, store.href(schema, manifest))
    return editors.changed_files()


def attached_manifests(
    discovery: Discovery,
    store: Store,
    files: Iterable[str],
    schemas: Collection[str],
    language: str,
    dropped: Collection[str],
) -> dict[str, bytes]:
    """The lists of entry points once `schemas` have the language, and `dropped` files are gone."""
    editors = Editors(store)
    for manifest, entry in _entries(store, files):
        documents = _documents(store, entry)
        listed = list(entry.iter("{*}language"))
        is_new = language.lower() not in (text_of(tag).strip().lower() for tag in listed)
        if any(at in dropped for at in documents):
            editors[manifest].remove(entry)
        elif listed and is_new and any(at in schemas for at in discovery.reach(documents)):
            start, _, end = editors[manifest].like(listed[-1])
            editors[manifest].add_after(listed[-1], [f"{start}{language}{end}"])
    return editors.changed_files()


def _add_entry(editor: Editor, last: Element, schema: str, href: str) -> None:
    start, step, end = editor.like(last)
    prefix = end.removeprefix("</").removesuffix("entryPoint>")
    title = escape_text(posixpath.basename(schema))
    name = f'{step}<{prefix}name xml:lang="en">{title}</{prefix}name>'
    document = f'{step}<{prefix}entryPointDocument href="{escape_attribute(href)}"/>'
    editor.add_after(last, [start, name, document, end])


def _entries(store: Store, files: Iterable[str]) -> Iterator[tuple[str, Element]]:
    for manifest in (file for file in files if file.endswith(_MANIFEST)):
        for entry in _elements(store, manifest, "entryPoint"):
            yield manifest, entry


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
