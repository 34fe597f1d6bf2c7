"""What is wrong with a translation, in words for a reviewer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ontotrans.engines.engine import UNKNOWN
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match
from ontotrans.translation.protection import Protected
from ontotrans.translation.types import Flag, Task

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SWAPPED_SEPARATORS = str.maketrans(".,", ",.")
# The same word twice, with at most punctuation or one short word between: "Gewinn (Gewinn)".
_ECHO = re.compile(r"(?<![\w-])(\w{3,})(?:[\s/(),-]+\w{2,4})?[\s/(),-]+\1(?![\w-])", re.IGNORECASE)
# Of 1,452 dev labels with 40 or more characters, 7 have a reference outside these length ratios.
_SHORTEST_RATIO, _LONGEST_RATIO = 0.5, 2.0
_SHORTEST_JUDGED_BY_RATIO = 40
# A shorter label may be a name or a loan word, which German copies too: "Private Equity".
_FEWEST_WORDS_THAT_ARE_NO_NAME = 4
_MOST_COPIED = 0.7

UNTRANSLATED = Flag("untranslated", "left in the source language")
# A candidate with one of these faults is worse than one with any number of others.
_GRAVE = ("glossary", "lost")


def faults(task: Task, translation: str) -> tuple[Flag, ...]:
    if not re.search(r"\w", translation):
        return (Flag("empty", "the model gave no translation"),)
    return (
        *missing_terms(task.terms, task.target, translation),
        *_lost_spans(task, translation),
        *_lost_meaning(task, translation),
        *_bad_shape(task, translation),
    )


def gravity(found: Iterable[Flag]) -> int:
    return sum(fault.code in _GRAVE for fault in found)


def missing_terms(terms: Iterable[Match], language: Language, translation: str) -> list[Flag]:
    wanted = Counter((term.source, term.targets) for term in terms)
    return [
        term_not_used(source, targets)
        for (source, targets), count in wanted.items()
        if sum(language.count_term(translation, target) for target in targets) < count
    ]


def term_not_used(source: str, targets: Sequence[str]) -> Flag:
    return Flag("glossary", f'glossary term not used: "{source}" is "{targets[0]}"')


def keeps_span(task: Task, span: Protected, translation: str) -> bool:
    return bool(re.search(_pattern_for(task.text[span.start : span.end], span.kind), translation))


def _lost_spans(task: Task, translation: str) -> Iterator[Flag]:
    spans = Counter(
        (task.text[span.start : span.end], span.kind)
        for span in task.protected
        if not any(h.start <= span.start < h.end and task.uses(h, translation) for h in task.hints)
    )
    for (text, kind), count in spans.items():
        if len(re.findall(_pattern_for(text, kind), translation)) < count:
            yield Flag("lost", f'"{text}" was lost')
    words = set(re.findall(r"\w+", task.text.lower()))
    if not words & task.source.number_words:
        given = " ".join([task.text, *(t for m in task.terms + task.hints for t in m.targets)])
        given += " ".join(text for markup in task.markup for text in markup.translations)
        digits = re.sub(r"\D", "", given)
        for number in _NUMBER.findall(translation):
            if re.sub(r"\D", "", number) not in digits:
                yield Flag("added number", f'the number "{number}" was added')


def _lost_meaning(task: Task, translation: str) -> Iterator[Flag]:
    """The omissions that show in the form."""
    own_words = task.without([*task.protected, *task.terms])
    negation, possible = task.source.negation, task.target.possible_negation
    if negation and possible and negation.search(own_words) and not possible.search(translation):
        yield Flag("negation", "a negation was lost")
    if _ordinary_words(own_words) and not re.search(r"[^\W\d_]{2}", translation):
        yield Flag("empty", "the words were lost")


def _pattern_for(text: str, kind: str) -> str:
    if kind == "number":
        spellings = {text, text.translate(_SWAPPED_SEPARATORS)}
        if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", text):
            spellings |= {text.replace(",", gap).replace(".", ",") for gap in ("", " ")}
        return rf"(?<!\d)(?<!\d[.,])(?:{'|'.join(map(re.escape, spellings))})(?![.,]?\d)"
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
    if length >= _SHORTEST_JUDGED_BY_RATIO and len(translation) < length * _SHORTEST_RATIO:
        yield Flag("length", "much shorter than the source")
    used = (hint for hint in task.hints if task.uses(hint, translation))
    length += sum(max(len(hint.targets[0]) - (hint.end - hint.start), 0) for hint in used)
    if len(translation) > max(length, _SHORTEST_JUDGED_BY_RATIO / 2) * _LONGEST_RATIO + 10:
        yield Flag("length", "much longer than the source")


def _repeats(task: Task, translation: str) -> bool:
    def repeated(text: str) -> bool:
        words = re.findall(r"[^\W\d_]{3,}", text.lower())
        return len(set(words)) < len(words)

    given = [task.text, *(term.targets[0] for term in task.terms)]
    if len(task.text.split()) <= 2:
        return repeated(translation) and not any(map(repeated, given))
    echoes = {match[1].lower() for match in _ECHO.finditer(translation)}
    return bool(echoes - task.target.function_words) and not any(map(_ECHO.search, given))


def copied_share(task: Task, translation: str) -> float:
    """How much of the source stands in the translation as it was, acronyms aside."""
    words = {word.casefold() for word in _ordinary_words(task.text)}
    return len(words & set(re.findall(r"\w+", translation.casefold()))) / (len(words) or 1)


def copied_function_words(task: Task, translation: str) -> int:
    """An "of" shows that a part was not translated, where a noun might be a loan word."""
    foreign = task.source.function_words - task.target.function_words - task.target.articles
    return len(foreign.intersection(task.text.split(), translation.split()))


def _ordinary_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\b[^\W\d_]{3,}\b", text) if word[1:].islower()]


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
