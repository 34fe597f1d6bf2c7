"""Arcan et al.'s Table 8: xEBR's English labels under the models of several corpora.

python -m evaluation.language_models perplexity
"""

import re
from collections.abc import Iterable
from pathlib import Path

from evaluation.sets import DOMAIN, GENERAL, LABELS, TERMS, TEST_SET, XEBR
from ontotrans.training.corpora.monolingual import Passage, read_labels, read_texts
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.corpora.selection import select_for
from ontotrans.training.perplexity.comparing import compare
from ontotrans.training.perplexity.report import HEADINGS, rows_of

# "[List]", "[Presentation]": the labels that the paper prints have none.
MARKER = re.compile(r"\s*\[\w+\]$")


def english(*paths: Path) -> list[str]:
    return list(read_texts(paths, "en"))


def untokenised(lines: Iterable[str]) -> list[Passage]:
    return [Passage(list(lines), is_tokenised=False)]


def print_table(title: str, labels: list[str], corpora: dict[str, list[str]]) -> None:
    comparison = compare(untokenised(labels), {n: untokenised(c) for n, c in corpora.items()}, {})
    print(
        f"\n{title}: {comparison.lines} labels, {comparison.words:,} tokens, "
        f"a shared vocabulary of {comparison.shared_vocabulary:,} words.\n"
    )
    print("|", " | ".join([*HEADINGS, "lines"]), "|")
    print("| --- |" + " ---: |" * len(HEADINGS))
    for row in rows_of(comparison):
        print("|", " | ".join([*row, f"{len(corpora[row[0]]):,}"]), "|", flush=True)


def main() -> None:
    pairs = select_for(read_labels(XEBR, "en"), read_pairs([GENERAL, DOMAIN], "en", "de"))
    mined = [source for source, _ in pairs]
    train, terms = english(LABELS / "train"), english(TERMS)
    corpora = {
        "general": english(GENERAL),
        "domain": english(DOMAIN),
        "German GAAP": english(LABELS / "test" / f"{TEST_SET}.tsv"),
        "finance": [*train, *terms, *mined],
        "finance: labels/train alone": train,
        "finance: mined alone": mined,
        "finance: without mined": [*train, *terms],
    }
    labels = english(XEBR)
    print_table("As in the file", labels, corpora)
    print_table("Without markers", [MARKER.sub("", label) for label in labels], corpora)
