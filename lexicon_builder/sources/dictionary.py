"""Take from dictionaries what the labels need, and let the ontology choose among the senses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lexicon_builder.errors import LexiconError
from lexicon_builder.mining.entries import Entry
from lexicon_builder.mining.settings import Settings
from lexicon_builder.mining.wording import Wording
from lexicon_builder.progress import Announce, Progress
from lexicon_builder.sources import Findings
from lexicon_builder.sources.usage import Headword, Usage, is_part

_WORD = re.compile(r"\w+")
_QUALIFIED = re.compile(r"(.+?) \(([^()]*)\)")
# These two bound the memory, whatever the dictionary's size.
_MOST_SENSES_READ = 100
_MOST_RELATED = 200_000
_MOST_SENSES_KEPT = 3
# What speaks for a sense counts double if it stands in a label with the term.
_NEAR, _FAR, _AGREEMENT = 2, 1, 2
_AGREED = "another source"
# Terms of up to so many words show how one of them is used.
_LONGEST_EXAMPLE = 3
# Such a term counts this much if the labels lack another of its words, if they have them all, and
# if they have the term.
_FOREIGN, _RELATED, _OWN = 1, 3, 6
# From so many longer terms on, they decide about a word. Its sense needs this share of them.
_FEWEST_TO_DECIDE, _LEAST_SHARE = 4, 0.4
_CUES_SHOWN = 4
# A dictionary knows no domain, so its scores stay below most that Wikipedia's categories give.
_LOWEST_SCORE, _SCORE_RANGE = 0.2, 0.4

_Key = tuple[str, ...]  # a term's words, in lower case


@dataclass(frozen=True, slots=True)
class Sense:
    source: str
    target: str
    description: str = ""  # in either language


class Vocabulary:
    """The labels' words. A reader asks it about each term, and skips what it does not have."""

    def __init__(self, labels: Iterable[str], wording: Wording) -> None:
        self._words = _words_of(labels, wording)
        self._content = frozenset(filter(wording.is_content, self._words))

    def has(self, term: str) -> bool:
        """Whether the term, without its qualifier, consists of them."""
        text = term.casefold()
        first = text.partition(" ")[0]
        if first not in self._words and first.isalnum():  # the quick way out for most terms
            return False
        own = _WORD.findall(text.partition(" (")[0])
        return bool(own) and self._words.issuperset(own)

    def has_use_for(self, term: str) -> bool:
        """Also for a short term that starts or ends with one, and so shows how that is used."""
        own = term.casefold().partition(" (")[0].replace("-", " ").split()
        is_short = 0 < len(own) <= _LONGEST_EXAMPLE
        return (is_short and not self._content.isdisjoint((own[0], own[-1]))) or self.has(term)


@dataclass(frozen=True)
class Dictionary:
    name: str
    read: Callable[[Vocabulary], Iterable[Sense]]


@dataclass
class _Translation:
    """One target of one term, with all that the dictionaries say about the pair."""

    sense: Sense
    descriptions: list[str] = field(default_factory=list)
    dictionaries: list[str] = field(default_factory=list)
    needs_cue: bool = True  # it stands only under a qualifier, as "Toy (film)" does
    is_described: bool = False  # by more than a qualifier


@dataclass(frozen=True)
class Dictionaries:
    """They are one source, since they vote together."""

    dictionaries: Sequence[Dictionary]
    # Whether a term is better left to what the translator knows already.
    is_settled: Callable[[str], bool] = lambda term: False
    # Without it, a word gets no target that the dictionaries have only inside longer ones.
    headword: Headword = lambda word: None

    def added_to(
        self, found: Findings, labels: Sequence[str], progress: Progress, announce: Announce
    ) -> Findings:
        ontology = _Ontology(labels, found.settings)
        vocabulary = Vocabulary(labels, found.settings.wording)
        terms: dict[_Key, dict[str, _Translation]] = defaultdict(dict)
        for dictionary in self.dictionaries:
            announce(f"Reading {dictionary.name}")
            for sense in dictionary.read(vocabulary):
                _note(sense, dictionary.name, terms, ontology)
        judge = _Judge(ontology, terms, found.entries, self.headword)
        known = [key for key in sorted(ontology.labels_with) if judge.knows(key)]
        needed = [key for key in known if not self.is_settled(" ".join(key))]
        entries = [entry for key in needed for entry in judge.chosen(key)]
        if settled := len(known) - len(needed):
            if not entries and not found.entries:
                raise LexiconError(
                    "these labels need no dictionary: the built-in terms have all that it knows "
                    "of their words; translate without a lexicon"
                )
            notice = f"{settled} terms are left out, since the built-in ones have their words"
            found = replace(found, notices=(*found.notices, notice))
        return found.with_entries(", ".join(its.name for its in self.dictionaries), entries)


