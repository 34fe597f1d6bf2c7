"""Read a term file in any of its formats."""

from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode
from ontotrans.files.limits import check_label_length
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.tables.workbook import is_workbook
from ontotrans.files.text import tidy
from ontotrans.files.xml import local_name, looks_like_xml, parse_xml
from ontotrans.terms.entries import TermFile
from ontotrans.terms.term_tables import read_term_table
from ontotrans.terms.term_xliff import read_term_xliff
from ontotrans.terms.term_xml import read_term_xml

XML_SUFFIXES = (".tbx", ".tmx", ".xlf", ".xliff", ".sdlxliff")


def read_term_file(path: Path, source_language: str, target_language: str) -> TermFile:
    file = read_input(path)
    written = _as_written(file, source_language, target_language)
    complete, incomplete = [], []
    for entry in written.entries:
        texts = [entry.source, *entry.targets, *entry.forbidden]
        check_label_length(max(texts, key=len), file.name, entry.line)
        source = tidy(entry.source)
        targets, forbidden = (
            tuple(dict.fromkeys(filter(None, map(tidy, its))))
            for its in (entry.targets if source else (), entry.forbidden)
        )
        if targets or forbidden:
            complete.append(replace(entry, source=source, targets=targets, forbidden=forbidden))
        else:
            incomplete.append(entry.line)
    if incomplete and not complete:
        cause = f"no entry has both '{source_language}' and '{target_language}'"
        raise InputError(file.name, cause, incomplete[0])
    return TermFile(tuple(complete), tuple(dict.fromkeys(incomplete)), written.notices)


def _as_written(file: InputFile, source: str, target: str) -> TermFile:
    text = "" if is_workbook(file.data) else decode(file.data, file.name).text
    if not looks_like_xml(text) and file.suffix not in XML_SUFFIXES:
        return read_term_table(file, source, target)
    root = parse_xml(text, file.name)
    if local_name(root) == "xliff":
        return read_term_xliff(root, file.name, source, target)
    return TermFile(tuple(read_term_xml(root, file.name, source, target)))
