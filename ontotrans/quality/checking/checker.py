"""Run the chosen checks over an ontology. Those of approval are in `project/checking.py`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial

from ontotrans.languages import language_for
from ontotrans.ontology.document import Ontology
from ontotrans.ontology.slots import find_slots
from ontotrans.pack import pack_for
from ontotrans.quality.checking.consistency import equal_siblings, several_translations
from ontotrans.quality.checking.findings import USUAL_CHECKS, Finding
from ontotrans.quality.checking.pairs import compare, find_pairs
from ontotrans.quality.checking.structure import (
    missing_labels,
    overlapping_labels,
    surplus_preferred_labels,
)
from ontotrans.quality.checking.untranslated import (
    Usage,
    built_in_usage,
    untranslated_text,
    usage_in,
)
from ontotrans.terms.built_in import built_in_pairs
from ontotrans.terms.matching import TermIndex
from ontotrans.translation import rules
from ontotrans.translation.doubts import WordFindings, flags, invented_words
from ontotrans.translation.knowledge.vocabulary import Vocabulary
from ontotrans.translation.types import Flag
from ontotrans.translation.words import words_of


@dataclass(frozen=True)
class Report:
    compared: int  # translations that were compared with their sources
    findings: tuple[Finding, ...]  # by concept, in the file's order


@dataclass(frozen=True)
class Checker:
    source_language: str
    target_language: str
    glossary: TermIndex
    checks: Collection[str] = USUAL_CHECKS
    include_deprecated: bool = False

    def check(self, ontology: Ontology) -> Report:
        left_out = frozenset() if self.include_deprecated else ontology.deprecated
        labels = [label for label in ontology.labels if label.subject not in left_out]
        slots = find_slots(labels, self.source_language, self.target_language)
        pairs = find_pairs(slots)
        source, target = language_for(self.source_language), language_for(self.target_language)
        numbers = partial(rules.changed_numbers, source_language=source, language=target)
        offences = partial(rules.offensive_words, source_language=source, language=target)

        def terms(label: str, translation: str) -> list[Flag]:
            return rules.glossary_faults(self.glossary, label, target, translation)

        runs: dict[str, Callable[[], Iterable[Finding]]] = {
            "missing": lambda: missing_labels(slots, self.target_language),
            "untranslated": lambda: untranslated_text(pairs, self._known_usage(), source, target),
            "glossary": lambda: compare("glossary", pairs, terms),
            "numbers": lambda: compare("numbers", pairs, numbers),
            "placeholders": lambda: compare("placeholders", pairs, rules.changed_placeholders),
            "inconsistent": lambda: several_translations(pairs, target),
            "siblings": lambda: equal_siblings(pairs, ontology.parents),
            "skos-s13": lambda: overlapping_labels(labels),
            "skos-s14": lambda: surplus_preferred_labels(labels),
            "invented": lambda: compare("invented", pairs, self._invented_words()),
            "offensive": lambda: compare("offensive", pairs, offences),
        }
        found = dict.fromkeys(f for name in runs if name in self.checks for f in runs[name]())
        order = {name: i for i, name in enumerate(dict.fromkeys(x.subject for x in labels))}
        return Report(len(pairs), tuple(sorted(found, key=lambda f: order[f.concept])))

    def _invented_words(self) -> Callable[[str, str], Iterable[Flag]]:
        source, target = language_for(self.source_language), language_for(self.target_language)
        pairs = built_in_pairs(pack_for(self.source_language, self.target_language))
        known = Vocabulary(pairs, self.glossary.pairs(), source).target_words

        def faults(label: str, translation: str) -> Iterable[Flag]:
            words = invented_words(translation, target, known, words_of(label))
            return flags(WordFindings(invented=words))

        return faults

    def _known_usage(self) -> Usage:
        built_in = built_in_usage(self.source_language, self.target_language)
        return built_in + usage_in(self.glossary.pairs())
