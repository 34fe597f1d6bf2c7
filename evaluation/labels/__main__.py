"""Score translated labels against their references, and print Markdown tables.

python -m evaluation.labels [TABLE...] [--sets SET...] [--only SYSTEM...] [--limit N]

Outputs are kept, so a run resumes where it stopped. `test` runs only if it is named.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evaluation.labels.ablated import PARTS
from evaluation.running import print_table
from evaluation.sets import DEV, SOURCE_ONLY, TITLES, Case, case
from evaluation.systems import RELEASE, SYSTEM_HELP, System
from ontotrans.files.cache import cache_folder
from ontotrans.quality.scoring.metric import Corpus, compare
from ontotrans.quality.scoring.sacre import sacre_metrics

DEFAULT, RELEASED = System("default"), System(RELEASE)
ENGINES = [System(name, ("--engine", name)) for name in ("neural", "phrase")]
NO_FINANCE = [System(name, ("--no-finance",)) for name in ("no-finance", f"{RELEASE}-no-finance")]
WITHOUT = {
    part: System(f"without-{part.replace(' ', '-')}", (), ("evaluation.labels.ablated", part))
    for part in PARTS
}
APPROVED = {"none": False, "half": True}


@dataclass(frozen=True)
class Table:
    sets: Sequence[str]
    systems: Sequence[System]  # the others are compared with the first
    approved: Sequence[str] = tuple(APPROVED)
    is_pooled: bool = False  # whether the sets are scored as one


TABLES = {
    "dev": Table(DEV, [DEFAULT, RELEASED, *ENGINES, NO_FINANCE[0]]),
    "outside": Table(("cpv", "icb"), [DEFAULT, RELEASED, *NO_FINANCE], ["none"]),
    "ablations": Table(DEV[:3], [DEFAULT, *WITHOUT.values()], is_pooled=True),
    "adapt": Table(DEV[:3], [DEFAULT, System("adapt", ("--adapt",))], ["half"]),
    "test": Table(["gaap"], [DEFAULT, WITHOUT["heads"], RELEASED, *ENGINES]),
}


def table_rows(table: Table, limit: int | None, work: Path) -> Iterator[list[str]]:
    for approved in table.approved:
        for names in [table.sets] if table.is_pooled else [[name] for name in table.sets]:
            cases = [case(name, APPROVED[approved]) for name in names]
            cases = [its.drawn(limit) if limit else its for its in cases]
            count = sum(len(its.references) for its in cases)
            heads = [f"{', '.join(TITLES[name] for name in names)} ({count:,})", approved]
            for row in scored(cases, table.systems, work):
                yield [*heads, *row]
                heads = ["", ""]


def scored(cases: Sequence[Case], systems: Sequence[System], work: Path) -> Iterator[list[str]]:
    references = [text for its in cases for text in its.references.values()]
    corpus = Corpus([[reference] for reference in references], lowercase=True)
    metrics = {metric.name: metric for metric in sacre_metrics(corpus)}
    first = None
    for system in systems:
        texts = [found.text for its in cases for found in system.translated(its, work)]
        exact = sum(a.lower() == b.lower() for a, b in zip(texts, references, strict=True))
        counts = {name: metrics[name].statistics(texts) for name in ("BLEU-4", "chrF", "TER")}
        scores = {name: metrics[name].score(its.sum(axis=0)) for name, its in counts.items()}
        difference = ""
        if first is None:
            first = counts["chrF"]
        else:
            other = compare(metrics["chrF"], counts["chrF"], first)
            low, high = other.interval
            difference = f"{scores['chrF'] - other.score:+.1f} ({low:+.1f} to {high:+.1f})"
        yield [system.name, str(exact), *(f"{its:.1f}" for its in scores.values()), difference]


def main() -> None:
    parser = argparse.ArgumentParser("python -m evaluation.labels", description=__doc__)
    add, sets = parser.add_argument, [name for name in TITLES if name not in SOURCE_ONLY]
    add("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    add("--sets", nargs="+", choices=sets, metavar="SET", help=", ".join(sets))
    add("--approved", nargs="+", choices=APPROVED, help="how many labels keep their German")
    add("--only", nargs="+", metavar="SYSTEM", help="the names of the rows to run")
    add("--system", action="append", default=[], type=System.parse, help=SYSTEM_HELP)
    add("--limit", type=int, help="score so many random labels of each set")
    add("--work", type=Path, default=cache_folder() / "label-evaluation", help="for the outputs")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {', '.join(sorted(unknown))}")
    tables = {name: TABLES[name] for name in options.tables or list(TABLES)[:-1]}
    known = {system.name for table in tables.values() for system in table.systems}
    if unknown := set(options.only or ()) - known:
        parser.error(f"there is no row {', '.join(unknown)}; choose {', '.join(sorted(known))}")
    for name, table in tables.items():
        systems = [its for its in table.systems if its.name in (options.only or known)]
        table = replace(
            table,
            sets=options.sets or table.sets,
            approved=options.approved or table.approved,
            systems=[*systems, *options.system],
        )
        print(f"## {name}\n")
        print_table(
            ["set", "approved", "system"],
            ["exact", "BLEU-4", "chrF", "TER", "chrF less the first row's"],
            table_rows(table, options.limit, options.work),
        )


if __name__ == "__main__":
    main()
