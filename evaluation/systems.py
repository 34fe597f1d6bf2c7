"""The systems that are compared: this checkout or the last release, each with its options.

All of them get the same file through `ontotrans translate-ontology`, in a process of its own.
"""

import io
import json
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from evaluation.sets import REPOSITORY, Case
from ontotrans.files.cache import cache_folder, digest
from ontotrans.files.writing import write_files
from ontotrans.ontology.properties import OWL, SKOS, XSD, short_name
from ontotrans.review.babelon import read_review_file

RELEASE = "1bac001"
SYSTEM_HELP = (
    f"NAME or NAME=OPTIONS, such as 'neural=--engine neural'. A name that starts with {RELEASE} "
    "is that release, and any other is this checkout. Repeatable"
)


@dataclass(frozen=True)
class Translated:
    text: str
    is_flagged: bool
    confidence: float | None


@dataclass(frozen=True)
class System:
    name: str
    options: tuple[str, ...] = ()
    program: tuple[str, ...] = ("ontotrans",)  # what follows `python -m`

    @classmethod
    def parse(cls, text: str) -> "System":
        name, _, options = text.partition("=")
        return cls(name, tuple(shlex.split(options)))

    def start(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        """Starts `translate-ontology`."""
        environment = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
        if self.name.startswith(RELEASE):
            # A cache of its own, since each version clears away what the other has converted.
            own_cache = cache_folder() / f"release-{RELEASE}"
            environment |= {"PYTHONPATH": _release().name, "ONTOTRANS_CACHE": str(own_cache)}
        # `python -m` would prefer the package in the current folder to that on the path.
        code = (
            "import runpy, sys; del sys.path[0]; "
            "runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)"
        )
        command = [*self.program, "translate-ontology", *arguments, "--quiet", *self.options]
        return subprocess.Popen([sys.executable, "-c", code, *command], env=environment)

    def translated(self, labels: Case, work: Path) -> list[Translated]:
        """One for each scored label. They are kept in `work`, and never translated again."""
        asked = [(x.subject, short_name(x.property), x.text) for x in labels.references]
        key = digest(self.options, self.program, labels.is_half, asked)[:10]
        path = work / self.name / f"{labels.name}-{key}.json"
        if not path.exists():
            print(f"{self.name}: {len(asked):,} labels of {labels.name}", file=sys.stderr)
            kept = {"commit": _commit(), "labels": list(map(asdict, self._run(labels)))}
            path.parent.mkdir(parents=True, exist_ok=True)
            write_files({path: json.dumps(kept).encode()})
        stored = json.loads(path.read_bytes())
        if stored["commit"] != _commit() and not self.name.startswith(RELEASE):
            print(f"{path} is from {stored['commit']}; delete it to renew it", file=sys.stderr)
        return [Translated(**its) for its in stored["labels"]]

    def _run(self, labels: Case) -> list[Translated]:
        with tempfile.TemporaryDirectory() as folder:
            review = Path(folder, "review.tsv")
            if self.start(*input_for(labels, Path(folder)), "--review", review).wait():
                raise RuntimeError(f"{self.name} could not translate {labels.name}")
            rows = defaultdict(list)
            for row in read_review_file(review).rows:
                rows[row["subject_id"], row["predicate_id"]].append(row)
        found = []
        for label in labels.references:
            own = rows[iri_of(label.subject), short_name(label.property)]
            row = next(row for row in own if row["source_value"].split() == label.text.split())
            text = " ".join(row.translation.split())
            found.append(Translated(text, bool(row.remarks.flags), row.confidence))
        return found


def input_for(labels: Case, folder: Path) -> list[str | Path]:
    """Writes the case as N-Triples, and returns the arguments that translate it."""
    path = folder / "labels.nt"
    path.write_text("".join(dict.fromkeys(_triples(labels))), encoding="utf-8")
    properties = sorted({label.property for label in labels.ontology.labels})
    return [path, *(f"--property={name}" for name in properties)]


def _triples(labels: Case) -> Iterator[str]:
    """Concepts that are neither scored nor approved are deprecated, and so only give context."""

    def triple(concept: str, predicate: str, value: str) -> str:
        return f"<{iri_of(concept)}> <{predicate}> {value} .\n"

    def literal(text: str, language: str) -> str:
        return f"{json.dumps(text, ensure_ascii=False)}@{language or 'en'}"

    ontology = labels.ontology
    everything = (*ontology.labels, *ontology.surrounding_labels)
    german = {(x.subject, x.property) for x in everything if x.language.startswith("de")}
    approved = {concept for concept, _ in german}
    in_use = approved | {label.subject for label in labels.references}
    for x in everything:
        # An approved concept's roles that have no German would be translated for nothing.
        if x.subject not in approved or (x.subject, x.property) in german:
            yield triple(x.subject, x.property, literal(x.text, x.language))
        if x.subject not in in_use:
            yield triple(x.subject, OWL + "deprecated", f'"true"^^<{XSD}boolean>')
    for concept, parents in ontology.parents.items():
        yield from (triple(concept, SKOS + "broader", f"<{iri_of(its)}>") for its in parents)
    if all(label.property != SKOS + "definition" for label in ontology.labels):
        for concept, text in ontology.definitions.items():
            yield triple(concept, SKOS + "definition", literal(text, "en"))


def iri_of(concept: str) -> str:
    return f"urn:concept:{digest(concept)}"


@cache
def _release() -> tempfile.TemporaryDirectory[str]:
    """The release's packages, in a folder that is deleted when this process ends."""
    folder = tempfile.TemporaryDirectory()
    with tarfile.open(fileobj=io.BytesIO(_git("archive", RELEASE))) as archive:
        archive.extractall(folder.name, filter="data")
    return folder


@cache
def _commit() -> str:
    return _git("describe", "--always", "--dirty").decode().strip()


def _git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=REPOSITORY)
