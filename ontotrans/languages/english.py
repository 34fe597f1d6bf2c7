"""English."""

import re

from ontotrans.languages.language import Citation, Language, dictionary, patterns, word_set
from ontotrans.languages.numerals import Numerals, counted

_IRREGULAR_PLURALS = {
    "analyses": "analysis",
    "appendices": "appendix",
    "bases": "basis",
    "children": "child",
    "crises": "crisis",
    "criteria": "criterion",
    "indices": "index",
    "matrices": "matrix",
    "people": "person",
}
_UNCOUNTABLE = word_set(
    "advice aid amortisation capital cash compensation depreciation equipment equity evidence "
    "furniture goodwill income information insurance interest land machinery money research "
    "software staff training turnover work"
)
_PLURAL_ENDINGS = (("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_PLURAL_OR_SILENT_E = re.compile(r"(?<=\w{3})(?:ies|y|es?|(?<!s)s)$")
_ELLIPSIS = re.compile(
    r"(?:(?P<part>of which|thereof)|against|by|due|for|from|in|of|on|to|with|within)\b(?!-)", re.I
)
_PART_WITH_PREPOSITION = re.compile(
    r"(?:of which|thereof):? (?:against|at|for|from|in|on|to|with) ", re.IGNORECASE
)
# Labels say "Change in provision for taxes", but "Profit for the year" and "under the Act".
_NEEDLESS_ARTICLE = re.compile(
    r"\b((?:[Oo]f|[Ii]n|[Ff]or|[Ff]rom|[Oo]n|[Tt]o|[Ww]ith|and|or|between|regarding) )the "
    r"(?![A-Z]|(?:[\w-]+ ){0,2}(?:year|period|company|entity|group|parent|sheet|date|end|beginning"
    r"|case|event|course|form|basis|same|extent|exception|meaning|public|future|method)\b)"
)
_CITATION = re.compile(
    r"""(?:\b(?P<before>[A-Z][a-z]*[A-Z][A-Za-z]*)\ )?
    \b(?:[Ss]\.|[Ss]ec\.|[Ss]ection)\ ?(?P<section>\d+[a-z]?)
    (?:(?:\ ?(?P<bracket>\()|,?\ para(?:\.|graph)\ ?)(?P<subsection>\d+[a-z]?)(?(bracket)\)))?
    (?:,?\ sent(?:\.|ence)\ ?(?P<sentence>\d+(?:-\d+)?))?
    (?:,?\ [Nn]o\.\ ?(?P<number>\d+[a-z]?))?
    (?![\w(-]|\.\d)
    (?(before)|(?:\ of(?:\ the)?)?\ (?P<after>[A-Z][a-z]*[A-Z][A-Za-z]*)\b)""",
    re.VERBOSE,
)
# British and American, as patterns and their replacements.
_OTHER_SPELLINGS = (
    (r"(?<=..[iy])s(?=e[drs]?$|ing$|a(?:tion|ble))", "z"),
    (r"(?<=..[iy])z(?=e[drs]?$|ing$|a(?:tion|ble))", "s"),
    (r"(?<=...)our(?=s?$|able$)", "or"),
    (r"(?<=...)or(?=s?$|able$)", "our"),
    (r"(?<=en)c(?=es?$)", "s"),
    (r"(?<=en)s(?=es?$)", "c"),
)
_SHORT_FORMS = {
    "acct.": "account",
    "accum.": "accumulated",
    "amt.": "amount",
    "approx.": "approximately",
    "avg.": "average",
    "b/f": "brought forward",
    "c/f": "carried forward",
    "can't": "cannot",
    "dept.": "department",
    "excl": "excluding",
    "govt": "government",
    "incl": "including",
    "intl.": "international",
    "misc.": "miscellaneous",
    "o/w": "of which",
    "w/o": "without",
}
# Those listed without a full stop may have one.
_SHORT_FORM = re.compile(
    rf"(?<![\w/.])({'|'.join(map(re.escape, _SHORT_FORMS))})\.?(?![\w/])", re.I
)


class English(Language):
    articles = word_set("a an the")
    determiners = word_set("any each every one some such that these this those")
    function_words = word_set(
        "a after an and are as at be before between but by for from has have in into is it its no "
        "nor not of on or over per than that the to under up upon us via vs was which who with "
        "within without"
    )
    sentence_openers = word_set(
        "a all an any each he however if in it its no see she some such the their there these they "
        "this those we when"
    )
    turning_words = patterns(
        negation=r"\b(?:non[- ]|non(?:current|profit)\b|(?:not|without|neither|cannot)\b)"
        r"(?<!whether or not)(?<!including but not)(?<!including, but not)",
        never=r"\bnever\b",
        inability=r"\b(?:cannot|can not|unable)\b",
        exclusion=r"\b(?:excluding|excl|except|other than|exclusive of)\b",
        inclusion=r"\b(?:including|incl|inclusive of)\b",
        unless=r"\bunless\b",
        gross=r"\bgross of\b",
        net=r"\bnet of\b",
        before=r"\b(?:before|prior to)\b",
        after=r"(?<!named )(?<!looking )\bafter\b(?!-)",
        # Only as a label's predicate: "Revenue up, costs down". Not in "paid up" or "written down".
        up=r"(?<=[se] )(?<!make )(?<!take )(?<!made )up(?=$|[,;]| by \d| \d)",
        down=r"(?<=[se] )(?<!write )(?<!writes )down(?=$|[,;]| by \d| \d)",
    )
    ampersand = "and"
    before_quantity = re.compile(
        r"\b(?:of|over|above|below|than|at|by|least|most|exceeding|value|rate|factor|ratio) $", re.I
    )
    before_reference = re.compile(
        r"\b(?:sections?|sec|s|articles?|art|para(?:graph)?s?|chapters?|notes?|items?|tables?|rules?"
        r"|annex|version|v|no|nos|codes?|class|lines?|accounts?|clauses?|points?|figure)\.? ?$",
        re.I,
    )
    abbreviations = word_set(
        "approx art cf co corp dept dr eg esp etc ex excl fig ie inc incl jr ltd max min mr mrs ms "
        "no nos para pp prof resp sec sect ss st vol vs"
    )
    acronyms = word_set(
        "AIDS ASEAN EBIT EBITA EBITDA EU FIFO GAAP IBAN IFRIC IFRS ISIN IT LIFO NACE OPEC PAYE "
        "REIT SEPA UCITS UK UN US USA VAT"
    )
    codes = word_set("ALL BAM BOB COP CUP GEL MAD MOP PEN RUB SOS TOP TRY")
    numerals = Numerals(
        counted("one two three four five six seven eight nine ten eleven twelve thirteen", 1)
        | counted("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
        | counted("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10)
        | {"thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12},
        joint="(?:(?<=hundred)|(?<=thousand)) and |[ -]",
        allusions=counted(r"first|single|annual|\ban?\b second|both|double|twice|half third", 1)
        | {"quarter": 4, "fifth": 5, "ninth": 9, "twelfth": 12}
        | {r"\dk\b": 1000, r"(?<![a-z])mn?\b": 10**6, r"(?<![a-z])bn\b": 10**9},
    )
    measures = word_set(
        "hour hours day days week weeks month months year years percent thousand million billion "
        "trillion cent cents dollar dollars euro euros pound pounds"
    )
    number_endings = ("st", "nd", "rd", "th", "s")
    marker_words = word_set(
        "abstract axis block cross-reference default dimension domain enumeration explanation flag "
        "forward grouping header heading hypercube items list member presentation reference report "
        "table title total tuple"
    )
    offensive = re.compile(
        r"fuck|shit|\b(?:arse|ass)(?:hole)?s?\b|\b(?:cunt|whore|slut|bitch|tit|dick|cock|prick)s?\b"
        r"|\b(?:piss|wank|nigg|negro|fag|puss[yi]|crap\b|cripples?\b|g[iy]ps[yi]|hooker|twat)",
        re.IGNORECASE,
    )
    # Labels are full of them, and a good translation often has no word for them.
    light_words = word_set(
        "accordance according all also amount any been being both can could did does due each "
        "either etc had how may more must one other out own regarding related relating respect see "
        "shall should some such their them there thereof these they this those through type types "
        "used were what when where whether whose will would"
    )
    uses_title_case = True
    inflects_only_for_number = True
    puts_heads_first = True

    def in_label_style(self, text: str) -> str:
        text = re.sub(r"^[Tt]hereof\b:?", "Of which", text)
        return _NEEDLESS_ARTICLE.sub(r"\1", text)

    def inside_a_text(self, label: str) -> str:
        first = re.match(r"[A-Z][a-z]+\b(?! [A-Z])", label)
        is_plain = (
            first and first[0].lower() in dictionary("en") and first[0] not in dictionary("en")
        )
        return label[0].lower() + label[1:] if is_plain else label

    def plain_wording(self, text: str) -> str:
        return re.sub(r"(?<=[a-z]{3})\((e?s)\)", r"\1", text)  # "branch(es)"

    def short_forms(self, text: str) -> list[tuple[tuple[int, int], str]]:
        found = (
            (short, _SHORT_FORMS.get(short[1].lower())) for short in _SHORT_FORM.finditer(text)
        )
        return [
            (short.span(), words.capitalize() if short[0][0].isupper() else words)
            for short, words in found
            if words
        ]

    def is_word(self, word: str, known: frozenset[str] = frozenset()) -> bool | None:
        """None for a word that is not listed, since the list is too short to rule one out."""
        forms = (word.lower(), word.capitalize(), *self.base_forms(word.lower()))
        return any(form in known or form in dictionary("en") for form in forms) or None

    def plural(self, noun: str) -> str | None:
        """Only a form that the dictionary has, and not of a phrase whose head comes first."""
        *start, last = noun.split(" ")
        forms = [last + "s", last + "es", re.sub("y$", "ies", last)]
        forms[:0] = [many for many, one in _IRREGULAR_PLURALS.items() if one == last]
        listed = (form for form in forms if form != last and dictionary("en").get(form) == last)
        is_countable = last not in _UNCOUNTABLE and self.function_words.isdisjoint(start)
        found = next(listed, None) if is_countable else None
        return found and " ".join([*start, found])

    def spelled_out(self, name: str) -> str:
        return name.replace(" & ", " and ").replace("St. ", "Saint ")

    def plain_negations(self, text: str) -> list[tuple[tuple[int, int], str]]:
        prefixes = re.finditer(r"\b([Nn])on(?:[- ]|(?=current|profit))", text)
        return [(prefix.span(), f"{prefix[1]}ot ") for prefix in prefixes]

    def stem(self, word: str) -> str:
        return _PLURAL_OR_SILENT_E.sub("", word.casefold())

    def continued(self, parent: str, label: str) -> str | None:
        if not (start := _ELLIPSIS.match(label)):
            return None
        return f"{parent}{',' if start['part'] else ''} {label[0].lower()}{label[1:]}"

    def parent_governs(self, label: str) -> bool:
        return _PART_WITH_PREPOSITION.match(label) is not None

    def citations(self, text: str) -> list[Citation]:
        return [
            Citation(*m.span(), statute, *m.group("section", "subsection", "sentence", "number"))
            for m in _CITATION.finditer(text)
            if (statute := m["before"] or m["after"])
        ]

    def cited(self, citation: Citation) -> str | None:
        subsection = f"({citation.subsection})" if citation.subsection else ""
        parts = {"sentence": citation.sentence, "no.": citation.number}
        named = (f"{name} {value}" for name, value in parts.items() if value)
        return " ".join(
            ["section", citation.section + subsection, *named, citation.statute]
        ).strip()

    def related_forms(self, word: str) -> tuple[str, ...]:
        spellings = [re.sub(pattern, other, word) for pattern, other in _OTHER_SPELLINGS]
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", word) + ("es" if word.endswith("ss") else "s")
        forms = (*spellings, *self.base_forms(word), *([plural] if len(word) > 2 else []))
        return tuple(form for form in forms if form != word)

    def base_forms(self, word: str) -> tuple[str, ...]:
        if word in _IRREGULAR_PLURALS:
            return (_IRREGULAR_PLURALS[word],)
        if word in self.function_words or len(word) < 4:
            return ()
        forms = [word[: -len(end)] + base for end, base in _PLURAL_ENDINGS if word.endswith(end)]
        if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            forms.append(word[:-2])
        if word.endswith("s") and not word.endswith("ss"):
            forms.append(word[:-1])
        return tuple(forms)
