"""Read an ARPA file, and say where it is damaged."""

import itertools
import re
from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ontotrans.engines.language_models.model import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD
from ontotrans.engines.language_models.ngrams import Level, Ngrams
from ontotrans.errors import InputError

# What KenLM gives to unknown words when the file has no <unk>.
_UNKNOWN_WORD_SCORE = -100.0
_UNKNOWN_SPELLINGS = (b"<unk>", b"<UNK>")
_BYTES_SHOWN = 60
_COUNT = re.compile(rb"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")


def read_arpa(lines: Iterable[bytes], name: str) -> Ngrams:
    return _Reader(lines, name).read()


def read_arpa_words(lines: Iterable[bytes], name: str) -> list[str]:
    """The vocabulary, for which only the start of the file is read."""
    return _Reader(lines, name).read(longest=1).vocabulary


class _Reader:
    def __init__(self, lines: Iterable[bytes], name: str) -> None:
        self._lines = iter(lines)
        self._name = name
        self._line = 0
        # Words stay bytes, as in KenLM, to which a file's encoding does not matter.
        self._numbers: dict[bytes, int] = {}
        self._levels: list[Level] = []

    def read(self, longest: int | None = None) -> Ngrams:
        self._find_data()
        sizes: list[int] = []
        while count := _COUNT.fullmatch(line := self._next_filled("in its header")):
            if int(count[1]) != len(sizes) + 1:
                raise self._error(f"expected the number of {len(sizes) + 1}-grams")
            sizes.append(int(count[2]))
        if not sizes:
            self._expect(line, "ngram 1=COUNT")
        for length, size in enumerate(sizes[:longest], 1):
            self._expect(line, f"\\{length}-grams:")
            self._levels.append(self._read_level(length, size))
            line = self._next_filled(f"after the {length}-grams")
        if longest is None:
            self._expect(line, "\\end\\")
        vocabulary = [word.decode(errors="surrogateescape") for word in self._numbers]
        if UNKNOWN_WORD.encode() not in self._numbers:
            vocabulary[self._numbers[b"<UNK>"]] = UNKNOWN_WORD
        return Ngrams(vocabulary, self._levels)

    def _find_data(self) -> None:
        """Reads on to the header, above which some toolkits write a note."""
        for line in self._lines:
            self._line += 1
            if line.removeprefix(b"\xef\xbb\xbf").strip() == b"\\data\\":
                return
        cause = 'this is no ARPA or KenLM model: it has no line "\\data\\"'
        raise InputError(self._name, cause if self._line else "the file is empty")

    def _next_filled(self, place: str) -> bytes:
        for line in self._lines:
            self._line += 1
            if line.strip():
                return line.strip()
        raise self._error(f"the ARPA file is cut off {place}")

    def _expect(self, line: bytes, wanted: str) -> None:
        if line == wanted.encode():
            return
        if next(self._lines, None) is None:
            raise self._error(f'the ARPA file is cut off where "{wanted}" should be')
        more = f"; are there more {len(self._levels)}-grams than the header says?"
        raise self._error(f'expected "{wanted}"{more if self._levels else ""}')

    def _read_level(self, length: int, size: int) -> Level:
        words, probabilities, backoffs = array("i"), array("f"), array("f")
        line_numbers = array("q")
        number_of = self._numbers.__getitem__ if length > 1 else self._new_word
        numbered = zip(itertools.count(self._line + 1), self._lines)
        while len(probabilities) < size:
            self._line, line = next(numbered, (self._line, b""))
            # Only the last line of a file lacks its end, and that one must be "\end\".
            if not line.endswith(b"\n") and not line.startswith(b"\\end\\"):
                done = f"{len(probabilities):,} of its {size:,} {length}-grams"
                raise self._error(f"the ARPA file is cut off after {done}")
            if not (fields := line.split()):
                continue
            try:
                if not length < len(fields) <= length + 2:
                    raise ValueError
                words.extend(map(number_of, fields[1 : length + 1]))
                backoffs.append(float(fields[-1]) if len(fields) > length + 1 else 0)
                probabilities.append(float(fields[0]))
            except KeyError as error:
                word = error.args[0][:_BYTES_SHOWN].decode(errors="replace")
                raise self._error(f'"{word}" is not among the 1-grams') from error
            except ValueError as error:
                cause = f"expected a log probability, a {length}-gram and perhaps a back-off"
                if line.startswith(b"\\"):
                    cause = (
                        f"the header says {size:,} {length}-grams, and there are {len(backoffs):,}"
                    )
                raise self._error(cause) from error
            line_numbers.append(self._line)
        if length == 1 and self._lacks_unknown_word():
            words.append(self._new_word(UNKNOWN_WORD.encode()))
            probabilities.append(_UNKNOWN_WORD_SCORE)
            backoffs.append(0)
        grams = np.array(words, np.int32).reshape(-1, length)
        scores = np.array(probabilities, np.float32), np.array(backoffs, np.float32)
        return self._sorted_level(grams, *scores, np.array(line_numbers))

    def _new_word(self, word: bytes) -> int:
        if word in self._numbers:
            raise self._error("this 1-gram is there twice")
        return self._numbers.setdefault(word, len(self._numbers))

    def _lacks_unknown_word(self) -> bool:
        for symbol in (SENTENCE_START, SENTENCE_END):
            if symbol.encode() not in self._numbers:
                raise self._error(f"the 1-grams lack {symbol}")
        return not any(spelling in self._numbers for spelling in _UNKNOWN_SPELLINGS)

    def _sorted_level(
        self,
        grams: NDArray[np.int32],  # n-grams × words
        probabilities: NDArray[np.float32],
        backoffs: NDArray[np.float32],
        line_numbers: NDArray[np.int64],
    ) -> Level:
        def check(is_sound: NDArray[np.bool_], cause: str) -> None:
            if not is_sound.all():
                raise InputError(self._name, cause, int(line_numbers[np.argmin(is_sound)]))

        check(probabilities <= 0, "a log probability must be a number of at most 0")
        check(np.isfinite(backoffs), "a back-off must be a finite number")
        size = len(self._numbers)
        contexts = np.zeros(len(grams), np.int64)
        for level, column in zip(self._levels, grams.T, strict=False):
            keys = np.append(level.contexts.astype(np.int64) * size + level.words, 2**63 - 1)
            wanted = contexts * size + column
            contexts = np.searchsorted(keys, wanted)
            check(keys[contexts] == wanted, "this n-gram without its last word is not in the file")
        order = np.argsort(contexts * size + grams[:, -1], kind="stable")
        return Level(
            contexts[order].astype(np.int32),
            grams[order, -1],
            probabilities[order],
            backoffs[order],
        )

    def _error(self, cause: str) -> InputError:
        return InputError(self._name, cause, self._line)
