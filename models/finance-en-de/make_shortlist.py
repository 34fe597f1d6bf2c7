"""Choose the subwords that the finance model may write: those of the German that it was taught.

python models/finance-en-de/make_shortlist.py DATA
"""

import argparse
from collections import Counter
from pathlib import Path

from corpus import Data

from ontotrans.engines.neural.adapter import FINANCE_ADAPTER, FINANCE_MODEL
from ontotrans.engines.neural.converted import converted_model
from ontotrans.engines.neural.shortlist import write_shortlist
from ontotrans.engines.neural.subwords import load_subwords
from ontotrans.progress import ignore_progress
from ontotrans.terms.built_in import built_in_pairs

TEXTS = (
    "parallel/terms/eurovoc.tsv.xz",
    "parallel/general/tatoeba.tsv.xz",
    "parallel/general/europarl-documents.tsv.xz",
    "parallel/domain/dgt-tm-2019.tsv.xz",
)
# A rarer subword is mostly a part of an English word or a name, which the input has anyway.
FEWEST_IN_LABELS, FEWEST_IN_TEXTS = 2, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = Data(parser.parse_args().data)
    model = converted_model(FINANCE_MODEL, ignore_progress)
    split = load_subwords(model.folder, model.info, "en", "de").split

    def frequent(pairs: list[tuple[str, str]], fewest: int) -> set[str]:
        counts = Counter(token for _, german in pairs for token in split(german))
        return {token for token, count in counts.items() if count >= fewest}

    names = (f"labels/train/{path.name}" for path in (data.folder / "labels/train").iterdir())
    labels = [pair for name in names if "jel" not in name for pair in data.labels(name)]
    tokens = frequent(built_in_pairs("en", "de"), 1) | frequent(labels, FEWEST_IN_LABELS)
    tokens |= frequent([pair for name in TEXTS for pair in data.pairs(name)], FEWEST_IN_TEXTS)
    write_shortlist(FINANCE_ADAPTER.parent, tokens)
    print(f"{len(tokens):,} subwords")


if __name__ == "__main__":
    main()
