"""What is wrong with a translation. Translating, `check` and the review page share these rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ontotrans.engines.engine import UNKNOWN
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match, Span, TermIndex, overlaps
from ontotrans.translation.numbers import keeps_digits, unmatched_numbers
from ontotrans.translation.protection import (
    VERBATIM,
    Protected,
    placeholders,
    unopened_tags,
    without_placeholders,
)
from ontotrans.translation.segments import identifier_words
from ontotrans.translation.types import Flag, Task

# The same word twice, with at most punctuation or one short word between: "Gewinn (Gewinn)".
_ECHO = re.compile(r"(?<![\w-])(\w{3,})(?:[\s/(),-]+\w{2,4})?[\s/(),-]+\1(?![\w-])", re.IGNORECASE)
# The same part of a compound on both sides of an "and": "Lager- und Lagerkosten".
_ECHO_IN_COMPOUNDS = re.compile(
    r"(?<!\w)(\w{4,})- \w{2,5} \1|(\w{4,}) [\w/]{2,8} -\2(?!\w)", re.IGNORECASE
)
_CARBON = re.compile(r"\bCO2")  # a word for "carbon", whose digit is no number
# Of 1,452 dev labels with 40 or more characters, 7 have a reference outside these length ratios.
_SHORTEST_RATIO, _LONGEST_RATIO = 0.5, 2.0
_SHORTEST_JUDGED_BY_RATIO = 40
# A shorter label may be a name or a loan word, which German copies too: "Private Equity".
_FEWEST_WORDS_THAT_ARE_NO_NAME = 4
_MOST_COPIED = 0.7

UNTRANSLATED = Flag("untranslated", "left in the source language")
# A candidate with one of these faults is worse than one with any number of others.
_GRAVE = ("glossary", "forbidden", "numbers", "placeholders", "lost")
_GRAVITY = dict.fromkeys(_GRAVE, 1) | {"offensive": 1000}


def faults(task: Task, translation: str) -> tuple[Flag, ...]:
    if not re.search(r"\w", translation):
        return (Flag("empty", "the model gave no translation"),)
    return (
        *_offence(task, translation),
        *missing_terms(task.terms, task.target, translation),
        *forbidden_words(task.forbidden, task.terms, task.target, translation),
        *_wrong_numbers(task, translation),
        *_lost_spans(task, translation),
        *_lost_meaning(task, translation),
        *_bad_shape(task, translation),
    )


def gravity(found: Iterable[Flag]) -> int:
    return sum(_GRAVITY.get(fault.code, 0) for fault in found)


def binding_terms(glossary: TermIndex, label: str, language: Language) -> list[Match]:
    """The glossary's terms in a label. One inside an address or a placeholder does not bind."""
    return glossary.find(_without_verbatim(identifier_words(label, language)))


def glossary_faults(
    glossary: TermIndex, label: str, language: Language, translation: str
) -> list[Flag]:
    """The terms that the translation of a whole label lacks, and the forbidden words in it."""
    text = _without_verbatim(identifier_words(label, glossary.language))
    terms = glossary.find(text)
    return [
        *missing_terms(terms, language, translation),
        *forbidden_words(glossary.forbidden(text), terms, language, translation),
    ]


def forbidden_words(
    forbidden: Sequence[Match], terms: Iterable[Match], language: Language, translation: str
) -> list[Flag]:
    """A word is not forbidden inside a term that is due: "Lager" in "Lagerbestand"."""
    if not forbidden:
        return []
    text = language.fold(_without_verbatim(translation))

    def places(word: str) -> list[tuple[int, int]]:
        return [found.span() for found in re.finditer(language.term_pattern(word), text)]

    due = [place for term in terms for target in term.targets for place in places(target)]
    messages = (
        f'the glossary forbids "{word}"' + (f' for "{ban.source}"' if ban.source else "")
        for ban in forbidden
        for word in ban.targets
        if any(all(start < a or b < end for a, b in due) for start, end in places(word))
    )
    return [Flag("forbidden", message) for message in dict.fromkeys(messages)]


