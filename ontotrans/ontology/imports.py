"""Find the local files that an ontology imports, by the XML catalog of Protégé and ROBOT.

Nothing is fetched: an import that leads to no local file is only reported.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.reading import read_stored
from ontotrans.files.xml import XML_BASE, Element, lineage, parse_xml

CATALOG_NAME = "catalog-v001.xml"
_CATALOG = "{urn:oasis:names:tc:entity:xmlns:xml:catalog}"


@dataclass
class _Catalog:
    """The addresses are absolute."""

    exact: dict[str, str] = field(default_factory=dict)
    rewrites: dict[str, str] = field(default_factory=dict)  # by the start of an IRI

    def address_of(self, iri: str) -> str | None:
        if iri in self.exact:
            return self.exact[iri]
        start = max(filter(iri.startswith, self.rewrites), key=len, default=None)
        return None if start is None else self.rewrites[start] + iri.removeprefix(start)


class Catalogs:
    """The catalogs in and above the files' folders. Each is read once."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._above: dict[Path, tuple[Path, ...]] = {}
        self._read: dict[Path, _Catalog] = {}

    def locate(self, iri: str, importer: Path, root: Path) -> Path | None:
        """The file for an import of `importer`, which is the input `root` or one of its imports."""
        folder = _absolute(importer).parent
        if not urlsplit(iri.partition("//")[0]).scheme:
            # An ontology alone may not make us read files outside its own folder.
            beside = _local_file(urljoin(_absolute(importer).as_uri(), iri.lstrip("/")))
            tops = folder.resolve(), _absolute(root).parent.resolve()
            return beside if beside and any(map(beside.resolve().is_relative_to, tops)) else None
        for path in (*self._files_above(_absolute(root).parent), *self._files_above(folder)):
            address = self._catalog(path).address_of(iri)
            if address and (file := _local_file(address)):
                return file
        return None

    def _files_above(self, folder: Path) -> tuple[Path, ...]:
        """The nearest first, up to the top of the repository."""
        if folder not in self._above:
            own = (folder / CATALOG_NAME,) if _is_file(folder / CATALOG_NAME) else ()
            is_top = folder.parent == folder or os.path.lexists(folder / ".git")
            self._above[folder] = own + (() if is_top else self._files_above(folder.parent))
        return self._above[folder]

    def _catalog(self, path: Path) -> _Catalog:
        if path not in self._read:
            self._read[path] = catalog = _Catalog()
            files = [path]
            for file in files:  # grows while it is walked
                for entry, address in self._entries(file):
                    if entry.tag == f"{_CATALOG}uri":
                        catalog.exact.setdefault(entry.get("name", ""), address)
                    elif start := entry.get("uriStartString"):
                        catalog.rewrites.setdefault(start, address)
                    elif (following := _local_file(address)) and following not in files:
                        files.append(following)
        return self._read[path]

    def _entries(self, file: Path) -> Iterator[tuple[Element, str]]:
        name = str(file)
        try:
            root = parse_xml(decode(read_stored(file), name).text, name)
            for tag, attribute in _ADDRESSES.items():
                for entry in root.iter(_CATALOG + tag):
                    address = file.as_uri()
                    bases = [each.get(XML_BASE, "") for each in lineage(entry)]
                    for step in (*reversed(bases), entry.get(attribute, "")):
                        address = urljoin(address, step.replace("\\", "/"))
                    yield entry, address
        except InputError as error:
            self.notices.append(f"a catalog is not used: {error}")
        except ValueError as error:
            self.notices.append(f"{name}: an address in this catalog is not valid: {error}")


_ADDRESSES = {"uri": "uri", "rewriteURI": "rewritePrefix", "nextCatalog": "catalog"}


def _local_file(address: str) -> Path | None:
    if not address.startswith("file:") or (parts := urlsplit(address)).netloc:
        return None
    path = Path(url2pathname(parts.path))
    return path if _is_file(path) else None


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (`Path` raises for a name that is too long)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links stay as the user sees them)
