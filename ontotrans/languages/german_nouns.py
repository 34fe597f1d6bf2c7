"""In which gender, number and case a German noun's form may stand.

The dictionary has no genders. So the nouns in which most compounds end are listed here, and
suffixes tell the gender of many more.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from ontotrans.languages.german_words import adjective_ending, is_first_part, lemma
from ontotrans.languages.language import word_set

# A gender (m, n, f) or the plural (p), and a case (N, A, D, G): "pD" is the dative plural.
Cells = frozenset[str]


def cells(genders: str = "mnfp", cases: str = "NADG") -> Cells:
    return frozenset(gender + case for gender in genders for case in cases)


ANY = cells()

# For each gender and ending of the plural, the nouns that have them. `¨` adds an umlaut, and `-`
# is no plural. A noun may be in several lists.
_NOUNS = {
    ("m", "e"): "abruf anreiz anteil ausgleich ausweis bedarf befehl beginn begriff behelf beleg "
    "bereich bericht beruf bescheid besitz betrieb beweis bezirk brief dienst druck einsatz erfolg "
    "erlass erlös erwerb export effekt gewinn grad hinweis import index konflikt konzern "
    "kontrakt kredit kreis kurs monat nachteil nachweis ort preis punkt rabatt rest schein schritt "
    "sitz stoff tag tarif teil termin text umstieg unterschied verbund verein vergleich verkehr "
    "verlust vermerk vertrieb verweis verzicht vorbehalt vorteil weg wert wettbewerb zeitpunkt "
    "zugriff zweck zweig haushalt inhalt erhalt gehalt aktionär bestandteil prozess verbleib",
    ("m", "¨e"): "abgang abschlag abschluss absatz abzug anfang anhang anlass ansatz anspruch "
    "antrag aufschlag auftrag aufwand ausfall ausgang ausschuss beitrag beschluss bestand betrag "
    "bezug einfluss eingang einkauf einsatz ertrag fall fluss gang gegenstand grund grundsatz kauf "
    "lauf lohn markt plan platz rang aufsichtsrat beirat raum satz schluss schutz stand strom "
    "überschuss umfang "
    "umsatz ursprung sprung schwung verband verbrauch verkauf verlauf vertrag verzug vorgang "
    "vorrat vorschuss vorstand vortrag zugang zuschlag zuschuss zustand zuwachs fuß verstoß",
    ("m", ""): "anbieter anleger arbeitgeber arbeitnehmer eigentümer eigner empfänger fehler geber "
    "gesellschafter gläubiger halter händler inhaber käufer makler mitarbeiter nehmer partner "
    "posten prüfer rahmen schlüssel schuldner spiegel teilnehmer titel träger vertreter wechsel "
    "handel nutzen fonds",
    ("m", "¨"): "boden mangel schaden",
    ("m", "en"): "faktor indikator sektor staat typ zins",
    ("m", "s"): "saldo start swap tag transfer trend",
    ("n", "e"): "angebot argument attribut defizit derivat dokument element entgelt ereignis "
    "ergebnis erzeugnis format gebiet gebot gerät gericht geschäft gesetz institut instrument "
    "inventar jahr kapital kennzeichen konzept limit mandat maß merkmal modell netz objekt organ "
    "paket papier patent personal produkt profil programm projekt protokoll quartal recht segment "
    "stück system teil gegenteil urteil verbot verhältnis verzeichnis werk zertifikat "
    "zeug zeugnis ziel gewicht problem",
    ("n", "¨er"): "amt blatt buch gehalt gut haus land wort",
    ("n", "er"): "bild feld geld mitglied",
    ("n", ""): "darlehen einkommen abkommen aufkommen gebäude gewerbe guthaben lager mittel muster "
    "register unternehmen verfahren verhalten gefälle volumen vermögen vorhaben wesen zeichen",
    (
        "n",
        "s",
    ): "budget depot engagement investment leasing limit management portfolio rating konto "
    "risiko agio disagio skonto",
    ("n", "-"): "datum eigentum wachstum",
    (
        "f",
        "n",
    ): "abgabe abnahme adresse agentur aktie analyse angabe anlage anleihe annahme aufgabe "
    "auflage aufnahme ausgabe ausnahme behörde börse branche dauer dividende ebene einlage "
    "einnahme energie entnahme familie frage garantie gesamtsumme grenze größe grundlage gruppe "
    "hilfe höhe industrie kasse kategorie klasse klausel kontrolle lage linie liste marge maßnahme "
    "menge methode miete nummer periode police prämie quelle quote rate regel reihe rendite rente "
    "reserve rolle rücklage sache spanne stelle steuer strategie stufe summe tabelle übernahme "
    "umlage ware woche ziffer zulage zunahme zusage",
    ("f", "en"): "arbeit art anzahl aufsicht bank fahrt form frist gebühr gefahr hypothek last "
    "pflicht person politik schrift schuld sicht struktur tat zahl zeit",
    ("f", "¨e"): "bank kraft kunft",
}
_PLURALS = word_set("aktiva daten kosten konten passiva risiken salden spesen leute")
# With an old dative, "im Falle", or the end of other words too.
_AMBIGUOUS = re.compile(r"(?:fall|grund|haus|land|lauf|stand)e$|^(?:jahr|maß|tag|weg|zweck)e$")
# Their infinitives are hardly ever nouns, as that of "das Handeln" is.
_NO_VERBS = word_set("kosten steuern werten schulden")
_FEMININE = re.compile(r"\w{2,}(?:(?<!pr)(?<!chw)ung|[hk]eit|schaft|[gnstx]ion|tät|[ae]nz)(en)?")
_LAST_VOWEL = re.compile(r"(?:au|[aou])(?=[^aou]*$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


@lru_cache(50_000)
def noun_cells(noun: str) -> Cells:
    """Every cell in which the form may stand, and all of them if it is unknown."""
    word = noun.rpartition("-")[2].lower()
    if _AMBIGUOUS.search(word):
        return ANY
    listed = _listed_forms()
    if word in listed and word.endswith("n") and lemma(word) == word and word not in _NO_VERBS:
        return listed[word] | cells("n", "NAD")
    for cut in range(len(word) - 2):
        if word[cut:] in listed and (cut == 0 or _ends_at(word, cut)):
            return listed[word[cut:]]
    if found := _FEMININE.fullmatch(word):
        return cells("p" if found[1] else "f")
    base = lemma(word.capitalize())
    if not base or adjective_ending(word):
        return ANY
    if base.lower() == word:
        return ANY if re.search(r"(?:e[lnr]?|[aisx]|lein)$", word) else cells("mnf")
    if word.endswith(("e", "ss")):
        return ANY
    if word.endswith("s"):
        return cells("mn", "G") | cells("p")
    # A weak noun has "-en" in the singular too, and some plurals are singulars: "das Schreiben".
    return ANY if lemma(word) else cells("p") | cells("mn" if word[-1] == "n" else "", "ADG")


def is_plural(word: str) -> bool:
    """Of a word in lower case. False where the form does not tell."""
    if noun_cells(word) != ANY and noun_cells(word) <= cells("p"):
        return True
    base = (lemma(word.capitalize()) or word).lower()
    return base != word and not word.endswith("s") and not adjective_ending(word)


def without_agreement(word: str) -> str:
    """For lower case. A noun keeps its number, and an adjective the "-er" of a genitive."""
    possible = noun_cells(word)
    if possible == cells("p", "D"):
        return word[:-1]
    base = (lemma(word.capitalize()) or "").lower()
    if word in (base + "s", base + "es") and possible <= cells("mn", "G") | cells("p"):
        is_genitive = possible <= cells("mn", "G") or base.endswith(("en", "el", "er"))
        return base if is_genitive else word
    if (ending := adjective_ending(word)) and ending != "er" and possible == ANY:
        return word.removesuffix(ending)
    return word


def _ends_at(word: str, cut: int) -> bool:
    """Whether the first part of a compound ends here. "Antwort" does not end in "Wort"."""
    whole = lemma(word.capitalize())
    # "Fortschritt" is a "Schritt", but "Sortiment" and "Transport" only look like compounds.
    is_short = len(word) - cut < 5
    if whole and is_short and cut < 4:
        return False
    start = word[:cut]
    firsts = range(len(start) - 2)
    return is_first_part(start) or (not whole and any(is_first_part(start[i:]) for i in firsts))


@cache
def _listed_forms() -> dict[str, Cells]:
    forms: dict[str, Cells] = defaultdict(frozenset)
    for (gender, ending), nouns in _NOUNS.items():
        for noun in nouns.split():
            for form, its in _declined(noun, gender, ending):
                forms[form] |= its
    return forms | {noun: forms[noun] | cells("p") for noun in _PLURALS}


def _declined(noun: str, gender: str, ending: str) -> Iterator[tuple[str, Cells]]:
    stem = noun + "s" if noun.endswith("nis") else noun
    if gender == "f":
        yield noun, cells("f")
    else:
        yield noun, cells(gender, "NADG" if noun.endswith(("ing", "x", "ds")) else "NAD")
        yield from ((stem + end, cells(gender, "G")) for end in ("s", "es"))
    if ending == "-":
        return
    if ending.startswith("¨"):
        stem = _LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], stem)
    plural = stem + ending.lstrip("¨")
    yield plural, cells("p", "NAG")
    yield plural if plural.endswith(("n", "s")) else f"{plural}n", cells("p", "D")
