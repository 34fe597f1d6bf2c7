"""The options with which the page marks terms and translates: the run's, as far as that is safe."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.errors import OntotransError
from ontotrans.options import RunOptions, restored_options
from ontotrans.project.own_runs import is_recorded
from ontotrans.review.details import details_path


@dataclass(frozen=True)
class Overrides:
    """What the user gave on the command line, which wins over the run's options."""

    glossary: tuple[Path, ...] = ()
    engine: str | None = None
    model: str | None = None
    phrase_model: Path | None = None
    quality: str | None = None


def page_options(
    review: Path, stored: Mapping[str, object], overrides: Overrides
) -> tuple[RunOptions, list[str]]:
    """The options, and a notice for each thing in `stored` that is left out."""
    details, notices = details_path(review), []
    try:
        run = restored_options(stored, review.parent)
    except OntotransError as error:
        run = RunOptions()
        notices.append(f"{details}:1: the run's options are ignored: {error}")

    def is_usable(path: Path, may_be_folder: bool = False) -> bool:
        if not _is_near(path, review) and not is_recorded(review, _absolute(path)):
            notices.append(
                f"{details}: {path} is not read: it lies outside the review file's folder, and no "
                "run on this machine named it; give it to translate-ontology, or as --glossary"
            )
            return False
        is_here = os.path.isfile(path)  # noqa: PTH113 (Path raises for a long name)
        if not (is_here := is_here or (may_be_folder and os.path.isdir(path))):  # noqa: PTH112
            notices.append(f"{path}: the run used this file, and it is not here")
        return is_here

    # Wherever it lies, a model's folder can name further files, and things to download.
    def is_known(model: str, flag: str) -> bool:
        if not (is_own := is_recorded(review, model)):
            notices.append(
                f"{details}: the model {model} is not used, because no run on this machine named "
                f"it; if you trust it, give it as {flag}"
            )
        return is_own

    run = replace(
        run,
        glossary=overrides.glossary or tuple(filter(is_usable, run.glossary)),
        lexicon=tuple(filter(is_usable, run.lexicon)),
        memory=tuple(path for path in run.memory if is_usable(path, may_be_folder=True)),
        quality=overrides.quality or run.quality,
    )
    if overrides.engine or overrides.model or overrides.phrase_model:
        engine, model, phrase_model = overrides.engine, overrides.model, overrides.phrase_model
        run = replace(run, engine=engine or RunOptions.engine, terms=RunOptions.terms)
        return replace(run, model=model, phrase_model=phrase_model), notices
    if run.model and not is_known(run.model, "--model"):
        run = replace(run, model=None)
    if run.phrase_model and not is_known(_absolute(run.phrase_model), "--phrase-model"):
        run = replace(run, phrase_model=None)
    return run, notices


def _is_near(path: Path, review: Path) -> bool:
    """Under the review file's folder, or with it in the project that the user stands in."""
    folder, here = review.parent.resolve(), Path.cwd()
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (a user may have none)
    # A home folder holds the downloads and all else, and so is no project.
    root = here if folder.is_relative_to(here) and not home.is_relative_to(here) else folder
    # By its name first: on Windows, merely looking at `//host/file` opens a connection.
    forms = (form(path) for form in (_absolute, os.path.realpath))
    return all(Path(form).is_relative_to(root) for form in forms)


def _absolute(path: Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 (it must not follow links)
