"""German."""

import re
from collections.abc import Sequence

from ontotrans.languages import german_agreement, german_nouns, german_order, german_words
from ontotrans.languages.language import Citation, Language, patterns, word_set
from ontotrans.languages.numerals import Numerals, counted

_ENDINGS = ("ern", "nen", "sen", "ses", "em", "en", "er", "es", "se", "e", "n", "s")
_ANY_ENDING = f"(?:{'|'.join(_ENDINGS)})?"
_COMMON_ENDING = re.compile(r"(?<=\w{4})(?:e[mnrs]?|ern?s?|ere[mnrs]?|s)$|(?<=el)n$")
_WITHOUT_UMLAUTS = str.maketrans("äöü", "aou")
# Shorter stems turn up inside unrelated words: "Rat" in "Vorrat".
_SHORTEST_COMPOUND_PART = 4
# A noun keeps this many letters when its ending goes: "Steuern" may be "Steuer".
_SHORTEST_NOUN_STEM = 5
_STRONG_ENDINGS = {"der": ("e", "er"), "das": ("e", "es"), "die": ("en", "e")}
# How the words that start with Ö and Ä go on.
_AFTER_O_UMLAUT = re.compile(r"d[eil]|fen|ff|ko|ku|l(?!te)|nolog|rtlich|se|st(?:er|lich|ro)")
_AFTER_A_UMLAUT = re.compile(
    r"chtung|g[äy]|hn|hre|lte|mt|nd|ng|pfel|qu|r[agmz]|sthe|th|tio|tz|u[ßs]|xte"
)
# The models have read Swiss labels too.
_SWISS_SPELLING = re.compile(
    r"(?<=\b[Aa]u)ss(?=en(?!d(?:e[nt]?|ung\w*)\b)|er(?:gew|ord|halb|bilanz|plan|börs|betrieb|\b))"
    r"|(?<=[Mm]a)ss(?=nahme|geb|stab)|(?<=[Gg]r[oö])ss(?=e|t|h|k|b|u)|(?<=chlie)ss|(?<=mä)ss"
)
_LINKING_ELEMENTS = ("s", "es", "n", "en")
# An adjective gets its commonest ending.
_SHORT_FORMS = {
    "abschr.": "Abschreibungen",
    "abzgl.": "abzüglich",
    "allg.": "allgemeine",
    "aufw.": "Aufwendungen",
    "ausl.": "ausländische",
    "betriebl.": "betriebliche",
    "bzgl.": "bezüglich",
    "bzw.": "beziehungsweise",
    "einschl.": "einschließlich",
    "exkl.": "ohne",
    "forstw.": "forstwirtschaftliche",
    "gem.": "gemäß",
    "gesetzl.": "gesetzliche",
    "ggf.": "gegebenenfalls",
    "ggü.": "gegenüber",
    "i.h.v.": "in Höhe von",
    "i.s.d.": "im Sinne des",
    "i.v.m.": "in Verbindung mit",
    "inkl.": "inklusive",
    "inl.": "inländische",
    "insb.": "insbesondere",
    "kurzfr.": "kurzfristige",
    "landw.": "landwirtschaftliche",
    "langfr.": "langfristige",
    "lfd.": "laufendes",
    "lt.": "laut",
    "sog.": "sogenannte",
    "sonst.": "sonstige",
    "steuerl.": "steuerliche",
    "techn.": "technische",
    "u.a.": "unter anderem",
    "u.": "und",
    "verbindl.": "Verbindlichkeiten",
    "z.b.": "zum Beispiel",
    "zzgl.": "zuzüglich",
}
_ANY_SHORT_FORM = "|".join(form[:-1].replace(".", r"\. ?") for form in _SHORT_FORMS)
_SHORT_FORM = re.compile(rf"(?<![\w.])(?:{_ANY_SHORT_FORM})\.", re.IGNORECASE)
_CITATION = re.compile(
    r"""(?<!§)§\ ?(?P<section>\d+[a-z]?)
    (?:\ (?:Abs\.\ ?|Absatz\ )(?P<subsection>\d+[a-z]?))?
    (?:\ (?:S\.\ ?|Satz\ )(?P<sentence>\d+(?:-\d+)?))?
    (?:\ (?:Nr\.\ ?|Nummer\ )(?P<number>\d+[a-z]?))?
    (?!\w)(?:\ (?P<statute>[A-Z][a-z]*[A-Z][A-Za-z]*)\b)?""",
    re.VERBOSE,
)


