"""Whether a weak model does harm: the same labels with it and without it.

python -m evaluation.llm weak URL
"""

import argparse

from evaluation.llm.quality import SETS, drawn, scores, translated
from evaluation.running import print_table
from evaluation.sets import case
from ontotrans.options import RunOptions, llm_options

LABELS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="such as `python -m tests.llama` prints")
    parser.add_argument("--llm", default="tiny", metavar="MODEL")
    options = parser.parse_args()
    labels = case(SETS[0]).only(drawn(LABELS)[0].references)
    rows = []
    for name, llm in {"offline": None, "`--llm`": llm_options(options.llm, options.url)}.items():
        found = translated(labels, RunOptions(quality="fast"), llm)
        rows.append([name, *scores([proposal.text for proposal in found], [labels])])
    print_table(["system"], ["exact", "chrF"], rows)
