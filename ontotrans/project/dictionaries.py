"""Stream the senses of a dictionary: wiktextract's JSONL, or a term file of any size."""

import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from lexicon_builder.sources.dictionary import Sense, Vocabulary
from ontotrans.errors import InputError
from ontotrans.files.compression import plain_name
from ontotrans.files.limits import check_line_size
from ontotrans.files.reading import InputFile, read_blocks
from ontotrans.files.streaming import head_of, lines_of
from ontotrans.files.text import tidy
from ontotrans.files.xml import local_name
from ontotrans.languages.tags import primary_subtag
from ontotrans.terms.entries import Entry, is_note_name, kind_of
from ontotrans.terms.loading import XML_SUFFIXES, read_term_file
from ontotrans.terms.term_tables import read_term_table
from ontotrans.terms.term_xml import CONCEPT_TAGS, concept_entries

# A table with more lines is streamed, and this many show its columns.
_HEAD_LINES = 2000
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')
_WORD = re.compile(rb'"word": ?("(?:[^"\\]|\\.)*")')
_OUT_OF_USE = frozenset({"archaic", "dated", "obsolete", "outdated", "slang", "vulgar"})


def read_dictionary(path: Path, source: str, target: str, wanted: Vocabulary) -> Iterator[Sense]:
    """The senses of the terms that consist of the labels' words, or show how one is used."""
    head = head_of(path)
    if _JSON_START.match(head):
        senses = _wiktextract(path, primary_subtag(source), primary_subtag(target), wanted)
    else:
        senses = (
            Sense(entry.source, text)
            for entry in _term_entries(path, head, source, target, wanted)
            for cell in entry.targets
            for text in cell.split("|")
        )
    for sense in senses:
        if wanted.has_use_for(term := tidy(sense.source)) and (translation := tidy(sense.target)):
            yield Sense(term, translation, tidy(sense.description))


def check_dictionary(path: Path) -> None:
    """Fails now, and not after Wikipedia has been mined, if the file cannot be read."""
    if path.is_fifo() or str(path) == "-":
        raise InputError(path, "a dictionary must be a file, which may be compressed")
    if not head_of(path).strip():
        raise InputError(path, "the file is empty")


def _wiktextract(path: Path, source: str, target: str, wanted: Vocabulary) -> Iterator[Sense]:
    """Words of the source language with their translations, and the other way round."""
    codes = re.compile(b'code": ?"%s"' % source.encode()), f'"{target}"'.encode()
    number = 0
    for number, line in enumerate(_byte_lines(path), 1):
        try:
            is_whole = line.endswith((b"}\n", b"}\r\n"))
            if _may_be_wanted(line, *codes, wanted) if is_whole and number > 1 else line.strip():
                yield from _senses(json.loads(line), source, target)
        except (ValueError, RecursionError) as error:
            cause = "this line is no JSON object; wiktextract's JSONL has one on each line"
            raise InputError(path, cause, number) from error
        except (KeyError, TypeError, AttributeError) as error:
            cause = 'this is no entry of wiktextract, with "word", "lang_code" and "translations"'
            raise InputError(path, cause, number) from error


def _byte_lines(path: Path) -> Iterator[bytes]:
    count, rest = 0, b""
    for block in read_blocks(path):
        lines = io.BytesIO(block).readlines()
        lines[0] = rest + lines[0]
        rest = b"" if lines[-1].endswith(b"\n") else lines.pop()
        count += len(lines)
        check_line_size(len(rest), str(path), count + 1)
        yield from lines
    yield rest


def _may_be_wanted(
    line: bytes, source_code: re.Pattern[bytes], target_code: bytes, wanted: Vocabulary
) -> bool:
    """Parsing is several times slower than unpacking, so this rules most lines out unparsed."""
    if (start := line.find(b'"translations"')) < 0:
        return False
    if not (headword := _WORD.match(line, 1)):  # the keys are in another order
        return target_code in line
    if wanted.has(json.loads(headword[1])):
        return True
    for code in source_code.finditer(line, start):
        around = line.rfind(b"{", 0, code.start()), line.find(b"}", code.end())
        if any(wanted.has(json.loads(word)) for word in _WORD.findall(line, *around)):
            return True
    return False


