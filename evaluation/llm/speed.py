"""What asking a language model adds to the time of the offline sources.

python -m evaluation.llm speed

The server, which runs in the same process, answers with the references. They also stand for the
offline translations.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from evaluation.llm.serving import Messages, serving
from evaluation.running import print_table
from evaluation.sets import Case, case
from ontotrans.assembly import assemble
from ontotrans.options import LlmOptions, RunOptions
from ontotrans.progress import ignore_progress
from ontotrans.translation.llm.source import LlmSource
from ontotrans.translation.llm.trial import known_pairs
from ontotrans.translation.types import Proposal

SET = "eurostat"
SLOW = 2.0  # seconds for a request


def _measured(labels: Case, delay: float, jobs: int) -> list[str]:
    known = {source: targets[0] for source, targets in known_pairs("en", "de")}
    known |= {label.text.strip(): text for label, text in labels.references.items()}

    def reply(messages: Messages) -> str:
        time.sleep(delay)
        asked = json.loads(messages[-1]["content"])["labels"]
        items = [{**x, "text": known.get(x["text"], x["text"][::-1])} for x in asked]
        return json.dumps({"translations": [{"id": x["id"], "text": x["text"]} for x in items]})

    pipeline, _ = assemble("en", "de", RunOptions())
    knowledge = pipeline.knowledge.taught(labels.plan.pairs)
    offline = [Proposal(text, "model", confidence=0.5) for text in labels.references.values()]
    with serving(reply) as url, tempfile.TemporaryDirectory() as folder:
        source = LlmSource(
            LlmOptions(Path(folder).name, url, None, jobs, 60, dry_run=False),  # a new cache
            ("en", "de"),
            lambda requests: [Proposal(known[request.text], "model") for request in requests],
            use_cache=True,
            progress=ignore_progress,
        )
        wall, cpu = time.perf_counter(), time.process_time()
        source.begin(knowledge)
        source.improved(labels.requests, offline, knowledge)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    per_label = (f"{1000 * seconds / len(offline):.1f}" for seconds in (wall, cpu))
    return [f"{len(offline):,}", str(source.usage["requests"]), f"{wall:.1f}", *per_label]


def _rows() -> Iterator[list[str]]:
    nothing, half = case(SET), case(SET, is_half=True)
    yield ["at once", "nothing", "4", *_measured(nothing, 0, 4)]
    yield ["at once", "half", "4", *_measured(half, 0, 4)]
    for jobs in (1, 8):
        yield [f"after {SLOW:g} s", "nothing", str(jobs), *_measured(nothing, SLOW, jobs)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    figures = ["jobs", "labels", "requests", "seconds", "ms a label", "CPU ms a label"]
    print_table(["the server answers", "approved"], figures, _rows())
