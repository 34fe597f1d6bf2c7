"""Pages of an XML dump, through mwxml."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import mwxml
from mwxml.errors import MalformedXML

from lexicon_builder.dumps.pieces import corrupt, cut_off
from lexicon_builder.dumps.rows import Rows, stored_number
from lexicon_builder.errors import DumpError
from lexicon_builder.wiki import wikitext
from lexicon_builder.wiki.languages import language_of_database
from lexicon_builder.wiki.site import ARTICLE, CATEGORY, Site

_PAGE, _PAGE_END, _DUMP_END = b"<page>", b"</page>", b"</mediawiki>"
# mwxml fails on an element that it does not know, and spends most of its time on the rest.
_NEEDED = frozenset({"title", "ns", "id", "redirect", "revision", "text"})
_LONGEST_PROLOGUE = 1000  # room for an XML declaration and a comment
_SHOWN = 255  # no real title is longer


@dataclass(frozen=True)
class XmlDump:
    path: Path
    site: Site
    table = "xml"

    def whole_records(self, data: bytes) -> tuple[int, int] | None:
        start, end = data.find(_PAGE), data.rfind(_PAGE_END)
        return (start, end + len(_PAGE_END)) if 0 <= start < end else None

    def rows(self, data: bytes, position: int) -> Rows:
        if starts_xml_dump(data):
            data = data.partition(b"</siteinfo>")[2]
        data = b"<pages>%b</pages>" % data.rstrip().removesuffix(_DUMP_END)
        place = f"near byte {position:,}"
        try:
            elements = ElementTree.fromstring(data).findall("page")
        except ElementTree.ParseError as error:
            before = b"\n".join(data.split(b"\n", error.position[0])[: error.position[0]])
            if titles := re.findall(rb"<title>([^<]*)<", before):
                place += f", at the page {titles[-1][:_SHOWN].decode(errors='replace')!r}"
            raise corrupt(self.path, place, str(error).partition(":")[0]) from error
        rows = Rows(list)
        for element in elements:
            try:
                self._add_page(element, rows)
            except (ValueError, TypeError, AttributeError, MalformedXML) as error:
                place += f", at the page {element.findtext('title', '')[:_SHOWN]!r}"
                raise corrupt(self.path, place, "no valid title, ns, id or revision") from error
        return rows

    def check_end(self, ending: bytes) -> None:
        if not ending.rstrip().endswith(_DUMP_END):
            raise cut_off(self.path, "it does not end with </mediawiki>")

    def _add_page(self, element: ElementTree.Element, rows: Rows) -> None:
        prefix, colon, rest = element.findtext("title", "").partition(":")
        # Old dumps have no <ns>, so there the title decides.
        namespace = int(
            element.findtext("ns") or (colon and self.site.namespace(prefix)) or ARTICLE
        )
        if namespace not in (ARTICLE, CATEGORY):
            return
        page = mwxml.Page.from_element(_Needed(element))
        title = rest if namespace == CATEGORY else page.title
        # An export that was written for import needs no ids.
        number = stored_number(page.id or -1 - zlib.crc32(page.title.encode()))
        text = ""
        for revision in page:
            text = revision.text or ""
        written = wikitext.redirect_target(text, element.find("redirect") is not None)
        if namespace == ARTICLE and (written := written or page.redirect):
            target = self.site.article(page.redirect or written) or ""
            to_section = bool(written.partition("#")[2].strip())
            rows["page"].append((number, namespace, title, target, to_section, False))
            return
        found = wikitext.scan(text, self.site, namespace)
        rows["page"].append((number, namespace, title, None, False, found.is_disambiguation))
        if found.is_hidden:
            rows["page_property"].append((number, "hiddencat"))
        if found.links:
            rows["link"].append((number, zlib.compress("|".join(found.links).encode(), 1)))
        rows["named_membership"] += [(number, name) for name in found.categories]
        rows["text_langlink"] += [(number, *link) for link in found.translations.items()]


class _Needed:
    """An element in the form that mwxml reads, with only the children that we need."""

    __slots__ = ("_children", "attr", "tag", "text")

    def __init__(self, element: ElementTree.Element) -> None:
        # mwxml loops twice over a page, and expects the second loop to go on from the first.
        self._children = iter(element)
        self.tag, self.text, self.attr = element.tag, element.text, element.get

    def __iter__(self) -> Iterator["_Needed"]:
        return (_Needed(child) for child in self._children if child.tag in _NEEDED)


def starts_xml_dump(data: bytes) -> bool:
    return b"<mediawiki" in data[:_LONGEST_PROLOGUE]


def open_xml(path: Path, start: bytes) -> XmlDump:
    header, found, _ = start.partition(b"</siteinfo>")
    if not found:
        raise DumpError(f"{path}: has no whole <siteinfo>, so its namespaces are unknown")
    if b"<!DOCTYPE" in header:
        raise DumpError(f"{path}: has a DOCTYPE, which no MediaWiki dump has")
    try:
        root = ElementTree.fromstring(header + found + _DUMP_END)
        namespaces = {e.text or "": int(e.get("key", "")) for e in root.iterfind(".//{*}namespace")}
        base = urlsplit(root.findtext(".//{*}base") or "")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise corrupt(path, "in <siteinfo>", str(error)[:_SHOWN]) from error
    name = root.findtext(".//{*}dbname") or ""
    if not name and (host := re.fullmatch(r"([a-z-]+)\.wikipedia\.org", base.netloc)):
        name = host[1].replace("-", "_") + "wiki"
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "")
    site = Site(
        name,
        language_of_database(name) or language,
        namespaces,
        capitalises=root.findtext(".//{*}case") != "case-sensitive",
        article_url=f"{base.scheme}://{base.netloc}/wiki/" if base.path[:6] == "/wiki/" else "",
    )
    return XmlDump(path, site)