def _senses(entry: Any, source: str, target: str) -> Iterator[Sense]:
    word, language = ("", "") if "redirect" in entry else (entry["word"], entry["lang_code"])
    if language not in (source, target):
        return
    meanings = entry.get("senses", ())
    # Processed downloads have moved a translation to the sense that it belongs to.
    for owner in (*meanings, entry):
        for translation in owner.get("translations", ()):
            code = translation.get("lang_code") or translation.get("code")
            is_in_use = _OUT_OF_USE.isdisjoint(translation.get("tags", ()))
            if {code, language} == {source, target} and translation.get("word") and is_in_use:
                about = translation.get("sense") or " ".join(owner.get("glosses", ()))
                topics = [*translation.get("topics", ()), *owner.get("topics", ())]
                pair = [word, translation["word"]][:: 1 if language == source else -1]
                yield Sense(pair[0].strip(), pair[1].strip(), ", ".join([about, *topics]))


def _term_entries(
    path: Path, head: bytes, source: str, target: str, wanted: Vocabulary
) -> Iterable[Entry]:
    if re.search(rb"<(?:martif|tbx|tmx)[\s>]", head[:2000]):
        return _concepts(path, source, target)
    if (
        not head.startswith((b"PK", b"<?xml"))
        and plain_name(path.name).suffix.lower() not in XML_SUFFIXES
    ):
        first = list(itertools.islice(lines_of(path), _HEAD_LINES))
        if len(first) == _HEAD_LINES:
            return _rows(path, first, source, target, wanted)
    return read_term_file(path, source, target).entries


def _rows(
    path: Path, first: list[str], source: str, target: str, wanted: Vocabulary
) -> Iterable[Entry]:
    """The reader of term files makes sense of the first lines, and the others are read alike."""
    # It must not meet a quoted cell that goes on below them.
    marks = list(itertools.accumulate(line.count('"') for line in first))
    whole = max((number for number, count in enumerate(marks, 1) if count % 2 == 0), default=0)
    sample = "\n".join(first[:whole] if whole > len(first) / 2 else first)
    entries = read_term_table(InputFile(str(path), sample.encode()), source, target).entries
    layouts = Counter(
        (separator, cells.index(entry.source), len(cells) - 1 - cells[::-1].index(entry.targets[0]))
        for separator in "\t;,|"
        for entry in entries
        if entry.source and entry.targets and entry.source != entry.targets[0]
        and (cells := _cells(first[entry.line - 1], separator))
        and {entry.source, entry.targets[0]} <= set(cells)
    )  # fmt: skip
    if not layouts or "translation_status" in sample:  # it is quoted oddly, or is a review file
        yield from read_term_file(path, source, target).entries
        return
    (separator, ours, theirs), _ = layouts.most_common(1)[0]
    above = [_cells(line, separator) for line in first[: entries[0].line - 1]]
    noted = {i: name for row in above for i, name in enumerate(row) if is_note_name(name)}
    rows = _reader(itertools.islice(lines_of(path), len(above), None), separator)
    width = max(ours, theirs)
    try:
        for row in rows:
            if len(row) > width and wanted.has_use_for(row[ours]):
                kind = kind_of((name, row[i]) for i, name in noted.items() if i < len(row))
                pair = (_unquoted(row[column], separator) for column in (ours, theirs))
                yield kind.given_to(Entry(next(pair), tuple(pair), str(path), rows.line_num))
    except csv.Error as error:
        cause = f"a quotation mark on or above this line is not closed ({error})"
        raise InputError(path, cause, len(above) + rows.line_num) from error


def _reader(lines: Iterable[str], separator: str) -> Any:
    """Large TSV files are written without quoting, and a stray mark would swallow their rows."""
    if separator == "\t":
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [_unquoted(cell, separator) for cell in next(_reader([line], separator), [])]
    except csv.Error:
        return []


def _unquoted(cell: str, separator: str) -> str:
    quoted = separator == "\t" and re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return (quoted[1].replace('""', '"') if quoted else cell).strip()


def _concepts(path: Path, source: str, target: str) -> Iterator[Entry]:
    """TBX and TMX, one concept at a time."""
    tags = [concept for concept, _ in CONCEPT_TAGS.values()]
    settings: dict[str, Any] = {"resolve_entities": "internal", "collect_ids": False}
    parser: Any = etree.XMLPullParser(("end",), tag=tags, remove_comments=True, **settings)
    try:
        for block in read_blocks(path):
            parser.feed(block)
            for _, concept in parser.read_events():
                kind = local_name(concept.getroottree().getroot())
                if kind in CONCEPT_TAGS:
                    language_tag = CONCEPT_TAGS[kind][1]
                    yield from concept_entries(concept, language_tag, str(path), source, target)
                concept.clear()
                while concept.getprevious() is not None:
                    del concept.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"XML syntax error: {error.msg}", *error.position) from error
