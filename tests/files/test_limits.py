"""Past a limit the refusal is clear and takes little, and no file leads to another."""

import bz2
import gzip
import io
import json
import lzma
import os
import socket
import struct
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from ontotrans import InputError
from ontotrans.cli.main import main
from ontotrans.files import compression, limits
from ontotrans.files.archives import pack_zip, unpack
from ontotrans.files.reading import InputFile, read_input
from ontotrans.files.streaming import lines_of
from ontotrans.terms.loading import read_term_file
from tests.files.tables.workbooks import cell, workbook
from tests.review.files import candidate, make, save

MIB = 2**20
LONG = "x" * (limits.MAX_LABEL_LENGTH + 1)
LAUGHS = '<!DOCTYPE x [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
)
# Less memory than the limit on unpacked size, so nothing can be unpacked first and refused then.
CAPPED = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (900 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from ontotrans.cli.main import main
for line in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as message:
        print(json.dumps([main(line.split()), message.getvalue()]))
"""
REFUSALS = {
    "check large.csv": "large.csv: it is larger than the limit of 1,024 MiB",
    "export large.csv -o out.xlf": "large.csv: it is larger than the limit of 1,024 MiB",
    "check bomb.csv.gz": "bomb.csv.gz: it unpacks to more than the limit of 1,024 MiB",
    "check bomb.zip": "bomb.zip: it unpacks to more than the limit",
    "check bomb.tar": "bomb.tar: it unpacks to more than the limit",
    "check repeating.xlsx": "repeating.xlsx: it unpacks to more than the limit",
    "check merged.xlsx": "merged.xlsx:1: its sheets span more than the limit of 20,000,000 cells",
    "check laughs.xlsx": "its entities expand past the limit of 5 times its size",
    "check a.csv --glossary laughs.tmx": "its entities expand past the limit of 5 times its size",
    "check a.csv --glossary deep.tmx": "it is nested deeper than the limit of 256 levels",
    "check a.csv --glossary long.csv": "long.csv:2: the text that starts 'xxx",
    "check long.csv": "has 32,768 characters, and the limit for a label is 32,767",
    "check longer.csv": "longer.csv:2: a cell is longer than the limit of 131,072 characters",
    "export long.tsv -o out.xlsx": "long.tsv:2: the text that starts 'xxx",
    "import review.tsv long.csv": "long.csv:2: the text that starts 'xxx",
    "import review.tsv codes.xlf": "codes.xlf:1: its inline codes stand for more than the limit",
    "train lm line.txt.gz -o out.arpa": "line.txt.gz:1: this line is longer than the limit of 16",
}


def tmx(text, before=""):
    sides = f'<tuv lang="en"><seg>{text}</seg></tuv><tuv lang="de"><seg>Kasse</seg></tuv>'
    return f'{before}<tmx version="1.4"><body><tu>{sides}</tu></body></tmx>'


def xliff(text, before=""):
    unit = f'<trans-unit id="1"><source>Cash</source><target>{text}</target></trans-unit>'
    return f'{before}<xliff version="1.2"><file>{unit}</file></xliff>'


def zip_that_claims(size, content=b"x"):
    data = bytearray(pack_zip({"a.xsd": content}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    return bytes(data)


def tar_of(*entries):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for attributes in entries:
            entry = tarfile.TarInfo()
            for name, value in attributes.items():
                setattr(entry, name, value)
            archive.addfile(entry, io.BytesIO())
    return data.getvalue()


def write_files_past_the_limits(write):
    os.truncate(write("large.csv", ""), limits.MAX_FILE_BYTES + 1)
    write("a.csv", "en,de\nCash,Kasse\n")
    write("bomb.csv.gz", endless := gzip.compress(b"x" * MIB) * 4096)
    write("line.txt.gz", endless)
    write("bomb.zip", zip_that_claims(2**31))
    sparse = {"GNU.sparse.map": "0,0", "GNU.sparse.size": str(2**40)}
    write("bomb.tar", tar_of({"name": "a.xsd", "pax_headers": sparse}))
    row = "<row>" + '<c t="s"><v>0</v></c>' * 2000 + "</row>"
    write("repeating.xlsx", workbook(row, strings=f"<si><t>{'x' * MIB}</t></si>"))
    merged = '<mergeCells><mergeCell ref="A1:XFD2000"/></mergeCells>'
    write("merged.xlsx", workbook(f"<row>{cell('XFD1', 'x')}</row>" + "<row/>" * 2000, merged))
    write("laughs.xlsx", workbook(f"<row>{cell('A1', '&e12;')}</row>", before=LAUGHS))
    write("laughs.tmx", tmx("&e12;", LAUGHS))
    write("deep.tmx", tmx("<hi>" * 100_000 + "</hi>" * 100_000))
    write("long.csv", f"en,de\nCash,{LONG}\n")
    write("longer.csv", f"en,de\nCash,{LONG * 5}\n")
    make(write("long.tsv", ""), {"Cash": LONG})
    make(write("review.tsv", ""), {"Cash": "Kasse"})
    data = f'<originalData><data id="d">{"x" * MIB}</data></originalData>'
    segment = "<segment><source>" + '<ph dataRef="d"/>' * 10_000 + "</source></segment>"
    write("codes.xlf", f"<xliff><file><unit>{data}{segment}</unit></file></xliff>")


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_each_refusal_fits_under_a_cap_on_memory_and_time(write, tmp_path):
    write_files_past_the_limits(write)
    before = sorted(tmp_path.iterdir())
    settings = {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-c", CAPPED, *REFUSALS]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    for (line, cause), result in zip(REFUSALS.items(), run.stdout.splitlines(), strict=True):
        status, message = json.loads(result)
        assert (status, message.count("\n"), cause in message) == (2, 1, True), (line, message)
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_each_compression_unpacks_up_to_the_limit_and_no_further(write, monkeypatch, module):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    monkeypatch.setattr(compression, "_BYTES_KEPT_ON_TRUST", 10)
    assert read_input(write("a", module.compress(b"x" * 1000))).data == b"x" * 1000
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_input(write("a", module.compress(b"x" * 1001)))


def test_standard_input_has_the_limit_of_a_file(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x" * 11)))
    with pytest.raises(InputError, match="<stdin>: it is larger than the limit"):
        read_input(Path("-"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_streamed_text_may_be_larger_than_any_limit(write, monkeypatch, encoding, end):
    for name in ("MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_LINE_BYTES"):
        monkeypatch.setattr(limits, name, 30)
    monkeypatch.setattr("ontotrans.files.streaming._BLOCK_BYTES", 7)
    lines = [f"Größe {number}" for number in range(100)]
    assert list(lines_of(write("a.gz", gzip.compress(end.join(lines).encode(encoding))))) == lines


def test_an_archive_of_too_many_entries_or_of_false_sizes_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_ENTRIES", 1)
    with zipfile.ZipFile(other := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a", "x")
    for data, cause in [
        (pack_zip({"a": b"", "b": b""}), "more than the limit of 1 entries"),
        (tar_of({"name": "a"}, {"name": "b"}), "more than the limit of 1 entries"),
        (zip_that_claims(10, b"x" * MIB), "the archive cannot be read: Bad CRC"),
        (other.getvalue(), "not packed with Deflate"),
    ]:
        with pytest.raises(InputError, match=cause):
            unpack(InputFile("a.zip", data))


@pytest.mark.parametrize("name", ["../a", "/a", "b/../../a", "..\\a", "C:/a", "."])
def test_an_entry_that_points_outside_its_archive_is_refused(name):
    for data in (pack_zip({name: b""}), tar_of({"name": name})):
        with pytest.raises(InputError, match="points outside it"):
            unpack(InputFile("a.zip", data))


def test_links_in_an_archive_are_not_followed(write):
    other = str(write("other.txt", "private"))
    kinds = tarfile.SYMTYPE, tarfile.LNKTYPE
    links = ({"name": str(kind), "type": kind, "linkname": other} for kind in kinds)
    assert unpack(InputFile("a.tar", tar_of({"name": "a"}, *links))) == {"a": b""}


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE x [<!ENTITY e SYSTEM "{}">]>',
        '<!DOCTYPE x [<!ENTITY % p SYSTEM "{}">%p;]>',
        '<!DOCTYPE x SYSTEM "{}">',
    ],
)
def test_no_xml_loads_another_file_or_opens_a_connection(write, doctype):
    other = write("other.dtd", "private" if "ENTITY e" in doctype else '<!ENTITY e "private">')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for address in (other.as_uri(), f"http://127.0.0.1:{listener.getsockname()[1]}/"):
            before = doctype.format(address)
            sheet = workbook(f"<row>{cell('A1', 'Cash')}{cell('B1', '&e;')}</row>", before=before)
            for content in (tmx("&e;", before), xliff("&e;", before), sheet):
                with pytest.raises(InputError, match="external entities are never loaded"):
                    read_term_file(write("terms", content), "en", "de")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("encoding", ["undefined", "unicode_escape", "punycode", "hex"])
def test_a_declaration_can_name_only_a_character_set(write, encoding):
    path = write("a.tmx", tmx("Cash", f'<?xml version="1.0" encoding="{encoding}"?>'))
    with pytest.raises(InputError, match="unknown encoding"):
        read_term_file(path, "en", "de")


def test_a_review_files_language_cannot_name_a_path(tmp_path, capsys):
    path = save(tmp_path / "a.tsv", [candidate("Cash", "Kasse", translation_language="../../x")])
    assert main(["export", str(path), "-o", str(tmp_path / "out.xlf")]) == 2
    assert "the translation_language '../../x' is no language tag" in capsys.readouterr().err