class _Ontology:
    def __init__(self, labels: Sequence[str], settings: Settings) -> None:
        self.wording, self._keeps_names = settings.wording, settings.keep_names
        self.labels_with: dict[_Key, set[str]] = defaultdict(set)
        for label in labels:
            for ngram in self.wording.term_ngrams(" ".join(label.replace("-", " ").split())):
                *start, last = _key(ngram)
                for form in (last, *self.wording.base_forms(last)):
                    self.labels_with[(*start, form)].add(label)
        self._words = _words_of(labels, self.wording)
        self.stems_of = {label: self.wording.stems(label) for label in labels}
        self.stems = frozenset[str]().union(*self.stems_of.values())

    def has_words(self, key: _Key) -> bool:
        return self._words.issuperset(key)

    def is_other_name(self, term: str) -> bool:
        """Whether it has capitals that no label has: the film "Full Screen", or "CAT"."""
        if self._keeps_names or term[1:] == term[1:].lower():
            return False
        return not any(term[1:] in label for label in self.labels_with.get(_key(term), ()))


def _note(
    sense: Sense, name: str, terms: dict[_Key, dict[str, _Translation]], ontology: _Ontology
) -> None:
    qualified = _QUALIFIED.fullmatch(sense.source)
    source, description = qualified.groups() if qualified else (sense.source, sense.description)
    target = its[1] if (its := _QUALIFIED.fullmatch(sense.target)) else sense.target
    key = _key(source)
    has_room = key in terms or key in ontology.labels_with or len(terms) < _MOST_RELATED
    # An article's title may end in a sign that no term has: "Help!"
    if not has_room or ontology.is_other_name(source) or not re.fullmatch(r"\w(.*\w)?", source):
        return
    known = terms[key]
    if target.casefold() in known or len(known) < _MOST_SENSES_READ:
        translation = known.setdefault(target.casefold(), _Translation(Sense(source, target)))
        translation.needs_cue &= qualified is not None
        translation.is_described |= bool(sense.description)
        for text, texts in (
            (description, translation.descriptions),
            (name, translation.dictionaries),
        ):
            if text and text not in texts and len(texts) < _MOST_SENSES_READ:
                texts.append(text)


