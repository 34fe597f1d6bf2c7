"""Move what German puts last to where English has it, after Collins, Koehn and Kučerová (2005).

Labels are too short for a parser, so the rules go by capitals, endings and small words.
"""

import re
from collections.abc import Sequence

from ontotrans.languages.german_words import adjective_ending, is_adjective_stem, lemma
from ontotrans.languages.language import word_set

_PREPOSITIONS = word_set(
    "ab als am an auf aufgrund aus außerhalb bei beim bis durch für gegen gegenüber gemäß im in "
    "innerhalb ins mit nach ohne seit über unter vom von vor während wegen zu zum zur zwischen"
)
_ARTICLES = word_set("das dem den der des die ein eine einem einen einer eines")
_RELATIVES = word_set("das dem den denen der deren dessen die welche welcher welches")
_CONJUNCTIONS = word_set("da dass falls ob sofern soweit weil wenn wobei")
_JOINTS = word_set("und oder sowie bzw /")
_OPENERS = word_set("darunter davon hiervon einschließlich abzüglich zuzüglich")
_AUXILIARIES = word_set(
    "darf dürfen haben hat ist kann können muss müssen sein sind soll sollen war waren werden "
    "wird worden wurde wurden"
)
_ADVERBS = word_set("anders bereits nicht noch")
_BREAKS = frozenset(",;:()[]–")
# The forms that can govern a phrase: participles, and adjectives such as "abziehbar" or "fällig".
_GOVERNS = re.compile(r"\w{3,}(?:t|nd|en|an|bar|fähig|pflichtig)|fällig|\w*(?:gehörig|findlich)")


def heads_first(words: Sequence[str]) -> list[int]:
    """The places of the words in their new order. Signs count as words."""
    order: list[int] = []
    start = 0
    for end in [*(n for n, word in enumerate(words) if word in _BREAKS), len(words)]:
        follows_comma = start > 0 and words[start - 1] == ","
        clause = _with_verbs_moved(words, list(range(start, end)), follows_comma)
        order += [*_with_attributes_moved(words, clause), end]
        start = end + 1
    return order[:-1]


def _with_verbs_moved(words: Sequence[str], places: list[int], follows_comma: bool) -> list[int]:
    """ "die im Inland gehalten werden" gives "die werden gehalten im Inland"."""
    own = [words[place] for place in places]
    cut = len(own)
    while cut and own[cut - 1] in _AUXILIARIES:
        cut -= 1
    if cut and _is_predicate(own[cut - 1]):
        cut -= 1 + (cut > 1 and own[cut - 2] == "zu")
        while cut > 1 and own[cut - 1] in _ADVERBS:
            cut -= 1
    lowered = [word.lower() for word in own[:cut]]
    first = int(lowered[:1] != [] and lowered[0] in _CONJUNCTIONS | _OPENERS)
    if follows_comma and not first:
        first = next((n + 1 for n, word in enumerate(lowered[:2]) if word in _RELATIVES), 0)
    goal = next((n for n in range(first, cut) if lowered[n] in _PREPOSITIONS), cut)
    if first == 1 and lowered[0] in _RELATIVES and words[places[0]] not in ("deren", "dessen"):
        goal = first  # the pronoun is the subject, and all else follows the verb
    finite = [place for place in places[cut:] if words[place] in _AUXILIARIES][::-1]
    main = [place for place in places[cut:] if place not in finite]
    return [*places[:goal], *finite, *main, *places[goal:cut]]


def _with_attributes_moved(words: Sequence[str], places: list[int]) -> list[int]:
    """ "an Kunden gewährte neue Kredite" gives "neue Kredite gewährte an Kunden"."""
    own = [words[place] for place in places]
    for start, word in enumerate(own):
        before = own[start - 1].lower() if start else ""
        # After a noun, a preposition belongs to that noun.
        is_free = not start or before in _ARTICLES | _PREPOSITIONS | _OPENERS | _JOINTS | _ADVERBS
        if word.lower() not in _PREPOSITIONS or not (is_free or _ending(before)):
            continue
        heads = (n for n in range(start + 1, len(own) - 1) if _closes_attribute(own, start, n))
        if (head := next(heads, None)) is None:
            continue
        noun = next((n for n in range(head + 1, len(own)) if not _ending(own[n])), head)
        if not own[noun][:1].isupper():
            continue
        end = noun + 1
        while end < len(own) and (own[end - 1].endswith("-") or own[end - 1] in _JOINTS):
            end += 1  # "Kredit- und Geldmarktgeschäfte"
        lead, verb = start, head
        while lead and own[lead - 1].lower() in _ADVERBS:
            lead -= 1
        while verb > start and own[verb - 1].lower() in _ADVERBS | {"zu"}:
            verb -= 1
        attribute = [*places[lead:start], *places[verb : head + 1], *places[start:verb]]
        after = _with_attributes_moved(words, places[end:])
        return [*places[:lead], *places[head + 1 : end], *attribute, *after]
    return places


def _closes_attribute(words: Sequence[str], start: int, place: int) -> bool:
    word, before = words[place], words[place - 1].lower()
    if not (ending := _ending(word)) or not _GOVERNS.fullmatch(word.removesuffix(ending)):
        return False
    if before == "zu":
        return word.removesuffix(ending).endswith("nd")
    is_inside = before in _ARTICLES | _PREPOSITIONS | _JOINTS or _ending(words[place - 1])
    return place > start + 1 and not is_inside


def _ending(word: str) -> str | None:
    return adjective_ending(word) if word.islower() and word not in _ARTICLES else None


def _is_predicate(word: str) -> bool:
    if not word.islower() or word in _PREPOSITIONS or _ending(word):
        return False
    is_verb = (lemma(word) or "").endswith(("en", "rn", "ln"))
    return bool(_GOVERNS.fullmatch(word)) and (is_verb or is_adjective_stem(word))
