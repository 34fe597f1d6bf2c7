"""Files that version 0.1 wrote. They must open for good, so never write them again.

Other samples lie with their own tests: the phrase model, the language model, the Wikipedia index,
ratings, what translators return, and a review file over two releases.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from ontotrans import InputError, Translator
from ontotrans.cli.main import main
from ontotrans.options import RunOptions
from ontotrans.page.options import Overrides
from ontotrans.page.workspace import Workspace
from ontotrans.terms.loading import load_terms
from tests.ontology.taxonomies import arelle_view
from tests.scripted import scripted_translator


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "copy"))


def test_the_samples_are_byte_for_byte_those_of_release_1bac001():
    lines = Path(__file__).with_name("samples-1bac001.sha256").read_text().splitlines()
    pinned = {name: checksum for checksum, name in map(str.split, lines)}
    tests = Path(__file__).parents[1]
    found = {name: hashlib.sha256((tests / name).read_bytes()).hexdigest() for name in pinned}
    assert found == pinned
    assert "release/interface-1bac001.txt" in pinned


def test_a_neural_model_translates_and_follows_a_term():
    translator = Translator(engine="neural", model="neural-model", finance=False, device="cpu")
    labels = ["Other provisions", "Cash", "Cash"]
    terms = [[], [("Cash", "Kasse")], [("Cash", "Passiva")]]
    found = [each.text for each in translator.translate_labels(labels, terms=terms)]
    assert found == ["Sonstige Rückstellungen", "Kasse", "Passiva"]


def test_a_mined_lexicon_gives_its_terms():
    terms, notices = load_terms([Path("lexicon.tsv")], "en", "de")
    assert (len(list(terms.pairs())), notices) == (15, [])
    assert [match.targets for match in terms.find("Other provisions")] == [("Rückstellung",)]


def test_an_exported_memory_is_used():
    [found] = scripted_translator(memory="memory.tmx").translate_labels(["Other provisions"])
    assert (found.text, found.origin) == ("Sonstige Rückstellungen", "memory")


def test_accepted_findings_stay_accepted(capsys):
    assert main(["check", "checked.csv", "--json"]) == 1
    assert len(json.loads(capsys.readouterr().out)["findings"]) == 2
    assert main(["check", "checked.csv", "--accepted", "accepted.tsv"]) == 0


def test_a_hybrid_runs_review_file_opens_with_its_details_and_its_glossary():
    space = Workspace(Path("review.tsv"), None, Overrides())
    approved, candidate = (entry.row for entry in space.entries.values())
    assert (space.notices, space.options) == ([], RunOptions(engine="hybrid"))
    assert (approved.is_approved, candidate.confidence) == (True, 0.73)
    assert candidate.remarks.reasons == ("the whole label is a known term",)
    assert "Schulden" in space.details.of(candidate).alternatives
    assert space.terms.glossary.whole("provision").targets == ("Vorsorge",)
    assert scripted_translator().translate_file("labels.csv", review="review.tsv").from_review == 2


def test_an_xbrl_extension_is_known_as_ours_and_updated():
    files = sorted(Path("taxonomy").iterdir())
    translator = scripted_translator({"Cash": "Bargeld"})
    summary = translator.translate_file("taxonomy/t.xsd", retranslate=True)
    errors, labels = arelle_view(summary.files[0])
    assert (errors, [text for concept, _, text in labels if concept == "Cash"]) == ([], ["Bargeld"])
    assert sorted(Path("taxonomy").iterdir()) == files


def test_an_xbrl_extension_of_a_newer_format_is_left_alone():
    linkbase = Path("taxonomy/en.de.xml")
    linkbase.write_bytes(newer := linkbase.read_bytes().replace(b'format="1"', b'format="2"'))
    with pytest.raises(InputError, match="a newer ontotrans wrote this file"):
        scripted_translator().translate_file("taxonomy/t.xsd", retranslate=True)
    assert linkbase.read_bytes() == newer