def without_forbidden(task: Task, hints: Iterable[Match]) -> tuple[Match, ...]:
    """The hints, less the targets that have a forbidden word."""
    if not task.forbidden:
        return tuple(hints)

    def is_allowed(text: str) -> bool:
        return not forbidden_words(task.forbidden, task.terms, task.target, text)

    allowed = (replace(hint, targets=tuple(filter(is_allowed, hint.targets))) for hint in hints)
    return tuple(hint for hint in allowed if hint.targets)


def _without_verbatim(text: str) -> str:
    return VERBATIM.sub(lambda span: "…" * len(span[0]), text)


def missing_terms(terms: Iterable[Match], language: Language, translation: str) -> list[Flag]:
    """A term is due as often as the source has it, but "Steuer- und" borrows its neighbour's."""
    flags = []
    counted = Counter((term.source, term.targets, term.is_kept) for term in terms)
    for (source, targets, is_kept), due in counted.items():
        count = _count_unchanged if is_kept else language.count_term
        used = sum(count(translation, target) for target in targets)
        if 0 < used < due:
            used += len(language.elision.findall(translation)) if language.elision else due
        if used < due:
            flags.append(term_not_used(source, targets))
    return flags


def _count_unchanged(text: str, term: str) -> int:
    """A term in lower case may gain capitals, and a space may become a compound's hyphen."""
    words = r"[\s-]".join(map(re.escape, re.split(r"[\s-]", term)))
    return len(re.findall(words, text, re.IGNORECASE if term.islower() else 0))


def term_not_used(source: str, targets: Sequence[str]) -> Flag:
    return Flag("glossary", f'glossary term not used: "{source}" is "{targets[0]}"')


def changed_numbers(
    source: str, translation: str, source_language: Language, language: Language
) -> list[Flag]:
    """A number of the source must come through with its value, in digits or in words."""
    source, translation = without_placeholders(source), without_placeholders(translation)
    if not (lost := ", ".join(unmatched_numbers(source, source_language, translation, language))):
        return []
    if added := ", ".join(unmatched_numbers(translation, language, source, source_language)):
        return [Flag("numbers", f"the source has {lost} and the translation {added}")]
    return [Flag("numbers", f"the translation lacks {lost}")]


def changed_placeholders(source: str, translation: str) -> list[Flag]:
    """Placeholders, markup and addresses must come through exactly, in any order."""
    wanted, found = Counter(placeholders(source)), Counter(placeholders(translation))
    return [
        *(Flag("placeholders", f'"{text}" is lost') for text in wanted - found),
        *(Flag("placeholders", f'"{text}" is not in the source') for text in found - wanted),
        *(
            Flag("placeholders", f'"{tag}" stands before its opening tag')
            for tag in sorted(unopened_tags(translation) - unopened_tags(source))
            if wanted == found
        ),
    ]


def offensive_words(
    source: str, translation: str, source_language: Language, language: Language
) -> list[Flag]:
    """An offensive word is right only where the source has one. The flag does not repeat it."""
    if not language.offensive or not language.offensive.search(translation):
        return []
    if any(its.offensive and its.offensive.search(source) for its in (source_language, language)):
        return []
    return [Flag("offensive", "the translation had an offensive word that the source lacks")]


def _offence(task: Task, translation: str) -> list[Flag]:
    """The user's own terms are their choice."""
    given = [text for term in task.terms for text in term.targets]
    given += [text for markup in task.markup for text in markup.translations]
    return offensive_words(" ".join([task.text, *given]), translation, task.source, task.target)


def keeps_span(task: Task, span: Protected, translation: str) -> bool:
    text = task.text[span.start : span.end]
    if span.kind == "number":
        return keeps_digits(text, translation)
    return bool(re.search(_pattern_for(text, span.kind), translation))


