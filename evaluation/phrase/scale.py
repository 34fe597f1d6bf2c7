"""Time and memory of `train phrase`, on growing parts of all the training corpora.

python -m evaluation.phrase scale
"""

import lzma
import random
import tempfile
import time
from pathlib import Path

from evaluation.phrase.models import LAWS, write_pairs
from evaluation.running import in_new_process, peak_megabytes
from evaluation.sets import DATA, DOMAIN, GENERAL, LABELS, TERMS
from ontotrans.engines.phrase.model import TABLE
from ontotrans.training.corpora.monolingual import read_texts
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.phrase_job import PhraseJob

# No standard CSV: each row is a topic, a semicolon and an article, at times in single quotes.
NEWS = DATA / "german-text/news/10kgnad-wirtschaft.csv.xz"


def train(pairs: Path, text: Path, model: Path) -> str:
    start = time.process_time()
    summary = PhraseJob(data=[pairs], text=[text], output=model).run()
    seconds, size = time.process_time() - start, (model / TABLE).stat().st_size / 2**20
    return f"{summary.phrase_pairs:,} | {size:,.0f} | {seconds:.0f} | {peak_megabytes():,.0f}"


def main() -> None:
    pairs = list(read_pairs([GENERAL, DOMAIN, TERMS, LABELS / "train"], "en", "de"))
    news = lzma.decompress(NEWS.read_bytes()).decode().splitlines()
    lines = [*read_texts([LAWS], "de"), *(row.partition(";")[2].strip("'") for row in news)]
    random.Random(0).shuffle(pairs)
    random.Random(0).shuffle(lines)
    print("| pairs | further lines | words | phrase pairs | table, MB | seconds | peak MB |")
    print("|" + " ---: |" * 7)
    for divisor in (4, 2, 1):
        part, more = pairs[: len(pairs) // divisor], lines[: len(lines) // divisor]
        words = sum(len(text.split()) for texts in (*part, more) for text in texts)
        with tempfile.TemporaryDirectory() as folder:
            data, text = write_pairs(Path(folder, "pairs.tsv"), part), Path(folder, "text.txt")
            text.write_text("\n".join(more), encoding="utf-8")
            cost = in_new_process(train, data, text, Path(folder, "model"))
        print(f"| {len(part):,} | {len(more):,} | {words:,} | {cost} |", flush=True)
