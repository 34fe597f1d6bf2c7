"""Run the chosen checks over an ontology."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial

from ontotrans.languages import language_for
from ontotrans.ontology.document import Ontology
from ontotrans.ontology.slots import find_slots
from ontotrans.quality.checking.consistency import equal_siblings, several_translations
from ontotrans.quality.checking.findings import CHECKS, Finding
from ontotrans.quality.checking.glossary import unused_terms
from ontotrans.quality.checking.missing import missing_labels
from ontotrans.quality.checking.numbers import changed_numbers
from ontotrans.quality.checking.pairs import compare, find_pairs
from ontotrans.quality.checking.placeholders import changed_placeholders
from ontotrans.quality.checking.skos import overlapping_labels, surplus_preferred_labels
from ontotrans.quality.checking.untranslated import untranslated_text
from ontotrans.quality.checking.usage import Usage, built_in_usage, usage_in
from ontotrans.terms.matching import TermIndex


@dataclass(frozen=True)
class Report:
    compared: int  # translations that were compared with their sources
    findings: tuple[Finding, ...]  # by concept, in the file's order


@dataclass(frozen=True)
class Checker:
    source_language: str
    target_language: str
    glossary: TermIndex
    checks: Collection[str] = tuple(CHECKS)
    include_deprecated: bool = False

    def check(self, ontology: Ontology) -> Report:
        left_out = frozenset() if self.include_deprecated else ontology.deprecated
        labels = [label for label in ontology.labels if label.subject not in left_out]
        slots = find_slots(labels, self.source_language, self.target_language)
        pairs = find_pairs(slots)
        source, target = language_for(self.source_language), language_for(self.target_language)
        terms = partial(unused_terms, self.glossary, source, target)
        runs: dict[str, Callable[[], Iterable[Finding]]] = {
            "missing": lambda: missing_labels(slots, self.target_language),
            "untranslated": lambda: untranslated_text(pairs, self._known_usage(), source, target),
            "glossary": lambda: compare("glossary", pairs, terms),
            "numbers": lambda: compare("numbers", pairs, changed_numbers),
            "placeholders": lambda: compare("placeholders", pairs, changed_placeholders),
            "inconsistent": lambda: several_translations(pairs, target),
            "siblings": lambda: equal_siblings(pairs, ontology.parents),
            "skos-s13": lambda: overlapping_labels(labels),
            "skos-s14": lambda: surplus_preferred_labels(labels),
        }
        found = dict.fromkeys(f for name in CHECKS if name in self.checks for f in runs[name]())
        order = {name: i for i, name in enumerate(dict.fromkeys(x.subject for x in labels))}
        return Report(len(pairs), tuple(sorted(found, key=lambda f: order[f.concept])))

    def _known_usage(self) -> Usage:
        built_in = built_in_usage(self.source_language, self.target_language)
        return built_in + usage_in(self.glossary.pairs())