def _wrong_numbers(task: Task, translation: str) -> Iterator[Flag]:
    """A term answers for the numbers in it. Only a model must not add one, or spell out "1,000"."""
    used = [*task.terms, *(hint for hint in task.hints if task.uses(hint, translation))]
    if changed := changed_numbers(task.without(used), translation, task.source, task.target):
        yield from changed
        return
    for span in task.protected:
        number = task.text[span.start : span.end]
        is_figure = span.kind == "number" and not number.isdigit() and not overlaps(span, used)
        # "2.5 million" may be "2.500.000".
        if (
            is_figure
            and not keeps_digits(number, translation)
            and _figures(translation) < _figures(task.text)
        ):
            yield Flag("figure", f'"{number}" was not written in digits')
    if re.search(r"\d", translation):
        given = [task.text, *(text for match in task.terms + task.hints for text in match.targets)]
        given += [text for markup in task.markup for text in markup.translations]
        figures = _CARBON.sub("", translation)
        for number in unmatched_numbers(figures, task.target, "; ".join(given), task.source):
            if number[0].isdigit():
                yield Flag("added number", f'the number "{number}" was added')


def _figures(text: str) -> int:
    return len(re.findall(r"\d[\d.,]*", text))


def _lost_spans(task: Task, translation: str) -> Iterator[Flag]:
    """Placeholders, and what else we copy though a person need not: acronyms, signs, entities."""
    given = "".join(f" {term.targets[0]}" for term in task.terms if task.uses(term, translation))
    if changed := changed_placeholders(task.without(task.terms) + given, translation):
        yield from changed
    spans = Counter(
        (task.text[span.start : span.end], span.kind)
        for span in task.protected
        if span.kind != "number"
        and not any(h.start <= span.start < h.end and task.uses(h, translation) for h in task.hints)
    )
    for (text, kind), count in spans.items():
        is_lost = len(re.findall(_pattern_for(text, kind), translation)) < count
        if is_lost and not (changed and placeholders(text)):
            is_markup = VERBATIM.search(text) and not text.startswith("§")
            yield Flag("placeholders" if is_markup else "lost", f'"{text}" was lost')


def _lost_meaning(task: Task, translation: str) -> Iterator[Flag]:
    """The omissions that show in the form. A term answers for the words in it."""
    own_words = task.without([*task.protected, *task.terms])
    for kind, pattern in task.source.turning_words.items():
        possible = task.target.possible_turning_words.get(kind)
        if not possible or not pattern.search(task.text) or possible.search(translation):
            continue
        trusted = [h for h in task.hints if h not in task.mined and task.uses(h, translation)]
        covered: list[Span] = [*task.protected, *task.terms, *trusted]
        spans = [(span.start, span.end) for span in covered]
        for word in pattern.finditer(task.text):
            if not any(start <= word.start() < end for start, end in spans):
                lost = "a negation" if kind == "negation" else f'the sense of "{word[0]}"'
                yield Flag("negation", f"{lost} was lost")
                break
    if _ordinary_words(own_words) and not re.search(r"[^\W\d_]{2}", translation):
        yield Flag("empty", "the words were lost")


def _pattern_for(text: str, kind: str) -> str:
    if kind == "literal" and text.endswith("s") and text[:-1].isupper():
        text = text[:-1]  # "SMEs" may lose its English plural
    start = r"(?<![^\W_])" if text[0].isalnum() else ""
    end = r"(?=s?(?![^\W_]))" if text[-1].isalnum() else ""
    return re.escape(text) if kind == "hidden" else start + re.escape(text) + end


