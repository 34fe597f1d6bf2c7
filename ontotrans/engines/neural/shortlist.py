"""The subwords that a model may write, besides those of its input.

T5 has 32,000 subwords of four languages, and scoring them all is a third of each step's work.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from ontotrans.engines.neural.subwords import WORD_START

FILE = "shortlist.txt"


def read_shortlist(folder: Path) -> list[str]:
    """Empty for a model that has none."""
    path = folder / FILE
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def write_shortlist(folder: Path, tokens: Iterable[str]) -> None:
    (folder / FILE).write_bytes("".join(f"{token}\n" for token in sorted(set(tokens))).encode())


def write_vocabulary_map(converted: Path, shortlist: list[str]) -> None:
    """CTranslate2's form. An input token allows itself, also as the start or a part of a word."""
    vocabulary = json.loads((converted / "shared_vocabulary.json").read_text(encoding="utf-8"))
    always = set(vocabulary).intersection(shortlist)
    others = set(vocabulary) - always
    lines = ["\t" + " ".join(sorted(always))]
    for token in vocabulary:
        bare = token.removeprefix(WORD_START)
        forms = {
            start + f for start in ("", WORD_START) for f in (bare, bare.lower(), bare.title())
        }
        if more := sorted(forms & others):
            lines.append(f"{token}\t{' '.join(more)}")
    (converted / "vmap.txt").write_bytes("".join(f"{line}\n" for line in lines).encode())
