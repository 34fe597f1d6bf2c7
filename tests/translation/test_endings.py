import pytest

from ontotrans.languages import language_for
from ontotrans.translation.types import Request
from tests.scripted import HintedEngine, hybrid, scripted_translator, texts

GERMAN = language_for("de")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Erträge aus sonstige Anlagen", "Erträge aus sonstigen Anlagen"),
        ("Aus sonstige Anlagen", "Aus sonstigen Anlagen"),
        ("Wert des neues Lagers", "Wert des neuen Lagers"),
        ("Zinsen im laufende Jahr", "Zinsen im laufenden Jahr"),
        ("Summe der sonstige Forderungen", "Summe der sonstigen Forderungen"),
        ("Kosten für sonstigen Leistungen", "Kosten für sonstige Leistungen"),
        ("Datum des letzten Meldung", "Datum der letzten Meldung"),
        ("Sonstiges Forderungen", "Sonstige Forderungen"),
        ("Sonstige Fremdkapital", "Sonstiges Fremdkapital"),
        ("Offenlegung der Nettoergebnis", "Offenlegung des Nettoergebnisses"),
        ("Finanzierung des Anlagevermögen", "Finanzierung des Anlagevermögens"),
        ("Verfügbare Solvabilitätsbetrag", "Verfügbarer Solvabilitätsbetrag"),
        ("Pflichten aus Zinsderivate", "Pflichten aus Zinsderivaten"),
        ("Anteile im sonstigen Beteiligungen", "Anteile an sonstigen Beteiligungen"),
        ("Zinsen für dem Kredit", "Zinsen für den Kredit"),
        ("Hat eine gezeichnetes Kapital", "Hat ein gezeichnetes Kapital"),
        ("Mit einem variablem Zinssatz", "Mit einem variablen Zinssatz"),
        ("Sonstigen Forderungen", "Sonstige Forderungen"),
        ("Langfristig Schulden", "Langfristige Schulden"),
    ],
)
def test_a_wrong_ending_is_found_and_loses(wrong, right):
    assert (GERMAN.wrong_endings(wrong), GERMAN.wrong_endings(right)) == (1, 0)
    assert texts(hybrid({"Some label": [wrong, right]}), "Some label") == [right]


@pytest.mark.parametrize(
    "text",
    [
        "Noch zu zahlende Steuern",
        "Zinsen, die sonstige Banken zahlen",
        "Land des Ursprungs",
        "Kosten im Aufschwung",
        "Die Kunden gewährten Kredite",
        "An Dritte verkaufter Strom",
        "Von anderen getroffene Entscheidung",
        "Zu hohe Rückstellung",
        "Höher bewertete Anlagen",
        "Tag, ab dem Zinsen anfallen",
        "Ein gemeinsames Handeln",
        "Kurzfristig Beschäftigte",
        "Gewährt Recht auf",
        "Im Falle des Verkaufs",
        "Gefrorenes Konzentrat",
    ],
)
def test_what_only_looks_like_a_wrong_ending_passes(text):
    assert GERMAN.wrong_endings(text) == 0


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Hinweis zu sonstigen Erträge", "Hinweis zu sonstigen Erträgen"),
        ("Davon Steuerpflichtig", "Davon steuerpflichtig"),
        ("Aus Wertpapiere", "Aus Wertpapieren"),
        ("Hinweis zu Jahresergebnis", "Hinweis zum Jahresergebnis"),
        ("Hinweis zu Gewinn und Verlust", "Hinweis zu Gewinn und Verlust"),
        ("Summe der zu zahlenden Beträge", "Summe der zu zahlenden Beträge"),
        ("Konten, bei denen Werte fehlen", "Konten, bei denen Werte fehlen"),
        ("Erlös aus Rechte-Handel", "Erlös aus Rechte-Handel"),
    ],
)
def test_an_error_with_only_one_cure_is_mended(written, right):
    assert texts(hybrid({"Some label": [written]}), "Some label") == [right]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Neue Rückstellungenkategorien", "Neue Rückstellungskategorien"),
        ("Neues Unternehmenereignis", "Neues Unternehmensereignis"),
        ("Hoher Abschreibungbetrag", "Hoher Abschreibungsbetrag"),
        ("Steuern, freitextkommentar", "Steuern, Freitextkommentar"),
        ("Neue Sicherheitenbewertung", None),
        ("Neue Stellungnahmefrist", None),
        ("Neue Versicherungsteuer", None),
        ("Neues Gesellschafterdarlehen", None),
        ("Steuern, zahlungswirksam", None),
        ("Steuern, die fortzuschreiben sind", None),
    ],
)
def test_a_compound_gets_its_link_and_its_capital(written, expected):
    assert texts(hybrid({"Some label": written}), "Some label") == [expected or written]


@pytest.mark.parametrize(
    ("label", "first", "loses"),
    [
        ("Warehouse and storage costs", "Lager- und Lagerkosten", True),
        ("Market stands or stalls", "Marktstände oder -stände", True),
        ("Tax and tax advice costs", "Steuer- und Steuerberatungskosten", False),
    ],
)
def test_two_words_that_became_one_twice_lose(label, first, loses):
    [found] = hybrid({label: first}).translate([Request(label)])
    assert ("repetition" in {flag.code for flag in found.flags}) == loses


@pytest.mark.parametrize(
    ("target", "written", "expected"),
    [
        ("de", "Aussergewöhnliche Massnahmen", "Außergewöhnliche Maßnahmen"),
        ("de", "Grösse des Aussenkontos", "Größe des Außenkontos"),
        ("de", "Aussendung der Masse", "Aussendung der Masse"),
        ("de-CH", "Außergewöhnliche Maßnahmen", "Aussergewöhnliche Massnahmen"),
    ],
)
def test_the_spelling_is_that_of_the_region(target, written, expected):
    translator = scripted_translator({"Some label": written}, target=target)
    assert translator.translate_labels(["Some label"])[0].text == expected


def test_the_glossary_keeps_its_own_spelling(write):
    glossary = write("g.tsv", "en\tde\nmeasures\tMassnahmen\n")
    translator = scripted_translator(engine=HintedEngine(), glossary=glossary)
    assert translator.translate_labels(["New measures"])[0].text == "Newung Massnahmen"
