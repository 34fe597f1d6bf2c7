"""The options of a run, as far as a later step needs them to translate in the same way."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from ontotrans.errors import OntotransError

DEFAULT_SOURCE, DEFAULT_TARGET = "en", "de"
ENGINES = ("hybrid", "neural", "phrase")
WAYS_FOR_TERMS = ("annotated", "constrained")
QUALITIES = ("fast", "best")
STYLES = ("hgb", "ifrs")
LLM_JOBS, LLM_TIMEOUT = 4, 300

_MOST_LLM_JOBS = 256
_TERM_FILES = ("glossary", "lexicon", "memory")
# Without what no file system takes, or a terminal would obey.
_NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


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
    quality: str | None = None  # by default the best that can be had
    style: str | None = None  # by default that of the file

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


@dataclass(frozen=True)
class LlmOptions:
    """These are no `RunOptions`: they are never stored, so no file can make us contact a server."""

    model: str
    url: str
    budget: int | None  # requests
    jobs: int
    timeout: float  # seconds
    dry_run: bool


def llm_options(
    llm: str | None,
    llm_url: str | None = None,
    llm_budget: int | None = None,
    llm_jobs: int | None = None,
    llm_timeout: float | None = None,
    dry_run: bool = False,
) -> LlmOptions | None:
    """The arguments are those of `Translator`."""
    numbers = {"--llm-budget": llm_budget, "--llm-jobs": llm_jobs, "--llm-timeout": llm_timeout}
    if llm is None:
        others = {"--llm-url": llm_url, **numbers, "--dry-run": dry_run or None}
        if given := [name for name, value in others.items() if value is not None]:
            raise OntotransError(f"{given[0]} needs --llm MODEL")
        return None
    if not _is_name(llm.strip()):
        raise OntotransError("--llm must be the name of a model")
    if not (url := (llm_url or os.environ.get("ONTOTRANS_LLM_URL", "")).strip()):
        raise OntotransError(
            "--llm needs --llm-url or ONTOTRANS_LLM_URL, such as http://localhost:11434/v1"
        )
    if llm_budget is not None and llm_budget < 0:
        raise OntotransError("--llm-budget must be 0 or more")
    if llm_jobs is not None and not 1 <= llm_jobs <= _MOST_LLM_JOBS:
        raise OntotransError(f"--llm-jobs must be from 1 to {_MOST_LLM_JOBS}")
    if llm_timeout is not None and not 0 < llm_timeout <= 24 * 3600:
        raise OntotransError("--llm-timeout must be more than 0 seconds, and at most a day")
    jobs, timeout = llm_jobs or LLM_JOBS, llm_timeout or LLM_TIMEOUT
    return LlmOptions(llm.strip(), url, llm_budget, jobs, timeout, dry_run)


def restored_options(stored: Mapping[str, Any], folder: Path) -> RunOptions:
    """It looks at none of the files that `stored` names, which may be anyone's choice."""
    base = folder.resolve()

    def path(name: str) -> Path:
        try:
            return Path(os.path.relpath(base / name))
        except ValueError:  # another drive
            return base / name

    options = {f.name: stored[f.name] for f in fields(RunOptions) if f.name in stored}
    for name, value in options.items():
        _check(name, value)
    for name in _TERM_FILES:
        options[name] = tuple(dict.fromkeys(map(path, options.get(name, ()))))
    if options.get("phrase_model"):
        options["phrase_model"] = path(options["phrase_model"])
    if str(options.get("model")).startswith("./"):
        options["model"] = os.path.normpath(base / options["model"][2:])
    return RunOptions(**options)


def _check(option: str, value: object) -> None:
    if option in _TERM_FILES:
        expected, fits = "a list of files", isinstance(value, list) and all(map(_is_name, value))
    elif option in ("model", "phrase_model"):
        expected, fits = "a name or null", value is None or _is_name(value)
    elif optional := {"quality": QUALITIES, "style": STYLES}.get(option):
        expected, fits = " or ".join([*optional, "null"]), value in (*optional, None)
    elif choices := {"engine": ENGINES, "terms": WAYS_FOR_TERMS}.get(option):
        expected, fits = " or ".join(choices), value in choices
    else:
        expected, fits = "true or false", isinstance(value, bool)
    if not fits:
        raise OntotransError(f'"{option}" must be {expected}')


def _is_name(value: object) -> bool:
    return isinstance(value, str) and _NAME.fullmatch(value) is not None


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # another drive
        return path.resolve().as_posix()
