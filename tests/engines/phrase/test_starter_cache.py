"""The starter model's cache, and the bounds on what a decoder remembers."""

import errno
from pathlib import Path

import pytest

from ontotrans.engines.engine import MarkedText
from ontotrans.engines.phrase import fluency
from ontotrans.engines.phrase.decoder import Decoder
from ontotrans.engines.phrase.model import FILES
from ontotrans.engines.phrase.starter import Starter
from ontotrans.errors import OutputError

PAIRS = (("Other taxes", "Sonstige Steuern"), ("Taxes", "Steuern"), ("Rent", "Miete"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path))


def best(starter, label="Other rent"):
    return Decoder(starter.model("en", "de")).decode(MarkedText(label))[0].text.lower()


@pytest.mark.parametrize("name", [*FILES, "lm.arrays", "checksum"])
def test_a_model_with_one_changed_byte_is_built_again(name, tmp_path):
    steps = []
    starter = Starter(PAIRS, progress=lambda step, *_: steps.append(step))
    assert best(starter) == "sonstige miete"
    steps.clear()
    assert (best(starter), steps) == ("sonstige miete", [])
    [path] = tmp_path.glob(f"phrase-models/*/{name}")
    whole = path.read_bytes()
    path.write_bytes(whole[:-2] + bytes([whole[-2] ^ 1]) + whole[-1:])
    assert (best(starter), path.read_bytes()) == ("sonstige miete", whole)


def test_a_pair_that_contradicts_an_approved_one_is_left_out():
    starter = Starter(PAIRS, approved=(("TAXES", "Abgaben"),))
    assert starter.model("en", "de").table.rows("other taxes") == []
    assert (best(starter, "Taxes"), best(starter, "Rent")) == ("abgaben", "miete")


def test_approved_wording_wins_and_the_built_in_model_is_not_built_again(tmp_path):
    best(Starter(PAIRS))
    taught = Starter(PAIRS, approved=(("Other rent", "Übrige Pacht"), ("Old rent", "Alte Pacht")))
    assert (best(taught, "Rent"), best(taught, "Taxes")) == ("pacht", "steuern")
    assert len(list(tmp_path.glob("phrase-models/*/phrase-table"))) == 1


def test_a_disk_with_no_room_anywhere_is_an_error(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(OutputError, match="phrase model: No space left"):
        Starter(PAIRS).model("en", "de")


def test_forgetting_scores_bounds_them_and_changes_no_result(monkeypatch):
    model = Starter(PAIRS).model("en", "de")
    labels = [MarkedText(f"Other taxes {number} rent") for number in range(30)]

    def run():
        decoder = Decoder(model)
        found = [(d.text, d.derivation.score) for text in labels for d in decoder.decode(text, 5)]
        return found, len(decoder._fluency.known)

    expected, unbounded = run()
    monkeypatch.setattr(fluency, "_SCORES_KEPT", 10)
    found, bounded = run()
    assert found == expected
    assert bounded < unbounded / 4
