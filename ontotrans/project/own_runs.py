"""Which files and models the user's own runs have named for a review file.

The details beside a review file may be someone else's. The cache is the user's, so it can vouch.
"""

import contextlib
from pathlib import Path

from ontotrans.files.cache import cache_folder, digest
from ontotrans.options import RunOptions


def record_run(review: Path, options: RunOptions) -> None:
    """A cache that cannot be written costs a notice on the review page, and never a run."""
    paths = filter(None, [*options.term_files, options.phrase_model])
    names = [str(path.resolve()) for path in paths]
    if model := options.model:
        names.append(str(Path(model).resolve()) if Path(model).is_dir() else model)
    with contextlib.suppress(OSError):
        for name in names:
            mark = _mark(review, name)
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def is_recorded(review: Path, name: str) -> bool:
    """`name` is an absolute path without links, or a model's name on the hub."""
    with contextlib.suppress(OSError):
        return _mark(review, name).exists()
    return False


def _mark(review: Path, name: str) -> Path:
    # An empty file for each, which no kill and no second run can leave half-written.
    return cache_folder() / "runs" / digest(str(review.resolve()), name)