class _Judge:
    """Weighs a term's senses by the other labels, and by the longer terms made of their words."""

    def __init__(
        self,
        ontology: _Ontology,
        terms: dict[_Key, dict[str, _Translation]],
        earlier: Iterable[Entry],
        headword: Headword,
    ) -> None:
        self._ontology, self._terms, self._headword = ontology, terms, headword
        self._earlier = {(_key(entry.source), entry.target.casefold()) for entry in earlier}
        self._longer: dict[str, list[_Key]] = defaultdict(list)
        for key in terms:
            for word in sorted(set(key)) if len(key) > 1 else ():
                self._longer[word].append(key)
        # A dictionary of the target language describes its senses in that language.
        sure = (its for key, its in terms.items() if key in ontology.labels_with and len(its) == 1)
        self._target_words = {word for its in sure for target in its for word in _key(target)}

    def knows(self, key: _Key) -> bool:
        return key in self._terms or (len(key) == 1 and key[0] in self._longer)

    def chosen(self, key: _Key) -> Iterator[Entry]:
        """The best sense and those that come near it. Without cues, the dictionary's order."""
        senses = self._terms.get(key, {}).values()
        weighed = [(its, self._cues(key, its)) for its in senses]
        weighed = [(its, cues) for its, cues in weighed if cues or not its.needs_cue]
        if len(key) == 1 and not any(its.is_described for its in senses):
            if self._is_plural(key[0]):
                return
            if len((usage := self._usage(key[0])).terms) >= _FEWEST_TO_DECIDE:
                yield from self._by_usage(key[0], usage)
                return
            if self._is_guesswork(key, weighed):
                return
        weighed.sort(key=lambda pair: -sum(pair[1].values()))
        weights = [1 + sum(cues.values()) for _, cues in weighed]
        for (translation, cues), weight in zip(weighed[:_MOST_SENSES_KEPT], weights, strict=False):
            if 2 * weight > weights[0]:
                score = round(_LOWEST_SCORE + _SCORE_RANGE * weight / sum(weights), 3)
                sense, evidence = translation.sense, _evidence(translation, cues, len(weighed))
                yield Entry(sense.source, sense.target, score, "", (), "dictionary", evidence)

    def _usage(self, word: str, places: Sequence[int] = (0, -1)) -> Usage:
        def weight(key: _Key) -> int:
            if key in self._ontology.labels_with:
                return _OWN
            return _RELATED if self._ontology.has_words(key) else _FOREIGN

        longer = (key for key in self._longer[word] if any(key[n] == word for n in places))
        longer = (key for key in longer if self._ontology.wording.is_content(key[0]))
        return Usage(
            [([t.sense.target for t in self._terms[k].values()], weight(k)) for k in longer]
        )

    def _by_usage(self, word: str, usage: Usage) -> Iterator[Entry]:
        """The target that enough of its longer terms share. A word with none has many senses."""
        own = {its.sense.target: its for its in self._terms.get((word,), {}).values()}
        # Only a term's last word is surely a noun.
        new = self._usage(word, places=[-1]).commonest_ending(self._headword)
        if not (best := usage.best(own, new)) or (share := usage.share(best)) < _LEAST_SHARE:
            return
        backing = [target for target, _ in usage.having(best)]
        examples = ", ".join(backing[:_CUES_SHOWN])
        evidence = [", ".join(own[best].dictionaries)] if best in own else []
        evidence.append(f"in {len(backing)} of {len(usage.terms)} longer terms: {examples}")
        score = round(_LOWEST_SCORE + _SCORE_RANGE * share, 3)
        yield Entry(word, best, score, "", (), "dictionary", "; ".join(evidence))

    def _is_plural(self, word: str) -> bool:
        """An entry of its own has another sense than its singular: "Transformers"."""
        bases = self._ontology.wording.base_forms(word)
        return any((base,) in self._terms or self._longer.get(base) for base in bases)

    def _is_guesswork(self, key: _Key, weighed: list[tuple[_Translation, dict[str, int]]]) -> bool:
        """For a single word, whose wrong sense does more harm than no entry."""
        if any(cues.keys() - {_AGREED} for _, cues in weighed):
            return False
        # Its longer terms all have another word for it.
        if any(longer in self._ontology.labels_with for longer in self._longer[key[0]]):
            return True
        return len(weighed) > 1 and not any(cues for _, cues in weighed)

    def _cues(self, key: _Key, translation: _Translation) -> dict[str, int]:
        ontology, target = self._ontology, translation.sense.target.casefold()
        near = {stem for label in ontology.labels_with[key] for stem in ontology.stems_of[label]}
        own = ontology.wording.stems(" ".join([*key, target]))
        described = ontology.wording.stems(" ".join(translation.descriptions)) - own
        cues = {
            stem: _NEAR if stem in near else _FAR
            for stem in sorted(described)
            if stem in ontology.stems or stem in self._target_words
        }
        for longer in self._longer[key[-1]]:
            if len(longer) > len(key) and set(key) <= set(longer) and ontology.has_words(longer):
                other = next((t for t in self._terms[longer] if is_part(target, t)), None)
                if other:
                    weight = _NEAR if longer in ontology.labels_with else _FAR
                    cues[self._terms[longer][other].sense.target] = weight
        if len(translation.dictionaries) > 1 or (key, target) in self._earlier:
            cues[_AGREED] = _AGREEMENT
        return cues


def _evidence(translation: _Translation, cues: dict[str, int], senses: int) -> str:
    parts = [", ".join(translation.dictionaries), *translation.descriptions[:1]]
    if senses > 1:
        shown = sorted(cues, key=lambda cue: -cues[cue])[:_CUES_SHOWN]
        reason = f"backed by {', '.join(shown)}" if cues else "and nothing tells them apart"
        parts.append(f"one of {senses} senses, {reason}")
    return "; ".join(parts)


def _words_of(labels: Iterable[str], wording: Wording) -> frozenset[str]:
    own = {word for label in labels for word in _key(label)}
    return frozenset(own | {base for word in own for base in wording.base_forms(word)})


def _key(text: str) -> _Key:
    return tuple(_WORD.findall(text.casefold()))
