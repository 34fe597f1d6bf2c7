"""French."""

from ontotrans.languages.language import Language, word_set
from ontotrans.languages.numerals import Numerals, counted


class French(Language):
    articles = word_set("la le les un une")
    function_words = word_set(
        "a à au aux avec dans de des dont du en est et la le les ou par pour sans sur un une"
    )
    abbreviations = word_set("art cf env etc ex")
    numerals = Numerals(
        counted("deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze", 2)
        | counted("quinze seize dix-sept dix-huit dix-neuf", 15)
        | counted("vingt trente quarante cinquante soixante soixante-dix quatre-vingt", 20, 10)
        | {"quatre-vingt-dix": 90, "cent": 100, "mille": 1000}
        | {"million": 10**6, "milliard": 10**9, "billion": 10**12},
        joint="[ -]",
        allusions=counted(r"\bune?\b|premi|annuel second|double tiers quatr", 1)
        | {"millier": 1000},
    )

    def base_forms(self, word: str) -> tuple[str, ...]:
        if word.endswith("aux"):
            return (word[:-3] + "al", word[:-1])
        return (word[:-1],) if len(word) > 3 and word.endswith(("s", "x")) else ()
