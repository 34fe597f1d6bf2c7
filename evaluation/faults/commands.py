"""The commands that this experiment disturbs, each with small inputs of its own."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evaluation.faults.wiki import Server
from evaluation.sets import REPOSITORY
from ontotrans.pack import pack_for
from ontotrans.terms.built_in import built_in_pairs

_EARLIER = b"what an earlier run wrote\n"
_LEXICON_FILES = ("lexicon.tsv", "report.html", "graph.graphml")


@dataclass(frozen=True)
class Command:
    arguments: Sequence[object]  # outputs are relative to the folder in which it runs
    earlier: Mapping[str, bytes] = field(default_factory=dict)  # the files that are there before
    earlier_arguments: Sequence[object] = ()  # or a run that writes them
    unsteady: Sequence[str] = ()  # outputs that tell of the time taken, or of resuming
    went_on: str = ""  # what a rerun prints, if anything, when it uses the work of the last


@dataclass(frozen=True)
class Inputs:
    folder: Path
    server: Server
    translate_options: str

    def written(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def pairs(self, name: str, step: int, start: int = 0) -> Path:
        rows = [("en", "de"), *built_in_pairs(pack_for("en", "de"))[start::step]]
        return self.written(name, "".join(f"{source}\t{target}\n" for source, target in rows))

    def tiny_model(self, module: str, function: str) -> Path:
        """One that the tests make."""
        folder = self.folder / function
        code = f"import sys; from tests.{module} import {function}; {function}(sys.argv[1])"
        run = [sys.executable, "-c", code, str(folder)]
        subprocess.run(run, cwd=REPOSITORY, check=True, capture_output=True)
        return folder


def _lexicon(inputs: Inputs, *source: object) -> Command:
    labels = inputs.written("labels.txt", "\n".join(["en", *inputs.server.wiki.labels]))
    lexicon, report, graph = _LEXICON_FILES
    return Command(
        ["build-lexicon", labels, "-o", lexicon, "--report", report, "--graph", graph, *source],
        dict.fromkeys(_LEXICON_FILES, _EARLIER),
        went_on="Going on with",
    )


def _lexicon_from_dumps(inputs: Inputs) -> Command:
    dumps = [inputs.written(*file) for file in inputs.server.wiki.dumps.items()]
    return _lexicon(inputs, "--jobs", 2, "--dump", *dumps)


def _lexicon_by_download(inputs: Inputs) -> Command:
    return _lexicon(inputs, "--jobs", 1, "--download", "--mirror", inputs.server.url)


def _lexicon_by_api(inputs: Inputs) -> Command:
    return _lexicon(inputs, "--api", f"{inputs.server.url}/api.php")


def _train_phrase(inputs: Inputs) -> Command:
    data, dev = inputs.pairs("phrase.tsv", 4), inputs.pairs("dev.tsv", 1000, 1)
    arguments = ["train", "phrase", data, "--dev", dev, "-o", "model"]
    return Command(arguments, {"model/phrase-model.json": _EARLIER})


def _train_lm(inputs: Inputs) -> Command:
    return Command(
        ["train", "lm", inputs.pairs("lm.tsv", 1), "-o", "de.arpa"], {"de.arpa": _EARLIER}
    )


def _train_neural(inputs: Inputs) -> Command:
    from ontotrans.training.neural.card import PLOT

    model = inputs.tiny_model("toy_task", "make_untrained_t5")
    options = "--no-finance --device cpu --steps 40 --check-every 4 --batch-tokens 200 -o model"
    return Command(
        ["train", "neural", inputs.pairs("neural.tsv", 50), "--model", model, *options.split()],
        {f"model/{PLOT}": _EARLIER},
        unsteady=["model/README.md", f"model/{PLOT}"],
        went_on="resumed after",
    )


def _translate_ontology(inputs: Inputs) -> Command:
    options = shlex.split(inputs.translate_options)
    if not options:
        options = ["--model", str(inputs.tiny_model("tiny_models", "make_t5")), "--device", "cpu"]
    labels = [
        f"Other {source}" for source, _ in built_in_pairs(pack_for("en", "de")) if source.isalpha()
    ]

    def release(count: int) -> list[object]:
        triples = (
            f'<urn:x:{n}> <http://www.w3.org/2000/01/rdf-schema#label> "{label}"@en .\n'
            for n, label in enumerate(labels[:count])
        )
        ontology = inputs.written(f"release-{count}.nt", "".join(triples))
        return ["translate-ontology", ontology, "-o", "de.nt", "--review", "de.tsv", *options]

    return Command(release(200), earlier_arguments=release(20))


COMMANDS: dict[str, Callable[[Inputs], Command]] = {
    "lexicon-dumps": _lexicon_from_dumps,
    "lexicon-download": _lexicon_by_download,
    "lexicon-api": _lexicon_by_api,
    "train-phrase": _train_phrase,
    "train-lm": _train_lm,
    "train-neural": _train_neural,
    "translate-ontology": _translate_ontology,
}
