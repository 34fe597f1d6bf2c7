"""What a language module can say, with neutral defaults for languages that have none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from ontotrans.languages.numerals import Numerals


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def patterns(**by_name: str) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in by_name.items()}


@cache
def dictionary(code: str) -> Mapping[str, str]:
    """The lemma of each form. Read as a stream, German takes 25 MB, where a dict takes 150."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory  # slow to import

    return StreamDictionaryFactory().get_dictionary(code)


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    statute: str  # its abbreviation
    section: str
    subsection: str | None
    sentence: str | None
    number: str | None


class Language:
    articles: frozenset[str] = frozenset()
    # Words that may stand where a translation has an article: "this", "any".
    determiners: frozenset[str] = frozenset()
    # Words that Title Case leaves in lower case, and that are never nouns.
    function_words: frozenset[str] = frozenset()
    # Common first words of a sentence.
    sentence_openers: frozenset[str] = frozenset()
    # Small words that turn a meaning round, by kind: "negation", "exclusion", "before" and so on.
    # The first finds those that surely have that sense, the second all that may express it.
    turning_words: Mapping[str, re.Pattern[str]] = {}
    possible_turning_words: Mapping[str, re.Pattern[str]] = {}
    # The word for "&".
    ampersand = ""
    # Matches the end of a text after which a number is a quantity, or names a section.
    before_quantity: re.Pattern[str] | None = None
    before_reference: re.Pattern[str] | None = None
    # Their full stop ends no sentence.
    abbreviations: frozenset[str] = frozenset()
    # Acronyms that look like words when the whole label is in capitals.
    acronyms: frozenset[str] = frozenset()
    # Words that, alone and in capitals, are more likely a currency's code.
    codes: frozenset[str] = frozenset()
    numerals: Numerals | None = None
    # Finds each place where a word is left out because a neighbour has it: "Lohn- und".
    elision: re.Pattern[str] | None = None
    # After these, a leading number is a quantity and no code: "10 year bonds".
    measures: frozenset[str] = frozenset()
    # What may follow the digits of a number: "1st", "1990s".
    number_endings: tuple[str, ...] = ()
    # Last words of the bracketed markers that taxonomies append: "[text block]".
    marker_words: frozenset[str] = frozenset()
    # Finds obscenities and slurs.
    offensive: re.Pattern[str] | None = None
    # Words that a good translation may leave out, besides the function words.
    light_words: frozenset[str] = frozenset()
    # Finds a spelling or a word that shows a text to be in this language.
    telltale: re.Pattern[str] | None = None
    # If so, `is_word` can also say that something is no word.
    has_full_dictionary = False
    # If so, labels lose their Title Case before they are translated.
    uses_title_case = False
    # If so, a noun that is not in its dictionary form is a plural.
    inflects_only_for_number = False
    # If so, its nouns have a capital, and the phrase engine splits and joins them.
    has_closed_compounds = False
    # If so, a verb stands before its objects, and a noun before an attribute that has some.
    puts_heads_first = False
    # Words before which the first part of a compound stands with a hyphen: "Lohn- und".
    coordinators: frozenset[str] = frozenset()

    def base_forms(self, word: str) -> tuple[str, ...]:
        """Dictionary forms of which the lower-case `word` may be an inflection."""
        return ()

    def related_forms(self, word: str) -> tuple[str, ...]:
        """What to look up, in this order, when the lower-case `word` itself is unknown."""
        return self.base_forms(word)

    def compound_bases(self, part: str) -> tuple[str, ...]:
        """The words for which `part` may stand at the start of a compound."""
        return (part,)

    def starts_compound(self, part: str) -> bool:
        """Whether the lower-case `part` may be the start of one, by a dictionary."""
        return False

    def without_agreement(self, word: str) -> str:
        """The lower-case `word` without an ending that says nothing in translation."""
        return word

    def heads_first(self, words: Sequence[str]) -> list[int]:
        """The places of the words and signs, in the order of a language that `puts_heads_first`."""
        return list(range(len(words)))

    def is_surely_adjective(self, word: str) -> bool:
        """Whether the form shows that a capitalised word before a noun is no noun itself."""
        return False

    def is_surely_verb(self, word: str) -> bool:
        """Whether the lower-case word is a conjugated verb or a participle, and never a noun."""
        return False

    def wrong_endings(self, text: str) -> int:
        """In how many phrases the words surely fail to agree. Some such errors escape."""
        return 0

    def is_word(self, word: str, known: frozenset[str] = frozenset()) -> bool | None:
        """Whether the language has or can form it, given the lower-case words in `known`.

        None if there is no dictionary to tell.
        """
        return None

    def listed_noun(self, word: str) -> str | None:
        """The dictionary's spelling of a lower-case word, if that is the base form of a noun."""
        return None

    def split_compounds(self, text: str) -> list[str]:
        """The pairs of words that should be one."""
        return []

    def with_endings_mended(self, text: str) -> str:
        return text

    def regional(self, text: str, region: str, kept: str) -> str:
        """In the spelling of a region such as "CH", unless the words of `kept` have the other."""
        return text

    def plural(self, noun: str) -> str | None:
        """None if it is the same, or is not known."""
        return None

    def is_plural_of(self, word: str, listed: str) -> bool:
        """Of two lower-case forms of one noun, whether only the first is a plural."""
        return self.inflects_only_for_number and word != listed

    def in_label_style(self, text: str) -> str:
        """A translation that is no sentence, as this language words its labels."""
        return text

    def inside_a_text(self, label: str) -> str:
        """Without its first capital, if a dictionary shows that only the start gave it one."""
        return label

    def plain_wording(self, text: str) -> str:
        """The text without the shorthand that misleads engines."""
        return text

    def short_forms(self, text: str) -> list[tuple[tuple[int, int], str]]:
        """The spans of abbreviations that engines misread, each with its words."""
        return []

    def spelled_out(self, name: str) -> str:
        """A country's name without its short forms."""
        return name

    def plain_negations(self, text: str) -> list[tuple[tuple[int, int], str]]:
        """The spans of negating prefixes, each with a word that says the same."""
        return []

    def term_pattern(self, term: str) -> str:
        """A regular expression that finds `term`, in any of its forms, in folded text."""
        words = re.findall(r"\w+|[^\w\s-]", self.fold(term))
        return r"(?<!\w)" + r"[\s-]*".join(rf"{re.escape(w)}(?:e?s)?" for w in words) + r"(?!\w)"

    def fold(self, text: str) -> str:
        """Remove the differences of spelling that inflection makes."""
        return text.casefold()

    def stem(self, word: str) -> str:
        """The same for most forms of a word. Quicker and rougher than `term_pattern`."""
        return self.fold(word)

    def parent_governs(self, label: str) -> bool:
        """Whether it names a part of its parent by a preposition: "of which to banks"."""
        return False

    def continued(self, parent: str, label: str) -> str | None:
        """An elliptical label as it reads after its parent; None if it stands on its own."""
        return None

    def citations(self, text: str) -> list[Citation]:
        """The references to sections of a statute that are spelled out in this language's way."""
        return []

    def cited(self, citation: Citation) -> str | None:
        """The reference in this language's way; None to leave it to the engines."""
        return None

    def restore_initial(self, rest: str) -> str | None:
        """The letter that a model could not write, given the rest of the word."""
        return None

    def after_dropped_article(self, article: str, phrase: str) -> str:
        """The phrase as it reads without the article that stood before it."""
        return phrase

    def contains_term(self, text: str, term: str) -> bool:
        return self.count_term(text, term) > 0

    def count_term(self, text: str, term: str) -> int:
        return len(_compiled(self, term).findall(self.fold(text)))


@lru_cache(maxsize=8192)
def _compiled(language: Language, term: str) -> re.Pattern[str]:
    return re.compile(language.term_pattern(term))