class German(Language):
    articles = word_set("das dem den der des die ein eine einem einen einer eines")
    determiners = word_set("diese dieser dieses jede jeder jedes")
    function_words = word_set(
        "als am an auf aus bei bis darunter das davon dem den der des die durch ein eine für gegen "
        "gegenüber gemäß hat im in ist mit nach nicht oder ohne sind über um und unter vom von vor "
        "wenn wie wird zu zum zur zwischen einschließlich insbesondere soweit sowie"
    )
    sentence_openers = word_set("das der die diese dieser ein eine er es sie wenn")
    possible_turning_words = patterns(
        negation=r"nicht|kein|ohne|non|außer|ausser|ausgenommen|los|frei|fremd|langfristig|weder"
        r"|anlagever|gemeinnützig|einmalig|notleidend|schaden|\bsach|verbot"
        r"|un(?:wirksam|abhängig)|minderheit|ausland|nirgend|neutral|mangels|\berst\b"
        r"|\b(?:nie|noch|ir|il|im(?=m)|in(?=[akdft])|un(?!d\b|ter))",
        never=r"\bnie|kein|ledig",
        inability=r"k[aoö]nn|d[aü]rf|bar|fähig|möglich|lässt|lassen|lage\b|stande|zulässig",
        exclusion=r"ohne|außer|ausser|ausgenommen|ausnahme|ausschl|exkl|abz(?:ü|g|ug)|nicht|kein"
        r"|\bander\w* (?:\w+ ){0,3}als\b|abgesehen|bereinigt|\bvor\b",
        inclusion=r"einschl|inkl|darunter|\bmit|samt\b|sowie|\bund\b|auch|z\. ?b|eingeschl|einbez"
        r"|davon|unter anderem|insbes|umfass|enth[aä]lt|gehör|zähl|\bwie\b|\bu\. ?a",
        unless=r"sei denn|außer|ausser|ausgenommen|nicht|kein|vorbehalt",
        gross=r"\bvor\b|brutto|einschl|inkl|ohne abzug",
        net=r"\bnach\b|abz(?:ü|g|ug)|netto|ohne|sald|bereinigt|vermindert|verr[ei]|eigene rechn",
        before=r"vor|\behe\b|\bbis\b|früher|brutto",
        after=r"nach|danach|\bab\b|später|mehr als|über|netto|anschließend|folge",
        up=r"steig|stieg|höh|zun[ai]|zuge|plus|wachs|hoch|oben|\bauf|mehr",
        down=r"s[iau]nk|senk|ring|rück|niedrig|abn[ai]|abge|minus|f[aä]ll|unten|weniger|runter",
    )
    ampersand = "und"
    abbreviations = word_set("abs art ca mio mrd nr tsd usw vgl") | {
        form.replace(".", "") for form in _SHORT_FORMS
    }
    numerals = Numerals(
        counted("zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn", 2)
        | counted("vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn", 14)
        | counted("zwanzig dreißig|dreissig vierzig fünfzig sechzig siebzig achtzig", 20, 10)
        | {"neunzig": 90, "hundert": 100, "tausend": 1000}
        # "ein" alone is an article, or the start of "Einlagen".
        | {"einund": 1, "einhundert": 100, "eintausend": 1000}
        | counted("million|millionen", 10**6)
        | counted("milliarde|milliarden", 10**9)
        | counted("billion|billionen", 10**12),
        joint="und|(?<=hundert) |",
        allusions={
            r"\bein(?:s|e[mnrs]?)?\b|\bein(?:jähr|jahr|mal|monat|täg|fach|zel)|\berst": 1,
            r"jährlich|unterjährig|jahresfrist|kernkapital": 1,
            r"beide|doppel|zwilling|paar|mehrere|\bbi(?:lat|när)|ergänzungskapital": 2,
            r"dritt": 3,
            r"siebt": 7,
            r"\btsd\b|\bt(?:eur|€)": 1000,
            r"\b(?:mio|mill|meur)\b": 10**6,
            r"\b(?:mrd|mia)\b": 10**9,
            r"\bbio\.": 10**12,
        },
    )
    elision = re.compile(
        r"\w-[ ,/]|[ /]-\w"
        r"|(?:^\w+|\b[a-zäöü]\w+)e[mnrs]?(?:,| und| oder| sowie| bzw\.) (?=[a-zäöü])"
    )
    # Not inside harmless words: "Marsch", "Nachbarschaft", "Tischlampe".
    offensive = re.compile(
        r"\b(?:ver)?[aä]rsch|(?<![bhlm])[aä]rsch(?:e[ns]?)?\b|arschloch|[fv]otze|schei(?:ß|ss[eh])"
        r"|\b(?:ge|ver)?fick|fick(?:e[nr]?|t)?\b|(?<![ct])huren?(?:\b|sohn)|nutten?\b|\btitte"
        r"|titten?\b|wichser|\bneger|nigger|kanake|(?<![aiuö])schlampen?\b|schwuchtel|pimmel"
        r"|muschis?\b|\bmösen?\b|\bkacke|\bpisse|krüppel|zigeuner|missgeburt|fuck|\bshit\b",
        re.IGNORECASE,
    )
    telltale = re.compile(
        r"[äöüß]|(?:ung|[hk]eit|schaft)(?:en|s)?\b|ungs|(?:lich|isch|ig)e[mnrs]?\b|steuer|kosten"
        r"|kapital|konto|trag\b|kredit|zins|wert|gewinn|verlust|anlage|aufwand|ergebnis|umsatz"
        r"|\b(?:aus|auf|bei|davon|de[mrs]|mit|nach|nicht|oder|und|vo[mnr]|zu[mr]?)\b",
        re.IGNORECASE,
    )
    has_full_dictionary = True
    has_closed_compounds = True
    coordinators = word_set("und oder sowie bzw")

    def compound_bases(self, part: str) -> tuple[str, ...]:
        stems = (part.removesuffix(link) for link in _LINKING_ELEMENTS if part.endswith(link))
        return (*stems, part) if part.endswith(("ungs", "ions", "eits", "afts")) else (part, *stems)

    def starts_compound(self, part: str) -> bool:
        return german_words.starts_word(part, frozenset())

    def without_agreement(self, word: str) -> str:
        if word in self.function_words or word in self.articles:
            return word
        return german_nouns.without_agreement(word)

    def heads_first(self, words: Sequence[str]) -> list[int]:
        return german_order.heads_first(words)

    def is_surely_adjective(self, word: str) -> bool:
        return german_agreement.is_adjective(word)

    def is_surely_verb(self, word: str) -> bool:
        return german_words.is_verb_form(word)

    def wrong_endings(self, text: str) -> int:
        return german_agreement.wrong_endings(text)

    def is_word(self, word: str, known: frozenset[str] = frozenset()) -> bool | None:
        *starts, last = word.lower().split("-")
        is_last = not last or german_words.is_word(last, known)
        return is_last and all(
            not start
            or german_words.is_word(start, known)
            or german_words.starts_word(start, known)
            for start in starts
        )

    def plural(self, noun: str) -> str | None:
        """Also of a noun with adjectives before it, or with a prepositional phrase after it."""
        words = noun.split(" ")
        endings = [german_words.adjective_ending(word.lower()) for word in words[:-1]]
        head = next((n for n, ending in enumerate(endings) if not ending), len(endings))
        if words[head + 1 :] and words[head + 1] not in self.function_words - self.coordinators:
            return None
        is_unchanged = head > 0 and words[head].endswith(("er", "el"))
        if not (many := words[head] if is_unchanged else german_words.plural(words[head])):
            return None
        adjectives = (re.sub("e[rs]$", "e", word) for word in words[:head])
        found = " ".join([*adjectives, many, *words[head + 1 :]])
        return found if found != noun else None

    def is_plural_of(self, word: str, listed: str) -> bool:
        return german_nouns.is_plural(word) and not german_nouns.is_plural(listed)

    def related_forms(self, word: str) -> tuple[str, ...]:
        stems = self.base_forms(word)
        spellings = word.replace("ss", "ß"), word.replace("ß", "ss")
        others = (stem + end for stem in (word, *stems) for end in ("e", "n", "en", "s", "er"))
        return tuple(form for form in (*spellings, *stems, *others) if form != word)

    def short_forms(self, text: str) -> list[tuple[tuple[int, int], str]]:
        return [
            (short.span(), words + " " * text[short.end() :][:1].isalpha())
            for short in _SHORT_FORM.finditer(text)
            if (words := _SHORT_FORMS.get(short[0].lower().replace(" ", "")))
        ]

    def plain_wording(self, text: str) -> str:
        text = re.sub(r"\b(?:d(?:e[mnrs]|ie|as)/)+(?=d(?:e[mnrs]|ie|as) )", "", text)  # "der/den"
        return re.sub(r"(?<=[a-zäöüß]{3})\((e?n|e|s)\)", r"\1", text)  # "Betriebsstätte(n)"

    def listed_noun(self, word: str) -> str | None:
        noun = word.capitalize()
        is_other = german_words.is_adjective_stem(word) or german_words.adjective_ending(word)
        return noun if german_words.lemma(noun) == noun and not is_other else None

    def split_compounds(self, text: str) -> list[str]:
        return list(german_agreement.split_compounds(text))

    def with_endings_mended(self, text: str) -> str:
        return german_agreement.mended(text)

    def regional(self, text: str, region: str, kept: str) -> str:
        if region in ("CH", "LI"):
            return text if "ß" in kept else text.replace("ß", "ss")
        return text if _SWISS_SPELLING.search(kept) else _SWISS_SPELLING.sub("ß", text)

    def base_forms(self, word: str) -> tuple[str, ...]:
        stems = [word[: -len(end)] for end in _ENDINGS if word.endswith(end)]
        stems = [stem for stem in stems if len(stem) >= _SHORTEST_COMPOUND_PART]
        return (*stems, *(stem.translate(_WITHOUT_UMLAUTS) for stem in stems))

    def fold(self, text: str) -> str:
        return text.casefold().translate(_WITHOUT_UMLAUTS)

    def stem(self, word: str) -> str:
        return _COMMON_ENDING.sub("", self.fold(word))

    def citations(self, text: str) -> list[Citation]:
        parts = "section", "subsection", "sentence", "number"
        found = _CITATION.finditer(text)
        return [Citation(*m.span(), m["statute"] or "", *m.group(*parts)) for m in found]

    def cited(self, citation: Citation) -> str | None:
        # Gesetz, Verordnung, Ordnung, Gesetzbuch. Other countries' rules have no "§".
        if not citation.statute.endswith(("G", "V", "Vo", "O", "GB")) or citation.statute == "ISO":
            return None
        parts = {"Abs.": citation.subsection, "Satz": citation.sentence, "Nr.": citation.number}
        named = (f"{name} {value}" for name, value in parts.items() if value)
        return " ".join(["§", citation.section, *named, citation.statute])

    def term_pattern(self, term: str) -> str:
        words = re.findall(r"\w+|[^\w\s-]", term)
        if len(words) > 1 and self.is_surely_adjective(words[0]):  # a glossary gave it a capital
            words[0] = words[0].lower()
        stems = [self.fold(_stem(word)) for word in words]
        if not stems:
            return re.escape(term)
        body = r"[\s-]*".join(re.escape(stem) + _ANY_ENDING for stem in stems)
        start = "" if len(stems[0]) >= _SHORTEST_COMPOUND_PART else r"(?<!\w)"
        end = "" if len(stems[-1]) >= _SHORTEST_COMPOUND_PART else r"(?!\w)"
        return start + body + end

    def after_dropped_article(self, article: str, phrase: str) -> str:
        """ "Das neue Konto" gives "neues Konto": the adjective takes over the article's ending."""
        weak, strong = _STRONG_ENDINGS.get(article, ("", ""))
        words = phrase.split(" ")
        for index, word in enumerate(words[:-1]):
            if not word.islower() or not word.endswith(weak) or word in self.function_words:
                break
            words[index] = word.removesuffix(weak) + strong
        return " ".join(words)

    def restore_initial(self, rest: str) -> str | None:
        if _AFTER_O_UMLAUT.match(rest):
            return "Ö"
        return "Ä" if _AFTER_A_UMLAUT.match(rest) else None


def _stem(word: str) -> str:
    is_noun = word[0].isupper()
    shortest = _SHORTEST_NOUN_STEM if is_noun else 3
    for ending in ("en", "e", "n") if is_noun else ("em", "en", "er", "es", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            return word[: -len(ending)]
    return word
