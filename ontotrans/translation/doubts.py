"""The words of a translation, and of its source, at which a person should look."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.languages.language import Language
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.knowledge.vocabulary import Vocabulary
from ontotrans.translation.protection import VERBATIM
from ontotrans.translation.types import Flag, Task
from ontotrans.translation.words import content_of, runs, stems_of, words_of

# Not a part of a name such as "example.org".
_WORD = re.compile(r"(?<![\w'.])[^\W\d_]{2,}(?!\w|\.\w)")
# With the hyphen of a first part, whose linking letters are no ending: "Zahlungs-".
_WORD_OR_START = re.compile(r"(?<!\w)[^\W\d_]{4,}(?!\w|\.\S|\.\s+[a-z\d])-?")
# Phrases up to this length tell which target words a source word may give.
_LONGEST_PHRASE = 3
# Words that start with this many of the same letters are taken for cognates.
_COGNATE_LETTERS = 4
_SOUNDS = str.maketrans("czäöüy", "kkaoui")
_TASKS_CACHED = 1024


@dataclass(frozen=True, slots=True)
class WordFindings:
    uncovered: tuple[str, ...] = ()  # source words that nothing in our knowledge has
    invented: tuple[str, ...] = ()  # no words of the target language
    left_in_source: tuple[str, ...] = ()  # copied, and not known as loan words
    unaccounted: tuple[str, ...] = ()  # source words with none of their known translations
    split_compounds: tuple[str, ...] = ()


def word_findings(task: Task, text: str, knowledge: Knowledge) -> WordFindings:
    return _reader(task, knowledge.vocabulary, knowledge.consultant).findings(text)


def flags(findings: WordFindings) -> tuple[Flag, ...]:
    kinds = (
        ("uncovered", "no term or known label has", findings.uncovered),
        ("invented", "not in the dictionary:", findings.invented),
        ("copied word", "left in the source language:", findings.left_in_source),
        ("unaccounted", "found no translation of", findings.unaccounted),
        ("split compound", "should be one word:", findings.split_compounds),
    )
    return tuple(
        Flag(code, f'{message} "{", ".join(words)}"') for code, message, words in kinds if words
    )


def invented_words(
    text: str, language: Language, known: frozenset[str], given: Container[str]
) -> tuple[str, ...]:
    """The `known` words may be parts of a compound. The `given` ones pass only as they stand."""
    return _distinct(
        word.rstrip("-")
        for word in _WORD_OR_START.findall(VERBATIM.sub("…", text))
        if word[1:].islower()
        and word.lower().rstrip("-") not in given
        and language.is_word(word, known) is False
    )


class _Reader:
    """What is known of one task's words, to judge each of its candidates by."""

    def __init__(self, task: Task, vocabulary: Vocabulary, consultant: Consultant | None) -> None:
        self._task, self._vocabulary = task, vocabulary
        self._matches = (*task.terms, *task.hints, *task.offered, *task.learned, *task.senses)
        given = [target for match in self._matches for target in match.targets]
        given += [text for markup in task.markup for text in markup.translations]
        given += [match.target for match in task.near]
        self._given = "; ".join(given).lower()
        self._given_words = {*words_of(self._given), *words_of(task.text)}
        self._words = list(_ordinary_words(task))
        grammar = task.source.function_words | task.source.light_words
        grammar |= _left_to_the_rules(task)
        content = [word for word in self._words if len(word[0]) > 2]
        self._content = [word for word in content if word[0].lower() not in grammar]
        self._uncovered = _distinct(word[0] for word in self._content if not self._covered(word))
        self._renderings = self._known_renderings(consultant)

    def findings(self, text: str) -> WordFindings:
        text = VERBATIM.sub("…", text)
        return WordFindings(
            self._uncovered,
            invented_words(
                text, self._task.target, self._vocabulary.target_words, self._given_words
            ),
            _distinct(self._left_in_source(text)),
            _distinct(self._unaccounted(text)),
            _distinct(self._split_compounds(text)),
        )

    def _covered(self, word: re.Match[str]) -> bool:
        is_in_term = any(match.start <= word.start() < match.end for match in self._matches)
        return is_in_term or self._vocabulary.covers(word[0].lower())

    def _known_renderings(self, consultant: Consultant | None) -> list[tuple[str, set[str]]]:
        """Each content word that has any, with the target stems that would account for it."""
        task = self._task
        spans = [(m.start, m.end, m.targets) for m in (*self._matches, *task.nested)]
        for start, end, _ in runs(task.text, _LONGEST_PHRASE) if consultant else ():
            if consultant and content_of(phrase := task.text[start:end], task.source):
                targets = tuple(found[0] for found in consultant.translations(phrase))
                spans.append((start, end, targets))
        stems: dict[int, set[str]] = {word.start(): set() for word in self._content}
        for start, end, targets in spans:
            # A function word counts only where it is the whole translation: "ohne".
            found = {
                stem[: max(len(stem) - 1, _COGNATE_LETTERS)]  # "Risiko" is in "Risiken"
                for text in targets
                for stem in content_of(text, task.target) or stems_of(text, task.target)
                if len(stem) > 2
            }
            for place in stems.keys() & range(start, end):
                stems[place] |= found
        return [(word[0], stems[word.start()]) for word in self._content if stems[word.start()]]

    def _left_in_source(self, text: str) -> Iterator[str]:
        task, written = self._task, set(words_of(text))
        for match in self._words:
            word = match[0].lower()
            if word not in written or word in words_of(self._given):
                continue
            if word in task.target.function_words:
                continue
            is_borrowed = self._vocabulary.is_borrowed(word)
            if is_borrowed is False or (not is_borrowed and task.target.is_word(word) is False):
                yield match[0]

    def _split_compounds(self, text: str) -> Iterator[str]:
        """Not a name or a loan phrase, which stands so in the source or in a term."""
        for pair in self._task.target.split_compounds(text):
            if pair.lower() not in self._given and pair.lower() not in self._task.text.lower():
                yield pair

    def _unaccounted(self, text: str) -> Iterator[str]:
        folded = self._task.target.fold(text)
        sounds = _sounds(text)
        for word, stems in self._renderings:
            is_cognate = _sounds(word)[:_COGNATE_LETTERS] in sounds
            if not is_cognate and not any(stem in folded for stem in stems):
                yield word


_reader = lru_cache(_TASKS_CACHED)(_Reader)


def _ordinary_words(task: Task) -> Iterator[re.Match[str]]:
    """Without codes, acronyms, and names, which alone keep a capital inside a task."""
    taken = {place for span in task.protected for place in range(span.start, span.end)}
    for index, word in enumerate(_WORD.finditer(task.text)):
        if word.start() not in taken and word[0][0 if index else 1 :].islower():
            yield word


def _left_to_the_rules(task: Task) -> set[str]:
    """Numbers, and the words that turn a meaning round."""
    language, text = task.source, task.text
    found = [word[0] for its in language.turning_words.values() for word in its.finditer(text)]
    found += [words for words, _ in language.numerals.said(text)] if language.numerals else []
    return set(words_of(" ".join(found)))


def _sounds(text: str) -> str:
    return text.lower().replace("ph", "f").translate(_SOUNDS)


def _distinct(words: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))
