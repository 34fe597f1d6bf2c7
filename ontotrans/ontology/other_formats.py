"""The formats that ontotrans does not read, each with the command that converts it."""

import re
import shlex
from dataclasses import dataclass

from ontotrans.errors import InputError
from ontotrans.files.compression import plain_name
from ontotrans.files.reading import InputFile

# Every mark that tells these formats stands near the top, below any licence text.
_BYTES_SEARCHED = 1 << 16
_COMMENTS = rb"(?:\s|\#[^\r\n]*[\r\n])*"
_PROLOG = rb"(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->|<!DOCTYPE[^>]*>)*"
_TO_XLSX = "convert it with `soffice --headless --convert-to xlsx {file}`"
_WITH_ROBOT = "convert it with `robot convert --input {file} --output {stem}.ofn`"
_WITH_RIOT = "convert it with Apache Jena: `riot --syntax=%s --output=trig {file} > {stem}.trig`"
_TERM_FILE = "it holds terms and no labels to translate; give it as --glossary or --memory"


@dataclass(frozen=True)
class _Format:
    name: str
    advice: str
    start: bytes = b""  # a pattern
    suffixes: tuple[str, ...] = ()  # for a format that its content does not tell


def _root(name: str) -> bytes:
    return _PROLOG + rb"<(?:[\w-]+:)?(?:%s)[\s>]" % name.encode()


_FORMATS = (
    _Format(
        "OWL's Manchester syntax",
        _WITH_ROBOT,
        _COMMENTS + rb"(?:Prefix:\s+\S*:|Ontology:(?:\s|\Z)|(?:Class|ObjectProperty):\s+\S*[:<])",
        (".omn",),
    ),
    _Format("KRSS", _WITH_ROBOT, rb"\s*\((?i:define-(?:primitive-)?(?:concept|role))\s"),
    _Format(
        "OBO Graphs JSON",
        "it has no place for a second language. Translate the OBO or OWL file from which it was "
        "made, or convert it with `runoak -i obograph:{file} dump -O obo -o {stem}.obo`",
        rb'\s*\{(?=.*"graphs"\s*:\s*\[\s*\{)(?=.*"(?:nodes|basicPropertyValues)"\s*:)',
    ),
    _Format(
        "RDF/JSON",
        _WITH_RIOT % "rdfjson",
        rb'\s*\{\s*"[^"@]*:[^"]*"\s*:\s*\{\s*"[^"]*:[^"]*"\s*:\s*\[\s*\{\s*"(?:type|value|lang)"',
    ),
    _Format("TriX", _WITH_RIOT % "trix", _root("(?i:trix)")),
    _Format("RDF Thrift", _WITH_RIOT % "rdf-thrift", suffixes=(".trdf",)),
    _Format("RDF Protobuf", _WITH_RIOT % "rdf-proto", suffixes=(".rpb", ".pbrdf")),
    _Format("HDT", "convert it with `hdt2rdf {file} {stem}.nt`", rb"\$HDT"),
    _Format(
        "Jelly",
        "convert it with `jelly-cli rdf from-jelly {file} > {stem}.nq`",
        suffixes=(".jelly",),
    ),
    _Format(
        "YAML",
        "convert YAML-LD with `yq -o json {file} > {stem}.jsonld`, and a LinkML schema with "
        "`gen-owl {file} > {stem}.ttl`",
        suffixes=(".yaml", ".yml", ".yamlld"),
    ),
    _Format(
        "an XBRL report",
        "its labels are in its taxonomy; give the whole package or folder, with --attach",
        _root("xbrl") + b"|" + _root("html") + rb".*?xbrl\.org/20\d\d/inlineXBRL",
    ),
    _Format(
        "a web page",
        "download the ontology itself, or convert its RDFa with "
        "`rapper -i rdfa -o turtle {file} > {stem}.ttl`",
        _root("(?i:html)") + rb"|\s*<!(?i:doctype\s+html)",
    ),
    _Format("TBX", _TERM_FILE, _root("martif|tbx")),
    _Format("TMX", _TERM_FILE, _root("tmx")),
    _Format(
        "XLIFF", "take its translations into a review file with `ontotrans import`", _root("xliff")
    ),
    _Format("an Office file of the old binary kind", _TO_XLSX, rb"\xd0\xcf\x11\xe0"),
    _Format("an OpenDocument spreadsheet", _TO_XLSX, rb"PK.{28}mimetype\S*spreadsheet", (".fods",)),
    _Format("a PDF document", "copy its labels into a table", rb"%PDF-"),
    _Format("a Word document", "copy its labels into a table", suffixes=(".docx",)),
    _Format("a 7z or RAR archive", "unpack it with `7z x {file}`", rb"7z\xbc\xaf|Rar!\x1a"),
    _Format("a Zstandard file", "unpack it with `zstd -d {file}`", rb"\x28\xb5\x2f\xfd"),
)
# It starts as Turtle does, so it is asked about only when a file is no Turtle.
_N3 = _Format(
    "N3 with rules or formulas", "convert it with `eye --nope --pass {file} > {stem}.ttl`"
)
_N3_ONLY = re.compile(r"\}\s*(?:=>|<=|log:implies)|@for(?:All|Some)\s|@keywords\s")


def refuse_by_content(file: InputFile) -> None:
    """Raise an error that names the file's format, if it is one of those that are not read."""
    start = file.data[:_BYTES_SEARCHED].removeprefix(b"\xef\xbb\xbf")
    for other in _FORMATS:
        if other.start and re.match(other.start, start, re.DOTALL):
            raise _refusal(file.name, other)


def refuse_by_name(file: InputFile) -> None:
    """The same for a file that could not be read, and whose content does not tell its format."""
    for other in _FORMATS:
        if file.suffix in other.suffixes:
            raise _refusal(file.name, other)


def explained_as_n3(error: InputError, text: str) -> InputError:
    """The Turtle parser's error, or at its place one that names N3."""
    if not _N3_ONLY.search(text):
        return error
    return InputError(error.file, _refusal(error.file, _N3).cause, error.line, error.column)


def _refusal(name: str, other: _Format) -> InputError:
    # `a.obo` beside `a.json` is likely the source of it, which the command must not overwrite.
    file, stem = map(shlex.quote, (name, f"{plain_name(name).stem}-converted"))
    advice = other.advice.format(file=file, stem=stem)
    return InputError(name, f"this is {other.name}, which is not read: {advice}")
