"""Write TMX 1.4, the translation memory that translators' tools share."""

from collections.abc import Sequence

from lxml import etree

from ontotrans.files.xml import XML_LANG
from ontotrans.review.exchange.units import Unit
from ontotrans.review.language_pair import LanguagePair


def write_tmx(units: Sequence[Unit], pair: LanguagePair, version: str) -> bytes:
    root = etree.Element("tmx", version="1.4")
    header = {
        "creationtool": "ontotrans",
        "creationtoolversion": version,
        "segtype": "phrase",
        "o-tmf": "Babelon",
        "adminlang": "en",
        "srclang": pair.source,
        "datatype": "plaintext",
    }
    etree.SubElement(root, "header", header)
    body = etree.SubElement(root, "body")
    for unit in units:
        element = etree.SubElement(body, "tu")
        etree.SubElement(element, "prop", type="x-subject").text = unit.subject
        etree.SubElement(element, "prop", type="x-predicate").text = unit.predicate
        for language, text in ((pair.source, unit.source), (pair.target, unit.translation)):
            variant = etree.SubElement(element, "tuv", {XML_LANG: language})
            etree.SubElement(variant, "seg").text = text
    etree.indent(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
