"""The public way to translate, for programs and for the command line alike."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ontotrans.assembly import assemble
from ontotrans.engines.engine import Engine
from ontotrans.engines.phrase.markup import MODES, MarkupError, parse_markup
from ontotrans.errors import InputError, OntotransError
from ontotrans.files.text import writable
from ontotrans.languages.tags import normalise_pair
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Reading
from ontotrans.ontology.properties import PropertyChoice
from ontotrans.options import RunOptions, llm_options
from ontotrans.progress import Progress, ignore_progress
from ontotrans.project.plan import Scope
from ontotrans.project.results import Summary, Translation
from ontotrans.project.run import OntologyJob
from ontotrans.translation.types import Request

FilePath = str | os.PathLike[str]
FilePaths = FilePath | Iterable[FilePath]

# The `file` of an error in a list of labels. Its `line` counts the labels from 1.
LABELS = "<labels>"


class Translator:
    """One language pair with its model and its terms. `docs/api.md` describes the arguments."""

    def __init__(
        self,
        source: str = "en",
        target: str = "de",
        *,
        glossary: FilePaths = (),
        lexicon: FilePaths = (),
        memory: FilePaths = (),
        engine: str = "hybrid",
        model: FilePath | Engine | None = None,
        phrase_model: FilePath | None = None,
        terms: str = "annotated",
        finance: bool = True,
        adapt: bool = False,
        quality: str | None = None,
        style: str | None = None,
        device: str = "auto",
        cache: bool = True,
        progress: Progress | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
        llm_budget: int | None = None,
        llm_jobs: int | None = None,
        llm_timeout: float | None = None,
        dry_run: bool = False,
    ) -> None:
        self._pair = normalise_pair(source, target)
        # The seam for tests, which script the neural model and keep all else.
        own_engine, model = (model, None) if isinstance(model, Engine) else (None, model)
        self._options = RunOptions(
            tuple(_paths(glossary)),
            tuple(_paths(lexicon)),
            tuple(_paths(memory)),
            engine,
            None if model is None else os.fspath(model),
            None if phrase_model is None else Path(phrase_model),
            terms,
            finance,
            adapt,
            quality,
            style,
        )
        self._pipeline, self._notices = assemble(
            *self._pair,
            self._options,
            device,
            cache,
            progress or ignore_progress,
            own_engine,
            llm_options(llm, llm_url, llm_budget, llm_jobs, llm_timeout, dry_run),
        )

    @property
    def notices(self) -> tuple[str, ...]:
        """What is odd about the term files or the device, such as a glossary conflict."""
        return (*self._notices, *self._pipeline.notices)

    @property
    def llm_usage(self) -> dict[str, object] | None:
        """What has been sent to the language model so far, and where; None without one."""
        return self._pipeline.llm.usage if self._pipeline.llm else None

    def translate_labels(
        self,
        labels: Iterable[str],
        *,
        terms: Iterable[Iterable[tuple[str, str]]] | None = None,
        xml_input: str | None = None,
    ) -> list[Translation]:
        """One translation for each label, in order. A blank label gives an empty one."""
        if isinstance(labels, str):
            raise TypeError("translate_labels takes a list of labels, not one string")
        labels = list(labels)
        if xml_input is None:
            requests = [Request(label) for label in labels]
        elif self._options.engine == "phrase":
            requests = _marked_requests(labels, xml_input)
        else:
            raise OntotransError("--xml-input needs --engine phrase")
        if terms is not None:
            own = [tuple(dict(its).items()) for its in terms]
            if len(own) != len(labels):
                raise OntotransError(f"{len(own)} lists of terms for {len(labels)} labels")
            requests = [replace(r, terms=its) for r, its in zip(requests, own, strict=True)]
        return [
            Translation(
                source=label,
                text=found.text,
                origin=found.origin,
                flags=found.messages,
                confidence=found.confidence,
                reasons=found.reasons,
            )
            for label, found in zip(labels, self._pipeline.translate(requests), strict=True)
        ]

    def translate_file(
        self,
        path: FilePaths,
        output: FilePath | None = None,
        *,
        in_place: bool = False,
        review: FilePath | None = None,
        retranslate: bool = False,
        only_approved: bool = False,
        definitions: bool = False,
        properties: Iterable[str] = (),
        parent_properties: Iterable[str] = (),
        include_deprecated: bool = False,
        labels_from_names: bool = False,
        column: str | None = None,
        contexts: Mapping[str, FilePath] | None = None,
        refresh: bool = False,
        base: FilePaths = (),
        attach: bool = False,
        separate: bool = False,
        namespaces: Iterable[str] = (),
    ) -> Summary:
        """Add target labels to an ontology, a taxonomy or a list of labels.

        `path` is a file, a folder, or several of them, which are then one job.
        """
        reading = Reading(
            *self._pair,
            properties=PropertyChoice(definitions, _names(properties)),
            parent_properties=_names(parent_properties),
            column=column,
            contexts={url: Path(copy) for url, copy in (contexts or {}).items()},
            bases=tuple(_paths(base)),
            namespaces=_names(namespaces),
        )
        job = OntologyJob(
            tuple(_paths(path)),
            reading,
            Scope(retranslate, include_deprecated, labels_from_names, only_approved, refresh),
            Destination(None if output is None else Path(output), in_place, attach, separate),
            None if review is None else Path(review),
            self._options,
        )
        summary = job.run(self._pipeline)
        return replace(summary, notices=(*self.notices, *summary.notices))


def _marked_requests(labels: list[str], xml_input: str) -> list[Request]:
    mode = next((mode for mode in MODES if mode == xml_input), None)
    if mode is None:
        raise OntotransError(f"there is no markup mode '{xml_input}'; choose {', '.join(MODES)}")
    requests = []
    for number, label in enumerate(labels, 1):
        try:
            marked = parse_markup(writable(label), mode)
        except MarkupError as error:
            raise InputError(LABELS, str(error), number, error.column) from error
        requests.append(Request(marked.text, markup=marked.markup))
    return requests


def _paths(files: FilePaths) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else [Path(f) for f in files]


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
