"""Time a decision, and the wait until the next rows have learned from it, in a large file."""

import random
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from evaluation.review.reviewer import Reviewer
from evaluation.running import print_table
from evaluation.sets import DEV, case
from ontotrans.files.writing import write_files
from ontotrans.languages import language_for
from ontotrans.options import RunOptions
from ontotrans.review.babelon import ReviewFile, ReviewRow
from ontotrans.review.decisions import proposed
from ontotrans.review.details import Details, RowDetails, details_path
from ontotrans.review.influence import Lessons, Reach

_LABELS, _SIGNED_BEFORE, _NEXT_ROWS, _DECISIONS = 6000, 300, 20, 10
_SECONDS_BETWEEN_POLLS = 0.25  # as on the page
_ENGLISH = language_for("en")


def report() -> None:
    references = {
        " ".join(label.text.split()): text
        for name in (*DEV, "uk")
        for label, text in case(name).references.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        reviewer = Reviewer(_review_file(Path(folder), list(references)[:_LABELS]))
        rows = {id_: entry.row for id_, entry in reviewer.space.entries.items()}
        known = [(id_, text) for id_, row in rows.items() if (text := references[row.key[2]])]
        random.Random(1).shuffle(known)
        alone = [_signing(reviewer, *decision) for decision in known[:_SIGNED_BEFORE]]
        with reviewer.learner.running():
            timed = list(_timed(reviewer, dict(known[_SIGNED_BEFORE:])))[1:]  # the first loads
    decisions, updates, processor = zip(*timed, strict=True)
    figures = {
        "A decision is saved, with learning off": alone,
        "A decision is saved, while learning runs": decisions,
        f"The next {_NEXT_ROWS} rows are updated": updates,
        "The same, in CPU time of all threads": processor,
    }
    table = ([name, f"{median(its):.2f}", f"{max(its):.2f}"] for name, its in figures.items())
    print_table([f"seconds, with {len(rows):,} labels"], ["median", "slowest"], table)


def _review_file(folder: Path, sources: Sequence[str]) -> Path:
    """The first candidates take no part in what is timed, so they are copies of the sources."""
    cells = {"predicate_id": "rdfs:label", "source_language": "en", "translation_language": "de"}
    rows = [
        proposed(ReviewRow({**cells, "subject_id": f"ex:{n}", "source_value": x}), x, "copy", ())
        for n, x in enumerate(sources)
    ]
    its = {row.key: RowDetails(proposed=(row.translation,)) for row in rows}
    path, details = folder / "review.tsv", Details(its, {"de": RunOptions().stored(folder)})
    write_files({path: ReviewFile().with_rows(rows).render(), details_path(path): details.render()})
    return path


def _signing(reviewer: Reviewer, id_: str, text: str) -> float:
    start = time.perf_counter()
    reviewer.sign(id_, text)
    return time.perf_counter() - start


def _timed(reviewer: Reviewer, texts: Mapping[str, str]) -> Iterator[tuple[float, float, float]]:
    """Each decision bears on all of the next rows, and comes while a round is under way."""
    space, pauses, done = reviewer.space, random.Random(1), 0
    for id_, text in texts.items():
        rows = space.snapshot().rows
        reach = Reach([rows[id_].key[2]], _ENGLISH)
        others = (x for x, row in rows.items() if x != id_ and space.details.is_untouched(row))
        ahead = [other for other in others if reach.includes(rows[other].key[2], ())]
        if len(ahead) < _NEXT_ROWS:
            continue
        ahead = pauses.sample(ahead, _NEXT_ROWS)
        time.sleep(pauses.uniform(0, 2))
        start, processor = time.perf_counter(), time.process_time()
        reviewer.look_ahead(ahead)
        saved = _signing(reviewer, id_, text)
        lessons = Lessons(space.snapshot().rows.values(), _ENGLISH)
        while any(lessons.is_outdated(space.entries[x].row, space.details) for x in ahead):
            time.sleep(_SECONDS_BETWEEN_POLLS)
            if trouble := reviewer.call("state")["state"]["learning"]["trouble"]:
                raise RuntimeError(trouble)
        yield saved, time.perf_counter() - start, time.process_time() - processor
        if (done := done + 1) > _DECISIONS:
            return
