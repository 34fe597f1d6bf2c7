"""Run ontotrans for this experiment, and die just before its Nth change to a folder.

python victim.py FOLDER N ARGUMENT...

Writing takes so short a time that a kill by the clock would seldom fall inside it.
"""

import os
import signal
import sys
from pathlib import Path
from typing import Any

_CHANGES = frozenset({"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect"})


def main() -> int:
    folder, last, *arguments = sys.argv[1:]
    changes = 0

    def count(event: str, details: tuple[Any, ...]) -> None:
        nonlocal changes
        if event not in _CHANGES or isinstance(details[0], int):
            return
        if event == "open" and not details[2] & (os.O_WRONLY | os.O_RDWR):
            return
        if Path(os.fsdecode(details[0])).absolute().is_relative_to(folder):
            changes += 1
            if changes == int(last):
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    if arguments[0] == "build-lexicon":
        from lexicon_builder.index import building

        building.SECONDS_BETWEEN_SAVES = 0  # these dumps take a second, and real ones an hour
    from ontotrans.cli.main import main as run

    if not (status := run(arguments)):
        print(f"\n{changes} changes", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
