"""What the commands tell the user: progress bars, and a summary as text or as JSON."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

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


def llm_summary(usage: Mapping[str, Any] | None) -> dict[str, object]:
    return {"llm": usage} if usage else {}


def llm_lines(usage: Mapping[str, Any] | None) -> Iterator[str]:
    if not usage:
        return
    about = "about " if usage["tokens_are_estimated"] else ""
    cost = (
        f"{usage['requests']} request(s) to {usage['host']}, with {about}"
        f"{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out"
    )
    labels = f"{usage['labels']} label(s)"
    details = {"from the cache": usage["from_cache"], "over the budget": usage["over_budget"]}
    if shown := ", ".join(f"{count} {what}" for what, count in details.items() if count):
        labels += f" ({shown})"
    if usage["dry_run"]:
        yield f"{labels} for {usage['model']} would take {cost}. Nothing was sent or written."
    else:
        yield f"{usage['model']} translated {usage['taken']} of {labels}: {cost}"


def print_dry_run(usage: Mapping[str, Any] | None, notices: Iterable[str], as_json: bool) -> None:
    if as_json:
        print_json({**llm_summary(usage), "notices": list(notices)}, stdout_is_taken=False)
    else:
        print_summary(notices, llm_lines(usage))
