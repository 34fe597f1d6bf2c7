"""The options of a run, as far as a later step needs them to translate in the same way."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

ENGINES = ("hybrid", "neural", "phrase")


@dataclass(frozen=True)
class RunOptions:
    """The fields are arguments of `Translator`."""

    glossary: tuple[Path, ...] = ()
    lexicon: tuple[Path, ...] = ()
    memory: tuple[Path, ...] = ()
    engine: str = "hybrid"
    model: str | None = None
    phrase_model: Path | None = None
    terms: str = "annotated"
    finance: bool = True
    adapt: bool = False

    @property
    def term_files(self) -> tuple[Path, ...]:
        return (*self.glossary, *self.lexicon, *self.memory)

    def stored(self, folder: Path) -> dict[str, Any]:
        """As JSON, with paths that still hold when `folder` is checked out somewhere else."""

        def portable(value: object) -> object:
            if isinstance(value, tuple):
                return [portable(item) for item in value]
            return _relative(value, folder) if isinstance(value, Path) else value

        options = asdict(self)
        if self.model and Path(self.model).is_dir():
            options["model"] = "./" + _relative(Path(self.model), folder)
        return {name: portable(value) for name, value in options.items()}


def restored_options(stored: Mapping[str, Any], folder: Path) -> RunOptions:
    def path(name: object) -> Path:
        return Path(os.path.relpath(folder.resolve() / str(name)))

    options = {f.name: stored[f.name] for f in fields(RunOptions) if f.name in stored}
    for name in ("glossary", "lexicon", "memory"):
        options[name] = tuple(map(path, options.get(name) or ()))
    if options.get("phrase_model"):
        options["phrase_model"] = path(options["phrase_model"])
    if str(options.get("model")).startswith("./"):
        options["model"] = str(path(options["model"][2:]).resolve())
    return RunOptions(**options)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # another drive
        return path.resolve().as_posix()
