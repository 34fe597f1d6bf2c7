"""Keep the finished stages of `train phrase` in the cache, so that a killed run can go on."""

import contextlib
import hashlib
import json
import secrets
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ontotrans.files.cache import cache_folder

# Raise it when the same inputs would give another stage, so that kept ones are made again.
_RECIPE = 1
# Each is as large as a model. Those longest untouched are deleted.
_UNFINISHED_RUNS_KEPT = 3
_BLOCK_BYTES = 1 << 20


class Stages:
    """Trouble with the cache costs time and never a run.

    Two runs need no lock: each file appears whole, and a run checks its own copy of it.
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
        except OSError:
            self.discard()  # on a full disk, the model needs the room more
        return result

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _restored(self, name: str, files: Sequence[Path]) -> Any:
        checksum, _, result = (self._folder / name).read_bytes().partition(b"\n")
        for file in files:
            shutil.copyfile(self._folder / file.name, file)
        if checksum != _checksum(name, result, files):
            raise ValueError(f"the stage {name} is damaged")
        return json.loads(result)

    def _keep(self, name: str, result: bytes, files: Sequence[Path]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._folder.touch()
        self._make_room()
        temporary = self._folder / f"{secrets.token_hex(6)}.tmp"
        for file in files:
            shutil.copyfile(file, temporary)
            temporary.replace(self._folder / file.name)
        temporary.write_bytes(_checksum(name, result, files) + b"\n" + result)
        temporary.replace(self._folder / name)

    def _make_room(self) -> None:
        with contextlib.suppress(OSError):  # another run has just finished
            by_age = sorted(self._folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
            for old in by_age[_UNFINISHED_RUNS_KEPT:]:
                shutil.rmtree(old, ignore_errors=True)


def _checksum(name: str, result: bytes, files: Sequence[Path]) -> bytes:
    digest = hashlib.sha256(name.encode() + result)
    for path in files:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                digest.update(block)
    return digest.hexdigest().encode()
