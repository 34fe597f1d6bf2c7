"""Translate every real ontology with the installed command, and check each result independently.

    python -m evaluation.files [--keep FOLDER] [NAME...]

rdflib and Arelle, which the product does not use, read the input and the output. The table goes to
standard output, and the exit status is 1 if a check fails.
"""

import argparse
import json
import lzma
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rdflib
from arelle import Cntlr
from arelle.ModelFormulaObject import FormulaOptions
from rdflib.compare import isomorphic
from rdflib.namespace import RDFS, SKOS

from evaluation.sets import ONTOLOGIES

COMMAND = str(Path(sys.executable).with_name("ontotrans"))
LABEL_PROPERTIES = (RDFS.label, SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)
ENTRY_SCHEMAS = {
    "de-fi-2012": "de-fi-2012-06-01-shell-staffelform-fiscal.xsd",
    "de-gaap-ci-2007": "de-gaap-ci-2007-12-01-shell.xsd",
    "de-gcd-2022": "de-gcd-2022-05-02-shell.xsd",
    "uk-gaap-2009": "uk-gaap-main-2009-09-01.xsd",
}
LABEL_ARCROLES = (
    "http://www.xbrl.org/2003/arcrole/concept-label",
    "http://xbrl.org/arcrole/2008/element-label",
)

Summary = dict[str, Any]


def translate(path: Path, *options: object) -> Summary:
    arguments = [COMMAND, "translate-ontology", path, "--json", "--quiet", *options]
    result = subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True)
    return dict(json.loads(result.stdout))


def contents(summary: Summary) -> list[bytes]:
    return [Path(file).read_bytes() for file in summary["files"] if not file.endswith(".tsv")]


def text_of(path: Path) -> bytes:
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def graph_of(path: Path) -> rdflib.Graph:
    syntax = "xml" if text_of(path).startswith(b"<?xml") else "turtle"
    return rdflib.Graph().parse(data=text_of(path), format=syntax, publicID="http://example.org/")


def in_language(term: object, *tags: str) -> bool:
    return isinstance(term, rdflib.Literal) and (term.language or "").lower()[:2] in tags


def rdf_faults(source: Path, summary: Summary) -> Iterator[str]:
    output = Path(summary["files"][0])
    old, new = graph_of(source), graph_of(output)
    labels = [triple for p in LABEL_PROPERTIES for triple in old.triples((None, p, None))]
    if sum(in_language(text, "en", "") for _, _, text in labels) != summary["found"]:
        yield "another number of source labels"
    added = [
        t for t in new if t[1] in LABEL_PROPERTIES and in_language(t[2], "de") and t not in old
    ]
    if len(added) != summary["translated"]:
        yield f"{len(added)} new labels"
    for triple in added:
        new.remove(triple)
    if not isomorphic(old, new):
        yield "the rest of the graph changed"
    new_lines = iter(text_of(output).splitlines())
    if not all(line in new_lines for line in text_of(source).splitlines()):
        yield "a line changed"


def load_taxonomy(path: Path) -> tuple[Counter[str], Counter[str]]:
    """Arelle's error codes, and its count of labels by language."""
    controller = Cntlr.Cntlr(logFileName="logToBuffer", disable_persistent_config=True)
    controller.webCache.workOffline = True
    controller.modelManager.formulaOptions = FormulaOptions()
    model = controller.modelManager.load(str(path))
    controller.modelManager.validate()
    found = [r for a in LABEL_ARCROLES for r in model.relationshipSet(a).modelRelationships]
    languages = Counter(r.toModelObject.xmlLang for r in found if r.toModelObject is not None)
    errors = Counter(map(str, model.errors))
    controller.close()
    return errors, languages


def xbrl_faults(source: Path, summary: Summary) -> Iterator[str]:
    old_errors, old_labels = load_taxonomy(source)
    new_errors, new_labels = load_taxonomy(Path(summary["files"][0]))
    if any(code.startswith("exception") for code in new_errors):
        yield "Arelle did not finish its validation"
    if new_errors - old_errors:
        yield f"new errors: {dict(new_errors - old_errors)}"
    if new_labels - old_labels != +Counter(de=summary["translated"]):
        yield f"new labels: {dict(new_labels - old_labels)}"


def inputs(folder: Path) -> Iterator[tuple[str, Path]]:
    patterns = ("monnet/*.*", "fibo/*.rdf", "*.xz")
    for path in (path for pattern in patterns for path in sorted(ONTOLOGIES.glob(pattern))):
        yield path.name, Path(shutil.copyfile(path, folder / path.name))
    for name, syntax in (("nace.owl", "xml"), ("stw.ttl.xz", "turtle")):
        graph = graph_of(folder / name)
        for triple in [triple for triple in graph if in_language(triple[2], "de")]:
            graph.remove(triple)
        path = folder / f"english-{name.removesuffix('.xz')}"
        graph.serialize(path, syntax)
        yield f"{name}, German removed", path
    for name, entry in ENTRY_SCHEMAS.items():
        with tarfile.open(ONTOLOGIES / f"xbrl/{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        yield name, folder / name / entry
    english = Path(shutil.copytree(folder / "de-fi-2012", folder / "english-de-fi-2012"))
    for linkbase in english.glob("*.de.x*"):
        linkbase.unlink()
    empty = '<linkbase xmlns="http://www.xbrl.org/2003/linkbase"/>'
    (english / "de-fi-2012-06-01-label-de.xml").write_text(empty)
    yield "de-fi-2012, German removed", english / ENTRY_SCHEMAS["de-fi-2012"]


def check(name: str, path: Path) -> bool:
    start = time.perf_counter()
    summary = translate(path, "--review", path.with_name(f"{path.name}.review.tsv"))
    seconds = time.perf_counter() - start
    faults = list((xbrl_faults if path.suffix == ".xsd" else rdf_faults)(path, summary))
    if summary["found"] != summary["kept"] + summary["translated"] + summary["skipped"]:
        faults.append("the counts do not add up")
    first = contents(summary)
    second = translate(Path(summary["files"][0]))
    if second["translated"] or contents(second) != first:
        faults.append("a second run changed it")
    counts = [summary[key] for key in ("found", "kept", "translated", "skipped", "flagged")]
    cells = [name, *(f"{count:,}" for count in counts), f"{seconds:.0f}", "; ".join(faults) or "ok"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the inputs whose name holds one of these")
    parser.add_argument("--keep", type=Path, help="an empty folder in which the results stay")
    options = parser.parse_args()
    print("| input | found | kept | translated | skipped | flagged | seconds | checks |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        wanted = (x for x in inputs(folder) if any(n in x[0] for n in options.names or [""]))
        return 0 if all([check(name, path) for name, path in wanted]) else 1  # noqa: C419


if __name__ == "__main__":
    sys.exit(main())
