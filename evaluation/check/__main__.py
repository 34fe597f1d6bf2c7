"""Count what `ontotrans check` finds in published German, and how many seeded faults it catches.

    python -m evaluation.check [--list] [NAME...]

The tables go to standard output. With --list, so does every finding in the published labels.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evaluation.sets import ONTOLOGIES, REPOSITORY
from ontotrans.languages import language_for
from ontotrans.ontology.document import Label, Ontology, Reading
from ontotrans.ontology.properties import SKOS
from ontotrans.ontology.slots import find_slots
from ontotrans.project.inputs import read_inputs
from ontotrans.quality.checking.checker import Checker
from ontotrans.quality.checking.findings import USUAL_CHECKS
from ontotrans.quality.checking.pairs import LabelPair, find_pairs
from ontotrans.terms.loading import load_terms
from ontotrans.terms.matching import TermIndex

FILES = {
    # The rules were chosen on these four.
    "STW": "stw.ttl.xz",
    "NACE": "monnet/nace.owl",
    "de-fi": "xbrl/de-fi-2012.tar.xz",
    "de-gcd": "xbrl/de-gcd-2022.tar.xz",
    # Held out.
    "JEL": "jel.rdf.xz",
    "ICB": "monnet/icb.owl",
    "DAX": "monnet/dax.owl",
}
SEEDED_FILES = ("STW", "NACE", "JEL")
GLOSSARY = REPOSITORY / "examples/glossary.tsv"
FAULTS_OF_A_KIND = 100
SEED = 1


@dataclass(frozen=True)
class Sample:
    """What a fault may borrow from the rest of the file."""

    random: random.Random
    pairs: Sequence[LabelPair]
    siblings: dict[str, list[LabelPair]]
    twins: dict[tuple[str, str], list[LabelPair]]  # by source text and property
    glossary: TermIndex


# The labels that take the place of a pair's source and target, or None if the fault does not apply.
Seeding = Callable[[Label, Label, Sample], list[Label] | None]


def remove(source: Label, target: Label, sample: Sample) -> list[Label]:
    return [source]


def copy_source(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    is_a_change = source.text.casefold() != target.text.casefold()
    return [source, replace(target, text=source.text)] if is_a_change else None


def leave_last_word(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    word, (start, _, _) = source.text.split()[-1], target.text.rpartition(" ")
    if not re.search(r"[a-zA-Z]{3}", start) or word.casefold() in target.text.casefold():
        return None
    return [source, replace(target, text=f"{start} {word}")]


def replace_term(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    for term in (term for match in sample.glossary.find(source.text) for term in match.targets):
        text, count = re.subn(rf"\w*{term[:-1]}\w*", "Posten", target.text, flags=re.IGNORECASE)
        if count:
            return [source, replace(target, text=text)]
    return None


def change_digit(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    if not (digits := list(re.finditer(r"\d", target.text))):
        return None
    at = sample.random.choice(digits).start()
    text = f"{target.text[:at]}{(int(target.text[at]) + 1) % 10}{target.text[at + 1 :]}"
    return [source, replace(target, text=text)]


def drop_number(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    text, count = re.subn(r"\d+([.,]\d+)*", "", target.text, count=1)
    return [source, replace(target, text=text)] if count else None


def break_placeholder(source: Label, target: Label, sample: Sample) -> list[Label]:
    right, wrong = sample.random.choice([("{0}", "{ 0 }"), ("%s", ""), ("{year}", "{Jahr}")])
    return [
        replace(source, text=f"{source.text} {right}"),
        replace(target, text=f"{target.text} {wrong}"),
    ]


def retranslate_twin(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    if len(sample.twins[source.text, source.property]) < 2:
        return None
    return [source, replace(target, text=sample.random.choice(sample.pairs).target.text)]


def copy_sibling(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    others = [
        pair.target.text
        for pair in sample.siblings[target.subject]
        if pair.target.property == target.property and pair.sources[0].text != source.text
    ]
    return [source, replace(target, text=sample.random.choice(others))] if others else None


def repeat_as_synonym(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    synonym = replace(target, property=SKOS + "altLabel")
    return [source, target, synonym] if target.property == SKOS + "prefLabel" else None


def add_preferred(source: Label, target: Label, sample: Sample) -> list[Label] | None:
    second = replace(target, text=f"{target.text} (neu)")
    return [source, target, second] if target.property == SKOS + "prefLabel" else None


FAULTS: dict[str, tuple[str, Seeding]] = {
    "label removed": ("missing", remove),
    "source copied": ("untranslated", copy_source),
    "last word left in English": ("untranslated", leave_last_word),
    "glossary term replaced": ("glossary", replace_term),
    "one digit changed": ("numbers", change_digit),
    "number dropped": ("numbers", drop_number),
    "placeholder broken": ("placeholders", break_placeholder),
    "repeated source given another label": ("inconsistent", retranslate_twin),
    "sibling's label copied": ("siblings", copy_sibling),
    "prefLabel repeated as altLabel": ("skos-s13", repeat_as_synonym),
    "second prefLabel": ("skos-s14", add_preferred),
}


def sample_of(ontology: Ontology, glossary: TermIndex) -> Sample:
    labels = [label for label in ontology.labels if label.subject not in ontology.deprecated]
    pairs = find_pairs(find_slots(labels, "en", "de"))
    children: dict[str, list[LabelPair]] = defaultdict(list)
    twins: dict[tuple[str, str], list[LabelPair]] = defaultdict(list)
    for pair in pairs:
        twins[pair.sources[0].text, pair.target.property].append(pair)
        for parent in ontology.parents.get(pair.target.subject, ()):
            children[parent].append(pair)
    siblings = {
        subject: [other for p in ontology.parents.get(subject, ()) for other in children[p]]
        for subject in (pair.target.subject for pair in pairs)
    }
    return Sample(random.Random(SEED), pairs, siblings, twins, glossary)


def caught(ontology: Ontology, sample: Sample, check: str, seeding: Seeding) -> str:
    """Seed one kind of fault, in labels that are neither siblings nor of one source."""
    checker = Checker("en", "de", sample.glossary, [check])
    sample.random.seed(SEED)
    before = {found.concept for found in checker.check(ontology).findings}
    taken = set(before)
    changes: dict[Label, list[Label]] = {}
    seeded: list[str] = []
    for pair in sample.random.sample(sample.pairs, len(sample.pairs)):
        source, target = pair.sources[0], pair.target
        if target.subject in taken or len(seeded) == FAULTS_OF_A_KIND:
            continue
        if (labels := seeding(source, target, sample)) is not None:
            changes |= {source: [], target: labels}
            seeded.append(target.subject)
            near = sample.siblings[target.subject] if check == "siblings" else []
            taken |= {
                other.target.subject
                for other in [pair, *near, *sample.twins[source.text, source.property]]
            }
    faulty = tuple(new for label in ontology.labels for new in changes.get(label, [label]))
    findings = checker.check(replace(ontology, labels=faulty)).findings
    # A finding about two concepts stands at one of them and names the other.
    named = {word for found in findings for word in [found.concept, *found.cause.split()]}
    return f"{len(named.intersection(seeded))}/{len(seeded)}" if seeded else "-"


def print_table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(FILES))
    parser.add_argument("--list", action="store_true", help="print every finding")
    options = parser.parse_args()
    if unknown := set(options.names) - set(FILES):
        parser.error(f"no such file: {', '.join(sorted(unknown))}")
    if not ONTOLOGIES.is_dir():
        parser.error(f"the published files are not in {ONTOLOGIES}")
    names = options.names or FILES
    ontologies = {
        name: read_inputs([ONTOLOGIES / FILES[name]], Reading()).ontology for name in names
    }

    checks = [check for check in USUAL_CHECKS if check != "glossary"]
    checker = Checker("en", "de", TermIndex([], language_for("en")), checks)
    rows = []
    for name, ontology in ontologies.items():
        report = checker.check(ontology)
        counts = Counter(found.check for found in report.findings)
        rows.append([name, report.compared, *(counts[check] for check in checks)])
        for f in report.findings if options.list else ():
            print(name, f.check, f.concept, f.source, f.label, f.cause, sep="\t")
    print_table(["file", "translations", *checks], rows)

    glossary = load_terms([GLOSSARY], "en", "de")[0]
    samples = {n: sample_of(ontologies[n], glossary) for n in SEEDED_FILES if n in ontologies}
    rows = [
        [fault, check, *(caught(ontologies[n], samples[n], check, seeding) for n in samples)]
        for fault, (check, seeding) in FAULTS.items()
    ]
    if samples:
        print_table(["seeded fault", "check", *samples], rows)


if __name__ == "__main__":
    main()
