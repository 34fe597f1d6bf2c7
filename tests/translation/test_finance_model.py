"""What the shipped model does that a stock one cannot."""

import re
import subprocess
import sys

import pytest

from ontotrans import Translator
from ontotrans.pack import pack_for, shipped_adapter
from ontotrans.terms.built_in import built_in_lexicon


def test_the_adapters_are_small_and_the_lexicon_large():
    pack = pack_for("en", "de")
    assert max(shipped_adapter(name).stat().st_size for name in pack.models.values()) <= 30_000_000
    assert len(dict(built_in_lexicon(pack).pairs())) >= 12_000


@pytest.mark.parametrize(
    ("label", "translation"),
    [
        ("Other provisions", "Sonstige Rückstellungen"),
        ("Current assets", "Umlaufvermögen"),
        ("Stocks", "Vorräte"),
        ("Amortization schedule", "Tilgungsplan"),
        ("Cloud Revenue", "Cloud-(Erlöse|Umsätze|Umsatzerlöse)"),
        ("Revenue excl. VAT", "Umsatzerlöse ohne Umsatzsteuer"),
        ("Pharmacy", "Apotheke"),
        ("CO2 emissions", "CO2-Emissionen"),
        ("Research &amp; development", "Forschung &amp; Entwicklung"),
        ("Interest on bank loans", "Zinsen (auf|für|aus) Bank(darlehen|krediten?)"),
        ("Changes in public funds", "(Veränderung|Änderung)(en)? .*öffentliche.*"),
    ],
)
def test_words_have_the_accountants_sense(finance, label, translation):
    [found] = finance.translate_labels([label])
    assert re.fullmatch(translation, found.text)


@pytest.mark.parametrize(
    ("label", "term", "inflected"),
    [
        ("Cost of the new plant", ("new plant", "neues Werk"), "des neuen Werke?s|das neue Werk"),
        ("Date of the amendment", ("amendment", "Änderungsvertrag"), "des Änderungsvertrage?s"),
        ("Value of the provisions", ("provisions", "Lebensmittel"), "der Lebensmittel"),
    ],
)
def test_a_binding_term_is_inflected_and_beats_the_models_own_word(finance, label, term, inflected):
    [found] = finance.translate_labels([label], terms=[[term]])
    assert re.search(inflected, found.text), found
    assert found.flags == ()


@pytest.mark.usefixtures("finance")
def test_a_hint_that_does_not_fit_is_dropped(write):
    lexicon = write("l.tsv", "en\tde\ninterest\tHobby\n")
    [found] = Translator(lexicon=lexicon, device="cpu").translate_labels(["Interest paid to banks"])
    assert ("Zinsen" in found.text, "Hobby" in found.text) == (True, False)


@pytest.mark.usefixtures("finance")
def test_constrained_decoding_writes_the_term():
    translator = Translator(terms="constrained", device="cpu")
    [found] = translator.translate_labels(["Date of the report"], terms=[[("report", "Meldung")]])
    assert (found.text in ("Datum der Meldung", "Meldungsdatum"), found.flags) == (True, ())


@pytest.mark.usefixtures("finance")
def test_once_converted_it_runs_without_torch():
    script = (
        "import sys, ontotrans; ontotrans.Translator(cache=False).translate_labels(['Old debts']); "
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
