import json
import shutil

import pytest

from ontotrans import InputError, Translator, pack
from ontotrans.pack import pack_for


@pytest.fixture
def add_pack(tmp_path, monkeypatch):
    packs = tmp_path / "packs"
    shutil.copytree(pack.PACKS, packs, ignore=shutil.ignore_patterns("*.safetensors", "*.tsv"))
    monkeypatch.setattr(pack, "PACKS", packs)

    def add(manifest):
        (packs / "en-nl").mkdir()
        (packs / "en-nl/terms.tsv").write_text("en\tnl\ncash\tkas\nloans\tleningen\n")
        (packs / "en-nl/pack.json").write_text(json.dumps(manifest))

    return add


@pytest.mark.parametrize(
    ("arguments", "model"),
    [
        (("en-GB", "de-CH"), "finance-en-de"),
        (("en", "de", False), "finance-en-de"),
        (("en", "fr"), "google-t5/t5-small"),
        (("de", "en"), "Helsinki-NLP/opus-mt-de-en"),
        (("es", "it"), "Helsinki-NLP/opus-mt-es-it"),
    ],
)
def test_each_pair_has_a_model(arguments, model):
    assert pack_for(*arguments).model == model


def test_a_new_pack_is_only_a_folder(add_pack):
    add_pack({"terms": ["terms.tsv"]})
    [found] = Translator("en", "nl", engine="phrase").translate_labels(["Loans"])
    assert found.text == "Leningen"


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"term": []}, 'a pack has no "term"'),
        ({"terms": ["words.tsv"]}, 'no file matches "words.tsv"'),
        ([1], "no JSON object"),
    ],
)
def test_a_faulty_manifest_is_named(add_pack, manifest, cause):
    add_pack(manifest)
    with pytest.raises(InputError, match=f"pack.json.*{cause}"):
        Translator("en", "nl")
