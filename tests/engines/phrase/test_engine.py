"""The phrase engine inside the pipeline, with the model that a fresh install builds."""

import re
from pathlib import Path

import pytest

from ontotrans import ModelError, OntotransError, Translator
from ontotrans.engines.phrase import starter
from ontotrans.terms.loading import load_pairs
from tests.engines.phrase.models import moses_folder
from tests.ontology.graphs import HEAD

PAIRS = Path(__file__).with_name("pairs.tsv")


@pytest.fixture(scope="module", autouse=True)
def fixed_built_in_pairs():
    """These stand in for the built-in pairs, which may change without failing a test."""

    def pairs(pack):
        return tuple(load_pairs([PAIRS], pack.source, pack.target)) if pack.pairs else ()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ontotrans.assembly.built_in_pairs", pairs)
        yield


@pytest.fixture(scope="module")
def fresh(cache_folder):
    return Translator(engine="phrase")


def texts(translator, *labels):
    return [translation.text for translation in translator.translate_labels(labels)]


def test_it_puts_the_built_in_terms_together(fresh):
    labels = "Other tax liabilities", "Loans to suppliers"
    assert texts(fresh, *labels) == [
        "Sonstige Steuerverbindlichkeiten",
        "Darlehen an Lieferanten",
    ]


def test_it_works_from_german_too():
    found = texts(Translator("de", "en", engine="phrase"), "Sonstige Steuerforderungen")
    assert found == ["Other tax receivables"]


@pytest.mark.parametrize("label", ["Other interest income", "Tax", "Long-term loans from banks"])
def test_casing_does_not_change_the_translation(fresh, label):
    styles = label, label.title(), label.upper(), label.lower()
    assert len({texts(fresh, style)[0] for style in styles}) == 1


@pytest.mark.parametrize(
    ("label", "spans"),
    [
        ("3.1 Reserves under § 266 HGB [abstract]", ["3.1 Rücklagen", "§ 266", "HGB [abstract]"]),
        ("Due in < 1 year & <b>loans</b>", ["< 1 Jahr & <b>Darlehen</b>"]),
        ("Page {0} of %s", ["Seite {0}", " %s"]),
        ("Details: https://example.org/tax_a-b?c=1&d=|", ["https://example.org/tax_a-b?c=1&d=|"]),
        ("VAT of 5.5% on 1,250 kWh in the 1st year", ["VAT", "5,5%", "1.250 kWh", "1st Jahr"]),
        ("R&D expenses ||| <s> </s>", ["R&D", "||| <s> </s>"]),
        ("Decrease (increase) in reserves", ["Abnahme (Zunahme) "]),
    ],
)
def test_protected_text_survives(fresh, label, spans):
    [text] = texts(fresh, label)
    assert [span for span in spans if span not in text] == []


def test_a_table_cannot_change_a_number_or_an_acronym(tmp_path):
    table = {"7 years": {"8 Jahre": 1}, "years": {"Jahre": 0.01}, "VAT": {"Steuer": 1}}
    table |= {"5.5 percent": {"5,5 Prozent": 1}}
    translator = Translator(engine="phrase", phrase_model=moses_folder(tmp_path, table))
    assert texts(translator, "VAT 7 years 5.5 percent") == ["VAT 7 Jahre 5,5 Prozent"]


def test_an_unknown_word_is_copied_and_flagged(fresh):
    [found] = fresh.translate_labels(["Provisions for Ørsted-zorbing"])
    assert found.text == "Rückstellungen für Ørsted-zorbing"
    assert found.flags == ('the model does not know "Ørsted"', 'the model does not know "zorbing"')


def test_every_sentence_of_a_long_text_is_translated(fresh):
    [text] = texts(fresh, " ".join(f"The interest for account {n} is due." for n in range(20)))
    assert re.findall(r"\d+", text) == [str(n) for n in range(20)]
    assert text.count("Zinsen") == 20


