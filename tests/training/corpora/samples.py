"""One small corpus in several formats."""

from tests.ontology.graphs import HEAD

PAIRS = [
    ("Assets of the company", "Vermögen der Gesellschaft"),
    ("Amounts owed to banks", "Verbindlichkeiten gegenüber Banken"),
    ("Income from other loans", "Erträge aus sonstigen Ausleihungen"),
    ("Wages and salaries", "Löhne und Gehälter"),
    ("Profit for the year", "Jahresüberschuss"),
    ("Shares that are held for sale", "Zum Verkauf gehaltene Anteile"),
]


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


ENGLISH, GERMAN = map(lines, zip(*PAIRS, strict=True))
TABBED = lines(map("\t".join, PAIRS))
ONTOLOGY = HEAD + lines(
    f'ex:c{number} rdfs:label "{en}"@en, "{de}"@de .' for number, (en, de) in enumerate(PAIRS)
)
_UNIT = '<tu><tuv xml:lang="de"><seg>{1}</seg></tuv><tuv xml:lang="en"><seg>{0}</seg></tuv></tu>'
TMX = f'<tmx version="1.4"><body>{lines(_UNIT.format(*pair) for pair in PAIRS)}</body></tmx>'