def _bad_shape(task: Task, translation: str) -> Iterator[Flag]:
    source = task.text
    if UNKNOWN in translation and UNKNOWN not in source:
        yield Flag("character", "the model could not write a character")
    brackets = [[text.count(bracket) for bracket in "()[]"] for text in (source, translation)]
    if brackets[0] != brackets[1] or ("()" in translation.replace(" ", "") and "()" not in source):
        yield Flag("brackets", "a part in brackets was lost or added")
    is_long = len(_ordinary_words(source)) >= _FEWEST_WORDS_THAT_ARE_NO_NAME
    if is_long and copied_share(task, translation) > _MOST_COPIED:
        yield UNTRANSLATED
    if _repeats(task, translation):
        yield Flag("repetition", "a word is repeated")
    # What terms put in or take out says nothing about the model.
    length = len(source) + sum(len(t.targets[0]) - (t.end - t.start) for t in task.terms)
    growth = [
        len(h.targets[0]) - (h.end - h.start) for h in task.hints if task.uses(h, translation)
    ]
    least = length + sum(min(change, 0) for change in growth)
    if least >= _SHORTEST_JUDGED_BY_RATIO and len(translation) < least * _SHORTEST_RATIO:
        yield Flag("length", "much shorter than the source")
    length += sum(max(change, 0) for change in growth)
    if len(translation) > max(length, _SHORTEST_JUDGED_BY_RATIO / 2) * _LONGEST_RATIO + 10:
        yield Flag("length", "much longer than the source")


def _repeats(task: Task, translation: str) -> bool:
    def repeated(text: str) -> bool:
        words = re.findall(r"[^\W\d_]{3,}", text.lower())
        return len(set(words)) < len(words)

    given = [task.text, *(term.targets[0] for term in task.terms)]
    if len(task.text.split()) <= 2:
        return repeated(translation) and not any(map(repeated, given))
    if _ECHO_IN_COMPOUNDS.search(translation) and not repeated(task.text):
        known = (match.targets[0] for match in (*task.terms, *task.hints))
        if not any(map(_ECHO_IN_COMPOUNDS.search, known)):
            return True
    found = (echo for echo in _ECHO.finditer(translation) if not _is_meant(echo, task))
    echoes = {echo[1].lower() for echo in found}
    return bool(echoes - task.target.function_words) and not any(map(_ECHO.search, given))


def _is_meant(echo: re.Match[str], task: Task) -> bool:
    """As in "nicht realisierte und realisierte", or where a list's next item starts with it."""
    before, after = echo.string[: echo.start()].split(), echo.string[echo.end() :].split(",")[0]
    negation = task.target.possible_turning_words.get("negation")
    if negation and before and negation.fullmatch(before[-1]):
        return True
    is_list = "," in echo[0] and task.text.count(",") == echo.string.count(",")
    return is_list and bool(after.strip())


def copied_share(task: Task, translation: str) -> float:
    """How much of the source stands in the translation as it was, acronyms aside."""
    words = {word.casefold() for word in _ordinary_words(task.text)}
    copied = words & set(re.findall(r"\w+", translation.casefold()))
    if copied:  # a term may keep a word, as it does a name
        known = " ".join(text for match in task.terms + task.hints for text in match.targets)
        copied -= set(re.findall(r"\w+", known.casefold()))
    return len(copied) / (len(words) or 1)


def copied_function_words(task: Task, translation: str) -> int:
    """An "of" shows that a part was not translated, where a noun might be a loan word."""
    foreign = task.source.function_words - task.target.function_words - task.target.articles
    return len(foreign.intersection(task.text.split(), translation.split()))


@lru_cache(1024)
def _ordinary_words(text: str) -> tuple[str, ...]:
    words = re.findall(r"\b[^\W\d_]{3,}\b", without_placeholders(text))
    return tuple(word for word in words if word[1:].islower())


def doubts(task: Task, translation: str) -> Iterator[Flag]:
    """What no further attempt would mend, and a person should still see."""
    if len(_ordinary_words(task.text)) > 1 and copied_share(task, translation) == 1:
        yield UNTRANSLATED


def uninflected_terms(task: Task, translation: str) -> Iterator[Flag]:
    for term in task.terms:
        stands_as_given = any(
            re.search(rf"{re.escape(t)}(?!\w)", translation, re.I) for t in term.targets
        )
        is_whole = term.end - term.start == len(task.text)
        has_adjective = " " in term.targets[0] and term.targets[0][0].islower() and not is_whole
        if stands_as_given and (term.is_inflected or has_adjective):
            yield Flag("ending", f'"{term.targets[0]}" may need another ending')
