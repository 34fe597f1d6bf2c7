"""Base taxonomies: the packages that `--base` supplies for the addresses that an extension uses.

Their files keep their URLs as locations. So a URL is a file that is read and never written.
"""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.archives import is_archive, unpack
from ontotrans.files.reading import read_input
from ontotrans.files.xml import language_of
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.ontology.document import Reading
from ontotrans.ontology.xbrl import names, package
from ontotrans.ontology.xbrl.discovery import Discovery, is_standard_schema
from ontotrans.ontology.xbrl.labels import LABEL_ARCROLES, role_of
from ontotrans.ontology.xbrl.relationships import Relationship, effective, read_relationships
from ontotrans.ontology.xbrl.store import Store

_STANDARD_ROLES = (names.STANDARD_LABEL, names.GENERIC_STANDARD_LABEL)


def read_bases(paths: Iterable[Path]) -> dict[str, bytes]:
    """The files of these packages by their URLs. Where two packages have one, the first counts."""
    published: dict[str, bytes] = {}
    for path in paths:
        members = package.files_in(path) if os.path.isdir(path) else _unpacked(path)  # noqa: PTH112
        store = Store({f"/{member}": data for member, data in members.items()}, str(path))
        package.apply_catalogs(store, store.contents)
        if not store.rewrites:
            cause = "it has no META-INF/catalog.xml that says which addresses its files have"
            raise InputError(path, f"--base takes a taxonomy package, and {cause}")
        for prefix in sorted(store.rewrites, key=len, reverse=True):
            folder = store.rewrites[prefix]
            for location, data in store.contents.items():
                if location.startswith(folder):
                    published.setdefault(prefix + location.removeprefix(folder), data)
    return published


def _unpacked(path: Path) -> dict[str, bytes]:
    file = read_input(path)
    if not is_archive(file.data):
        raise InputError(file.name, "--base takes a taxonomy package, as a zip file or a folder")
    return unpack(file)


@dataclass
class Unloaded:
    """The base's labels that the extension does not refer to.

    An issuer who reports in English loads ESMA's English labels, and none in another language.
    """

    # The target-language linkbases to which the output will refer, and what they hold.
    linkbases: list[str] = field(default_factory=list)
    relationships: list[Relationship] = field(default_factory=list)
    teaching: list[Relationship] = field(default_factory=list)  # only for context and wording
    notices: list[str] = field(default_factory=list)


def unloaded_labels(
    store: Store,
    discovery: Discovery,
    loaded: Collection[str],
    relationships: list[Relationship],
    reading: Reading,
) -> Unloaded:
    """`relationships` are the labels of the `loaded` files."""
    # ESMA's labels point into the IFRS Foundation's package, which the user may not have given.
    known = {*loaded, *discovery.missing}
    unloaded, target = Unloaded(), reading.target_language
    taken = _standard_labels(relationships, target) if store.published else set()
    for location in _in_either_language(store, reading):
        if location in known or discovery.kind(location) != names.LINKBASE:
            continue
        needed = {at for at in discovery.references(location) if not is_standard_schema(at)}
        if needed.isdisjoint(known):
            continue
        found = list(read_relationships(store, [location], LABEL_ARCROLES))
        own = _standard_labels(found, target)
        if own and needed <= known and own.isdisjoint(taken):
            taken |= own
            unloaded.linkbases.append(location)
            unloaded.relationships += found
            continue
        unloaded.teaching += found
        if own - taken:
            cause = "double other labels" if needed <= known else "load further schemas"
            notice = f"{location} only teaches its wording, because referring to it would {cause}"
            unloaded.notices.append(notice)
    return unloaded


def _in_either_language(store: Store, reading: Reading) -> Iterator[str]:
    """A base has some 25 languages, which would take long to parse."""
    codes = "|".join(map(primary_subtag, (reading.source_language, reading.target_language)))
    tagged = re.compile(rf"""xml:lang\s*=\s*["'](?i:{codes})["'-]""".encode())
    return (at for at, data in store.published.items() if tagged.search(data) and at[-4:] == ".xml")


def _standard_labels(relationships: list[Relationship], language: str) -> set[Hashable]:
    """What has a standard label in the language. ESEF forbids a second one."""
    return {
        found.origin
        for found in effective(relationships)
        if not isinstance(found.target, str)
        and role_of(found) in _STANDARD_ROLES
        and tag_matches(language_of(found.target), language)
    }
