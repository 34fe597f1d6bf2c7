"""The rules of translating, on the real models."""

import re

import pytest

from ontotrans import Translator


@pytest.fixture(params=["stock", "finance"])
def model(request):
    return request.getfixturevalue(request.param)


def texts(translator, *labels):
    return [translation.text for translation in translator.translate_labels(labels)]


def test_short_labels_gain_no_article_or_punctuation(model):
    labels = ["Public finance", "Government", "Inflation", "Employees", "Future", "Tax", "Year"]
    for text in texts(model, *labels):
        assert re.fullmatch(r"[A-ZÄÖÜ]\w+( \w+)?", text)
        assert text.split()[0] not in ("Der", "Die", "Das")


@pytest.mark.parametrize(
    "label", ["Other operating income", "Tax", "Debtors", "Trade with Germany", "Loans to banks"]
)
def test_casing_does_not_change_the_translation(model, label):
    styles = label, label.title(), label.upper(), label.lower()
    assert len({texts(model, style)[0] for style in styles}) == 1


@pytest.mark.parametrize(
    ("label", "spans"),
    [
        ("Reserves under § 266 HGB", ["§ 266", "HGB"]),
        ("Due in < 1 year", ["< 1", "Jahr"]),
        ("Page {0} of %s", ["{0}", "%s", "Seite"]),
        ("See https://example.org/a_b?c=1 for details", ["https://example.org/a_b?c=1"]),
        ("GST on 250 kWh in the UK", ["GST", "250", "kWh", "UK"]),
        ("Shares of ≥ ½ in Ørsted ^ `code`", ["≥ ½", "Ørsted", "^", "`code`"]),
        ("M&Q expenses", ["M&Q"]),
        ("Area in m² and price in EUR", ["m²", "EUR", "Preis"]),
    ],
)
def test_protected_text_survives(model, label, spans):
    [text] = texts(model, label)
    assert [span for span in spans if span not in text] == []


def test_capital_umlauts_are_written(model):
    assert texts(model, "Changes", "Austria", "Doctors") == ["Änderungen", "Österreich", "Ärzte"]


def test_both_halves_of_a_sign_alternative_are_kept(model):
    [text] = texts(model, "Gain (loss) on disposal of fixed assets")
    assert text.startswith("Gewinn (Verlust) ")


def test_every_sentence_of_a_text_longer_than_the_window_is_translated(model):
    sentences = [f"The bank pays the interest for account {n} in the summer." for n in range(60)]
    [text] = texts(model, " ".join(sentences))
    assert re.findall(r"\d+", text) == [str(n) for n in range(60)]
    assert text.count("Sommer") == 60


@pytest.mark.usefixtures("stock")
@pytest.mark.parametrize("has_finance", [False, True])
def test_glossary_terms_appear(write, has_finance):
    glossary = write(
        "g.tsv",
        "provision\tRückstellung\nintangible asset\timmaterieller Vermögensgegenstand\n"
        "amendment\tÄnderungsvertrag\n",
    )
    labels = "Other provisions", "Sale of intangible assets", "Date of the amendment"
    found = texts(Translator(glossary=glossary, finance=has_finance, device="cpu"), *labels)
    patterns = "Rückstellung", r"immateriell\w+ Vermögensgegenst", "Änderungsvertrag"
    assert all(map(re.search, patterns, found)), found