def test_the_glossary_binds_and_the_lexicon_competes(tmp_path, write):
    table = {"stocks": {"Vorräte": 1}, "other": {"sonstige": 1}, "bonds": {"Fesseln": 1e-4}}
    model = moses_folder(tmp_path / "model", table)
    terms = write("terms.tsv", "en\tde\nstocks\tPranger\nbonds\tAnleihen\n")
    hinted = Translator(engine="phrase", phrase_model=model, lexicon=terms)
    assert texts(hinted, "Other stocks", "Other bonds") == ["Sonstige Vorräte", "Sonstige Anleihen"]
    bound = Translator(engine="phrase", phrase_model=model, glossary=terms)
    assert texts(bound, "Other stocks") == ["Sonstige Pranger"]


def test_a_glossary_term_is_inflected_and_compounded_where_the_table_knows_how(write):
    glossary = write("g.tsv", "en\tde\nprovision\tRückstellung\nlease\tMietvertrag\n")
    translator = Translator(engine="phrase", glossary=glossary)
    found = texts(translator, "Other provisions", "Tax provisions", "Type of the lease")
    assert found[:2] == ["Sonstige Rückstellungen", "Steuerrückstellungen"]
    assert "Mietvertrag" in found[2]


def test_it_learns_the_words_of_the_memory_and_prefers_them(write):
    memory = write("m.tsv", "en\tde\nLoans\tKredite\nOther beehives\tSonstige Bienenstöcke\n")
    translator = Translator(engine="phrase", memory=memory)
    assert texts(translator, "Beehives and loans") == ["Bienenstöcke und Kredite"]


def test_it_learns_from_the_labels_that_an_ontology_already_has(fresh, write):
    labels = 'ex:a rdfs:label "Vineyards", "Weinberge"@de .\nex:b rdfs:label "Other vineyards" .\n'
    summary = fresh.translate_file(write("in.ttl", HEAD + labels))
    assert '"Sonstige Weinberge"@de' in summary.files[0].read_text("utf-8")


def test_another_language_pair_needs_pairs_of_the_user(write):
    with pytest.raises(ModelError, match="no built-in terms for en to fr"):
        texts(Translator("en", "fr", engine="phrase"), "Taxes")
    lexicon = write("l.tsv", "en\tfr\ntaxes\timpôts\nand\tet\nfees\tfrais\n")
    translator = Translator("en", "fr", engine="phrase", lexicon=lexicon)
    assert texts(translator, "Taxes and fees") == ["Impôts et frais"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "moses"}, "there is no engine 'moses'"),
        ({"engine": "phrase", "model": "t5"}, "--model is for the neural engine"),
        ({"engine": "neural", "phrase_model": "folder"}, "needs --engine phrase or hybrid"),
    ],
)
def test_an_option_of_the_other_engine_is_an_error(options, message):
    with pytest.raises(OntotransError, match=message):
        Translator(**options)


class TestCache:
    @pytest.fixture(autouse=True)
    def cache(self, tmp_path, monkeypatch):
        monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path / "cache"))
        return tmp_path / "cache"

    def builds(self, **options):
        steps = set()
        translator = Translator(engine="phrase", progress=lambda s, *_: steps.add(s), **options)
        assert texts(translator, "Taxes") == ["Steuern"]
        return "Aligning words" in steps

    def test_the_model_is_built_once_and_again_when_it_is_damaged(self, cache):
        assert [self.builds(), self.builds()] == [True, False]
        next(cache.rglob("lm.arpa")).write_text("")
        assert [self.builds(), self.builds()] == [True, False]

    def test_without_the_cache_nothing_is_kept(self, cache):
        assert self.builds(cache=False)
        assert not cache.exists()

    def test_a_cache_that_cannot_be_written_costs_only_time(self, cache):
        cache.write_text("a file")
        assert self.builds()

    def test_old_models_are_dropped(self, cache, write, monkeypatch):
        monkeypatch.setattr(starter, "_MODELS_KEPT", 2)
        for word in ("Eins", "Zwei", "Drei"):
            assert self.builds(lexicon=write("m.tsv", f"en\tde\nNumber\t{word}\n"))
        assert len(list(cache.rglob("lm.arpa"))) == 2
