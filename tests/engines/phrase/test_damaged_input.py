"""Markup and model files: what is written is read back, and damage is an error of ours."""

import html
import math
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontotrans import OntotransError
from ontotrans.engines.engine import MarkedText
from ontotrans.engines.phrase.decoder import Decoder
from ontotrans.engines.phrase.markup import MarkupError, parse_markup
from ontotrans.engines.phrase.model import load_model
from ontotrans.engines.phrase.table import PhraseTable, read_any_table
from ontotrans.errors import InputError
from tests.damage import damaged_copies

MODEL = Path(__file__).with_name("format-1") / "model"
LABELS = [MarkedText("Other taxes"), MarkedText("Rent & interest, tax income")]
LINE = b"""<x translation="a||b &amp;" prob="0.8||.2">Other <b>taxes</b></x> &#38; rent\
 <y english='Zins' span="3-4"/> interest"""
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="|"), min_size=1).map(str.strip)
WORDS = st.lists(st.text("ab!|~äß\uffed\x01\u2028", min_size=1, max_size=2), min_size=1, max_size=3)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(TEXTS.filter(bool), st.lists(TEXTS.filter(bool), max_size=2)), max_size=4)
)
def test_any_escaped_text_survives_markup(parts):
    def written(text, translations):
        if not translations:
            return html.escape(text)
        return f'<x translation="{html.escape("||".join(translations))}">{html.escape(text)}</x>'

    found = parse_markup(" ".join(written(*part) for part in parts), "exclusive")
    assert found.text == " ".join(text for text, _ in parts)
    marked = [(found.text[m.start : m.end], list(m.translations)) for m in found.markup]
    assert marked == [part for part in parts if part[1]]


@pytest.mark.parametrize("mode", ["exclusive", "inclusive", "constraint"])
def test_damaged_markup_is_translated_or_refused_with_its_column(mode):
    decoder, translated = Decoder(load_model(MODEL, "en", "de")), 0
    for copy in damaged_copies(LINE, 400, [b"<x>", b"</x>", b"||", b"<", b">", b"&#0;"]):
        line = copy.decode(errors="replace")
        try:
            marked = parse_markup(line, mode)
        except MarkupError as error:
            assert line[error.column - 1] == "<"
        else:
            assert all(0 <= m.start < m.end <= len(marked.text) for m in marked.markup)
            translated += bool(decoder.decode(marked, 3))
    assert translated > 50


@settings(max_examples=60)
@given(st.lists(st.tuples(WORDS, WORDS, st.floats(1e-9, 1)), min_size=1, max_size=8))
def test_every_row_of_any_table_is_found(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any-table"
    lines = (f"{' '.join(s)} ||| {' '.join(t)} ||| {p} 1 1 1\n" for s, t, p in rows)
    path.write_bytes("".join(lines).encode())
    table = read_any_table(path)[0]
    for source, _, _ in rows:
        found = [(list(row.target), row.log_scores[0]) for row in table.rows(" ".join(source))]
        assert sorted(found) == sorted((t, math.log(p)) for s, t, p in rows if s == source)
        assert all(table.has_phrases_from(" ".join(source[:n])) for n in range(1, len(source)))


@pytest.mark.parametrize(
    "name", ["phrase-table", "phrase-model.json", "source-words.tsv", "target-words.tsv"]
)
def test_a_damaged_model_translates_or_names_the_file(name, tmp_path):
    folder, refused = Path(shutil.copytree(MODEL, tmp_path / "model")), 0
    whole = (MODEL / name).read_bytes()
    for number, copy in enumerate(damaged_copies(whole, 200, [b" ||| ", b"9-9"])):
        # A table of the right size is trusted, and its rows are checked only as they are used.
        is_trusted = name == "phrase-table" and number % 2
        (folder / name).unlink()
        (folder / name).write_bytes(copy.ljust(len(whole))[: len(whole)] if is_trusted else copy)
        try:
            decoder = Decoder(load_model(folder, "en", "de"))
            scores = [d.derivation.score for label in LABELS for d in decoder.decode(label, 3)]
            assert all(map(math.isfinite, scores))
        except OntotransError as error:
            assert str(folder) in str(error)
            refused += 1
    assert 0 < refused < 200


@pytest.mark.parametrize(
    "text", [b"a ||| b ||| 1 1 1 11", b"a ||| b  c ||| 1 1 1 1 ||| 0-0\n"], ids=["no end", "gap"]
)
def test_a_damaged_row_of_a_trusted_table_is_an_error(text):
    with pytest.raises(InputError, match="table:1: "):
        PhraseTable(text, "table").rows("a")


def test_a_text_of_endless_punctuation_gets_no_translation():
    assert Decoder(load_model(MODEL, "en", "de")).decode(MarkedText("a." * 16_000)) == []
