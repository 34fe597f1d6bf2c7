"""A good model through ontotrans, beside the same model given bare labels.

python -m evaluation.llm quality FOLDER

Each request is recorded as FOLDER/NAME.request, and waits until its reply stands in NAME.reply.
Replies that are there already are replayed. The settings come in an order in which no request shows
a translation that would help with a later one.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from sacrebleu.metrics import CHRF

from evaluation.llm.serving import Messages, serving
from evaluation.running import print_table
from evaluation.sets import LABELS, TERMS, Case, case
from ontotrans.assembly import assemble
from ontotrans.engines.llm.client import Client
from ontotrans.engines.llm.messages import Question
from ontotrans.files.cache import digest
from ontotrans.files.writing import write_files
from ontotrans.languages import language_for
from ontotrans.options import LlmOptions, RunOptions
from ontotrans.terms.loading import load_terms
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.translation.types import Proposal

SETS, LABELS_PER_SET = ("banks", "industries", "dutch"), 100
# Their terms are often not what a model would say. Of the dictionary only those of several words
# are taken, since a single word's first sense is mostly nonsense in accounts: "change", "special".
DICTIONARY = TERMS / "ding-finance-economics.tsv.xz"
FINANCE_TERMS = LABELS / "train/monnet-finance-terms.tsv"
BARE = (
    'Translate the "text" of each item in "labels" from English to German. Reply with JSON only: '
    '{"translations": [{"id": "…", "text": "…"}]}'
)
_A_DAY = 24 * 3600


def drawn(count: int) -> list[Case]:
    """Half approved. No approved label of any set has a scored label's reference, even inside."""
    cases = [case(name, is_half=True) for name in SETS]
    shown = "\n".join(" ".join(p.target.lower().split()) for its in cases for p in its.plan.pairs)
    unseen = (
        its.only(x for x, text in its.references.items() if text.lower() not in shown)
        for its in cases
    )
    return [its.drawn(count) for its in unseen]


def translated(labels: Case, options: RunOptions, llm: LlmOptions | None) -> list[Proposal]:
    pipeline, _ = assemble("en", "de", options, llm=llm)
    found = pipeline.translate(labels.requests, labels.plan.pairs, labels.plan.settled)
    if pipeline.llm:
        print(labels.name, pipeline.llm.usage, *pipeline.notices, file=sys.stderr)
    return found


def scores(texts: Sequence[str], cases: Sequence[Case]) -> list[str]:
    references = [text for its in cases for text in its.references.values()]
    exact = sum(a.lower() == b.lower() for a, b in zip(texts, references, strict=True))
    chrf = CHRF(lowercase=True).corpus_score(texts, [references]).score
    return [f"{exact / len(texts):.1%}", f"{chrf:.1f}"]


def _recorded(folder: Path, messages: Messages) -> str:
    reply = folder / f"{digest(messages)[:8]}.reply"
    if not reply.exists():
        request = json.dumps(messages, ensure_ascii=False).encode()
        write_files({reply.with_suffix(".request"): request})
        print(f"waiting for {reply}", file=sys.stderr)
    while not reply.exists():
        time.sleep(0.5)
    return reply.read_text(encoding="utf-8")


def _bare(cases: Sequence[Case], llm: LlmOptions) -> list[str]:
    client = Client(llm, BARE, {}, use_cache=False)
    sets = [[Question(label.text) for label in its.references] for its in cases]
    batches = [batch for questions in sets for batch in client.batches(questions)]
    found = {key: x.text for answers in client.answers(batches) for key, x in answers.items()}
    return [found[question.key] for questions in sets for question in questions]


def _write_glossary(path: Path) -> None:
    pairs = [(en, de) for en, de in read_pairs([DICTIONARY], "en", "de") if " " in en]
    pairs += read_pairs([FINANCE_TERMS], "en", "de")
    rows = (f"{en}\t{de}\n" for en, de in {en.lower(): de for en, de in pairs[::-1]}.items())
    path.write_text("en\tde\n" + "".join(rows), encoding="utf-8")


def _term_use(glossary: Path, cases: Sequence[Case]) -> Callable[[Sequence[str]], str]:
    terms, german = load_terms([glossary], "en", "de")[0], language_for("de")
    due = [terms.find(label.text) for its in cases for label in its.references]

    def share(texts: Sequence[str]) -> str:
        used = [
            any(german.contains_term(text, target) for target in term.targets)
            for text, its in zip(texts, due, strict=True)
            for term in its
        ]
        return f"{sum(used)} of {len(used)} ({sum(used) / len(used):.1%})"

    return share


def _rows(llm: LlmOptions, glossary: Path) -> Iterator[list[str]]:
    half = drawn(LABELS_PER_SET)
    nothing = [case(its.name).only(its.references) for its in half]
    term_use, plain = _term_use(glossary, half), RunOptions(quality="fast")
    bare = _bare(half, llm)
    yield ["bare labels", "the model", *scores(bare, half), term_use(bare), ""]
    settings = {
        "nothing approved": (nothing, plain),
        "a glossary": (nothing, replace(plain, glossary=(glossary,))),
        "half approved": (half, plain),
    }
    for name, (cases, options) in settings.items():
        for system, its_llm in {"`--llm`": llm, "offline": None}.items():
            # With one cache, the requests would depend on which set is the quickest.
            each = [its_llm and replace(its_llm, model=f"{llm.model}-{its}") for its in SETS]
            with ThreadPoolExecutor(len(cases)) as pool:
                by_set = pool.map(translated, cases, [options] * len(cases), each)
                found = [proposal for its in by_set for proposal in its]
            texts = [proposal.text for proposal in found]
            terms = term_use(texts) if options.glossary else ""
            yield [
                name,
                system,
                *scores(texts, half),
                terms,
                str(sum(bool(p.flags) for p in found)),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the requests and the replies")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    with serving(partial(_recorded, folder)) as url, tempfile.TemporaryDirectory() as work:
        _write_glossary(glossary := Path(work, "glossary.tsv"))
        # A name of its own, so that the replies come from the folder and never from the cache.
        llm = LlmOptions(Path(work).name, url, None, 64, _A_DAY, dry_run=False)
        figures = ["exact", "chrF", "terms used", "flagged"]
        print_table(["setting", "system"], figures, _rows(llm, glossary))
