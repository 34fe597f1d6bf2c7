"""Find the columns of a ROBOT template, whose second row says what each column means."""

import itertools
import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ontotrans.files.tables.header import named_column, rows_below
from ontotrans.files.tables.table import Row, Table
from ontotrans.languages.tags import primary_subtag, tag_matches
from ontotrans.ontology.document import Reading
from ontotrans.ontology.list_columns import Columns, first_free_column
from ontotrans.ontology.properties import DEFINITION_PROPERTIES, LABEL_PROPERTIES, spellings

_ROWS_SEARCHED = 10  # a template that is kept in a workbook may have a title above it
_TEMPLATE_STRING = re.compile(
    r"(?:ID|LABEL|DOMAIN|RANGE|CHARACTERISTIC|(?:CLASS_|PROPERTY_)?TYPE)(?: SPLIT=.*)?"
    r"|(?:>*A[TLI]?|[SED]?[CP]|[SDTC]?I|IP) .+"
)
_ANNOTATION = re.compile(
    r"(?:A (?P<plain>.+?)|AL (?P<tagged>.+?)@(?P<tag>[\w-]+)|AT (?P<typed>.+?)\^\^xsd:string)"
    r"(?: +SPLIT=(?P<split>.+))?"
)
_PARENT = re.compile(r"(?:S?C|S?P) %(?: +SPLIT=.+)?")
# A template may call a property by its label.
_BY_LABEL = {
    "label": "rdfs:label",
    "comment": "rdfs:comment",
    "definition": "IAO:0000115",
    "has exact synonym": "oboInOwl:hasExactSynonym",
}


class _Annotation(NamedTuple):
    column: int
    name: str  # as the template writes the property
    language: str
    separator: str


def is_template_row(row: Row) -> bool:
    strings = [cell.strip() for cell in row.cells if cell.strip()]
    known = sum(_TEMPLATE_STRING.fullmatch(string) is not None for string in strings)
    return known >= max(2, len(strings) / 2) and not {"ID", "LABEL"}.isdisjoint(strings)


def template_columns(table: Table, reading: Reading, file_name: str) -> list[Columns] | None:
    """One for each column to translate. None if the table is no template."""
    pairs = itertools.pairwise(table.filled_rows[:_ROWS_SEARCHED])
    if not (top := next((pair for pair in pairs if is_template_row(pair[1])), None)):
        return None
    header, templates = top
    strings = [templates.cell(column) for column in range(len(templates.cells))]
    identifier = strings.index("ID" if "ID" in strings else "LABEL")
    label = strings.index("LABEL") if "LABEL" in strings else None
    # ROBOT skips a row that names no term, so editors use such rows for notes.
    rows = rows_below(table, header, file_name)[1:]
    rows = [row for row in rows if row.cell(identifier) or row.cell(label)]
    parents = tuple(column for column, its in enumerate(strings) if _PARENT.fullmatch(its))
    blank = Columns(table.sheet or "", header, rows, 0, 0, {}, identifier, parents)

    annotations = [x for x in map(_annotation, range(len(strings)), templates.cells) if x]
    targets: dict[tuple[str, bool], list[_Annotation]] = defaultdict(list)
    for found in annotations:
        if found.language.lower() == reading.target_language.lower():
            targets[_iri(found.name), bool(found.separator)].append(found)
    columns: list[Columns] = []
    for source in (found for found in annotations if _is_source(found, header, reading)):
        property_ = _iri(source.name)
        new = replace(blank, source=source.column, property=property_)
        if there := targets[property_, bool(source.separator)]:
            target = there.pop(0)
            new = replace(new, target=target.column)
            columns.append(replace(new, separators=(source.separator, target.separator)))
            continue
        separator, language = source.separator and "|", reading.target_language
        headings = {
            header.line: f"{header.cell(source.column)} ({language})",
            templates.line: f"AL {source.name}@{language}" + (separator and " SPLIT=|"),
        }
        free = first_free_column(table, header, [other.target for other in columns])
        new = replace(new, target=free, headings=headings)
        columns.append(replace(new, separators=(source.separator, separator)))
    return columns


def _annotation(column: int, string: str) -> _Annotation | None:
    found = _ANNOTATION.fullmatch("A rdfs:label" if string.strip() == "LABEL" else string.strip())
    if found is None:
        return None
    name = found["plain"] or found["tagged"] or found["typed"]
    return _Annotation(column, name, found["tag"] or "", found["split"] or "")


def _is_source(found: _Annotation, header: Row, reading: Reading) -> bool:
    if found.language and not tag_matches(found.language, primary_subtag(reading.source_language)):
        return False
    if reading.column:
        return found.column == named_column(header, [reading.column])
    iri = _iri(found.name)
    return iri in LABEL_PROPERTIES or reading.properties.includes(
        iri, iri in DEFINITION_PROPERTIES, {}
    )


def _iri(name: str) -> str:
    as_written, expanded = spellings(_BY_LABEL.get(name.strip("'").replace("_", " "), name))
    return expanded if ":" in as_written and "//" not in as_written else as_written
