"""Tell what kind of corpus a file is."""

import re
from enum import Enum, auto
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.archives import is_archive, unpack
from ontotrans.files.compression import plain_name
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.streaming import head_of
from ontotrans.files.tables.header import find_header
from ontotrans.files.tables.reading import TABLE_SUFFIXES
from ontotrans.files.tables.table import Row, Table
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.xml import looks_like_xml
from ontotrans.ontology.document import Reading
from ontotrans.ontology.list_columns import source_column
from ontotrans.terms.loading import XML_SUFFIXES
from ontotrans.training.corpora.columns import names_languages
from ontotrans.training.corpora.finding import side_of

_ONTOLOGY_SUFFIXES = (".json", ".jsonld", ".n3", ".nt", ".owl", ".owx", ".rdf", ".ttl", ".xsd")
_TERM_ROOT = re.compile(r"<(?:\w+:)?(?:tmx|tbx|martif|xliff)[\s>]")
_MODEL_START = re.compile(r"\s*\\data\\\s+ngram |mmap lm ")
_QUOTED_ROW = re.compile(r'".*"\t".*"')
_RDF_START = re.compile(r'(?:\s|#.*\n)*(?:@prefix |@base |PREFIX |<\w+:\S+>\s+<|\[?\s*\{\s*")')


class Kind(Enum):
    ONTOLOGY = auto()
    TERM_XML = auto()  # TMX, TBX and XLIFF
    TABLE = auto()  # with a header, or by the rules of CSV or xlsx
    TABBED = auto()  # two columns parted by a tab, with no header and no quoting
    TEXT = auto()


def kind_of(path: Path, *languages: str) -> Kind:
    if path.is_dir():
        return Kind.ONTOLOGY
    head = head_of(path)
    suffix = plain_name(path.name).suffix.lower()
    if is_archive(head):
        return _kind_of_archive(read_input(path))
    # Enough for the ASCII that tells the formats apart, in every encoding.
    text = head.replace(b"\0", b"").decode("latin-1").lstrip("\xef\xbb\xbf\xff\xfe")
    if _MODEL_START.match(text):
        raise InputError(path, "this is a language model, and no corpus", 1)
    is_named_text = suffix in (".txt", ".md") or side_of(path) is not None
    if suffix in XML_SUFFIXES:
        return Kind.TERM_XML
    if text.startswith("<?xml") or (looks_like_xml(text) and not is_named_text):
        return Kind.TERM_XML if _TERM_ROOT.search(text) else Kind.ONTOLOGY
    if suffix in _ONTOLOGY_SUFFIXES or (_RDF_START.match(text) and not is_named_text):
        return Kind.ONTOLOGY
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    tabs = [line.count("\t") for line in lines]
    is_table = suffix in TABLE_SUFFIXES
    if not tabs or (not is_table and 2 * sum(map(bool, tabs)) <= len(tabs)):
        return Kind.TEXT
    is_quoted = all(_QUOTED_ROW.fullmatch(line) for line in lines)
    if tabs[0] != 1 or suffix == ".csv" or is_quoted or _has_header(lines, languages):
        return Kind.TABLE
    return Kind.TABBED


def _kind_of_archive(file: InputFile) -> Kind:
    if is_workbook(file.data):
        return Kind.TABLE
    if not any(member.lower().endswith(".xsd") for member in unpack(file)):
        raise InputError(file.name, "only an XBRL taxonomy is read as an archive; unpack this one")
    return Kind.ONTOLOGY


def _has_header(lines: list[str], languages: tuple[str, ...]) -> bool:
    texts = (line.encode("latin-1").decode(errors="replace") for line in lines)
    rows = tuple(Row(number, tuple(text.split("\t"))) for number, text in enumerate(texts, 1))
    readings = [Reading(language, languages[0]) for language in languages]

    def is_header(row: Row) -> bool:
        # A header for other languages counts too, so that the table's reader can object to it.
        return names_languages(row) or any(source_column(row, r) is not None for r in readings)

    return find_header(Table(rows), is_header) is not None
