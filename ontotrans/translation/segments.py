"""Cut a label into what is translated and what is copied."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from ontotrans.languages.language import Language
from ontotrans.translation.casing import Spelling, is_sentence_case
from ontotrans.translation.protection import VERBATIM

# In order of preference, where a sentence is cut that is too long.
CLAUSE_BREAKS = (re.compile(r"[;:]\s+"), re.compile(r",\s+"), re.compile(r"\s+"))

_STOP = re.compile(r"[.!?][\"'”)]?(\s+)(?=[\"'“(]?([^\W\d_]+))")
_LIST_ITEM = r"[-–•*]\s|\(?\w{1,3}[.)]\s"
_WRAP = re.compile(rf"(?<=[^\s.!?:;])[ \t]*\r?\n[ \t]*(?=\S)(?!{_LIST_ITEM})")
_LINE_BREAK = re.compile(r"(\s*[\r\n\t\u2028\u2029]\s*)")
# Before a lower-case word, a full stop after fewer words ends an abbreviation: "Accum. losses".
_SHORTEST_SENTENCE = 3


def lines_and_breaks(text: str) -> list[str]:
    """Lines at the even places. A break inside a sentence is only a space."""
    return _LINE_BREAK.split(_WRAP.sub(" ", text))


def sentence_gaps(line: str, language: Language) -> Iterator[tuple[int, int]]:
    """The spans of the spaces between sentences."""
    start = 0
    for stop in _STOP.finditer(line):
        if _ends_sentence(re.split(r"[\s(]+", line[start : stop.start()]), stop[2], language):
            yield stop.span(1)
            start = stop.end()


def _ends_sentence(words: list[str], next_word: str, language: Language) -> bool:
    last_word = words[-1].replace(".", "").lower()
    is_abbreviation = len(last_word) < 2 or "." in words[-1] or last_word in language.abbreviations
    opens_sentence = next_word.lower() in language.sentence_openers
    if next_word[0].isupper():
        # "Acme Ltd. The shares" has two sentences, "e.g. The Hague" one.
        return opens_sentence and "." not in words[-1] if is_abbreviation else True
    return opens_sentence and not is_abbreviation and len(words) >= _SHORTEST_SENTENCE


_LEADING_CODE = re.compile(
    r"""(?:
        \(?(?:[a-z]{1,2}|[ivx]+|[A-Z]|[IVX]+|\d+[a-z]?)\)\s+        # a)  (iv)
        |(?:[A-Z]|[IVX]+)\.\s+                                      # A.  IV.
        |\[\d[\w.]*\]\s*                                            # [210000]
        |(?:[A-Z]{1,3}|[A-Z]\.[A-Z.]+)(?:\s+[-–]\s+|\s{2,})         # J - Labour
        |(?P<numbered>(?:[A-Z]{1,4}[.-]?)?\d[\dA-Z]*[a-z]?(?:[.\-/_](?:[\dA-Z]{1,4}[a-z]?|[a-z]))*)
            (?P<mark>\.?\s+[-–]\s+|[.:]\s+|\s+)                     # 3.1.2  H76 -  7b.
        |[-–•*]+\s+
    )(?=\S)""",
    re.VERBOSE,
)
_BRACKETED_END = re.compile(r"(?<![\s])(\s*)(\[([^\[\]]+)\])$")
_WRAPPED = re.compile(
    r"(?P<start><(?P<tag>\w+)(?: [^<>]*)?> ?)(?P<text>\S.*?)(?P<end> ?</(?P=tag)>)"
)
# The title of an XBRL role has several dashes, or a number in square brackets.
_DASH = re.compile(" [-–] ")
_ROLE_NUMBER = re.compile(r"\[\d[\w.]*\]")
# A dash that is no range, or the space before a last bracket with one capitalised word.
_TITLE_GAP = re.compile(r"(?<!\d) [-–] | [-–] (?!\d)| (?=\([A-Z][a-z]+\)$)")
_ITEM_GAP = re.compile(r"(?<=[\w)])(?P<mark>[,;]| ?:) (?=(?P<word>[^\W\d_]+))")
# The gases and dusts of sustainability reports, which look like codes.
_FORMULA = re.compile(r"CO2e?|CH4|N2O|NF3|SF6|[NS]O2|NH3|PM10|PM2\.5")
_LONGEST_LIST = 350
_IDENTIFIER_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[A-Z]|\d+")


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    # A marker, such as "[abstract]", is copied unless the memory or the glossary has it.
    kind: Literal["words", "copy", "marker"]


def split_label(text: str, language: Language) -> list[Segment]:
    """Joined again, the segments give the label, except that an identifier becomes words."""
    body = text.strip()
    ending: list[Segment] = []
    while (match := _BRACKETED_END.search(body)) and match.start() > 0:
        words = re.split(r"[\s]+", match[3].strip().lower())
        if len(words) == 1 or words[-1] in language.marker_words:
            suffix = [Segment(match[2], "marker")]
        else:
            suffix = [Segment("[", "copy"), Segment(match[3], "words"), Segment("]", "copy")]
        ending[:0] = [Segment(match[1], "copy"), *suffix]
        body = body[: match.start()]
    segments: list[Segment] = []
    for index, line in enumerate(lines_and_breaks(body)):
        segments += [Segment(line, "copy")] if index % 2 else _split_line(line, language)
    return [segment for segment in segments + ending if segment.text]


def wording(label: str, language: Language) -> str:
    """The label without its leading code and its markers."""
    return " ".join(part.text for part in split_label(label, language) if part.kind == "words")


def without_shared_code(source: str, target: str, language: Language) -> tuple[str, str]:
    """A pair of labels without the leading codes that both have."""
    while (code := _LEADING_CODE.match(source)) and _is_code(code, source[code.end() :], language):
        if not target.startswith(code[0]) or not target[code.end() :].strip():
            break
        source, target = source[code.end() :], target[code.end() :].lstrip()
    return source, target


def list_items(text: str, language: Language, spelling: Spelling) -> list[Segment]:
    """Cuts "Banks; households", "Net cash: total" and "Capital account, Other sectors"."""
    gaps = [] if text.endswith(".") or len(text) > _LONGEST_LIST else _ITEM_GAP.finditer(text)
    segments, start = [], 0
    for gap in gaps:
        before, word = text[: gap.start()], gap["word"]
        is_outside = before.count("(") == before.count(")") and not before.count('"') % 2
        is_outside = is_outside and not re.search(r"&#?\w+$", before)  # an entity's semicolon
        if gap["mark"] == ",":
            is_plain = word.istitle() and spelling(word) == word.lower()
            starts_item = is_plain and is_sentence_case(text, language)
        else:
            starts_item = gap["mark"] == ";" or _is_heading(before[start:], word, language)
        if is_outside and starts_item:
            segments += [Segment(before[start:], "words"), Segment(gap[0], "copy")]
            start = gap.end()
    return [*segments, Segment(text[start:], "words")]


def _is_heading(before_colon: str, next_word: str, language: Language) -> bool:
    """Not "Less:" or "of which:", and not where the words after the colon lean on these."""
    words = before_colon.lower().split()
    ends = {words[-1], next_word.lower()}
    return len(words) > 1 and not ends & language.function_words


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[Segment]:
    """Halve a sentence at its best break until the parts fit."""
    if fits(text):
        return [Segment(text, "words")]
    for pattern in CLAUSE_BREAKS:
        breaks = [m for m in pattern.finditer(text) if m.start() > 0 and m.end() < len(text)]
        if breaks:
            cut = min(breaks, key=lambda match: abs(match.start() - len(text) // 2))
            first, second = text[: cut.start()], text[cut.end() :]
            return [
                *split_to_fit(first, fits),
                Segment(cut[0], "copy"),
                *split_to_fit(second, fits),
            ]
    return [Segment(text, "copy")]


def _split_line(line: str, language: Language) -> Iterator[Segment]:
    closing: list[Segment] = []
    while (tags := _WRAPPED.fullmatch(line)) and tags["end"].strip() not in tags["text"]:
        yield Segment(tags["start"], "copy")
        line, closing = tags["text"], [Segment(tags["end"], "copy"), *closing]
    is_title = len(_DASH.findall(line)) > 1 or bool(_ROLE_NUMBER.match(line))
    while (code := _LEADING_CODE.match(line)) and _is_code(code, line[code.end() :], language):
        yield Segment(code[0], "copy")
        line = line[code.end() :]
    yield from (
        _title_parts(line) if is_title and _is_title(line, language) else _sentences(line, language)
    )
    yield from closing


def _is_title(line: str, language: Language) -> bool:
    """Not a sentence with an aside between dashes, or a sum."""
    is_prose = line.endswith(".") or any(sentence_gaps(line, language))
    return not is_prose and "=" not in line


def _title_parts(title: str) -> Iterator[Segment]:
    """ "Disclosure - Leases (Tables)" has three, and models run them together."""
    start = 0
    for gap in _TITLE_GAP.finditer(title):
        if title.count("(", 0, gap.start()) == title.count(")", 0, gap.start()):
            yield Segment(title[start : gap.start()], "words")
            yield Segment(gap[0], "copy")
            start = gap.end()
    yield Segment(title[start:], "words")


def _sentences(line: str, language: Language) -> Iterator[Segment]:
    start = 0
    for gap_start, gap_end in sentence_gaps(line, language):
        yield Segment(line[start:gap_start], "words")
        yield Segment(line[gap_start:gap_end], "copy")
        start = gap_end
    yield Segment(identifier_words(line[start:], language), "words")


def _is_code(match: re.Match[str], rest: str, language: Language) -> bool:
    """Tell "1200 Bank" from "10 year bonds", "2 or more" and "5 - 10 years"."""
    if not match["numbered"]:
        return True
    next_word = re.split(r"[\s-]", rest)[0].lower()
    if next_word[:1].isdigit() and not match["mark"].startswith("."):
        return False
    if match["mark"].strip() or len(match["mark"]) > 1:
        return True
    if _FORMULA.fullmatch(match["numbered"]):
        return False
    is_ordinal = match["numbered"].lstrip("0123456789") in language.number_endings
    is_count = re.fullmatch(r"[1-9]\d{0,2}", match["numbered"]) and rest[0].islower()
    is_quantity = is_count or next_word in language.measures | language.function_words
    return next_word[:1].isalpha() and not is_ordinal and not is_quantity


def identifier_words(text: str, language: Language) -> str:
    """`hasFixedAssets` and `Gross_Profit` as words. `GmbH`, `iPhone` and `de_DE` stay whole."""
    if not re.fullmatch(r"[\w.-]+", text) or VERBATIM.fullmatch(text):
        return text
    if "_" not in text and not re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{3}", text):
        return text
    parts = _IDENTIFIER_PART.findall(text)
    words = [
        p for p in parts if p.isalpha() and (len(p) > 2 or p.lower() in language.function_words)
    ]
    if len(words) < 2 and not (words and words[0].lower() in language.function_words):
        return text
    return " ".join(p if p.isupper() and len(p) > 1 else p.lower() for p in parts)
