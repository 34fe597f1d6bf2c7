import json

import pytest

from ontotrans.assembly import assemble
from ontotrans.engines.neural.description import ModelInfo
from ontotrans.engines.neural.original import describe
from ontotrans.engines.neural.pairs import check_pair, marian_language_token
from ontotrans.errors import ModelError
from ontotrans.options import RunOptions
from ontotrans.pack import pack_for
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.scores import score

CHINESE, ROMANCE = "cmn cmn_Hans cmn_Hant yue_Hant zho", "fr fr_CA pt pt_BR pt_PT"


@pytest.mark.parametrize(
    ("tokens", "target", "chosen"),
    [
        (CHINESE, "zh", "cmn_Hans"),
        (CHINESE, "zh-Hant", "cmn_Hant"),
        (CHINESE, "zh-TW", "cmn_Hant"),
        ("zh zh_cn zh_tw", "zh-Hant", "zh_tw"),
        ("pob por", "pt-BR", "pob"),
        ("pob por", "pt", "por"),
        (ROMANCE, "pt-BR", "pt_BR"),
        (ROMANCE, "fr-CH", "fr"),
        ("hrv srp_Cyrl srp_Latn", "sr-Latn", "srp_Latn"),
        ("hrv srp_Cyrl srp_Latn", "sr", "srp_Cyrl"),
        ("bos_Cyrl bos_Latn", "bs", "bos_Latn"),
        ("dan nno nob", "no", "nob"),
        ("dan nno nob", "nn", "nno"),
    ],
)
def test_script_and_region_choose_the_token(tokens, target, chosen):
    vocabulary = {f">>{token}<<" for token in tokens.split()}
    assert marian_language_token("m", vocabulary, target) == [f">>{chosen}<<"]


def test_another_script_is_no_substitute():
    with pytest.raises(ModelError, match="does not translate into sr-Latn"):
        marian_language_token("m", {">>srp<<", ">>srp_Cyrl<<"}, "sr-Latn")


@pytest.mark.parametrize(
    ("stated", "fitting", "other"),
    [
        ("eng zho", "en zh-Hant", "fr de"),
        ("eng gmq", "en no", "en de"),
        ("ROMANCE en", "pt en", "de en"),
        ("en ces_slk", "en sk", "en pl"),
        ("en sh", "en hr", "en sl"),
        ("mul eng", "fi en", "fi de"),
    ],
)
def test_a_model_is_refused_for_another_pair(stated, fitting, other):
    info = ModelInfo("m", "marian", 512, [stated.split()])
    check_pair(info, *fitting.split())
    with pytest.raises(ModelError, match="does not translate"):
        check_pair(info, *other.split())


def test_a_pair_gets_the_model_that_is_published_for_it():
    names = [pack_for("en", tag).model.partition("/")[2] for tag in ("pt-BR", "no", "es")]
    assert names == ["opus-mt-tc-big-en-pt", "opus-mt-en-gmq", "opus-mt-en-es"]


def test_a_pair_without_a_pack_says_that_it_has_no_finance_terms():
    (notice,) = assemble("en", "fr", RunOptions())[1]
    assert all(part in notice for part in ("no finance terms", "--llm", "--engine phrase"))
    assert assemble("en", "fr", RunOptions(finance=False))[1] == ()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"stray.safetensors": {}}, "pickled ones are never loaded"),
        ({"model.safetensors.index.json": {"weight_map": {"a": "pytorch_model.bin"}}}, "pickled"),
        (
            {
                "model.safetensors": {},
                "config.json": {"model_type": "t5", "transformers_weights": "adapter_model.bin"},
            },
            "pickled",
        ),
        (
            {"model.safetensors": {}, "tokenizer_config.json": {"separate_vocabs": True}},
            "separate vocabularies",
        ),
    ],
)
def test_a_model_that_would_be_unpickled_or_garbled_is_refused(files, message, tmp_path):
    for name, content in {
        "config.json": {"model_type": "marian"},
        "pytorch_model.bin": {},
        **files,
    }.items():
        (tmp_path / name).write_text(json.dumps(content))
    with pytest.raises(ModelError, match=message):
        describe("m", tmp_path)


@pytest.mark.parametrize(
    ("language", "reference", "nearly", "tokenizer"),
    [
        ("zh-Hans", "应收账款和其他流动资产总额", "应收账款和其他流动资产合计", "zh"),
        ("ja", "売掛金及びその他の流動資産合計", "売掛金及びその他の流動資産総額", "char"),
    ],
)
def test_a_language_without_spaces_is_scored_by_its_own_tokens(
    language, reference, nearly, tokenizer
):
    scores = {its.name: its for its in score([nearly], Corpus([[reference]], language=language))}
    assert (scores["BLEU-4"].value > 75, scores["TER"].value < 25) == (True, True)
    assert all(f"tok:{tokenizer}|" in scores[n].signature for n in ("BLEU-4", "NIST", "METEOR"))
