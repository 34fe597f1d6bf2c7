"""Keep the finished stages of `train phrase` in the cache, so that a killed run can go on."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ontotrans.errors import OutputError
from ontotrans.files.cache import cache_folder, is_intact, make_room, sealed_folder

# Raise it when the same inputs would give another stage, so that kept ones are made again.
_RECIPE = 1
# Each is as large as a model. Those longest untouched are deleted.
_UNFINISHED_RUNS_KEPT = 3
_RESULT = "result.json"


class Stages:
    """Trouble with the cache costs time and never a run.

    Two runs need no lock: each stage is a folder that appears whole and never changes.
    """

    def __init__(self, inputs: Iterable[object]) -> None:
        """`inputs` are all on which every stage depends. A stage's name has to tell the rest."""
        key = hashlib.sha256(b"%d" % _RECIPE)
        for part in inputs:
            key.update(f"\n{part!a}".encode())
        self._folder = cache_folder() / "phrase-training" / key.hexdigest()[:24]
        self.resumed = 0

    def run(self, name: str, make: Callable[[], Any], files: Sequence[Path] = ()) -> Any:
        """The result of `make`, which is JSON, with the `files` that it writes."""
        with contextlib.suppress(OSError, ValueError):
            result = self._restored(name, files)
            self.resumed += 1
            return result
        result = make()
        try:
            self._keep(name, json.dumps(result).encode(), files)
        except (OSError, OutputError):
            self.discard()  # on a full disk, the model needs the room more
        return result

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _restored(self, name: str, files: Sequence[Path]) -> Any:
        stage = self._folder / name
        if not is_intact(stage):
            raise ValueError(f"the stage {name} is absent or damaged")
        for file in files:
            shutil.copyfile(stage / file.name, file)
        return json.loads((stage / _RESULT).read_bytes())

    def _keep(self, name: str, result: bytes, files: Sequence[Path]) -> None:
        make_room(self._folder, _UNFINISHED_RUNS_KEPT)
        with sealed_folder(self._folder / name) as stage:
            for file in files:
                shutil.copyfile(file, stage / file.name)
            (stage / _RESULT).write_bytes(result)
