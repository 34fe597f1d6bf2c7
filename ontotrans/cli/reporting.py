"""What the commands tell the user: progress bars, and a summary as text or as JSON."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping

from tqdm import tqdm

from ontotrans.progress import Progress


def print_json(summary: Mapping[str, object], stdout_is_taken: bool) -> None:
    print(json.dumps(summary, default=str), file=sys.stderr if stdout_is_taken else sys.stdout)


def print_summary(notices: Iterable[str], lines: Iterable[str]) -> None:
    for line in [*(f"note: {notice}" for notice in notices), *lines]:
        print(line, file=sys.stderr)


_LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
# In a log file, a bar appears only for a download or a long step, and is redrawn seldom.
_SECONDS_BETWEEN_LOG_UPDATES = 30


def announcer(quiet: bool) -> Callable[[str], None]:
    """Prints a line above the bar."""
    return lambda line: None if quiet else tqdm.write(line, file=sys.stderr)


@contextlib.contextmanager
def progress_bars(quiet: bool) -> Iterator[Progress]:
    bars: dict[str, tqdm] = {}  # type: ignore[type-arg]

    def close_all() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(step: str, done: int, total: int) -> None:
        if step not in bars:
            close_all()
            is_terminal = sys.stderr.isatty()
            shows_at_once = is_terminal or step.startswith("Downloading")
            bars[step] = tqdm(
                desc=step,
                total=total,
                bar_format=_LAYOUT,
                disable=quiet,
                leave=not is_terminal,
                delay=0 if shows_at_once else _SECONDS_BETWEEN_LOG_UPDATES,
                mininterval=0.1 if is_terminal else _SECONDS_BETWEEN_LOG_UPDATES,
                maxinterval=float("inf"),
                miniters=1,
            )
        bars[step].update(done - bars[step].n)
        if done >= total:
            close_all()

    try:
        yield show
    finally:
        close_all()
